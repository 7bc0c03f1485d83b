// Each chain takes its finished steps, adds the folds, shuffles and subsamples, and writes its whole folder.
include { NETMARKER_INDEED                           } from '../../modules/netmarker_indeed'
include { NETMARKER_INDEED as NETMARKER_INDEED_SHARD } from '../../modules/netmarker_indeed'
include { NETMARKER_JDINAC                           } from '../../modules/netmarker_jdinac'
include { NETMARKER_JDINAC as NETMARKER_JDINAC_SHARD } from '../../modules/netmarker_jdinac'
include { eachShard ; filesOf ; joined ; optionsFor ; shardNames } from '../../functions/options'

workflow FINISH {
    take:
    ch_indeed // [meta, files, options, the files of study-qc, those of the other steps]
    ch_jdinac // the same
    shards    // how many tasks share the repeats

    main:
    ch_indeed_jobs = ch_indeed.map { row -> job('indeed', ['sets', 'regulators'], row, shards) }
    NETMARKER_INDEED_SHARD(eachShard(ch_indeed_jobs))
    NETMARKER_INDEED(joined(ch_indeed_jobs, NETMARKER_INDEED_SHARD.out.shard))

    ch_jdinac_jobs = ch_jdinac.map { row -> job('jdinac', ['pairs'], row, shards) }
    NETMARKER_JDINAC_SHARD(eachShard(ch_jdinac_jobs))
    NETMARKER_JDINAC(joined(ch_jdinac_jobs, NETMARKER_JDINAC_SHARD.out.shard))

    indeed = NETMARKER_INDEED.out.results
    jdinac = NETMARKER_JDINAC.out.results
    versions = NETMARKER_INDEED.out.versions.mix(NETMARKER_JDINAC.out.versions)

    // Emitted by name, since the strict parser of Nextflow 25.04.0 loses an assignment made here.
    emit:
    indeed
    jdinac
    versions
}

def job(String method, List own_files, List row, Object shards) {
    def (meta, files, options, checks, steps) = row
    def names = ['matrix', 'samples', 'features', 'test_matrix', 'test_samples', 'annotations'] + own_files
    def pieces = options.cv_by ? shards : [options.cv, options.y_randomise, options.resamples].max() ?: 0
    return [meta, filesOf(files, names) + [checks + steps], optionsFor([method], options, [no_report: true]), shardNames(shards, pieces)]
}
