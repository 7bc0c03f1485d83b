# The ready workflows in outline. `make generate` writes each one's folder in workflows/, but for its test.
#
# A tool's field is connected if it has the name of a question, or of something that an earlier step `gives`.
# `takes` connects a field to another name, and `set` fills it in. Outputs that no step `shows` are hidden.
# What is given as `steps` is collected for finish-analysis. A last step is left out if none of its outputs is wanted.

questions:
  matrix:
    label: Measurements
    about: Features by samples, either way round.
    type: data
    format: MATRIX_FORMATS
  samples:
    label: Sample sheet
    about: A row for each sample. Needed unless the measurements' file carries it, as BIOM and h5ad can.
    type: data
    format: TABLE_FORMATS
    optional: true
  test_matrix:
    label: Test measurements
    about: An independent cohort, in which to judge the model and to see whether the rewiring recurs.
    type: data
    format: MATRIX_FORMATS
    optional: true
  test_samples:
    label: Test sample sheet
    about: With the same columns as the first sheet.
    type: data
    format: TABLE_FORMATS
    optional: true
  matrices:
    for: matrix
    label: Measurements
    about: A list with each cohort's table, named after the cohort.
    type: list
    format: MATRIX_FORMATS
  sheets:
    for: samples
    label: Sample sheets
    about: A list with each cohort's sheet, in the same order. Columns and groups must have the same names in all.
    type: list
    format: TABLE_FORMATS
  matrix_1: {label: First layer, about: "One kind of measurement, such as genes.", type: data, format: MATRIX_FORMATS}
  matrix_2: {label: Second layer, about: Another kind on the same samples., type: data, format: MATRIX_FORMATS}
  transform_1: &layer_transform
    label: Transform of the first layer
    about: Choose none for values that are already on a log scale.
    restrictOnConnections: true
  transform_2: {<<: *layer_transform, label: Transform of the second layer}
  sets:
    label: Pathways
    about: A GMT file, or a table of set and feature.
    type: data
    format: tabular,tsv,csv,txt
  annotations:
    label: Feature names
    about: A table of the features' ids and the names that the pathways use. Needed only if those differ.
    type: data
    format: TABLE_FORMATS
    optional: true
  label:
    label: Column of names
    about: The column of that table, or of the measurements, that has those names.
    optional: true
  settings: {label: Settings, about: From plan-analysis., type: data, format: json}
  group: {label: Group column, about: The name of the column that holds the groups., default: group}
  case: {label: Case group, about: "As it is written in that column, such as tumour."}
  exposure: {label: Quantity column, about: "The name of a column of numbers, such as age or dose."}
  time: {label: Time column, about: The name of the column of times to the event or to the last follow-up.}
  event: {label: Event column, about: The name of the column that says whether the event happened.}
  horizon:
    label: Horizon
    about: The time that divides high from low risk, in the unit of the time column, such as 5 for five years.
    type: float
  transform:
    label: Transform
    about: Leave it empty for values that are already on a log scale.
    optional: true
    restrictOnConnections: true
  covariates: {label: Covariates, about: "Columns to adjust for, between commas, such as age,sex.", optional: true}
  pair: {label: Subject column, about: Fill this in if some samples come from the same subject., optional: true}
  cv:
    label: Cross-validation folds
    about: With no test cohort, give 5 to measure performance by repeating the analysis in five folds.
    type: integer
    optional: true

outputs:
  Settings used: If this turns red, click it to read what is wrong with the study or the form.
  Report: The findings, figures and methods as a PDF.
  Web page: The same, with every table and a network to explore. Download it to open it.
  Workbook: The tables for Excel.
  Figures: A zip file of the figures, as SVG and PNG.
  Ranking: The features, the highest activity score first.
  Edges: The pairs of features, with their changes, p-values and q-values.
  Tested sets: Each pathway's rewiring and shift, and the features that lead them.
  Selected pairs: The pairs that the models selected, with their weights and q-values.
  Predictions: Each sample's prediction.
  Risk scores: Each patient's risk score and risk group.
  Saved classifier: For new samples, with l1-classify.
  Saved model: For new patients, with survival-eval.
  All tables: A collection of every table of the analysis.
  Results: A zip file for each cohort. Give one to diffnet-report for that cohort's own report.
  Pooled features: Each feature's effect over the cohorts, with its interval and heterogeneity.
  Combined edges: The combined evidence for each edge.
  Combined rewiring: The combined evidence that each feature is rewired.

shared:
  - &planned {groups_selector: settings}
  - &for_report {steps: for_report}
  - &study_qc
    tool: study-qc
    about: Outlying, duplicated and failed samples, and confounding.
    set: *planned
    gives: *for_report
  - &finish
    tool: finish-analysis
    about: Any cross-validation, shuffles and subsamples, and all the tables.
    gives: {results: for_report}
    shows:
      tables: All tables
      ranking: Ranking
      edges: Edges
      tested_sets: Tested sets
      pair_edges: Selected pairs
      predictions: Predictions
      risk: Risk scores
      classifier: Saved classifier
      saved_model: Saved model
      for_report: Results
  - &report
    tool: diffnet-report
    about: A PDF, a web page, a workbook and the figures.
    shows: {pdf: Report, page: Web page, workbook: Workbook, figures: Figures}
  - &de_test
    tool: de-test
    about: Each feature on its own, in both cohorts.
    set: *planned
    gives: {<<: *for_report, pvalues: p_values, test_pvalues: test_p_values, selected: selected}
  - &glasso_fit
    tool: glasso-fit
    about: A sparse network for each group, with a cross-validated penalty.
    set: {<<: *planned, network_features: auto}
    gives: {<<: *for_report, fit: fit}
  - &perm_diffnet
    tool: perm-diffnet
    about: Which edges and features are rewired, and whether that recurs in a test cohort.
    set: {<<: *planned, network_features: auto}
    gives: {<<: *for_report, edges: edges, diffnet: network_test, rewiring: rewiring}
  - &rewire_scan {tool: rewire-scan, about: Rewiring by plain correlation., set: *planned, gives: *for_report}
  - &set_diffnet {tool: set-diffnet, about: "Pathways, or else modules.", set: *planned, gives: *for_report}
  - &activity_score
    tool: activity-score
    about: Each feature's evidence plus that of its neighbours.
    gives: {<<: *for_report, ranking: ranking}
  - &settings
    tool: plan-analysis
    about: Every setting of the analysis. It checks them against the study.
    gives: {settings: chosen_settings}
    shows: {chosen_settings: Settings used}

subworkflows:
  indeed:
    name: INDEED's steps
    about: Tests, networks, the ranking, a model and the report.
    takes: [settings, matrix, samples, test_matrix, test_samples, sets, annotations]
    steps:
      Check the study: *study_qc
      Test each feature: *de_test
      Fit the networks: *glasso_fit
      Compare the networks: *perm_diffnet
      Scan all features: *rewire_scan
      Test the sets: *set_diffnet
      Rank the features: *activity_score
      Fit the model:
        tool: l1-classify
        about: A model on the top features, judged on any test cohort.
        set: *planned
        gives: *for_report
      Finish: *finish
      Write the report: *report
  survival:
    name: INDEED's steps for survival
    about: Tests, networks, the ranking, a Cox model and the report.
    takes: [settings, matrix, samples, test_matrix, test_samples, time, event]
    steps:
      Check the study: *study_qc
      Test each feature: {<<: *de_test, set: {<<: *planned, min_selected: "100"}}
      Fit the networks: {<<: *glasso_fit, takes: {features: selected}}
      Compare the networks: {<<: *perm_diffnet, takes: {features: selected}}
      Scan all features: *rewire_scan
      Test the sets: *set_diffnet
      Rank the features: *activity_score
      Fit the model:
        tool: survival-eval
        about: A Cox model on the top features, judged on any test cohort.
        gives: *for_report
      Finish: {<<: *finish, set: {kind_selector: survival}}
      Write the report: *report
  jdinac:
    name: JDINAC's steps
    about: Pair densities, the ensemble of classifiers, its network and the report.
    takes: [settings, matrix, samples, test_matrix, test_samples]
    steps:
      Check the study: *study_qc
      Estimate pair densities:
        tool: kde-pairs
        about: Each group's joint density of every pair, on random halves of the samples.
        set: *planned
        gives: {<<: *for_report, densities: densities}
      Select pairs and classify:
        tool: l1-classify
        about: The pairs that the models select make the network.
        set: {<<: *planned, terms_selector: densities}
        gives: *for_report
      Finish: {<<: *finish, set: {kind_selector: jdinac}}
      Write the report: *report

workflows:
  indeed-classification:
    name: INDEED with classification
    about: Rank features by their change and their rewiring between two groups, and test the best as a classifier.
    asks: [matrix, samples, group, case, transform, covariates, pair, test_matrix, test_samples, cv]
    steps:
      Settings: *settings
      INDEED: &classification {subworkflow: indeed, shows: [Report, Web page, Workbook, Figures, All tables, Ranking, Edges, Predictions, Saved classifier]}
  indeed-all-groups:
    name: INDEED with three or more groups
    about: Find which features differ or are rewired among three or more groups, and test a model of the groups.
    asks: [matrix, samples, group, transform, covariates, pair, test_matrix, test_samples, cv]
    steps:
      Settings: {<<: *settings, set: {groups_selector: all}}
      INDEED: *classification
  indeed-exposure:
    name: INDEED along a quantity
    about: Find which features change or are rewired along a quantity such as age or dose, and test a model of it.
    asks: [matrix, samples, exposure, transform, covariates, pair, test_matrix, test_samples, cv]
    steps:
      Settings: {<<: *settings, set: {groups_selector: quantity}}
      INDEED: *classification
  indeed-survival:
    name: INDEED with survival
    about: Find which features bear on survival or are rewired between high and low risk, and test a Cox model.
    asks: [matrix, samples, time, event, horizon, transform, covariates, pair, test_matrix, test_samples, cv]
    steps:
      Settings: {<<: *settings, set: {groups_selector: survival}}
      INDEED: {subworkflow: survival, shows: [Report, Web page, Workbook, Figures, All tables, Ranking, Edges, Risk scores, Saved model]}
  indeed-layers:
    name: INDEED on two layers
    about: Join two kinds of measurement on the same samples, and find the rewiring within and between them.
    asks: [matrix_1, transform_1, matrix_2, transform_2, samples, group, case, covariates, pair, cv]
    steps:
      Join the layers:
        tool: omics-prep
        about: Each layer is transformed and filtered on its own.
        set: {layers: 2, names_1: first, names_2: second}
        gives: {matrix: prepared_matrix, samples: prepared_samples}
      Settings: *settings
      INDEED: *classification
  jdinac:
    name: JDINAC
    about: Find pairs of features whose relation differs between two groups in any shape, and test them as a classifier.
    asks: [matrix, samples, group, case, transform, covariates, pair, test_matrix, test_samples, cv]
    steps:
      Settings: {<<: *settings, set: {method_selector: jdinac}}
      JDINAC: {subworkflow: jdinac, shows: [Report, Web page, Workbook, Figures, All tables, Selected pairs, Predictions, Saved classifier]}
  pathway-rewiring:
    name: Pathway rewiring
    about: Find which pathways are rewired or shifted between two groups, and which features lead them.
    asks: [matrix, samples, group, case, transform, covariates, pair, sets, annotations, label]
    steps:
      Settings: *settings
      INDEED: {subworkflow: indeed, shows: [Report, Web page, Workbook, Figures, All tables, Tested sets, Ranking]}
  several-cohorts:
    name: Several cohorts
    about: Analyse each cohort on its own, and join their evidence for features, edges and rewiring.
    asks: [matrices, sheets, group, case, transform, covariates, pair]
    steps:
      Settings: *settings
      INDEED in each cohort:
        subworkflow: indeed
        shows: [All tables, Results]
        gives: {results: Results}
      Join the cohorts:
        tool: cohort-meta
        about: Random effects for features, and combined evidence for the rest.
        gives: {results: for_report}
        shows: {pooled_features: Pooled features, combined_edges: Combined edges, combined_rewiring: Combined rewiring}
      Write the report: {<<: *report, set: {matrix: null, samples: null, settings: null}}
