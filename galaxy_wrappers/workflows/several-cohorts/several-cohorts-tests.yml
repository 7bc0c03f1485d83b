- doc: Two cohorts
  job:
    Measurements:
      class: Collection
      collection_type: list
      elements:
        - {class: File, path: test-data/matrix.tsv, filetype: tabular, identifier: north}
        - {class: File, path: test-data/test-matrix.tsv, filetype: tabular, identifier: south}
    Sample sheets:
      class: Collection
      collection_type: list
      elements:
        - {class: File, path: test-data/samples.csv, filetype: csv, identifier: north}
        - {class: File, path: test-data/test-samples.csv, filetype: csv, identifier: south}
    Group column: status
    Case group: Crohn's β >5%
  outputs:
    Pooled features:
      asserts:
        - {that: has_line_matching, expression: 'F01\t0\.[5-9]\d*\t.*'}
    Web page:
      asserts:
        - {that: has_text, text: The results of 2 cohorts were joined}
        - {that: has_text, text: north}
