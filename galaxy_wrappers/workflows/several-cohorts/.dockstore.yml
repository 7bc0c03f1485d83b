# Written by `make generate`. Do not edit.
version: 1.2
workflows:
- name: main
  subclass: Galaxy
  publish: true
  primaryDescriptorPath: /several-cohorts.ga
  testParameterFiles:
  - /several-cohorts-tests.yml
  authors:
  - name: The netmarker developers
