name: de_test_cohorts
description: Test each feature in the training cohort, and again in a test cohort that is prepared in the same way.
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
        description: The test cohort's measurements.
    - test_samples:
        type: file
        description: Its sample sheet, or [] where the matrix carries it.
    - options:
        type: string
        description: Any other options of de-test, as one line of JSON.
        example: '{"case": "tumour", "max_q": 0.01}'
output:
  de:
    - - meta: &meta {type: map, description: The meta map of the input.}
      - ${prefix}/de.tsv:
          type: file
          description: Each feature's effect, p-value and q-value.
  test_de:
    - - meta: *meta
      - ${prefix}/test-de.tsv:
          type: file
          description: The same for the test cohort, unless it has no outcomes or too few samples.
  record:
    - - meta: *meta
      - ${prefix}/de-test.json:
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
