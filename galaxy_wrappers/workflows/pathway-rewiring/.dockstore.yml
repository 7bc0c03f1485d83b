# Written by `make generate`. Do not edit.
version: 1.2
workflows:
- name: main
  subclass: Galaxy
  publish: true
  primaryDescriptorPath: /pathway-rewiring.ga
  testParameterFiles:
  - /pathway-rewiring-tests.yml
  authors:
  - name: The netmarker developers
