name: activity_score
description: Rank features by their own evidence plus that of their neighbours.
keywords: [differential network, biomarker, omics]
tools:
  - netmarker:
      description: Biomarkers from differential molecular networks.
      licence: [MIT]
input:
  - - meta:
        type: map
        description: A map whose id names the study.
    - edges:
        type: file
        description: edges.tsv from perm-diffnet.
    - diffnet:
        type: file
        description: perm-diffnet.json from the same run, or [].
    - pvalues:
        type: file
        description: de.tsv from de-test, or a DESeq2, limma or edgeR table.
    - test_pvalues:
        type: file
        description: The same kind of table from an independent cohort, or [].
    - options:
        type: string
        description: Any other options of activity-score, as one line of JSON.
        example: '{"max_edge_q": 0.1}'
output:
  ranking:
    - - meta: &meta {type: map, description: The meta map of the input.}
      - ${prefix}/ranking.tsv:
          type: file
          description: The features by activity score.
  network:
    - - meta: *meta
      - ${prefix}/network.graphml:
          type: file
          description: The differential network.
  replication:
    - - meta: *meta
      - ${prefix}/replication.tsv:
          type: file
          description: How the top of each ranking fares in the test cohort.
  record:
    - - meta: *meta
      - ${prefix}/activity-score.json:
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
