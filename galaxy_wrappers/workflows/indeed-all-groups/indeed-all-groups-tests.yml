- doc: Three stages
  job:
    Measurements: {class: File, path: test-data/matrix.tsv, filetype: tabular}
    Sample sheet: {class: File, path: test-data/stages.csv, filetype: csv}
    Group column: stage
  outputs:
    Ranking:
      asserts:
        - {that: has_n_lines, n: 13}
    Edges:
      asserts:
        - {that: has_text, text: apart}
