include { KDE_PAIRS                          } from '../../modules/kde_pairs'
include { L1_CLASSIFY                        } from '../../modules/l1_classify'
include { L1_CLASSIFY as L1_CLASSIFY_SHARD   } from '../../modules/l1_classify'
include { PERM_DIFFNET_COHORTS as SHAPE_TEST } from '../../modules/perm_diffnet_cohorts'
include { eachShard ; filesOf ; joined ; optionsFor ; schemaParameters ; shardNames } from '../../functions/options'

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

    L1_CLASSIFY_SHARD(eachShard(ch_fits))
    L1_CLASSIFY(joined(ch_fits, L1_CLASSIFY_SHARD.out.shard))

    // l1-classify gives the selected pairs their q-values. This lists all the pairs, as the chain does.
    SHAPE_TEST(
        ch_studies
            .filter { _meta, _files, options -> options.shape_permutations != 0 }
            .map { meta, files, options ->
                def shape = [
                    association: 'shape',
                    permutations: options.shape_permutations ?: schemaParameters().shape_permutations['default'],
                    network_features: options.shape_features ?: schemaParameters().shape_features['default'],
                ]
                def shared = options.findAll { name, _value -> 'jdinac' in schemaParameters()[name]?.commands }
                def json = optionsFor(['perm-diffnet'], shared + shape + [as_published: null])
                [meta] + filesOf(files, cohorts) + [[], [], [], [], json]
            }
    )

    edges = L1_CLASSIFY.out.pair_edges
    model = L1_CLASSIFY.out.classifier
    results = KDE_PAIRS.out.results
        .join(L1_CLASSIFY.out.results)
        .join(SHAPE_TEST.out.results, remainder: true)
        .filter { row -> row[1] }
        .map { meta, scored, fitted, tested -> [meta, scored + fitted + (tested ?: [])] }
    versions = KDE_PAIRS.out.versions.mix(L1_CLASSIFY.out.versions)

    // Emitted by name, since the strict parser of Nextflow 25.04.0 loses an assignment made here.
    emit:
    edges
    model
    results
    versions
}
