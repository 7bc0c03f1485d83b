include { ACTIVITY_SCORE_REWIRING as ACTIVITY_SCORE  } from '../../modules/activity_score_rewiring'
include { DE_TEST                                    } from '../../modules/de_test'
include { GLASSO_FIT_SHARDS as GLASSO_FIT            } from '../../modules/glasso_fit_shards'
include { GLASSO_FIT_SHARDS as GLASSO_FIT_SHARD      } from '../../modules/glasso_fit_shards'
include { L1_CLASSIFY                                } from '../../modules/l1_classify'
include { PERM_DIFFNET_COHORTS as PERM_DIFFNET       } from '../../modules/perm_diffnet_cohorts'
include { PERM_DIFFNET_COHORTS as PERM_DIFFNET_SHARD } from '../../modules/perm_diffnet_cohorts'
include { SURVIVAL_EVAL                              } from '../../modules/survival_eval'
include { REWIRING                                   } from '../rewiring'
include { eachShard ; filesOf ; joined ; optionsFor ; schemaParameters ; shardNames } from '../../functions/options'

workflow INDEED {
    take:
    ch_studies      // [meta, files, options], as meta.yml describes them
    ch_test_pvalues // [meta, de.tsv of the test cohort], for those studies that have one
    shards          // how many tasks share each long step

    main:
    def study = ['matrix', 'samples', 'features']
    def cohorts = study + ['test_matrix', 'test_samples']

    DE_TEST(
        ch_studies.map { meta, files, options ->
            def selecting = options.time ? [min_selected: 100] + options : options
            [meta] + filesOf(files, study) + [optionsFor(['indeed', 'de-test'], selecting + [test_scale: null])]
        }
    )

    // In a survival study, only the features that the Cox test selects enter the networks.
    ch_networks = ch_studies
        .join(DE_TEST.out.selected)
        .map { meta, files, options, selected ->
            [meta, options.time ? files + [features: selected] : files, [network_features: 'auto'] + options]
        }
        .branch { _meta, _files, options ->
            sparse: (options.association ?: 'partial') == 'partial'
            plain: true
        }

    // Two groups have at least ten folds between them in which to choose the penalty.
    ch_fits = ch_networks.sparse.map { meta, files, options ->
        [meta, filesOf(files, study), optionsFor(['indeed', 'glasso-fit'], options), shardNames(shards, options.lambda ? 0 : 10)]
    }
    GLASSO_FIT_SHARD(eachShard(ch_fits))
    GLASSO_FIT(joined(ch_fits, GLASSO_FIT_SHARD.out.shard))

    ch_tests = ch_networks.sparse
        .join(GLASSO_FIT.out.record)
        .mix(ch_networks.plain.map { network -> network + [[]] })
        .map { meta, files, options, fit ->
            def parts = shardNames(shards, options.permutations ?: schemaParameters().permutations['default'])
            [meta, filesOf(files, cohorts) + [fit, []], optionsFor(['indeed', 'perm-diffnet'], options + [lambda: null]), parts]
        }

    PERM_DIFFNET_SHARD(eachShard(ch_tests))
    PERM_DIFFNET(joined(ch_tests, PERM_DIFFNET_SHARD.out.shard))

    ACTIVITY_SCORE(
        ch_studies
            .join(PERM_DIFFNET.out.edges)
            .join(PERM_DIFFNET.out.record)
            .join(DE_TEST.out.de)
            .join(ch_studies.join(ch_test_pvalues, remainder: true).map { row -> [row[0], row[3] ?: []] })
            .join(PERM_DIFFNET.out.rewiring)
            .map { meta, _files, options, edges, diffnet, pvalues, test_pvalues, rewiring ->
                [meta, edges, diffnet, pvalues, test_pvalues, rewiring, optionsFor(['indeed', 'activity-score'], options)]
            }
    )

    ch_ranked = ch_studies
        .join(ACTIVITY_SCORE.out.ranking)
        .branch { _meta, _files, options, _ranking ->
            survival: options.time
            classes: true
        }

    L1_CLASSIFY(
        ch_ranked.classes.map { meta, files, options, ranking ->
            [meta] + filesOf(files, cohorts) + [ranking, [], [], [], [], optionsFor(['indeed', 'l1-classify'], options)]
        }
    )

    SURVIVAL_EVAL(
        ch_ranked.survival.map { meta, files, options, ranking ->
            [meta] + filesOf(files, cohorts) + [ranking, [], optionsFor(['indeed', 'survival-eval'], options)]
        }
    )

    REWIRING(ch_studies, shards)

    results = DE_TEST.out.results
        .join(GLASSO_FIT.out.results.mix(ch_networks.plain.map { network -> [network[0], []] }))
        .join(PERM_DIFFNET.out.results)
        .join(ACTIVITY_SCORE.out.results)
        .join(REWIRING.out.results)
        .join(L1_CLASSIFY.out.results.mix(SURVIVAL_EVAL.out.results))
        .map { row -> [row.head(), row.tail().flatten()] }

    versions = DE_TEST.out.versions.mix(
        GLASSO_FIT.out.versions,
        PERM_DIFFNET.out.versions,
        ACTIVITY_SCORE.out.versions,
        REWIRING.out.versions,
        L1_CLASSIFY.out.versions,
        SURVIVAL_EVAL.out.versions,
    )

    edges = PERM_DIFFNET.out.edges
    ranking = ACTIVITY_SCORE.out.ranking
    model = L1_CLASSIFY.out.classifier.mix(SURVIVAL_EVAL.out.model)

    // Emitted by name, since the strict parser of Nextflow 25.04.0 loses an assignment made here.
    emit:
    edges
    ranking
    model
    results
    versions
}
