# Written by `make generate`. Do not edit.
name: diffnet_simulate
description: Draw a training and a test cohort with a known truth.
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
  - options:
      type: string
      description: Any other options of diffnet-simulate, as one line of JSON.
output:
  matrix:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/matrix.tsv:
        type: file
        description: The values, with features in rows.
  samples:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/samples.tsv:
        type: file
        description: The sample sheet.
  test_matrix:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/test-matrix.tsv:
        type: file
        description: The test cohort's values.
  test_samples:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/test-samples.tsv:
        type: file
        description: The test cohort's sample sheet.
  truth:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/truth.tsv:
        type: file
        description: The pairs that differ between the groups.
  record:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/diffnet-simulate.json:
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
