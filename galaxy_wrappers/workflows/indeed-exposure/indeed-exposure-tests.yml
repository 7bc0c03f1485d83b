- doc: Along age, with cross-validation
  job:
    Measurements: {class: File, path: test-data/matrix.h5ad, filetype: h5ad}
    Quantity column: age
    Cross-validation folds: 2
  outputs:
    Web page:
      asserts:
        - {that: has_text, text: along age}
        - {that: has_text, text: each of 2 folds}
