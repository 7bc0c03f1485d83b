class: GalaxyWorkflow
label: INDEED with classification
doc: >-
  Rank features by their change and their rewiring, and test the best as a classifier.
license: MIT
creator:
  - class: Organization
    name: The netmarker developers
tags: [netmarker]

inputs:
  Measurements:
    type: data
    format: [tabular, tsv, csv, xlsx, excel.xls, biom1, biom2, h5ad]
    doc: Features by samples, either way round. (--matrix)
    position: {left: 0, top: 0}
  Sample sheet:
    type: data
    format: [tabular, tsv, csv, xlsx, excel.xls]
    optional: true
    doc: A row for each sample. Needed unless the measurements' file carries it, as BIOM and h5ad can. (--samples)
    position: {left: 0, top: 125}
  Group column:
    type: string
    default: group
    doc: The name of the column that holds the groups. (--group)
    position: {left: 0, top: 250}
  Case group:
    type: string
    doc: As it is written in that column, such as tumour. (--case)
    position: {left: 0, top: 345}
  Control group:
    type: string
    optional: true
    doc: Needed only if the column has more than two groups. (--control)
    position: {left: 0, top: 440}
  Transform:
    type: string
    optional: true
    restrictOnConnections: true
    doc: Leave it empty for values that are already on a log scale. (--transform)
    position: {left: 0, top: 535}
  Most variable features:
    type: int
    optional: true
    doc: Keep only this many. The time that a network takes rises steeply with its features. (--top-variable)
    position: {left: 0, top: 630}
  Covariates:
    type: string
    optional: true
    doc: Columns to adjust for, between commas, such as age,sex. (--covariates)
    position: {left: 0, top: 725}
  Subject column:
    type: string
    optional: true
    doc: Fill this in if some samples come from the same subject. (--pair)
    position: {left: 0, top: 820}
  Batch column:
    type: string
    optional: true
    doc: Batches or sites to take out. They are never used to predict. (--batch)
    position: {left: 0, top: 915}
  Test measurements:
    type: data
    format: [tabular, tsv, csv, xlsx, excel.xls, biom1, biom2, h5ad]
    optional: true
    doc: An independent cohort. Without one, no performance is measured. (--test-matrix)
    position: {left: 0, top: 1010}
  Test sample sheet:
    type: data
    format: [tabular, tsv, csv, xlsx, excel.xls]
    optional: true
    doc: With the same columns as the first sheet. (--test-samples)
    position: {left: 0, top: 1135}
  Permutations:
    type: int
    default: 1000
    doc: More give finer p-values, and take longer in proportion. (--permutations)
    position: {left: 0, top: 1260}
  Top features:
    type: int
    optional: true
    doc: How many of the best-ranked features the model may choose from. If empty, 1,000. (--top)
    position: {left: 0, top: 1355}

# The editor reports a problem unless each field is either connected or listed under state.
steps:
  Test each feature:
    tool_id: netmarker_de_test
    tool_version: 0.1.0+galaxy0
    doc: Differential expression between the groups.
    position: {left: 500, top: 0}
    in:
      matrix: Measurements
      samples: Sample sheet
      groups|group: Group column
      groups|case: Case group
      groups|control: Control group
      transform: Transform
      adjustment|covariates: Covariates
      adjustment|pair: Subject column
      adjustment|batch: Batch column
      top_variable: Most variable features
    state:
      more: {"only": null, "exclude": null}
      as_published: false
      groups: {groups_selector: column}
      testing: {test: null, max_q: 0.05, min_selected: null}
      test_cohort: {test_matrix: null, test_samples: null, test_scale: null}
      preparation: &preparation
        {features: null, max_missing: null, max_zeros: null, min_prevalence: null, min_variance: null,
         normalise: null, zero_as_missing: false, impute: null, merge_duplicates: null, rank: null, sum_by: null}
      layout: &layout
        {sheet: null, layer: null, samples_in: null, id_column: null, sample_prefix: null,
         set_aside: null, decimal: null, long: null}
    out:
      p_values: {rename: P-values}
      selected: {rename: Selected features}
      for_report: {rename: "For the report: de-test", hide: true}
  Fit the networks:
    tool_id: netmarker_glasso_fit
    tool_version: 0.1.0+galaxy0
    doc: A sparse network for each group, with a cross-validated penalty.
    position: {left: 500, top: 640}
    in:
      matrix: Measurements
      samples: Sample sheet
      groups|group: Group column
      groups|case: Case group
      groups|control: Control group
      transform: Transform
      adjustment|covariates: Covariates
      adjustment|pair: Subject column
      adjustment|batch: Batch column
      top_variable: Most variable features
    state:
      more: {"only": null, "exclude": null, "network_features": null}
      as_published: false
      groups: {groups_selector: column}
      penalty: {lambda: null, separate_lambdas: false, seed: 1}
      preparation: *preparation
      layout: *layout
    out:
      networks: {rename: Networks}
      fit: {rename: Network fit}
      for_report: {rename: "For the report: glasso-fit", hide: true}
  Compare the networks:
    tool_id: netmarker_perm_diffnet
    tool_version: 0.1.0+galaxy0
    doc: Which edges differ, by permutation.
    position: {left: 840, top: 560}
    in:
      matrix: Measurements
      samples: Sample sheet
      groups|group: Group column
      groups|case: Case group
      groups|control: Control group
      transform: Transform
      adjustment|covariates: Covariates
      adjustment|pair: Subject column
      adjustment|batch: Batch column
      top_variable: Most variable features
      network|fit: Fit the networks/fit
      permutations: Permutations
      test_cohort|test_matrix: Test measurements
      test_cohort|test_samples: Test sample sheet
    state:
      more: {"only": null, "exclude": null, "expect": null, "network_features": null}
      as_published: false
      groups: {groups_selector: column}
      network: {network_selector: fit}
      shards: {shards_selector: whole}
      test_cohort: {test_scale: null}
      permuting: {"null": null, max_edge_p: null, seed: 1}
      preparation: *preparation
      layout: *layout
    out:
      edges: {rename: Edges}
      rewiring: {rename: Rewiring of features}
      edges_again: {rename: Edges in both cohorts}
      network_test: {rename: Network test}
      for_report: {rename: "For the report: perm-diffnet", hide: true}
  Rank the features:
    tool_id: netmarker_activity_score
    tool_version: 0.1.0+galaxy0
    doc: Each feature's evidence plus that of its neighbours.
    position: {left: 1180, top: 100}
    in:
      edges: Compare the networks/edges
      diffnet: Compare the networks/network_test
      rewiring: Compare the networks/rewiring
      pvalues: Test each feature/p_values
      other|top: Top features
    state:
      as_published: false
      neighbours: {max_edge_p: null, max_edge_q: null}
      other: {test_pvalues: null, p_column: null}
    out:
      ranking: {rename: Ranking}
      graph: {rename: GraphML network}
      for_report: {rename: "For the report: activity-score", hide: true}
  Classify:
    tool_id: netmarker_l1_classify
    tool_version: 0.1.0+galaxy0
    doc: A classifier on the top features, judged on the test cohort.
    position: {left: 1520, top: 420}
    in:
      matrix: Measurements
      samples: Sample sheet
      task|groups|group: Group column
      task|groups|case: Case group
      task|groups|control: Control group
      task|transform: Transform
      task|adjustment|covariates: Covariates
      task|adjustment|pair: Subject column
      task|adjustment|batch: Batch column
      task|top_variable: Most variable features
      task|test_cohort|test_matrix: Test measurements
      task|test_cohort|test_samples: Test sample sheet
      task|terms|ranking: Rank the features/ranking
      task|terms|top: Top features
    state:
      more: {"only": null, "exclude": null, "specificity": 0.9, "prevalence": null}
      task:
        task_selector: fit
        panel: null
        as_published: false
        groups: {groups_selector: column}
        terms:
          terms_selector: ranking
          ranking_options: {random_sets: 20, ridge: null, clip: null, refit: false}
        test_cohort: {test_scale: null}
        penalty: {folds: null, leave_one_out: false, lambda_rule: null, cutoff: "0.5", seed: 1}
        preparation: *preparation
      layout: *layout
    out:
      predictions: {rename: Predictions}
      coefficients: {rename: Coefficients}
      classifier: {rename: Saved classifier}
      formula: {rename: Formula}
      panel_sizes: {rename: Panels of each size}
      for_report: {rename: "For the report: l1-classify", hide: true}
  Write the report:
    tool_id: netmarker_diffnet_report
    tool_version: 0.1.0+galaxy0
    doc: A PDF, a web page, a workbook and the figures.
    position: {left: 1860, top: 100}
    in:
      results:
        source:
          - Test each feature/for_report
          - Fit the networks/for_report
          - Compare the networks/for_report
          - Rank the features/for_report
          - Classify/for_report
      matrix: Measurements
      samples: Sample sheet
    state:
      more: {"no_values": false, "draw": null}
      names: {annotations: null, label: null}
    out:
      pdf: {rename: Report (PDF)}
      page: {rename: Web page to download}
      workbook: {rename: Excel workbook}
      figures: {rename: Figures}

outputs:
  Report:
    outputSource: Write the report/pdf
  Web page:
    outputSource: Write the report/page
  Workbook:
    outputSource: Write the report/workbook
  Ranking:
    outputSource: Rank the features/ranking
  Edges:
    outputSource: Compare the networks/edges
  Predictions:
    outputSource: Classify/predictions
  Saved classifier:
    outputSource: Classify/classifier
