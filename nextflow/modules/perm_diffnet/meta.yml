name: perm_diffnet
description: Test by permutation which edges differ between two groups.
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
    - fit:
        type: file
        description: glasso-fit.json, or [] where the options give a penalty or a plain correlation.
    - shard:
        type: string
        description: The part of the work to do, as 'K/N', or [] for all of it.
    - merge:
        type: file
        description: All the shards of a run, to join into its results, or [].
    - options:
        type: string
        description: Any other options of perm-diffnet, as one line of JSON.
        example: '{"case": "tumour", "permutations": 5000}'
output:
  edges:
    - - meta: &meta {type: map, description: The meta map of the input.}
      - ${prefix}/edges.tsv:
          type: file
          description: The edges, with their differences and p-values. Not from a shard.
  shard:
    - - meta: *meta
      - ${prefix}/shard-*.npz:
          type: file
          description: One shard's counts.
  record:
    - - meta: *meta
      - ${prefix}/perm-diffnet.json:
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
