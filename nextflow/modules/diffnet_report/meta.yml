name: diffnet_report
description: Show the results of one or both methods as a page, a PDF and a workbook.
keywords: [differential network, biomarker, omics]
tools:
  - netmarker:
      description: Biomarkers from differential molecular networks.
      licence: [MIT]
input:
  - - meta:
        type: map
        description: A map whose id names the study.
    - results:
        type: file
        description: The files that one method's steps wrote.
    - more_results:
        type: file
        description: The files of a second method, or [].
    - matrix:
        type: file
        description: 'The measurements: delimited text, xlsx, BIOM or h5ad.'
    - samples:
        type: file
        description: The sample sheet, or [] where the matrix carries it.
    - annotations:
        type: file
        description: A table of readable names for the features, or [].
    - options:
        type: string
        description: Any other options of diffnet-report, as one line of JSON.
        example: '{"label": "symbol"}'
output:
  html:
    - - meta: &meta {type: map, description: The meta map of the input.}
      - ${prefix}/report.html:
          type: file
          description: The report as one page.
  pdf:
    - - meta: *meta
      - ${prefix}/report.pdf:
          type: file
          description: The report for print.
  workbook:
    - - meta: *meta
      - ${prefix}/results.xlsx:
          type: file
          description: The tables.
  record:
    - - meta: *meta
      - ${prefix}/diffnet-report.json:
          type: file
          description: The settings, the inputs' digests and the key figures.
  results:
    - - meta: *meta
      - ${prefix}/*:
          type: file
          description: Every file that the task wrote.
  versions:
    - versions.yml:
        type: file
        description: The version of netmarker.
