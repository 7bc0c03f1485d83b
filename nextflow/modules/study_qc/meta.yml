# Written by `make generate`. Do not edit.
name: study_qc
description: 'Look at a study before analysing it: outlying, duplicated and failed samples, and confounding.'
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
  - options:
      type: string
      description: Any other options of study-qc, as one line of JSON.
output:
  sample_qc:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/sample-qc.tsv:
        type: file
        description: Each sample's depth, missing values, principal components and any flag.
  feature_qc:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/feature-qc.tsv:
        type: file
        description: Each feature's level, spread and gaps.
  confounding:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/confounding.tsv:
        type: file
        description: How strongly each column of the sheet is associated with the outcome.
  record:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/study-qc.json:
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
