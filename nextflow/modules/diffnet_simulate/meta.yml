name: diffnet_simulate
description: Draw a training and a test cohort with a known truth.
keywords: [differential network, biomarker, omics]
tools:
  - netmarker:
      description: Biomarkers from differential molecular networks.
      licence: [MIT]
input:
  - - meta:
        type: map
        description: A map whose id names the study.
    - options:
        type: string
        description: Any other options of diffnet-simulate, as one line of JSON.
        example: '{"scenario": "rewired", "n_features": 30}'
output:
  matrix:
    - - meta: &meta {type: map, description: The meta map of the input.}
      - ${prefix}/matrix.tsv:
          type: file
          description: The training cohort's values.
  samples:
    - - meta: *meta
      - ${prefix}/samples.tsv:
          type: file
          description: Its sample sheet.
  test_matrix:
    - - meta: *meta
      - ${prefix}/test-matrix.tsv:
          type: file
          description: The test cohort's values.
  test_samples:
    - - meta: *meta
      - ${prefix}/test-samples.tsv:
          type: file
          description: Its sample sheet.
  truth:
    - - meta: *meta
      - ${prefix}/truth.tsv:
          type: file
          description: The pairs that differ.
  record:
    - - meta: *meta
      - ${prefix}/diffnet-simulate.json:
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
