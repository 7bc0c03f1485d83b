name: kde_pairs
description: Estimate each group's joint density of feature pairs, and score the pairs.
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
    - pairs:
        type: file
        description: A table of the only pairs to consider, or [].
    - options:
        type: string
        description: Any other options of kde-pairs, as one line of JSON.
        example: '{"case": "tumour", "splits": 40}'
output:
  densities:
    - - meta: &meta {type: map, description: The meta map of the input.}
      - ${prefix}/densities.npz:
          type: file
          description: The splits and their pairs, for l1-classify.
  pairs:
    - - meta: *meta
      - ${prefix}/pairs.tsv:
          type: file
          description: The pairs' scores.
  record:
    - - meta: *meta
      - ${prefix}/kde-pairs.json:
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
