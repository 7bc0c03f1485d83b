// Written by `make generate`. Do not edit.
process REWIRE_SCAN {
    tag "${meta.id}${shard ? ' ' + shard : ''}"
    label 'process_medium'

    conda "${moduleDir}/environment.yml"
    container 'docker.io/library/netmarker:0.1.0'
    // The image's own user may not write in the task's folder. Rootless podman maps 0 to the folder's owner.
    containerOptions { [docker: '--user $(id -u):$(id -g)', podman: '--user 0'][workflow.containerEngine] }
    // With these a configuration can size the task, even under parsers that hide inputs from it.
    ext inputs: { [meta: meta, options: options, shard: shard, merge: merge] }

    input:
    tuple val(meta), path(matrix, stageAs: 'input/matrix/*'), path(samples, stageAs: 'input/samples/*'), path(features, stageAs: 'input/features/*'), val(shard), path(merge, stageAs: 'input/merge/*'), val(options)

    output:
    tuple val(meta), path("${prefix}/scan.tsv"), emit: scan, optional: true
    tuple val(meta), path("${prefix}/shard-*.npz"), emit: shard, optional: true
    tuple val(meta), path("${prefix}/rewire-scan.json"), emit: record, optional: true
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
    def shard_arg = shard ? "--shard ${shard}" : ''
    def merge_arg = merge ? '--merge input/merge' : ''
    """
    cat > params.json <<'JSON'
    ${options}
    JSON

    rewire-scan \\
        ${matrix_arg} \\
        ${samples_arg} \\
        ${features_arg} \\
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
    def files = shard ? "shard-${shard.replace('/', '-of-')}.npz" : 'scan.tsv rewire-scan.json'
    """
    mkdir -p '${prefix}'
    for name in ${files}; do echo '{}' > '${prefix}'/\$name; done

    cat > versions.yml <<VERSIONS
    "${task.process}":
        netmarker: \$(netmarker --version | cut -d ' ' -f 2)
    VERSIONS
    """
}
