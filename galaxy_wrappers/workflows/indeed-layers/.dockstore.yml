# Written by `make generate`. Do not edit.
version: 1.2
workflows:
- name: main
  subclass: Galaxy
  publish: true
  primaryDescriptorPath: /indeed-layers.ga
  testParameterFiles:
  - /indeed-layers-tests.yml
  authors:
  - name: The netmarker developers
