include { KDE_PAIRS_SHARDS as KDE_PAIRS       } from '../../modules/kde_pairs_shards'
include { KDE_PAIRS_SHARDS as KDE_PAIRS_SHARD } from '../../modules/kde_pairs_shards'
include { L1_CLASSIFY                         } from '../../modules/l1_classify'
include { L1_CLASSIFY as L1_CLASSIFY_SHARD    } from '../../modules/l1_classify'
include { eachShard ; filesOf ; joined ; optionsFor ; schemaParameters ; shardNames } from '../../functions/options'

workflow JDINAC {
    take:
    ch_studies // [meta, files, options], as meta.yml describes them
    shards     // how many tasks share the splits

    main:
    def cohorts = ['matrix', 'samples', 'features', 'test_matrix', 'test_samples']

    ch_splits = ch_studies.map { meta, files, options ->
        [meta, files, options, shardNames(shards, options.splits ?: schemaParameters().splits['default'])]
    }

    ch_densities = ch_splits.map { meta, files, options, parts ->
        [meta, filesOf(files, cohorts + ['pairs']), optionsFor(['jdinac', 'kde-pairs'], options), parts]
    }
    KDE_PAIRS_SHARD(eachShard(ch_densities))
    KDE_PAIRS(joined(ch_densities, KDE_PAIRS_SHARD.out.shard))

    ch_fits = ch_splits
        .join(KDE_PAIRS.out.densities)
        .map { meta, files, options, parts, densities ->
            [meta, filesOf(files, cohorts) + [[], densities, []], optionsFor(['jdinac', 'l1-classify'], options), parts]
        }
    L1_CLASSIFY_SHARD(eachShard(ch_fits))
    L1_CLASSIFY(joined(ch_fits, L1_CLASSIFY_SHARD.out.shard))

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
