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

  wheels:
    strategy:
      matrix:
        os: [ubuntu-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: pypa/cibuildwheel@v2.23.3
        env:
          CIBW_BUILD: cp311-* cp312-* cp313-*
          CIBW_SKIP: "*-musllinux_*"
          CIBW_ARCHS: native
          CIBW_MANYLINUX_X86_64_IMAGE: manylinux_2_28
          CIBW_TEST_COMMAND: glasso-fit --matrix {project}/test-data/matrix.tsv --samples {project}/test-data/samples.tsv --out fit
      - uses: actions/upload-artifact@v4
        with:
          name: wheels-${{ matrix.os }}
          path: wheelhouse/*.whl

  publish:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [test, other-versions, images, wheels]
    runs-on: ubuntu-latest
    permissions:
      contents: read
      packages: write
    steps:
      - uses: actions/checkout@v4
      - uses: docker/login-action@v3
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ secrets.GITHUB_TOKEN }}
      - name: Build and push under the repository's owner
        env:
          SOURCE_URL: ${{ github.server_url }}/${{ github.repository }}
        run: |
          version=${GITHUB_REF_NAME#v}
          if ! grep -qxF "__version__ = \"$version\"" tools/netmarker/__init__.py; then
            echo "The tag $GITHUB_REF_NAME is not the package's version." >&2
            exit 1
          fi
          name=ghcr.io/${GITHUB_REPOSITORY_OWNER,,}/netmarker
          NETMARKER_IMAGE=$name:$version make images
          docker images --format '{{.Repository}}:{{.Tag}}' "$name*" | xargs -n 1 docker push
