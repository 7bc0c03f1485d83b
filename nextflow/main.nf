include { DE_TEST_COHORTS as TEST_COHORT_DE    } from './modules/de_test_cohorts'
include { DIFFNET_REPORT                       } from './modules/diffnet_report'
include { NETMARKER_CONTRASTS                  } from './modules/netmarker_contrasts'
include { NETMARKER_REPEATS as INDEED_REPEATS  } from './modules/netmarker_repeats'
include { NETMARKER_REPEATS as JDINAC_REPEATS  } from './modules/netmarker_repeats'
include { OMICS_PREP                           } from './modules/omics_prep'
include { STUDY_QC                             } from './modules/study_qc'
include { INDEED                               } from './subworkflows/indeed'
include { JDINAC                               } from './subworkflows/jdinac'
include { filesOf ; optionsFor ; schemaParameters } from './functions/options'
include { checkedParameters ; helpText         } from './functions/parameters'

workflow {
    if (params.containsKey('help') && params.help.toString() != 'false') {
        println(helpText())
        exit(0)
    }
    given = checkedParameters(params)
    known = schemaParameters()
    files = given.findAll { name, _value -> known[name].format == 'file-path' }
    shared = given.findAll { name, _value -> known[name].commands && !known[name].format }
    methods = given.method == 'both' ? ['indeed', 'jdinac'] : [given.method ?: 'indeed']
    cohorts = ['matrix', 'samples', 'features', 'test_matrix', 'test_samples']

    NETMARKER_CONTRASTS(channel.fromList(files.contrasts ? [[[id: 'contrasts'], files.contrasts]] : []))
    ch_studies = NETMARKER_CONTRASTS.out.record
        .flatMap { _meta, record -> new groovy.json.JsonSlurper().parseText(record.getText('UTF-8')).contrasts }
        .mix(channel.fromList(files.contrasts ? [] : [[id: 'study', options: [:]]]))
        .map { contrast -> [[id: contrast.id], files, withContrast(shared, contrast.options)] }

    // The steps read the raw matrix themselves, so that a saved model carries its preparation.
    OMICS_PREP(
        ch_studies.map { meta, _files, options ->
            [meta] + filesOf(files, cohorts) + [optionsFor(['omics-prep'], options + [horizon: null, batch: null])]
        }
    )
    STUDY_QC(
        ch_studies.map { meta, _files, options ->
            [meta] + filesOf(files, ['matrix', 'samples', 'features']) + [optionsFor(['study-qc'], options)]
        }
    )

    ch_indeed = ch_studies.filter { _study -> 'indeed' in methods }
    TEST_COHORT_DE(
        ch_indeed
            .filter { _study -> files.test_matrix }
            .map { meta, _files, options -> [meta] + filesOf(files, cohorts) + [optionsFor(['indeed', 'de-test'], options)] }
    )
    INDEED(ch_indeed, TEST_COHORT_DE.out.test_de, given.shards ?: 1)
    JDINAC(ch_studies.filter { _study -> 'jdinac' in methods }, given.shards ?: 1)

    repeated = given.cv || given.cv_by || given.y_randomise || given.resamples ? methods : []
    ch_repeats = ch_studies
        .combine(channel.fromList(repeated))
        .map { meta, _files, options, method ->
            def pairs = method == 'jdinac' ? files.pairs : null
            // Only subsamples need the scan and the modules again.
            def only = given.resamples ? [label: null] : [label: null, no_scan: true, no_sets: true]
            only += files.sets || files.regulators ? [no_sets: true] : [:]
            [meta, method] + filesOf(files, cohorts) + [pairs ?: [], optionsFor([method], options + only)]
        }
    INDEED_REPEATS(ch_repeats.filter { row -> row[1] == 'indeed' })
    JDINAC_REPEATS(ch_repeats.filter { row -> row[1] == 'jdinac' })

    // Each method's files make one folder for the report. The checks and what omics-prep left out go with the first.
    ch_results = INDEED.out.results
        .mix(INDEED_REPEATS.out.results)
        .map { meta, results -> [meta, [indeed: results]] }
        .mix(JDINAC.out.results.mix(JDINAC_REPEATS.out.results).map { meta, results -> [meta, [jdinac: results]] })
        .groupTuple(size: methods.size() + repeated.size())
    DIFFNET_REPORT(
        ch_studies
            .join(ch_results)
            .join(OMICS_PREP.out.record)
            .join(OMICS_PREP.out.dropped)
            .join(STUDY_QC.out.results)
            .map { meta, _files, options, parts, record, dropped, checks ->
                def folders = methods.collect { method -> parts.collect { part -> part[method] ?: [] }.flatten() }
                def study = filesOf(files, ['matrix', 'samples', 'annotations'])
                [meta, folders[0] + [record, dropped] + checks, folders[1] ?: []] + study + [optionsFor(['diffnet-report'], options)]
            }
    )

    OMICS_PREP.out.versions
        .mix(STUDY_QC.out.versions, INDEED.out.versions, JDINAC.out.versions, DIFFNET_REPORT.out.versions)
        .map { versions -> versions.text }
        .unique()
        .collectFile(name: 'versions.yml', storeDir: given.outdir, sort: true)
}

// A contrast's blocking columns add to any covariates of the whole run.
def withContrast(Map shared, Map contrast) {
    def common = shared.covariates instanceof String ? shared.covariates.tokenize(',')*.trim() : shared.covariates
    return shared + contrast + [covariates: ((common ?: []) + (contrast.covariates ?: [])).unique() ?: null]
}
