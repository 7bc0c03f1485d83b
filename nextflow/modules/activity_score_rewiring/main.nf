// Written by `make generate`. Do not edit.
process ACTIVITY_SCORE_REWIRING {
    tag "${meta.id}"
    label 'process_single'

    conda "${moduleDir}/environment.yml"
    container 'docker.io/library/netmarker:0.1.0'
    // The image's own user may not write in the task's folder. Rootless podman maps 0 to the folder's owner.
    containerOptions { [docker: '--user $(id -u):$(id -g)', podman: '--user 0'][workflow.containerEngine] }
    // With these a configuration can size the task, even under parsers that hide inputs from it.
    ext inputs: { [meta: meta, options: options] }

    input:
    tuple val(meta), path(edges, stageAs: 'input/edges/*'), path(diffnet, stageAs: 'input/diffnet/*'), path(pvalues, stageAs: 'input/pvalues/*'), path(test_pvalues, stageAs: 'input/test_pvalues/*'), path(rewiring, stageAs: 'input/rewiring/*'), val(options)

    output:
    tuple val(meta), path("${prefix}/ranking.tsv"), emit: ranking
    tuple val(meta), path("${prefix}/network.graphml"), emit: network
    tuple val(meta), path("${prefix}/replication.tsv"), emit: replication, optional: true
    tuple val(meta), path("${prefix}/activity-score.json"), emit: record
    tuple val(meta), path("${prefix}/*"), emit: results
    path "versions.yml", emit: versions, topic: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    prefix = task.ext.prefix ?: "${meta.id}"
    def args = task.ext.args ?: ''
    def edges_arg = "--edges ${edges}"
    def diffnet_arg = diffnet ? "--diffnet ${diffnet}" : ''
    def pvalues_arg = "--pvalues ${pvalues}"
    def test_pvalues_arg = test_pvalues ? "--test-pvalues ${test_pvalues}" : ''
    def rewiring_arg = rewiring ? "--rewiring ${rewiring}" : ''
    """
    cat > params.json <<'JSON'
    ${options}
    JSON

    activity-score \\
        ${edges_arg} \\
        ${diffnet_arg} \\
        ${pvalues_arg} \\
        ${test_pvalues_arg} \\
        ${rewiring_arg} \\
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
    def files = 'ranking.tsv network.graphml activity-score.json'
    """
    mkdir -p '${prefix}'
    for name in ${files}; do echo '{}' > '${prefix}'/\$name; done

    cat > versions.yml <<VERSIONS
    "${task.process}":
        netmarker: \$(netmarker --version | cut -d ' ' -f 2)
    VERSIONS
    """
}
