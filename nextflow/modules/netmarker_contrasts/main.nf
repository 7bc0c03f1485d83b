process NETMARKER_CONTRASTS {
    tag "${meta.id}"
    label 'process_single'
    container 'netmarker:0.1.0'

    input:
    tuple val(meta), path(contrasts, stageAs: 'input/contrasts/*')

    output:
    tuple val(meta), path("${prefix}/contrasts.json"), emit: record
    tuple val(meta), path("${prefix}/*"), emit: results
    path 'versions.yml', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    prefix = task.ext.prefix ?: "${meta.id}"
    def args = task.ext.args ?: ''
    """
    netmarker contrasts \\
        --contrasts ${contrasts} \\
        --threads ${task.cpus} \\
        --out '${prefix}' \\
        ${args}

    cat > versions.yml <<VERSIONS
    "${task.process}":
        netmarker: \$(netmarker contrasts --version | cut -d ' ' -f 2)
    VERSIONS
    """

    stub:
    prefix = task.ext.prefix ?: "${meta.id}"
    """
    mkdir -p '${prefix}'
    echo '{"contrasts": [{"id": "stub", "options": {}}]}' > '${prefix}/contrasts.json'

    cat > versions.yml <<VERSIONS
    "${task.process}":
        netmarker: \$(netmarker contrasts --version | cut -d ' ' -f 2)
    VERSIONS
    """
}
