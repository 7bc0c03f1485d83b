// Written by `make generate`. Do not edit.
process DE_TEST_COHORTS {
    tag "${meta.id}"
    label 'process_single'

    conda "${moduleDir}/environment.yml"
    container 'docker.io/library/netmarker:0.1.0'
    // The image's own user may not write in the task's folder. Rootless podman maps 0 to the folder's owner.
    containerOptions { [docker: '--user $(id -u):$(id -g)', podman: '--user 0'][workflow.containerEngine] }
    // With these a configuration can size the task, even under parsers that hide inputs from it.
    ext inputs: { [meta: meta, options: options, test_matrix: test_matrix] }

    input:
    tuple val(meta), path(matrix, stageAs: 'input/matrix/*'), path(samples, stageAs: 'input/samples/*'), path(features, stageAs: 'input/features/*'), path(test_matrix, stageAs: 'input/test_matrix/*'), path(test_samples, stageAs: 'input/test_samples/*'), val(options)

    output:
    tuple val(meta), path("${prefix}/de.tsv"), emit: de
    tuple val(meta), path("${prefix}/selected.txt"), emit: selected
    tuple val(meta), path("${prefix}/test-de.tsv"), emit: test_de, optional: true
    tuple val(meta), path("${prefix}/de-test.json"), emit: record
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
    """
    cat > params.json <<'JSON'
    ${options}
    JSON

    de-test \\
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
        netmarker: \$(netmarker --version | cut -d ' ' -f 2)
    VERSIONS
    """

    stub:
    prefix = task.ext.prefix ?: "${meta.id}"
    def files = 'de.tsv selected.txt de-test.json'
    """
    mkdir -p '${prefix}'
    for name in ${files}; do echo '{}' > '${prefix}'/\$name; done

    cat > versions.yml <<VERSIONS
    "${task.process}":
        netmarker: \$(netmarker --version | cut -d ' ' -f 2)
    VERSIONS
    """
}
