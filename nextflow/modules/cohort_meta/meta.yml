# Written by `make generate`. Do not edit.
name: cohort_meta
description: Join several cohorts' results, with no need of their samples.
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
  - results:
      type: file
      description: The folder of one cohort's results. Give it for each cohort.
  - options:
      type: string
      description: Any other options of cohort-meta, as one line of JSON.
output:
  meta_features:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/meta-features.tsv:
        type: file
        description: Each feature's pooled effect, with its interval and heterogeneity.
  cohort_effects:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/cohort-effects.tsv:
        type: file
        description: Each cohort's effects and standard errors, as they were pooled.
  meta_edges:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/meta-edges.tsv:
        type: file
        description: The combined evidence for each edge.
  meta_rewiring:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/meta-rewiring.tsv:
        type: file
        description: The combined evidence that each feature is rewired.
  meta_sets:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/meta-sets.tsv:
        type: file
        description: The combined evidence that each set or regulator is rewired.
  record:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/cohort-meta.json:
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
