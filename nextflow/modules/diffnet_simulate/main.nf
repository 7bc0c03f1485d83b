// Written by `make generate`. Do not edit.
process DIFFNET_SIMULATE {
    tag "${meta.id}"
    label 'process_single'

    conda "${moduleDir}/environment.yml"
    container 'docker.io/library/netmarker:0.1.0'
    // The image's own user may not write in the task's folder. Rootless podman maps 0 to the folder's owner.
    containerOptions { [docker: '--user $(id -u):$(id -g)', podman: '--user 0'][workflow.containerEngine] }
    // With these a configuration can size the task, even under parsers that hide inputs from it.
    ext inputs: { [meta: meta, options: options] }

    input:
    tuple val(meta), val(options)

    output:
    tuple val(meta), path("${prefix}/matrix.tsv"), emit: matrix
    tuple val(meta), path("${prefix}/samples.tsv"), emit: samples
    tuple val(meta), path("${prefix}/test-matrix.tsv"), emit: test_matrix
    tuple val(meta), path("${prefix}/test-samples.tsv"), emit: test_samples
    tuple val(meta), path("${prefix}/truth.tsv"), emit: truth
    tuple val(meta), path("${prefix}/diffnet-simulate.json"), emit: record
    tuple val(meta), path("${prefix}/*"), emit: results
    path "versions.yml", emit: versions, topic: versions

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
        netmarker: \$(netmarker --version | cut -d ' ' -f 2)
    VERSIONS
    """

    stub:
    prefix = task.ext.prefix ?: "${meta.id}"
    def files = 'matrix.tsv samples.tsv test-matrix.tsv test-samples.tsv truth.tsv diffnet-simulate.json'
    """
    mkdir -p '${prefix}'
    for name in ${files}; do echo '{}' > '${prefix}'/\$name; done

    cat > versions.yml <<VERSIONS
    "${task.process}":
        netmarker: \$(netmarker --version | cut -d ' ' -f 2)
    VERSIONS
    """
}
