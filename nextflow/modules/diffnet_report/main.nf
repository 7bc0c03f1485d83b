// Written by `make generate`. Do not edit.
process DIFFNET_REPORT {
    tag "${meta.id}"
    label 'process_single'

    conda "${moduleDir}/environment.yml"
    container 'docker.io/library/netmarker:0.1.0'
    // The image's own user may not write in the task's folder. Rootless podman maps 0 to the folder's owner.
    containerOptions { [docker: '--user $(id -u):$(id -g)', podman: '--user 0'][workflow.containerEngine] }
    // With these a configuration can size the task, even under parsers that hide inputs from it.
    ext inputs: { [meta: meta, options: options] }

    input:
    tuple val(meta), path(results, stageAs: 'input/results/*'), path(more_results, stageAs: 'input/more_results/*'), path(matrix, stageAs: 'input/matrix/*'), path(samples, stageAs: 'input/samples/*'), path(annotations, stageAs: 'input/annotations/*'), val(options)

    output:
    tuple val(meta), path("${prefix}/report.html"), emit: html
    tuple val(meta), path("${prefix}/report.pdf"), emit: pdf
    tuple val(meta), path("${prefix}/results.xlsx"), emit: workbook
    tuple val(meta), path("${prefix}/diffnet-report.json"), emit: record
    tuple val(meta), path("${prefix}/*"), emit: results
    path "versions.yml", emit: versions, topic: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    prefix = task.ext.prefix ?: "${meta.id}"
    def args = task.ext.args ?: ''
    def results_arg = results ? '--results input/results' : ''
    def more_results_arg = more_results ? '--results input/more_results' : ''
    def matrix_arg = matrix ? "--matrix ${matrix}" : ''
    def samples_arg = samples ? "--samples ${samples}" : ''
    def annotations_arg = annotations ? "--annotations ${annotations}" : ''
    """
    cat > params.json <<'JSON'
    ${options}
    JSON

    diffnet-report \\
        ${results_arg} \\
        ${more_results_arg} \\
        ${matrix_arg} \\
        ${samples_arg} \\
        ${annotations_arg} \\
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
    def files = 'report.html report.pdf results.xlsx diffnet-report.json'
    """
    mkdir -p '${prefix}'
    for name in ${files}; do echo '{}' > '${prefix}'/\$name; done

    cat > versions.yml <<VERSIONS
    "${task.process}":
        netmarker: \$(netmarker --version | cut -d ' ' -f 2)
    VERSIONS
    """
}
