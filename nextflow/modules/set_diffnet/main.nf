// Written by `make generate`. Do not edit.
process SET_DIFFNET {
    tag "${meta.id}${shard ? ' ' + shard : ''}"
    label 'process_medium'

    conda "${moduleDir}/environment.yml"
    container 'docker.io/library/netmarker:0.1.0'
    // The image's own user may not write in the task's folder. Rootless podman maps 0 to the folder's owner.
    containerOptions { [docker: '--user $(id -u):$(id -g)', podman: '--user 0'][workflow.containerEngine] }
    // With these a configuration can size the task, even under parsers that hide inputs from it.
    ext inputs: { [meta: meta, options: options, shard: shard, merge: merge, test_matrix: test_matrix] }

    input:
    tuple val(meta), path(matrix, stageAs: 'input/matrix/*'), path(samples, stageAs: 'input/samples/*'), path(features, stageAs: 'input/features/*'), path(test_matrix, stageAs: 'input/test_matrix/*'), path(test_samples, stageAs: 'input/test_samples/*'), path(sets, stageAs: 'input/sets/*'), path(regulators, stageAs: 'input/regulators/*'), path(annotations, stageAs: 'input/annotations/*'), val(shard), path(merge, stageAs: 'input/merge/*'), val(options)

    output:
    tuple val(meta), path("${prefix}/sets.tsv"), emit: sets, optional: true
    tuple val(meta), path("${prefix}/set-edges.tsv"), emit: set_edges, optional: true
    tuple val(meta), path("${prefix}/set-replication.tsv"), emit: set_replication, optional: true
    tuple val(meta), path("${prefix}/shard-*.npz"), emit: shard, optional: true
    tuple val(meta), path("${prefix}/set-diffnet.json"), emit: record, optional: true
    tuple val(meta), path("${prefix}/*"), emit: results
    path "versions.yml", emit: versions, topic: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    prefix = task.ext.prefix ?: "${meta.id}"
    def args = task.ext.args ?: ''
    def matrix_arg = "--matrix ${matrix}"
    def samples_arg = samples ? "--samples ${samples}" : ''
    def features_arg = features ? "--features ${features}" : ''
    def test_matrix_arg = test_matrix ? "--test-matrix ${test_matrix}" : ''
    def test_samples_arg = test_samples ? "--test-samples ${test_samples}" : ''
    def sets_arg = sets ? "--sets ${sets}" : ''
    def regulators_arg = regulators ? "--regulators ${regulators}" : ''
    def annotations_arg = annotations ? "--annotations ${annotations}" : ''
    def shard_arg = shard ? "--shard ${shard}" : ''
    def merge_arg = merge ? '--merge input/merge' : ''
    """
    cat > params.json <<'JSON'
    ${options}
    JSON

    set-diffnet \\
        ${matrix_arg} \\
        ${samples_arg} \\
        ${features_arg} \\
        ${test_matrix_arg} \\
        ${test_samples_arg} \\
        ${sets_arg} \\
        ${regulators_arg} \\
        ${annotations_arg} \\
        ${shard_arg} \\
        ${merge_arg} \\
        --params params.json \\
        --threads ${task.cpus} \\
        --out '${prefix}' \\
        ${args}

    cat > versions.yml <<VERSIONS
    "${task.process}":
        netmarker: \$(netmarker --version | cut -d ' ' -f 2)
    VERSIONS
    """

    stub:
    prefix = task.ext.prefix ?: "${meta.id}"
    def files = shard ? "shard-${shard.replace('/', '-of-')}.npz" : 'sets.tsv set-edges.tsv set-diffnet.json'
    """
    mkdir -p '${prefix}'
    for name in ${files}; do echo '{}' > '${prefix}'/\$name; done

    cat > versions.yml <<VERSIONS
    "${task.process}":
        netmarker: \$(netmarker --version | cut -d ' ' -f 2)
    VERSIONS
    """
}
