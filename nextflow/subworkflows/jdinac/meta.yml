name: jdinac
description: JDINAC from a raw matrix to a network and a validated classifier, with the splits spread over tasks.
keywords: [differential network, biomarker, kernel density]
components: [kde_pairs, l1_classify, perm_diffnet]
input:
  - ch_studies:
      description: >-
        [meta, files, options]. meta.id names the study. files is a map with matrix and any of samples,
        features, test_matrix, test_samples and pairs. options is a map of the other options of
        netmarker jdinac, with underscores for hyphens.
  - shards:
      description: How many tasks share each study's splits.
output:
  - edges:
      description: "[meta, pair-edges.tsv]"
  - model:
      description: "[meta, classifier.npz]"
  - results:
      description: "[meta, every file of both steps], for diffnet_report."
  - versions:
      description: Each step's versions.yml.
