# Written by `make generate`. Do not edit.
name: netmarker_jdinac
description: 'Run all of JDINAC: pair densities, the ensemble of classifiers, the network, its test and the report.'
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
  - annotations:
      type: file
      description: A table of feature ids and the names to show in their place. Or [].
  - pairs:
      type: file
      description: 'Consider only these pairs: a table with two feature ids on each line. Or [].'
  - results:
      type: file
      description: The files of this analysis's steps, which are then not run again. Or [].
  - shard:
      type: string
      description: 'With --results: do only part K of N of the repeats. Or [].'
  - merge:
      type: file
      description: A shard, or a folder of them, to join into the results. Or [].
  - options:
      type: string
      description: Any other options of netmarker jdinac, as one line of JSON.
output:
  dropped:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/dropped.tsv:
        type: file
        description: The features and samples that were left out, each with its reason.
  shard:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/shard-*.npz:
        type: file
        description: One part of the work.
  record:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/jdinac.json:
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
