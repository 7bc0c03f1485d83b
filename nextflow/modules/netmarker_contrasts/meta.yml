# Written by `make generate`. Do not edit.
name: netmarker_contrasts
description: Check a sheet of contrasts, and write the options of each to contrasts.json, for a workflow engine.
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
  - contrasts:
      type: file
      description: 'The sheet of contrasts: delimited text or xlsx.'
output:
  record:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/contrasts.json:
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
