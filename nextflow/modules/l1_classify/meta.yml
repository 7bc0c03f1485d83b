# Written by `make generate`. Do not edit.
name: l1_classify
description: Fit a penalised logistic classifier and judge it on an independent cohort, or apply a saved one.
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
  - ranking:
      type: file
      description: ranking.tsv from activity-score. Or [].
  - densities:
      type: file
      description: 'densities.npz from kde-pairs: fit JDINAC''s ensemble. Or [].'
  - model:
      type: file
      description: Apply this saved model to --matrix. Or [].
  - shard:
      type: string
      description: Do only part K of N, and write shard-K-of-N.npz. Or [].
  - merge:
      type: file
      description: A shard, or a folder of them, to join into the results. Or [].
  - options:
      type: string
      description: Any other options of l1-classify, as one line of JSON.
output:
  classifier:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/classifier.npz:
        type: file
        description: The model, for new samples.
  coefficients:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/coefficients.tsv:
        type: file
        description: The model's terms.
  predictions:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/predictions.tsv:
        type: file
        description: Each sample's probability and predicted group.
  formula:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/formula.txt:
        type: file
        description: The model as a formula to work out by hand.
  panel_sizes:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/panel-sizes.tsv:
        type: file
        description: The AUC of panels of each size.
  comparison:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/classifier-comparison.tsv:
        type: file
        description: Each ranking's AUC.
  pair_edges:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/pair-edges.tsv:
        type: file
        description: The selected pairs, with weights and q-values.
  hubs:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/hubs.tsv:
        type: file
        description: The features with most edges.
  network:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/pair-network.graphml:
        type: file
        description: The network of pairs, for Cytoscape.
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
    - ${prefix}/l1-classify.json:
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
