// Written by `make generate`. Do not edit.
process ACTIVITY_SCORE_REWIRING {
    tag "${meta.id}"
    label 'process_single'
    container 'netmarker:0.1.0'

    input:
    tuple val(meta),
        path(edges, stageAs: 'input/edges/*'),
        path(diffnet, stageAs: 'input/diffnet/*'),
        path(pvalues, stageAs: 'input/pvalues/*'),
        path(test_pvalues, stageAs: 'input/test_pvalues/*'),
        path(rewiring, stageAs: 'input/rewiring/*'),
        val(options)

    output:
    tuple val(meta), path("${prefix}/ranking.tsv"), emit: ranking
    tuple val(meta), path("${prefix}/network.graphml"), emit: network
    tuple val(meta), path("${prefix}/replication.tsv"), emit: replication, optional: true
    tuple val(meta), path("${prefix}/activity-score.json"), emit: record
    tuple val(meta), path("${prefix}/*"), emit: results
    path 'versions.yml', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    prefix = task.ext.prefix ?: "${meta.id}"
    def args = task.ext.args ?: ''
    def diffnet_arg = diffnet ? "--diffnet ${diffnet}" : ''
    def test_pvalues_arg = test_pvalues ? "--test-pvalues ${test_pvalues}" : ''
    def rewiring_arg = rewiring ? "--rewiring ${rewiring}" : ''
    """
    cat > params.json <<'JSON'
    ${options}
    JSON

    activity-score \\
        --edges ${edges} \\
        ${diffnet_arg} \\
        --pvalues ${pvalues} \\
        ${test_pvalues_arg} \\
        ${rewiring_arg} \\
        --params params.json \\
        --threads ${task.cpus} \\
        --out '${prefix}' \\
        ${args}

    cat > versions.yml <<VERSIONS
    "${task.process}":
        netmarker: \$(activity-score --version | cut -d ' ' -f 2)
    VERSIONS
    """

    stub:
    prefix = task.ext.prefix ?: "${meta.id}"
    def files = '{ranking.tsv,network.graphml,activity-score.json}'
    """
    mkdir -p '${prefix}'
    touch '${prefix}'/${files}

    cat > versions.yml <<VERSIONS
    "${task.process}":
        netmarker: \$(activity-score --version | cut -d ' ' -f 2)
    VERSIONS
    """
}
