name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

env:
  CONTAINER_ENGINE: docker

jobs:
  test:
    strategy:
      matrix:
        python: ["3.11", "3.13"]
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: make lint test

  other-versions:
    strategy:
      matrix:
        versions: [lowest, newest]
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/other-versions ${{ matrix.versions }}

  images:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "17"
      - name: Install Apptainer
        run: sudo add-apt-repository -y ppa:apptainer/ppa && sudo apt-get install -y apptainer
      - run: make test-containers test-nextflow

  conda:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: make test-conda

  wheels:
    strategy:
      matrix:
        # Linux and macOS, each on x86-64 and on Arm.
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: pypa/cibuildwheel@v3.2.1
        env:
          CIBW_BUILD: cp311-* cp312-* cp313-* cp314-*
          CIBW_SKIP: "*-musllinux_*"
          CIBW_ARCHS: native
          CIBW_TEST_COMMAND: glasso-fit --matrix {project}/test-data/matrix.tsv --samples {project}/test-data/samples.tsv --out fit
      - uses: actions/upload-artifact@v4
        with:
          name: wheels-${{ matrix.os }}
          path: wheelhouse/*.whl

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [test, other-versions, images, conda, wheels]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - name: Check the tag and the addresses
        run: |
          source containers/settings.sh
          if [[ $GITHUB_REF_NAME != "v$version" || -z $registry || -z $(address repository) ]]; then
            echo "The tag must be v$version, and addresses.toml must name the repository and the registry." >&2
            exit 1
          fi
      - uses: actions/download-artifact@v4
        with:
          pattern: wheels-*
          merge-multiple: true
          path: dist
      - name: Publish the sdist, the wheels and the files for the registries
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          pipx run build --sdist
          make submissions SDIST="$(echo dist/*.tar.gz)"
          tar --create --gzip --file dist/submissions.tar.gz --directory out submissions
          gh release create "$GITHUB_REF_NAME" --notes "See CHANGELOG.md." dist/*

  push-images:
    needs: release
    strategy:
      matrix:
        include:
          - {os: ubuntu-24.04, processor: amd64}
          - {os: ubuntu-24.04-arm, processor: arm64}
    runs-on: ${{ matrix.os }}
    permissions:
      contents: read
      packages: write
    env:
      REGISTRY_USER: ${{ secrets.REGISTRY_USER || github.actor }}
      REGISTRY_TOKEN: ${{ secrets.REGISTRY_TOKEN || github.token }}
    steps:
      - uses: actions/checkout@v4
      - run: containers/publish ${{ matrix.processor }}

  join-images:
    needs: push-images
    runs-on: ubuntu-latest
    permissions:
      contents: read
      packages: write
    env:
      REGISTRY_USER: ${{ secrets.REGISTRY_USER || github.actor }}
      REGISTRY_TOKEN: ${{ secrets.REGISTRY_TOKEN || github.token }}
    steps:
      - uses: actions/checkout@v4
      - run: containers/publish --join amd64 arm64
