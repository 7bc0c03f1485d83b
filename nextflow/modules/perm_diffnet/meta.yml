# Written by `make generate`. Do not edit.
name: perm_diffnet
description: Test by permutation which edges and features are rewired, and whether the networks differ at all.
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
  - fit:
      type: file
      description: glasso-fit.json, for its penalties. Or [].
  - shard:
      type: string
      description: Do only part K of N, and write shard-K-of-N.npz. Or [].
  - merge:
      type: file
      description: A shard, or a folder of them, to join into the results. Or [].
  - options:
      type: string
      description: Any other options of perm-diffnet, as one line of JSON.
output:
  edges:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/edges.tsv:
        type: file
        description: The edges, with their differences, p-values and q-values.
  rewiring:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/rewiring.tsv:
        type: file
        description: How far each feature's edges changed, with its p-value and q-value.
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
    - ${prefix}/perm-diffnet.json:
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
