- doc: An h5ad file that carries its sheet, with a transform and a test cohort
  job:
    Measurements: {class: File, path: test-data/matrix.h5ad, filetype: h5ad}
    Test measurements: {class: File, path: test-data/test-matrix.tsv, filetype: tabular}
    Test sample sheet: {class: File, path: test-data/test-samples.csv, filetype: csv}
    Time column: time
    Event column: event
    Horizon: 5.0
    Transform: rank-normal
  outputs:
    Ranking:
      asserts:
        - {that: has_line_matching, expression: 'F02\t\d+\t[\d.]+\t4\.79\d*e-13\t.*'}
    Risk scores:
      asserts:
        - {that: has_line_matching, expression: '[ST]\d+\t(train|test)\t.*', n: 240}
    Web page:
      asserts:
        - {that: has_text_matching, expression: 'concordance 0\.[67]\d'}
