include { KDE_PAIRS                        } from '../../modules/kde_pairs'
include { L1_CLASSIFY                      } from '../../modules/l1_classify'
include { L1_CLASSIFY as L1_CLASSIFY_SHARD } from '../../modules/l1_classify'
include { filesOf ; gatherShards ; optionsFor ; schemaParameters ; shardNames } from '../../functions/options'

workflow JDINAC {
    take:
    ch_studies // [meta, files, options], as meta.yml describes them
    shards     // how many tasks share the splits

    main:
    def cohorts = ['matrix', 'samples', 'features', 'test_matrix', 'test_samples']

    KDE_PAIRS(
        ch_studies.map { meta, files, options ->
            [meta] + filesOf(files, cohorts + ['pairs']) + [optionsFor(['jdinac', 'kde-pairs'], options)]
        }
    )

    ch_fits = ch_studies
        .join(KDE_PAIRS.out.densities)
        .map { meta, files, options, densities ->
            def parts = shardNames(shards, options.splits ?: schemaParameters().splits['default'])
            [meta, filesOf(files, cohorts) + [[], densities, []], optionsFor(['jdinac', 'l1-classify'], options), parts]
        }

    L1_CLASSIFY_SHARD(
        ch_fits.flatMap { meta, inputs, json, parts -> parts.collect { part -> [meta] + inputs + [part, [], json] } }
    )

    L1_CLASSIFY(
        ch_fits
            .join(gatherShards(L1_CLASSIFY_SHARD.out.shard))
            .mix(ch_fits.filter { _meta, _inputs, _json, parts -> !parts }.map { whole -> whole + [[]] })
            .map { meta, inputs, json, _parts, done -> [meta] + inputs + [[], done, json] }
    )

    edges = L1_CLASSIFY.out.pair_edges
    model = L1_CLASSIFY.out.classifier
    results = KDE_PAIRS.out.results.join(L1_CLASSIFY.out.results).map { meta, scored, fitted -> [meta, scored + fitted] }
    versions = KDE_PAIRS.out.versions.mix(L1_CLASSIFY.out.versions)

    // Emitted by name, since the strict parser of Nextflow 25.04.0 loses an assignment made here.
    emit:
    edges
    model
    results
    versions
}
