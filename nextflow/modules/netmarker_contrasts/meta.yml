name: netmarker_contrasts
description: Read and check a sheet of contrasts.
keywords: [differential network, biomarker, omics]
tools:
  - netmarker:
      description: Biomarkers from differential molecular networks.
      licence: [MIT]
input:
  - - meta:
        type: map
        description: A map whose id names the study.
    - contrasts:
        type: file
        description: A sheet with the columns id, variable, reference, target and, if needed, blocking.
output:
  record:
    - - meta: &meta {type: map, description: The meta map of the input.}
      - ${prefix}/contrasts.json:
          type: file
          description: The contrasts, each with its id and its options.
  results:
    - - meta: *meta
      - ${prefix}/*:
          type: file
          description: Every file that the task wrote.
  versions:
    - versions.yml:
        type: file
        description: The version of netmarker.
