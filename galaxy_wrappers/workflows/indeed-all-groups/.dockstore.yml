# Written by `make generate`. Do not edit.
version: 1.2
workflows:
- name: main
  subclass: Galaxy
  publish: true
  primaryDescriptorPath: /indeed-all-groups.ga
  testParameterFiles:
  - /indeed-all-groups-tests.yml
  authors:
  - name: The netmarker developers
