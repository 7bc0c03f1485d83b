- doc: A workbook and a CSV sheet, with a covariate and a test cohort
  job:
    Measurements: {class: File, path: test-data/matrix.xlsx, filetype: xlsx}
    Sample sheet: {class: File, path: test-data/samples.csv, filetype: csv}
    Test measurements: {class: File, path: test-data/test-matrix.tsv, filetype: tabular}
    Test sample sheet: {class: File, path: test-data/test-samples.csv, filetype: csv}
    Group column: status
    Case group: Crohn's β >5%
    Covariates: age
  outputs:
    Ranking:
      asserts:
        - {that: has_line_matching, expression: 'F01\t1\t.*'}
        - {that: has_n_lines, n: 13}
    Predictions:
      asserts:
        - {that: has_line_matching, expression: 'T\d+\ttest\tCrohn''s β >5%\t0\.\d+\t.*', n: 60}
    Web page:
      asserts:
        - {that: has_text, text: The networks differ between the groups}
        - {that: has_text_matching, expression: 'AUC 0\.[78]\d'}
