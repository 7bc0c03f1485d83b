# Written by `make generate`. Do not edit.
name: omics_prep
description: Tidy, normalise, transform, filter and join studies. With no options every value stays as it is.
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
      description: Any other options of omics-prep, as one line of JSON.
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
  features:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/features.tsv:
        type: file
        description: The features' annotations.
  dropped:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/dropped.tsv:
        type: file
        description: The features and samples that were left out, each with its reason.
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
  record:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/omics-prep.json:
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
