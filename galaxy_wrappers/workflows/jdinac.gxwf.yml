class: GalaxyWorkflow
label: JDINAC
doc: >-
  Find pairs of features whose relation differs, and test them as a classifier.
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
  Relations only:
    type: boolean
    default: false
    doc: Look only at how two features relate, not at how each differs on its own. (--dependence-only)
    position: {left: 0, top: 1260}

# The editor reports a problem unless each field is either connected or listed under state.
steps:
  Estimate pair densities:
    tool_id: netmarker_kde_pairs
    tool_version: 0.1.0+galaxy0
    doc: Each group's joint density of every pair, on random halves of the samples.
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
      test_cohort|test_matrix: Test measurements
      test_cohort|test_samples: Test sample sheet
      dependence_only: Relations only
    state:
      more: {"only": null, "exclude": null}
      as_published: false
      groups: {groups_selector: column}
      estimation: {splits: 20, max_pairs: null, pairs: null, bandwidth: null, pseudo_count: null, write_features: false, seed: 1}
      test_cohort: {test_scale: null}
      preparation: &preparation
        {features: null, max_missing: null, max_zeros: null, min_prevalence: null, min_variance: null,
         normalise: null, zero_as_missing: false, impute: null, merge_duplicates: null, rank: null, sum_by: null}
      layout: &layout
        {sheet: null, layer: null, samples_in: null, id_column: null, sample_prefix: null,
         set_aside: null, decimal: null, long: null}
    out:
      densities: {rename: Densities}
      pair_scores: {rename: Pair scores}
      for_report: {rename: "For the report: kde-pairs", hide: true}
  Select pairs and classify:
    tool_id: netmarker_l1_classify
    tool_version: 0.1.0+galaxy0
    doc: The pairs that the models select make the network.
    position: {left: 880, top: 300}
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
      task|terms|densities: Estimate pair densities/densities
    state:
      more: {"only": null, "exclude": null, "specificity": 0.9, "prevalence": null}
      task:
        task_selector: fit
        panel: null
        as_published: false
        groups: {groups_selector: column}
        terms:
          terms_selector: densities
          shards: {shards_selector: whole}
          ensemble: {min_weight: null, pairs_only: false, ridge: null, shape_permutations: 200, shape_features: 1000}
        test_cohort: {test_scale: null}
        penalty: {folds: null, leave_one_out: false, lambda_rule: null, cutoff: "0.5", seed: 1}
        preparation: *preparation
      layout: *layout
    out:
      predictions: {rename: Predictions}
      coefficients: {rename: Coefficients}
      classifier: {rename: Saved classifier}
      pair_edges: {rename: Selected pairs}
      hubs: {rename: Hubs}
      graph: {rename: GraphML network}
      for_report: {rename: "For the report: l1-classify", hide: true}
  Write the report:
    tool_id: netmarker_diffnet_report
    tool_version: 0.1.0+galaxy0
    doc: A PDF, a web page, a workbook and the figures.
    position: {left: 1260, top: 0}
    in:
      results:
        source:
          - Estimate pair densities/for_report
          - Select pairs and classify/for_report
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
  Selected pairs:
    outputSource: Select pairs and classify/pair_edges
  Predictions:
    outputSource: Select pairs and classify/predictions
  Saved classifier:
    outputSource: Select pairs and classify/classifier
