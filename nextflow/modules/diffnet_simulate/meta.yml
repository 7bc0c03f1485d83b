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
input:
- - &id001
    meta:
      type: map
      description: A map whose id names the study.
  - options:
      type: string
      description: Any other options of diffnet-simulate, as one line of JSON.
output:
  matrix:
  - - *id001
    - ${prefix}/matrix.tsv:
        type: file
        description: The values, with features in rows.
  samples:
  - - *id001
    - ${prefix}/samples.tsv:
        type: file
        description: The sample sheet.
  test_matrix:
  - - *id001
    - ${prefix}/test-matrix.tsv:
        type: file
        description: The test cohort's values.
  test_samples:
  - - *id001
    - ${prefix}/test-samples.tsv:
        type: file
        description: The test cohort's sample sheet.
  truth:
  - - *id001
    - ${prefix}/truth.tsv:
        type: file
        description: The pairs that differ between the groups.
  record:
  - - *id001
    - ${prefix}/diffnet-simulate.json:
        type: file
        description: The settings, the inputs' digests and the metrics.
  results:
  - - *id001
    - ${prefix}/*:
        type: file
        description: Every file that the task wrote.
  versions:
  - versions.yml:
      type: file
      description: The version of netmarker.
