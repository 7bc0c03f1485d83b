// Written by `make generate`. Do not edit.
process COHORT_META {
    tag "${meta.id}"
    label 'process_single'

    conda "${moduleDir}/environment.yml"
    container 'docker.io/library/netmarker:0.1.0'
    // The image's own user may not write in the task's folder. Rootless podman maps 0 to the folder's owner.
    containerOptions { [docker: '--user $(id -u):$(id -g)', podman: '--user 0'][workflow.containerEngine] }
    // With these a configuration can size the task, even under parsers that hide inputs from it.
    ext inputs: { [meta: meta, options: options] }

    input:
    tuple val(meta), path(results, stageAs: 'input/results/??/*'), val(options)

    output:
    tuple val(meta), path("${prefix}/meta-features.tsv"), emit: meta_features
    tuple val(meta), path("${prefix}/cohort-effects.tsv"), emit: cohort_effects
    tuple val(meta), path("${prefix}/meta-edges.tsv"), emit: meta_edges
    tuple val(meta), path("${prefix}/meta-rewiring.tsv"), emit: meta_rewiring
    tuple val(meta), path("${prefix}/meta-sets.tsv"), emit: meta_sets
    tuple val(meta), path("${prefix}/cohort-meta.json"), emit: record
    tuple val(meta), path("${prefix}/*"), emit: results
    path "versions.yml", emit: versions, topic: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    prefix = task.ext.prefix ?: "${meta.id}"
    def args = task.ext.args ?: ''
    def results_arg = [results].flatten().collect { path -> "--results ${path}" }.join(' ')
    """
    cat > params.json <<'JSON'
    ${options}
    JSON

    cohort-meta \\
        ${results_arg} \\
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
    def files = 'meta-features.tsv cohort-effects.tsv meta-edges.tsv meta-rewiring.tsv meta-sets.tsv cohort-meta' + '.json'
    """
    mkdir -p '${prefix}'
    for name in ${files}; do echo '{}' > '${prefix}'/\$name; done

    cat > versions.yml <<VERSIONS
    "${task.process}":
        netmarker: \$(netmarker --version | cut -d ' ' -f 2)
    VERSIONS
    """
}
