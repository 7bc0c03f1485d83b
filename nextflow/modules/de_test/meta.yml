name: de_test
description: Test each feature for a difference between groups or an effect on survival.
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
  selected:
    - - meta: *meta
      - ${prefix}/selected.txt:
          type: file
          description: The ids of the selected features.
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
