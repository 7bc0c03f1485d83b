process NETMARKER_REPEATS {
    tag "${meta.id}"
    label 'process_medium'
    container 'netmarker:0.1.0'

    input:
    tuple val(meta),
        val(method),
        path(matrix, stageAs: 'input/matrix/*'),
        path(samples, stageAs: 'input/samples/*'),
        path(features, stageAs: 'input/features/*'),
        path(test_matrix, stageAs: 'input/test_matrix/*'),
        path(test_samples, stageAs: 'input/test_samples/*'),
        path(pairs, stageAs: 'input/pairs/*'),
        val(options)

    output:
    tuple val(meta), path("${prefix}/cv.json"), emit: cv, optional: true
    tuple val(meta), path("${prefix}/y-randomise.json"), emit: y_randomise, optional: true
    tuple val(meta), path("${prefix}/stability.tsv"), emit: stability, optional: true
    tuple val(meta), path("${prefix}/{cv.json,y-randomise.json,chance-edges.tsv,*stability.*}"), emit: results
    path 'versions.yml', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    prefix = task.ext.prefix ?: "${meta.id}"
    def args = task.ext.args ?: ''
    def samples_arg = samples ? "--samples ${samples}" : ''
    def features_arg = features ? "--features ${features}" : ''
    def test_matrix_arg = test_matrix ? "--test-matrix ${test_matrix}" : ''
    def test_samples_arg = test_samples ? "--test-samples ${test_samples}" : ''
    def pairs_arg = pairs ? "--pairs ${pairs}" : ''
    """
    cat > params.json <<'JSON'
    ${options}
    JSON

    netmarker ${method} \\
        --matrix ${matrix} \\
        ${samples_arg} \\
        ${features_arg} \\
        ${test_matrix_arg} \\
        ${test_samples_arg} \\
        ${pairs_arg} \\
        --no-report \\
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
    """
    mkdir -p '${prefix}'
    touch '${prefix}/cv.json'

    cat > versions.yml <<VERSIONS
    "${task.process}":
        netmarker: \$(netmarker --version | cut -d ' ' -f 2)
    VERSIONS
    """
}
