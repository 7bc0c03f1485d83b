name: survival_eval
description: Fit an L1 Cox model and judge its risk groups, or apply a saved one.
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
    - model:
        type: file
        description: A saved model to apply to the matrix in place of fitting one, or [].
    - options:
        type: string
        description: Any other options of survival-eval, as one line of JSON.
        example: '{"time": "years", "event": "died"}'
output:
  model:
    - - meta: &meta {type: map, description: The meta map of the input.}
      - ${prefix}/cox-model.npz:
          type: file
          description: The fitted model.
  coefficients:
    - - meta: *meta
      - ${prefix}/cox.tsv:
          type: file
          description: Its coefficients and hazard ratios.
  risk:
    - - meta: *meta
      - ${prefix}/risk.tsv:
          type: file
          description: Each sample's risk score and risk group.
  comparison:
    - - meta: *meta
      - ${prefix}/survival-comparison.tsv:
          type: file
          description: Each ranking's concordance in the test cohort.
  record:
    - - meta: *meta
      - ${prefix}/survival-eval.json:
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
