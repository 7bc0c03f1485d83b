process OMICS_PREP {
    tag "${meta.id}"
    label 'process_single'
    container 'netmarker:0.1.0'

    input:
    tuple val(meta),
        path(matrix, stageAs: 'input/matrix?/*', arity: '1..*'),
        path(samples, stageAs: 'input/samples/*'),
        path(features, stageAs: 'input/features/*'),
        path(test_matrix, stageAs: 'input/test_matrix?/*', arity: '0..*'),
        path(test_samples, stageAs: 'input/test_samples/*'),
        val(options)

    output:
    tuple val(meta), path("${prefix}/matrix.tsv"), emit: matrix
    tuple val(meta), path("${prefix}/samples.tsv"), emit: samples
    tuple val(meta), path("${prefix}/features.tsv"), emit: features
    tuple val(meta), path("${prefix}/dropped.tsv"), emit: dropped
    tuple val(meta), path("${prefix}/test-matrix.tsv"), emit: test_matrix, optional: true
    tuple val(meta), path("${prefix}/test-samples.tsv"), emit: test_samples, optional: true
    tuple val(meta), path("${prefix}/omics-prep.json"), emit: record
    tuple val(meta), path("${prefix}/*"), emit: results
    path 'versions.yml', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    prefix = task.ext.prefix ?: "${meta.id}"
    def args = task.ext.args ?: ''
    def matrix_arg = matrix.collect { layer -> "--matrix ${layer}" }.join(' ')
    def samples_arg = samples ? "--samples ${samples}" : ''
    def features_arg = features ? "--features ${features}" : ''
    def test_matrix_arg = test_matrix.collect { layer -> "--test-matrix ${layer}" }.join(' ')
    def test_samples_arg = test_samples ? "--test-samples ${test_samples}" : ''
    """
    cat > params.json <<'JSON'
    ${options}
    JSON

    omics-prep \\
        ${matrix_arg} \\
        ${samples_arg} \\
        ${features_arg} \\
        ${test_matrix_arg} \\
        ${test_samples_arg} \\
        --params params.json \\
        --threads ${task.cpus} \\
        --out '${prefix}' \\
        ${args}

    cat > versions.yml <<VERSIONS
    "${task.process}":
        netmarker: \$(omics-prep --version | cut -d ' ' -f 2)
    VERSIONS
    """

    stub:
    prefix = task.ext.prefix ?: "${meta.id}"
    """
    mkdir -p '${prefix}'
    touch '${prefix}'/{matrix.tsv,samples.tsv,features.tsv,dropped.tsv,test-matrix.tsv,test-samples.tsv,omics-prep.json}

    cat > versions.yml <<VERSIONS
    "${task.process}":
        netmarker: \$(omics-prep --version | cut -d ' ' -f 2)
    VERSIONS
    """
}
