// Written by `make generate`. Do not edit.
process REWIRE_SCAN {
    tag "${meta.id}${shard ? ' ' + shard : ''}"
    label 'process_medium'
    container 'netmarker:0.1.0'

    input:
    tuple val(meta),
        path(matrix, stageAs: 'input/matrix/*'),
        path(samples, stageAs: 'input/samples/*'),
        path(features, stageAs: 'input/features/*'),
        val(shard),
        path(merge, stageAs: 'input/merge/*'),
        val(options)

    output:
    tuple val(meta), path("${prefix}/scan.tsv"), emit: scan, optional: true
    tuple val(meta), path("${prefix}/shard-*.npz"), emit: shard, optional: true
    tuple val(meta), path("${prefix}/rewire-scan.json"), emit: record, optional: true
    tuple val(meta), path("${prefix}/*"), emit: results
    path 'versions.yml', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    prefix = task.ext.prefix ?: "${meta.id}"
    def args = task.ext.args ?: ''
    def samples_arg = samples ? "--samples ${samples}" : ''
    def features_arg = features ? "--features ${features}" : ''
    def shard_arg = shard ? "--shard ${shard}" : ''
    def merge_arg = merge ? '--merge input/merge' : ''
    """
    cat > params.json <<'JSON'
    ${options}
    JSON

    rewire-scan \\
        --matrix ${matrix} \\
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
        netmarker: \$(rewire-scan --version | cut -d ' ' -f 2)
    VERSIONS
    """

    stub:
    prefix = task.ext.prefix ?: "${meta.id}"
    def files = shard ? "shard-${shard.replace('/', '-of-')}.npz" : '{scan.tsv,rewire-scan.json}'
    """
    mkdir -p '${prefix}'
    touch '${prefix}'/${files}

    cat > versions.yml <<VERSIONS
    "${task.process}":
        netmarker: \$(rewire-scan --version | cut -d ' ' -f 2)
    VERSIONS
    """
}
