include { REWIRE_SCAN                      } from '../../modules/rewire_scan'
include { REWIRE_SCAN as REWIRE_SCAN_SHARD } from '../../modules/rewire_scan'
include { SET_DIFFNET                      } from '../../modules/set_diffnet'
include { SET_DIFFNET as SET_DIFFNET_SHARD } from '../../modules/set_diffnet'
include { eachShard ; filesOf ; joined ; optionsFor ; schemaParameters ; shardNames } from '../../functions/options'

workflow REWIRING {
    take:
    ch_studies // [meta, files, options], as meta.yml describes them
    shards     // how many tasks share the scan's permutations, and the sets

    main:
    def study = ['matrix', 'samples', 'features']

    ch_scans = ch_studies
        .filter { _meta, _files, options -> !options.no_scan }
        .map { meta, files, options ->
            def parts = shardNames(shards, options.permutations ?: schemaParameters().permutations['default'])
            [meta, filesOf(files, study), optionsFor(['indeed', 'rewire-scan'], options), parts]
        }
    REWIRE_SCAN_SHARD(eachShard(ch_scans))
    REWIRE_SCAN(joined(ch_scans, REWIRE_SCAN_SHARD.out.shard))

    ch_sets = ch_studies
        .filter { _meta, _files, options -> !options.no_sets }
        .map { meta, files, options ->
            def inputs = filesOf(files, study + ['test_matrix', 'test_samples', 'sets', 'regulators', 'annotations'])
            [meta, inputs, optionsFor(['indeed', 'set-diffnet'], options), shardNames(shards, shards)]
        }
    SET_DIFFNET_SHARD(eachShard(ch_sets))
    SET_DIFFNET(joined(ch_sets, SET_DIFFNET_SHARD.out.shard))

    ch_no_scan = ch_studies.filter { study_row -> study_row[2].no_scan }.map { study_row -> [study_row[0], []] }
    ch_no_sets = ch_studies.filter { study_row -> study_row[2].no_sets }.map { study_row -> [study_row[0], []] }
    results = REWIRE_SCAN.out.results
        .mix(ch_no_scan)
        .join(SET_DIFFNET.out.results.mix(ch_no_sets))
        .map { meta, scanned, tested -> [meta, scanned + tested] }
    scan = REWIRE_SCAN.out.scan
    sets = SET_DIFFNET.out.sets
    versions = REWIRE_SCAN.out.versions.mix(SET_DIFFNET.out.versions)

    // Emitted by name, since the strict parser of Nextflow 25.04.0 loses an assignment made here.
    emit:
    scan
    sets
    results
    versions
}
