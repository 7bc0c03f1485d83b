// Written by `make generate`. Do not edit.
process L1_CLASSIFY {
    tag "${meta.id}${shard ? ' ' + shard : ''}"
    label 'process_medium'

    conda "${moduleDir}/environment.yml"
    container 'docker.io/library/netmarker:0.1.0'
    // The image's own user may not write in the task's folder. Rootless podman maps 0 to the folder's owner.
    containerOptions { [docker: '--user $(id -u):$(id -g)', podman: '--user 0'][workflow.containerEngine] }
    // With these a configuration can size the task, even under parsers that hide inputs from it.
    ext inputs: { [meta: meta, options: options, shard: shard, merge: merge, test_matrix: test_matrix] }

    input:
    tuple val(meta), path(matrix, stageAs: 'input/matrix/*'), path(samples, stageAs: 'input/samples/*'), path(features, stageAs: 'input/features/*'), path(test_matrix, stageAs: 'input/test_matrix/*'), path(test_samples, stageAs: 'input/test_samples/*'), path(ranking, stageAs: 'input/ranking/*'), path(densities, stageAs: 'input/densities/*'), path(model, stageAs: 'input/model/*'), val(shard), path(merge, stageAs: 'input/merge/*'), val(options)

    output:
    tuple val(meta), path("${prefix}/classifier.npz"), emit: classifier, optional: true
    tuple val(meta), path("${prefix}/coefficients.tsv"), emit: coefficients, optional: true
    tuple val(meta), path("${prefix}/predictions.tsv"), emit: predictions, optional: true
    tuple val(meta), path("${prefix}/formula.txt"), emit: formula, optional: true
    tuple val(meta), path("${prefix}/panel-sizes.tsv"), emit: panel_sizes, optional: true
    tuple val(meta), path("${prefix}/classifier-comparison.tsv"), emit: comparison, optional: true
    tuple val(meta), path("${prefix}/pair-edges.tsv"), emit: pair_edges, optional: true
    tuple val(meta), path("${prefix}/hubs.tsv"), emit: hubs, optional: true
    tuple val(meta), path("${prefix}/pair-network.graphml"), emit: network, optional: true
    tuple val(meta), path("${prefix}/shard-*.npz"), emit: shard, optional: true
    tuple val(meta), path("${prefix}/l1-classify.json"), emit: record, optional: true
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
    def densities_arg = densities ? "--densities ${densities}" : ''
    def model_arg = model ? "--model ${model}" : ''
    def shard_arg = shard ? "--shard ${shard}" : ''
    def merge_arg = merge ? '--merge input/merge' : ''
    """
    cat > params.json <<'JSON'
    ${options}
    JSON

    l1-classify \\
        ${matrix_arg} \\
        ${samples_arg} \\
        ${features_arg} \\
        ${test_matrix_arg} \\
        ${test_samples_arg} \\
        ${ranking_arg} \\
        ${densities_arg} \\
        ${model_arg} \\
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
    def files = shard ? "shard-${shard.replace('/', '-of-')}.npz" : 'classifier.npz coefficients.tsv predictions.tsv formula.txt panel-sizes.tsv l1-classify.json'
    """
    mkdir -p '${prefix}'
    for name in ${files}; do echo '{}' > '${prefix}'/\$name; done

    cat > versions.yml <<VERSIONS
    "${task.process}":
        netmarker: \$(netmarker --version | cut -d ' ' -f 2)
    VERSIONS
    """
}
