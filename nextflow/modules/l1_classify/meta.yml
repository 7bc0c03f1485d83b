name: l1_classify
description: Fit an L1 logistic classifier on a ranking or on pair densities, or apply a saved one.
keywords: [differential network, biomarker, omics]
tools:
  - netmarker:
      description: Biomarkers from differential molecular networks.
      licence: [MIT]
input:
  - - meta:
        type: map
        description: A map whose id names the study.
    - matrix:
        type: file
        description: 'The measurements: delimited text, xlsx, BIOM or h5ad.'
    - samples:
        type: file
        description: The sample sheet, or [] where the matrix carries it.
    - features:
        type: file
        description: Feature ids to keep, one on each line, or [].
    - test_matrix:
        type: file
        description: The measurements of an independent cohort, or [].
    - test_samples:
        type: file
        description: The sample sheet of that cohort, or [].
    - ranking:
        type: file
        description: ranking.tsv from activity-score, or [].
    - densities:
        type: file
        description: densities.npz from kde-pairs, or [].
    - model:
        type: file
        description: A saved model to apply to the matrix in place of fitting one, or [].
    - shard:
        type: string
        description: The part of the work to do, as 'K/N', or [] for all of it.
    - merge:
        type: file
        description: All the shards of a run, to join into its results, or [].
    - options:
        type: string
        description: Any other options of l1-classify, as one line of JSON.
        example: '{"case": "tumour", "top": 20}'
output:
  classifier:
    - - meta: &meta {type: map, description: The meta map of the input.}
      - ${prefix}/classifier.npz:
          type: file
          description: The fitted model.
  coefficients:
    - - meta: *meta
      - ${prefix}/coefficients.tsv:
          type: file
          description: Its coefficients.
  predictions:
    - - meta: *meta
      - ${prefix}/predictions.tsv:
          type: file
          description: Each sample's probability. Not from a shard.
  comparison:
    - - meta: *meta
      - ${prefix}/classifier-comparison.tsv:
          type: file
          description: Each ranking's AUC in the test cohort.
  pair_edges:
    - - meta: *meta
      - ${prefix}/pair-edges.tsv:
          type: file
          description: JDINAC's edges and their weights.
  hubs:
    - - meta: *meta
      - ${prefix}/hubs.tsv:
          type: file
          description: The features with most of those edges.
  network:
    - - meta: *meta
      - ${prefix}/pair-network.graphml:
          type: file
          description: JDINAC's network.
  shard:
    - - meta: *meta
      - ${prefix}/shard-*.npz:
          type: file
          description: One shard's models.
  record:
    - - meta: *meta
      - ${prefix}/l1-classify.json:
          type: file
          description: The settings, the inputs' digests and the key figures.
  results:
    - - meta: *meta
      - ${prefix}/*:
          type: file
          description: Every file that the task wrote.
  versions:
    - versions.yml:
        type: file
        description: The version of netmarker.
