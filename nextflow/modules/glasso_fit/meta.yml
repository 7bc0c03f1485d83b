name: glasso_fit
description: Fit a sparse network of partial correlations to each group.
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
        description: Any other options of glasso-fit, as one line of JSON.
        example: '{"case": "tumour", "lambda": 0.2}'
output:
  networks:
    - - meta: &meta {type: map, description: The meta map of the input.}
      - ${prefix}/networks.tsv:
          type: file
          description: Each group's edges.
  lambda_cv:
    - - meta: *meta
      - ${prefix}/lambda-cv.tsv:
          type: file
          description: The cross-validation curves of the penalty.
  record:
    - - meta: *meta
      - ${prefix}/glasso-fit.json:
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
