# Written by `make generate`. Do not edit.
version: 1.2
workflows:
- name: main
  subclass: Galaxy
  publish: true
  primaryDescriptorPath: /indeed-exposure.ga
  testParameterFiles:
  - /indeed-exposure-tests.yml
  authors:
  - name: The netmarker developers
