# Written by `make generate`. Do not edit.
channels:
- conda-forge
- bioconda
dependencies:
- bioconda::netmarker=0.1.0
