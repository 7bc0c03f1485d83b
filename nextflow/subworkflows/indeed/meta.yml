name: indeed
description: INDEED from a raw matrix to a ranking and a validated model, with the permutations spread over tasks.
keywords: [differential network, biomarker, graphical lasso]
components: [de_test, glasso_fit, perm_diffnet, rewiring, activity_score_rewiring, l1_classify, survival_eval]
input:
  - ch_studies:
      description: >-
        [meta, files, options]. meta.id names the study. files is a map with matrix and any of samples,
        features, test_matrix, test_samples, sets, regulators and annotations.
        options is a map of the other options of netmarker indeed,
        with underscores for hyphens.
  - ch_test_pvalues:
      description: "[meta, de.tsv of the test cohort] for the studies that have one, or an empty channel."
  - shards:
      description: How many tasks share each study's permutations.
output:
  - edges:
      description: "[meta, edges.tsv]"
  - ranking:
      description: "[meta, ranking.tsv]"
  - model:
      description: "[meta, classifier.npz or cox-model.npz]"
  - results:
      description: "[meta, every file of every step], for diffnet_report."
  - versions:
      description: Each step's versions.yml.
