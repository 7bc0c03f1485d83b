# Written by `make generate`. Do not edit.
name: activity_score_rewiring
description: Rank features by their own evidence plus that of their neighbours in the differential network.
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
  - edges:
      type: file
      description: edges.tsv from perm-diffnet.
  - diffnet:
      type: file
      description: perm-diffnet.json. Or [].
  - pvalues:
      type: file
      description: de.tsv, or a DESeq2, limma or edgeR table.
  - test_pvalues:
      type: file
      description: A table like --pvalues, from an independent cohort. Or [].
  - rewiring:
      type: file
      description: rewiring.tsv or scan.tsv, to class the features. Or [].
  - options:
      type: string
      description: Any other options of activity-score, as one line of JSON.
output:
  ranking:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/ranking.tsv:
        type: file
        description: The features, the highest activity score first.
  network:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/network.graphml:
        type: file
        description: The differential network, for Cytoscape.
  replication:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/replication.tsv:
        type: file
        description: How many of each ranking's top features replicated.
  record:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/activity-score.json:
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
