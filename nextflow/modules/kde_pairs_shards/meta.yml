# Written by `make generate`. Do not edit.
name: kde_pairs_shards
description: Estimate each group's joint density of feature pairs on random halves, and score the pairs.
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
  - pairs:
      type: file
      description: 'Consider only these pairs: a table with two feature ids on each line. Or [].'
  - shard:
      type: string
      description: Do only part K of N, and write shard-K-of-N.npz. Or [].
  - merge:
      type: file
      description: A shard, or a folder of them, to join into the results. Or [].
  - options:
      type: string
      description: Any other options of kde-pairs, as one line of JSON.
output:
  densities:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/densities.npz:
        type: file
        description: The densities, from which l1-classify fits the ensemble.
  pairs:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/pairs.tsv:
        type: file
        description: The pairs' scores.
  pair_features:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/pair-features.tsv:
        type: file
        description: The pairs' cross-fitted log ratios.
  test_pair_features:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/test-pair-features.tsv:
        type: file
        description: The test cohort's ratios.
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
    - ${prefix}/kde-pairs.json:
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
