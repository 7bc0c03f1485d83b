// Written by `make generate`. Do not edit.
process DIFFNET_SIMULATE {
    tag "${meta.id}"
    label 'process_single'
    container 'netmarker:0.1.0'

    input:
    tuple val(meta),
        val(options)

    output:
    tuple val(meta), path("${prefix}/matrix.tsv"), emit: matrix
    tuple val(meta), path("${prefix}/samples.tsv"), emit: samples
    tuple val(meta), path("${prefix}/test-matrix.tsv"), emit: test_matrix
    tuple val(meta), path("${prefix}/test-samples.tsv"), emit: test_samples
    tuple val(meta), path("${prefix}/truth.tsv"), emit: truth
    tuple val(meta), path("${prefix}/diffnet-simulate.json"), emit: record
    tuple val(meta), path("${prefix}/*"), emit: results
    path 'versions.yml', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    prefix = task.ext.prefix ?: "${meta.id}"
    def args = task.ext.args ?: ''
    """
    cat > params.json <<'JSON'
    ${options}
    JSON

    diffnet-simulate \\
        --params params.json \\
        --threads ${task.cpus} \\
        --out '${prefix}' \\
        ${args}

    cat > versions.yml <<VERSIONS
    "${task.process}":
        netmarker: \$(diffnet-simulate --version | cut -d ' ' -f 2)
    VERSIONS
    """

    stub:
    prefix = task.ext.prefix ?: "${meta.id}"
    def files = '{matrix.tsv,samples.tsv,test-matrix.tsv,test-samples.tsv,truth.tsv,diffnet-simulate.json}'
    """
    mkdir -p '${prefix}'
    touch '${prefix}'/${files}

    cat > versions.yml <<VERSIONS
    "${task.process}":
        netmarker: \$(diffnet-simulate --version | cut -d ' ' -f 2)
    VERSIONS
    """
}
