# A library's own wheel as a Conda package. conda/build uses it where a mirror of conda-forge lacks the library.
package:
  name: {{ environ["LIBRARY"] }}
  version: {{ environ["LIBRARY_VERSION"] }}

source:
  path: {{ environ["WHEELS"] }}

build:
  script: {{ PYTHON }} -m pip install --no-deps *.whl
  binary_relocation: false

requirements:
  host:
    - python
    - pip
  run:
    - python
    - packaging
    - regex
