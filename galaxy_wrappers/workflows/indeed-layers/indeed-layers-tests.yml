- doc: Logged values and counts
  job:
    First layer: {class: File, path: test-data/matrix.tsv, filetype: tabular}
    Transform of the first layer: none
    Second layer: {class: File, path: test-data/taxa.tsv, filetype: tabular}
    Transform of the second layer: clr
    Sample sheet: {class: File, path: test-data/samples.csv, filetype: csv}
    Group column: status
    Case group: Crohn's β >5%
  outputs:
    Ranking:
      asserts:
        - {that: has_line_matching, expression: 'taxon 1\t\d+\t.*'}
        - {that: has_n_lines, n: 19}
