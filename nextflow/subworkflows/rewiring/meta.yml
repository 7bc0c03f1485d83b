name: rewiring
description: The scan of plain correlations and the test of sets, each spread over tasks.
keywords: [differential network, pathway, transcriptome]
components: [rewire_scan, set_diffnet]
input:
  - ch_studies:
      description: >-
        [meta, files, options]. meta.id names the study. files is a map with matrix and any of samples,
        features, sets, regulators and annotations. options is a map of the other options of netmarker indeed,
        with underscores for hyphens.
  - shards:
      description: How many tasks share each study's scan, and its sets.
output:
  - scan:
      description: "[meta, scan.tsv]"
  - sets:
      description: "[meta, sets.tsv]"
  - results:
      description: "[meta, every file of both steps], for diffnet_report."
  - versions:
      description: Each step's versions.yml.
