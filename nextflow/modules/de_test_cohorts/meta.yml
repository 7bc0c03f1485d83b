# Written by `make generate`. Do not edit.
name: de_test_cohorts
description: Test each feature on its own, for a difference between groups or an effect on survival.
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
  - matrix:
      type: file
      description: 'The measurements: text, xlsx, Parquet, BIOM, qza, h5ad or a 10x folder.'
  - samples:
      type: file
      description: The sample sheet. Not needed if the matrix file holds the groups too. Or [].
  - features:
      type: file
      description: Use only these feature ids, one on each line. Or [].
  - test_matrix:
      type: file
      description: The measurements of an independent cohort. Or [].
  - test_samples:
      type: file
      description: The test cohort's sample sheet. Or [].
  - options:
      type: string
      description: Any other options of de-test, as one line of JSON.
output:
  de:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/de.tsv:
        type: file
        description: Each feature's effect, p-value and q-value.
  selected:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/selected.txt:
        type: file
        description: The ids of the selected features.
  test_de:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/test-de.tsv:
        type: file
        description: The same test in the test cohort.
  record:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/de-test.json:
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
