# Written by `make generate`. Do not edit.
name: glasso_fit_shards
description: Fit a sparse network of partial correlations to each group, or one if there are no groups.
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
  - shard:
      type: string
      description: Do only part K of N, and write shard-K-of-N.npz. Or [].
  - merge:
      type: file
      description: A shard, or a folder of them, to join into the results. Or [].
  - options:
      type: string
      description: Any other options of glasso-fit, as one line of JSON.
output:
  networks:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/networks.tsv:
        type: file
        description: Each group's edges, with their partial correlations.
  lambda_cv:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/lambda-cv.tsv:
        type: file
        description: The cross-validated loss at each penalty.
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
    - ${prefix}/glasso-fit.json:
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
