// Written by `make generate`. Do not edit.
process SURVIVAL_EVAL {
    tag "${meta.id}"
    label 'process_medium'

    conda "${moduleDir}/environment.yml"
    container 'docker.io/library/netmarker:0.1.0'
    // The image's own user may not write in the task's folder. Rootless podman maps 0 to the folder's owner.
    containerOptions { [docker: '--user $(id -u):$(id -g)', podman: '--user 0'][workflow.containerEngine] }
    // With these a configuration can size the task, even under parsers that hide inputs from it.
    ext inputs: { [meta: meta, options: options, test_matrix: test_matrix] }

    input:
    tuple val(meta), path(matrix, stageAs: 'input/matrix/*'), path(samples, stageAs: 'input/samples/*'), path(features, stageAs: 'input/features/*'), path(test_matrix, stageAs: 'input/test_matrix/*'), path(test_samples, stageAs: 'input/test_samples/*'), path(ranking, stageAs: 'input/ranking/*'), path(model, stageAs: 'input/model/*'), val(options)

    output:
    tuple val(meta), path("${prefix}/cox-model.npz"), emit: model, optional: true
    tuple val(meta), path("${prefix}/cox.tsv"), emit: coefficients
    tuple val(meta), path("${prefix}/risk.tsv"), emit: risk
    tuple val(meta), path("${prefix}/absolute-risk.tsv"), emit: absolute_risk
    tuple val(meta), path("${prefix}/cox-formula.txt"), emit: cox_formula, optional: true
    tuple val(meta), path("${prefix}/panel-sizes.tsv"), emit: panel_sizes, optional: true
    tuple val(meta), path("${prefix}/survival-comparison.tsv"), emit: comparison, optional: true
    tuple val(meta), path("${prefix}/survival-eval.json"), emit: record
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
    def ranking_arg = ranking ? "--ranking ${ranking}" : ''
    def model_arg = model ? "--model ${model}" : ''
    """
    cat > params.json <<'JSON'
    ${options}
    JSON

    survival-eval \\
        ${matrix_arg} \\
        ${samples_arg} \\
        ${features_arg} \\
        ${test_matrix_arg} \\
        ${test_samples_arg} \\
        ${ranking_arg} \\
        ${model_arg} \\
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
    def files = 'cox-model.npz cox.tsv risk.tsv absolute-risk.tsv cox-formula.txt panel-sizes.tsv survival-eval.json'
    """
    mkdir -p '${prefix}'
    for name in ${files}; do echo '{}' > '${prefix}'/\$name; done

    cat > versions.yml <<VERSIONS
    "${task.process}":
        netmarker: \$(netmarker --version | cut -d ' ' -f 2)
    VERSIONS
    """
}
