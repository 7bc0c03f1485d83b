# Written by `make generate`. Do not edit.
name: set_diffnet
description: Test which pathways or regulators are rewired or shifted, or with no file which modules are.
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
  - sets:
      type: file
      description: 'Pathways or other sets: a GMT file, or a table of set and feature. Or [].'
  - regulators:
      type: file
      description: A table of regulator and target. Or [].
  - annotations:
      type: file
      description: A table of feature ids and the names to show in their place. Or [].
  - shard:
      type: string
      description: Do only part K of N, and write shard-K-of-N.npz. Or [].
  - merge:
      type: file
      description: A shard, or a folder of them, to join into the results. Or [].
  - options:
      type: string
      description: Any other options of set-diffnet, as one line of JSON.
output:
  sets:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/sets.tsv:
        type: file
        description: Each set's rewiring and shift, and the features that lead them.
  set_edges:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/set-edges.tsv:
        type: file
        description: The networks of the first sets.
  set_replication:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/set-replication.tsv:
        type: file
        description: The rewired sets, tested again in the test cohort.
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
    - ${prefix}/set-diffnet.json:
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
