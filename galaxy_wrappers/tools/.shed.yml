name: netmarker
owner: netmarker
description: Biomarkers from differential molecular networks
long_description: |
  netmarker finds biomarkers from how molecular networks are rewired between two groups of samples,
  by INDEED and JDINAC, and tests them on independent patients.
categories:
  - Systems Biology
  - Statistics
type: unrestricted
auto_tool_repositories:
  name_template: "{{ tool_id }}"
  description_template: "{{ tool_name }} from the netmarker suite"
suite:
  name: suite_netmarker
  description: Biomarkers from differential molecular networks
