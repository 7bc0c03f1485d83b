// The pipeline's parameters as one study for each cohort and contrast, prepared and measured.
include { NETMARKER_COHORTS   } from '../../modules/netmarker_cohorts'
include { NETMARKER_CONTRASTS } from '../../modules/netmarker_contrasts'
include { OMICS_PREP          } from '../../modules/omics_prep'
include { filesOf ; optionsFor ; readJson ; schemaParameters ; schemaSections ; stageable } from '../../functions/options'
include { checkCombinations ; checkedFile } from '../../functions/options'

workflow STUDIES {
    take:
    given // the checked parameters

    main:
    def known = schemaParameters()
    def shared_files = given.findAll { name, _value -> known[name].commands && known[name].format }
    def shared_options = given.findAll { name, _value -> known[name].commands && !known[name].format }

    NETMARKER_COHORTS(channel.fromList(given.cohorts ? [[[id: 'cohorts'], stageable(given.cohorts)]] : []))
    ch_cohorts = NETMARKER_COHORTS.out.record
        .flatMap { _meta, record -> readJson(record).cohorts }
        .map { cohort ->
            checkCombinations(given + cohort.files)
            cohort + [files: cohort.files.collectEntries { name, paths -> [name, besideSheet(given.cohorts, paths)] }]
        }
        .mix(channel.fromList(given.cohorts ? [] : [[files: [:], options: [:]]]))

    NETMARKER_CONTRASTS(channel.fromList(given.contrasts ? [[[id: 'contrasts'], stageable(given.contrasts)]] : []))
    ch_contrasts = NETMARKER_CONTRASTS.out.record
        .flatMap { _meta, record -> readJson(record).contrasts }
        .mix(channel.fromList(given.contrasts ? [] : [[options: [:]]]))

    ch_raw = ch_cohorts
        .combine(ch_contrasts)
        .map { cohort, contrast ->
            def files = shared_files.collectEntries { name, path -> [name, stageable(path)] } + cohort.files
            def id = [cohort.id, contrast.id].findAll().join('@') ?: 'study'
            def meta = [id: id, cohort: cohort.id, contrast: contrast.id ?: 'study', megabytes: megabytes(files)]
            [meta, files, withContrast(shared_options + cohort.options, contrast.options)]
        }

    OMICS_PREP(
        ch_raw.map { meta, files, options ->
            def own = options.findAll { name, _value -> !(name in ['horizon', 'batch', 'names']) }
            def inputs = filesOf(files, ['matrix', 'samples', 'features', 'test_matrix', 'test_samples'])
            [meta] + inputs + [optionsFor(['omics-prep'], own, options.subMap(['names']))]
        }
    )

    studies = ch_raw
        .join(OMICS_PREP.out.results)
        .map { meta, files, options, results ->
            def made = results.collectEntries { path -> [path.name, path] }
            // Where they can, the steps read the raw matrix, so that a saved model carries its preparation.
            def (own_files, own_options) = options.names || options.qc_samples ? prepared(files, options, made) : [files, options]
            [meta + sizes(readJson(made['omics-prep.json']), own_files, own_options), own_files, own_options]
        }
    versions = OMICS_PREP.out.versions

    // Emitted by name, since the strict parser of Nextflow 25.04.0 loses an assignment made here.
    emit:
    studies
    versions
}

// A path in a sheet starts from the sheet's folder. Only layers stay a list.
def besideSheet(Path sheet, List paths) {
    def found = paths.collect { text ->
        stageable(checkedFile('cohorts', text.contains('://') ? text : sheet.parent.resolve(text).toUriString()))
    }
    return found.size() == 1 ? found.first() : found
}

// A contrast's blocking columns add to any covariates of the whole run.
def withContrast(Map shared, Map contrast) {
    def common = shared.covariates instanceof String ? shared.covariates.tokenize(',')*.trim() : shared.covariates
    return shared + contrast + [covariates: ((common ?: []) + (contrast.covariates ?: [])).unique() ?: null]
}

// The study that omics-prep wrote, and the options that it has not used up.
def prepared(Map files, Map options, Map made) {
    def sections = schemaSections().findAll { section -> section.title in ['Preparation', 'File layout'] }
    def used = sections.collectMany { section -> section['properties'].keySet() } + ['only', 'exclude', 'names']
    def tables = ['matrix', 'samples', 'test_matrix', 'test_samples'].collectEntries { name ->
        [name, made[name.replace('_', '-') + '.tsv']]
    }
    def annotations = files.annotations ?: (options.label || options.match_by ? made['features.tsv'] : null)
    return [
        files + tables + [features: null, annotations: annotations],
        options.findAll { name, _value -> !(name in used) } + [transform: options.transform ? 'none' : null],
    ]
}

// About how large the measurements would be as plain text.
def megabytes(Map files) {
    def paths = [files.matrix, files.test_matrix].flatten().findAll().collectMany { path ->
        path.isDirectory() ? path.listFiles().toList() : [path]
    }
    return paths.sum { path -> path.size() * (path.extension in ['tsv', 'csv', 'txt', 'h5ad'] ? 1 : 4) }.intdiv(1000000)
}

// What conf/resources.config needs to know. More would make -resume repeat tasks that an option does not touch.
def sizes(Map record, Map files, Map options) {
    def (features, scope) = [record.features ?: 0, options.network_features ?: 'auto']
    def chosen = files.features || options.top_variable || options.time
    def most = scope.toString().isInteger() ? scope as int : scope == 'auto' && !chosen && features > 2000 ? 500 : features
    return [samples: record.samples ?: 0, features: features, in_networks: Math.min(most, features), megabytes: megabytes(files)]
}
