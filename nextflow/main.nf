include { COHORT_META                       } from './modules/cohort_meta'
include { DE_TEST_COHORTS as TEST_COHORT_DE } from './modules/de_test_cohorts'
include { DIFFNET_REPORT                    } from './modules/diffnet_report'
include { DIFFNET_REPORT as COHORTS_REPORT  } from './modules/diffnet_report'
include { STUDY_QC                          } from './modules/study_qc'
include { FINISH                            } from './subworkflows/finish'
include { INDEED                            } from './subworkflows/indeed'
include { JDINAC                            } from './subworkflows/jdinac'
include { STUDIES                           } from './subworkflows/studies'
include { filesOf ; optionsFor ; stageable  } from './functions/options'
include { checkedParameters ; helpText      } from './functions/parameters'

workflow {
    if (params.containsKey('help') && params.help.toString() != 'false') {
        println(helpText())
        exit(0)
    }
    given = checkedParameters(params)
    methods = given.method == 'both' ? ['indeed', 'jdinac'] : [given.method ?: 'indeed']
    study = ['matrix', 'samples', 'features']

    STUDIES(given)
    ch_studies = STUDIES.out.studies
    STUDY_QC(ch_studies.map { meta, files, options -> [meta] + filesOf(files, study) + [optionsFor(['study-qc'], options)] })

    ch_indeed = ch_studies.filter { _study -> 'indeed' in methods }
    TEST_COHORT_DE(
        ch_indeed
            .filter { _meta, files, _options -> files.test_matrix }
            .map { meta, files, options ->
                [meta] + filesOf(files, study + ['test_matrix', 'test_samples']) + [optionsFor(['indeed', 'de-test'], options)]
            }
    )
    INDEED(ch_indeed, TEST_COHORT_DE.out.test_de, given.shards ?: 1)
    JDINAC(ch_studies.filter { _study -> 'jdinac' in methods }, given.shards ?: 1)

    ch_checked = ch_studies.join(STUDY_QC.out.results)
    FINISH(ch_checked.join(INDEED.out.results), ch_checked.join(JDINAC.out.results), given.shards ?: 1)
    ch_first = methods[0] == 'indeed' ? FINISH.out.indeed : FINISH.out.jdinac
    ch_folders = methods.size() == 2 ? ch_first.join(FINISH.out.jdinac) : ch_first.map { row -> row + [[]] }
    DIFFNET_REPORT(
        ch_studies
            .join(ch_folders)
            .map { meta, files, options, first, second ->
                [meta, first, second] + filesOf(files, ['matrix', 'samples', 'annotations']) + [optionsFor(['diffnet-report'], options)]
            }
    )

    // Of JDINAC's results, only the test of the pairs can be joined.
    COHORT_META(
        ch_first
            .filter { _row -> methods[0] == 'indeed' || given.shape_permutations != 0 }
            .map { meta, results -> [meta.contrast, [meta.cohort, results.first().parent]] }
            .groupTuple()
            .filter { _contrast, cohorts -> cohorts.size() > 1 }
            .map { contrast, cohorts ->
                def (names, folders) = cohorts.sort { cohort -> cohort[0] }.transpose()
                [[id: contrast], folders, optionsFor(['cohort-meta'], given.subMap(['effect']), [names: names])]
            }
    )
    COHORTS_REPORT(
        COHORT_META.out.results.map { meta, results ->
            def annotations = given.annotations ? stageable(given.annotations) : []
            [meta, results, [], [], [], annotations, optionsFor(['diffnet-report'], annotations ? given.subMap(['label']) : [:])]
        }
    )

    STUDIES.out.versions
        .mix(STUDY_QC.out.versions, INDEED.out.versions, JDINAC.out.versions, FINISH.out.versions)
        .mix(DIFFNET_REPORT.out.versions, COHORT_META.out.versions)
        .map { versions -> versions.text }
        .unique()
        .collectFile(name: 'versions.yml', storeDir: file(given.outdir, glob: false), sort: true)
}
