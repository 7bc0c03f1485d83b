# Written by `make generate`. Do not edit.
name: survival_eval
description: Fit a penalised Cox model and judge its risk groups on an independent cohort, or apply a saved one.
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
  - model:
      type: file
      description: Apply this saved model to --matrix. Or [].
  - options:
      type: string
      description: Any other options of survival-eval, as one line of JSON.
output:
  model:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/cox-model.npz:
        type: file
        description: The model, for new patients.
  coefficients:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/cox.tsv:
        type: file
        description: The model's terms and hazard ratios.
  risk:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/risk.tsv:
        type: file
        description: Each patient's risk score and risk group.
  absolute_risk:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/absolute-risk.tsv:
        type: file
        description: Each patient's risk of an event by the horizon.
  cox_formula:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/cox-formula.txt:
        type: file
        description: The model as a formula to work out by hand.
  panel_sizes:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/panel-sizes.tsv:
        type: file
        description: The concordance of panels of each size.
  comparison:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/survival-comparison.tsv:
        type: file
        description: Each ranking's concordance.
  record:
  - - meta:
        type: map
        description: A map whose id names the study.
    - ${prefix}/survival-eval.json:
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
