- doc: No test cohort, and cross-validation in its place
  job:
    Measurements: {class: File, path: test-data/matrix.tsv, filetype: tabular}
    Sample sheet: {class: File, path: test-data/samples.csv, filetype: csv}
    Group column: status
    Case group: Crohn's β >5%
    Cross-validation folds: 2
  outputs:
    Selected pairs:
      asserts:
        - {that: has_line_matching, expression: 'F\d+\tF\d+\t\d+\t.*\tchanged relation'}
    Web page:
      asserts:
        - {that: has_text, text: each of 2 folds}
