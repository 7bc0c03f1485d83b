# Written by `make generate`. Do not edit.
{% set version = "0.1.0" %}

package:
  name: netmarker
  version: {{ version }}

source:
  url: {{ environ["SDIST_URL"] }}
  sha256: {{ environ["SDIST_SHA256"] }}

build:
  number: 0
  skip: true  # [py<311]
  script: {{ PYTHON }} -m pip install . --no-deps --no-build-isolation --no-cache-dir -vv
  run_exports:
    - {{ pin_subpackage("netmarker", max_pin="x.x") }}

requirements:
  build:
    - {{ compiler("c") }}
    - {{ stdlib("c") }}
  host:
    - python
    - pip
    - setuptools >=77
    - cython >=3.1
  run:
    - python
    - anndata >=0.11.4
    - biom-format >=2.1.17
    - chardet >=7.4.3
    - clevercsv >=0.8.5
    - click >=8.4
    - h5py >=3.11
    - hdf5plugin >=5
    - jinja2 >=3.1
    - lifelines >=0.30
    - markupsafe >=2.1
    - matplotlib-base >=3.10
    - msgspec >=0.19
    - networkx >=3.2
    - numpy >=2.0.2
    - pandas >=2.2
    - pillow >=10
    - pyarrow >=17
    - python-calamine >=0.12
    - reportlab >=4.2
    - rich >=13
    - scikit-learn >=1.7
    - scipy >=1.15
    - threadpoolctl >=3.5
    - xlsxwriter >=3.2
    - xopen >=2.0

test:
  imports:
    - netmarker.solvers.glasso
    - netmarker.solvers.l1
  commands:
    - omics-prep --help
    - study-qc --help
    - de-test --help
    - glasso-fit --help
    - perm-diffnet --help
    - rewire-scan --help
    - set-diffnet --help
    - activity-score --help
    - kde-pairs --help
    - l1-classify --help
    - survival-eval --help
    - cohort-meta --help
    - diffnet-report --help
    - diffnet-simulate --help
    - diffnet-simulate --n-features 10 --n-per-group 30 --out study
    - netmarker indeed --matrix study/matrix.tsv --samples study/samples.tsv --case case --permutations 50 --out results

about:
  license: MIT
  license_family: MIT
  license_file: LICENSE
  summary: "Biomarkers from differential molecular networks: INDEED and JDINAC"

extra:
  additional-platforms:
    - linux-aarch64
    - osx-arm64
