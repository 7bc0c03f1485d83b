- doc: Two files and no test cohort
  job:
    Measurements: {class: File, path: ../tools/test-data/matrix.tsv, filetype: tabular}
    Sample sheet: {class: File, path: ../tools/test-data/samples.csv, filetype: csv}
    Group column: status
    Case group: Crohn's β >5%
    Relations only: true
  outputs:
    Selected pairs:
      asserts:
        - {that: has_line_matching, expression: 'F01\tF04\t\d+\t0\.50\d*\t0\.31\d*\t0\.19\d*\t0\.00\d*\t.*'}
    Web page:
      asserts:
        - {that: has_text, text: F01 × F04}
