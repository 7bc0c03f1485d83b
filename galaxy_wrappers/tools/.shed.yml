# Written by `make generate`. Do not edit.
name: netmarker
owner: iuc
description: Biomarkers from differential molecular networks
long_description: netmarker finds biomarkers from how molecular networks are rewired between groups of samples,
  by INDEED and JDINAC, and tests them on independent patients.
categories:
- Systems Biology
- Statistics
- Transcriptomics
- Metabolomics
- Proteomics
type: unrestricted
auto_tool_repositories:
  name_template: '{{ tool_id }}'
  description_template: '{{ tool_name }} from the netmarker suite'
suite:
  name: suite_netmarker
  description: Biomarkers from differential molecular networks
  long_description: netmarker finds biomarkers from how molecular networks are rewired between groups of samples,
    by INDEED and JDINAC, and tests them on independent patients.
