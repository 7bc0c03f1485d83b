- doc: Pathways of names that a second table gives
  job:
    Measurements: {class: File, path: test-data/matrix.tsv, filetype: tabular}
    Sample sheet: {class: File, path: test-data/samples.csv, filetype: csv}
    Group column: status
    Case group: Crohn's β >5%
    Pathways: {class: File, path: test-data/named-sets.gmt, filetype: tabular}
    Feature names: {class: File, path: test-data/names.tsv, filetype: tabular}
    Column of names: symbol
  outputs:
    Tested sets:
      asserts:
        - {that: has_line_matching, expression: 'star\t5\t[\d.]+\t0\.00\d+\t.*'}
    Ranking:
      asserts:
        - {that: has_line_matching, expression: 'F01\t1\t.*\tgene 1'}
