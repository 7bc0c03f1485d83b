import json
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import settings

from netmarker.cli.main import netmarker
from netmarker.settings import Recipe
from netmarker.storage.studies import study_tables
from netmarker.storage.tables import tsv
from netmarker.study.prepare import prepare
from netmarker.study.readers import read_study

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")

DATA = Path(__file__).parents[1] / "test-data"


@pytest.fixture(scope="session")
def test_data():
    return DATA


@pytest.fixture(scope="session")
def study():
    """The study in test-data."""
    return prepare(read_study(DATA / "matrix.tsv", DATA / "samples.tsv"), Recipe()).study


@pytest.fixture(scope="session")
def reference():
    """R's figures for it."""
    return json.loads((DATA / "reference/statistics.json").read_text())


@pytest.fixture(scope="session")
def cli():
    """Run a subcommand, given as words and as options by name, and check its exit status."""

    def run(*words, status=0, **options):
        arguments = [str(word) for word in words]
        for name, value in options.items():
            for each in value if isinstance(value, list) else [] if value is None else [value]:
                arguments += [
                    f"--{name.strip('_').replace('_', '-')}",
                    *([] if each is True else [str(each)]),
                ]
        result = CliRunner().invoke(netmarker, arguments, catch_exceptions=False)
        assert result.exit_code == status, result.stderr
        return result.stderr

    return run


@pytest.fixture(scope="session")
def save():
    """Write a study's two files into a folder, and give them as options."""

    def write(study, folder, prefix=""):
        folder.mkdir(parents=True, exist_ok=True)
        for name, frame in study_tables(study, prefix).items():
            (folder / name).write_bytes(tsv(frame))
        return {f"{prefix}{name}": folder / f"{prefix}{name}.tsv" for name in ("matrix", "samples")}

    return write


@pytest.fixture(scope="session")
def table():
    """Read a result table, with ids as text."""
    ids = dict.fromkeys(["feature", "feature_a", "feature_b", "sample", "id", "group"], str)
    return lambda path: pd.read_csv(
        path,
        sep="\t",
        dtype=ids,
        keep_default_na=False,
        na_values={"p_value": "NA"},
        float_precision="round_trip",
    )


@pytest.fixture(scope="session")
def record():
    """Read the record that an executable wrote into a folder."""
    return lambda folder, executable="l1-classify": json.loads((folder / f"{executable}.json").read_text())


@pytest.fixture
def write_study(tmp_path):
    """Write values, with samples in rows, and the sheet's columns, and give the two files as options."""

    def write(values, prefix="", **columns):
        ids = pd.Index([f"{prefix}S{index:03}" for index in range(len(values))], name="sample")
        files = {f"{prefix}{name}": tmp_path / f"{prefix}{name}.csv" for name in ("matrix", "samples")}
        pd.DataFrame(values, ids).rename(columns="F{:03}".format).to_csv(files[f"{prefix}matrix"])
        pd.DataFrame(columns, ids).to_csv(files[f"{prefix}samples"])
        return files

    return write
