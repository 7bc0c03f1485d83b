# Written by `make generate`. Do not edit.
name: diffnet_report
description: Show any set of results, from one step's to both methods', as a page, a PDF, a workbook and figures.
keywords:
- differential network
- biomarker
- omics
tools:
- netmarker:
    description: Biomarkers from differential molecular networks.
    licence:
    - MIT
    doi: ''
input:
- - meta:
      type: map
      description: A map whose id names the study.
  - results:
      type: file
      description: The files of results, from one step or a whole analysis.
  - more_results:
      type: file
      description: The files of a second analysis, whose names would clash with the first one's. Or [].
  - matrix:
      type: file
      description: The steps' matrix, for plots of its samples. Or [].
  - samples:
      type: file
      description: The sample sheet. Not needed if the matrix file holds the groups too. Or [].
  - annotations:
      type: file
      description: A table of feature ids and the names to show in their place. Or [].
  - options:
      type: string
      description: Any other options of diffnet-report, as one line of JSON.
output:
  html:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/report.html:
        type: file
        description: The report as one page that works offline.
  pdf:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/report.pdf:
        type: file
        description: The report for printing.
  workbook:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/results.xlsx:
        type: file
        description: Its tables as a workbook.
  record:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/diffnet-report.json:
        type: file
        description: The settings, the inputs' digests and the metrics.
  results:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/*:
        type: file
        description: Every file that the task wrote.
  versions:
  - versions.yml:
      type: file
      description: The version of netmarker.
topics:
  versions:
  - versions.yml:
      type: file
      description: The version of netmarker.
