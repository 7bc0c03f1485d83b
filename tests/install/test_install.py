"""The package runs outside the checkout, however it was installed."""

import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def run(*command, cwd=None):
    subprocess.run([str(word) for word in command], check=True, cwd=cwd)


@pytest.fixture(scope="module")
def place(tmp_path_factory):
    """A clone of the last commit, its wheel and sdist, and an empty environment."""
    folder = tmp_path_factory.mktemp("install")
    run("git", "clone", "--quiet", ROOT, folder / "clone")
    run(sys.executable, "-m", "build", folder / "clone", "--outdir", folder)
    run(sys.executable, "-m", "venv", folder / "venv")
    return folder


@pytest.mark.parametrize("source", ["*.whl", "*.tar.gz", "git"])
def test_the_chain_runs(place, source, test_data, table, tmp_path):
    pip = [place / "venv/bin/pip", "--quiet"]
    run(*pip, "uninstall", "--yes", "netmarker")
    run(
        *pip,
        "install",
        "--no-compile",
        f"git+file://{place}/clone" if source == "git" else next(place.glob(source)),
    )
    study = ["--matrix", test_data / "matrix.tsv", "--samples", test_data / "samples.tsv", "--case", "case"]
    run(place / "venv/bin/netmarker", "indeed", *study, "--permutations", 200, "--out", ".", cwd=tmp_path)
    assert table(tmp_path / "ranking.tsv").feature[0] in {"F01", "F16", "F31", "F46"}
    assert "The networks differ" in (tmp_path / "report.html").read_text()
