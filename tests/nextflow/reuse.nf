// Someone else's pipeline, which takes some of the modules and a subworkflow, and none of our settings.
include { DIFFNET_SIMULATE } from '../../nextflow/modules/diffnet_simulate'
include { L1_CLASSIFY      } from '../../nextflow/modules/l1_classify'
include { OMICS_PREP       } from '../../nextflow/modules/omics_prep'
include { JDINAC           } from '../../nextflow/subworkflows/jdinac'

workflow {
    DIFFNET_SIMULATE(channel.of([[id: 'drawn', lab: 'theirs'], '{"n_features": 6}']))
    ch_study = DIFFNET_SIMULATE.out.matrix.join(DIFFNET_SIMULATE.out.samples)

    OMICS_PREP(ch_study.map { meta, matrix, samples -> [meta, [matrix, matrix], samples, [], [], [], '{"names": "a,b"}'] })

    JDINAC(ch_study.map { meta, matrix, samples -> [meta, [matrix: matrix, samples: samples], ['case': 'case', splits: 2]] }, 1)
    L1_CLASSIFY(
        JDINAC.out.model.join(DIFFNET_SIMULATE.out.test_matrix).map { meta, model, matrix ->
            [meta, matrix, [], [], [], [], [], [], model, [], [], '{}']
        }
    )

    OMICS_PREP.out.matrix.view { meta, matrix -> "${meta.lab}: ${matrix.parent.name} has ${matrix.countLines() - 1} features" }
    L1_CLASSIFY.out.predictions.view { meta, table -> "${meta.lab}: ${table.countLines() - 1} predictions" }
}
