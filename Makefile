PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
KERNELS := $(wildcard $(addprefix tools/netmarker/solvers/*.,pyx pxd pxi h))

.PHONY: demo test lint generate test-install test-conda submissions test-manual site benchmark

demo: $(VENV)/installed
	$(BIN)/netmarker indeed --matrix test-data/matrix.tsv --samples test-data/samples.tsv --case case \
		--test-matrix test-data/test-matrix.tsv --test-samples test-data/test-samples.tsv --top 15 --out out/demo

test: $(VENV)/installed-dev
	$(BIN)/pytest -q -n auto

.PHONY: test-browser

test-browser: $(VENV)/installed-dev
	$(LOOPBACK_ONLY) $(BIN)/pytest -q tests/browser

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m generators --check

generate: $(VENV)/installed-dev
	$(BIN)/python -m generators

test-install: $(VENV)/installed-dev
	$(BIN)/pytest -q tests/install

test-conda: $(VENV)/installed-dev
	$(BIN)/pytest -q tests/conda

submissions: $(VENV)/installed-dev
	$(BIN)/python -m generators.submissions out/submissions $(SDIST)

test-manual: images $(VENV)/installed-dev
	tests/nextflow/engines/install
	$(BIN)/pytest -q -n 2 tests/manual

site: $(VENV)/installed-dev
	$(BIN)/zensical build --clean --strict

benchmark: $(VENV)/installed-dev
	PYTHON=$(BIN)/python benchmarks/run "$(DATA)" $(ONLY)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml $(KERNELS) | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/installed-dev: pyproject.toml $(KERNELS) | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ $(VENV)/installed

.PHONY: images test-containers test-nextflow

images:
	containers/build

test-containers: images $(VENV)/installed-dev
	$(BIN)/pytest -q -n 2 tests/containers

test-nextflow: images $(VENV)/installed-dev
	tests/nextflow/engines/install
	$(BIN)/pytest -q -n 2 tests/nextflow

.PHONY: galaxy galaxy-install test-galaxy

NETMARKER_CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/netmarker
GALAXY_HOME ?= $(NETMARKER_CACHE)/galaxy
GALAXY_PORT ?= 8080
SERVE_GALAXY = $(GALAXY_HOME)/planemo/bin/python galaxy_wrappers/server/serve.py $(GALAXY_HOME) $(GALAXY_PORT)
# Only root can give the tests a network of their own, with nothing but loopback.
LOOPBACK_ONLY = $(if $(filter 0,$(shell id -u)),unshare --net sh -c 'ip link set lo up && exec "$$@"' sh)

galaxy-install:
	containers/build --suite
	PYTHON=$(PYTHON) galaxy_wrappers/server/install $(GALAXY_HOME)

galaxy: galaxy-install
	$(SERVE_GALAXY)

test-galaxy: galaxy-install
	$(LOOPBACK_ONLY) $(SERVE_GALAXY) -- $(GALAXY_HOME)/planemo/bin/pytest -q -n 4 --maxschedchunk 1 tests/galaxy
