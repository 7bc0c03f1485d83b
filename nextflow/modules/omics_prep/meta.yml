name: omics_prep
description: Filter, transform and impute a study, and join its layers.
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
        description: 'The measurements: delimited text, xlsx, BIOM or h5ad. A list joins layers.'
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
    - options:
        type: string
        description: Any other options of omics-prep, as one line of JSON.
        example: '{"transform": "log2", "top_variable": 500}'
output:
  matrix:
    - - meta: &meta {type: map, description: The meta map of the input.}
      - ${prefix}/matrix.tsv:
          type: file
          description: The prepared values, with features in rows.
  samples:
    - - meta: *meta
      - ${prefix}/samples.tsv:
          type: file
          description: The matched sample sheet.
  features:
    - - meta: *meta
      - ${prefix}/features.tsv:
          type: file
          description: The features' annotations.
  dropped:
    - - meta: *meta
      - ${prefix}/dropped.tsv:
          type: file
          description: What was left out, and why.
  test_matrix:
    - - meta: *meta
      - ${prefix}/test-matrix.tsv:
          type: file
          description: The test cohort's values, prepared in the same way.
  test_samples:
    - - meta: *meta
      - ${prefix}/test-samples.tsv:
          type: file
          description: The test cohort's sample sheet.
  record:
    - - meta: *meta
      - ${prefix}/omics-prep.json:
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
