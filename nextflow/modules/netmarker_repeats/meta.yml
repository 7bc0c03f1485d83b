name: netmarker_repeats
description: Repeat a whole chain inside folds (--cv), on shuffled outcomes (--y-randomise) or on subsamples (--resamples).
keywords: [differential network, biomarker, cross-validation]
tools:
  - netmarker:
      description: Biomarkers from differential molecular networks.
      licence: [MIT]
input:
  - - meta:
        type: map
        description: A map whose id names the study.
    - method:
        type: string
        description: indeed or jdinac.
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
        description: For jdinac, a table of the only pairs to consider, or [].
    - options:
        type: string
        description: Any other options of the chain, as one line of JSON.
        example: '{"case": "tumour", "cv": 5}'
output:
  cv:
    - - meta: &meta {type: map, description: The meta map of the input.}
      - ${prefix}/cv.json:
          type: file
          description: The scores on each fold's held-out samples.
  y_randomise:
    - - meta: *meta
      - ${prefix}/y-randomise.json:
          type: file
          description: The scores on shuffled outcomes.
  stability:
    - - meta: *meta
      - ${prefix}/stability.tsv:
          type: file
          description: Each feature's ranks on the subsamples.
  results:
    - - meta: *meta
      - ${prefix}/{cv.json,y-randomise.json,chance-edges.tsv,*stability.*}:
          type: file
          description: The files that the repeats add to those of the steps.
  versions:
    - versions.yml:
        type: file
        description: The version of netmarker.
