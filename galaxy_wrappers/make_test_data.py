"""Rewrite tools/test-data from the simulator: python galaxy_wrappers/make_test_data.py"""

import re
import shutil
import tempfile
from pathlib import Path

import anndata
import biom
import h5py
import numpy as np
import pandas as pd

from netmarker.cli.main import netmarker

FOLDER = Path(__file__).parent / "tools/test-data"
CASE = "Crohn's β >5%"
SETS = "star\trewired\tF01\tF02\tF03\tF04\tF05\tF99\nchain\tshared\tF06\tF07\tF08\tF09\tF10\n"


def run(*arguments: object) -> None:
    netmarker([*map(str, arguments), "--quiet"], standalone_mode=False)


def write_cohort(simulated: Path, prefix: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    matrix = pd.read_table(simulated / f"{prefix}matrix.tsv", index_col=0).round(2)
    samples = pd.read_table(simulated / f"{prefix}samples.tsv", index_col=0)
    samples.insert(0, "status", samples.pop("group").map({"case": CASE, "control": "healthy"}))
    matrix.to_csv(FOLDER / f"{prefix}matrix.tsv", sep="\t")
    samples.to_csv(FOLDER / f"{prefix}samples.csv")
    return matrix, samples


def write_other_formats(matrix: pd.DataFrame, samples: pd.DataFrame) -> None:
    matrix.to_excel(FOLDER / "matrix.xlsx")
    cells = anndata.AnnData(matrix.T.to_numpy(), obs=samples, var=pd.DataFrame(index=matrix.index))
    cells.write_h5ad(FOLDER / "matrix.h5ad", compression="gzip")
    counts = biom.Table(np.exp(matrix + 4).round().to_numpy(), matrix.index, matrix.columns, type="OTU table")
    (FOLDER / "counts.biom1").write_text(counts.to_json("diffnet-simulate"))
    with h5py.File(FOLDER / "counts.biom2", "w") as file:
        counts.to_hdf5(file, "diffnet-simulate")


def write_other_designs(matrix: pd.DataFrame, samples: pd.DataFrame) -> None:
    stages = pd.qcut(samples.age, 3, ["I", "II", "III"]).rename("stage")
    stages.to_csv(FOLDER / "stages.csv")
    counts = np.random.default_rng(1).negative_binomial(5, 0.02, (6, len(samples)))
    taxa = pd.Index([f"taxon {number}" for number in range(1, 7)], name="taxon")
    pd.DataFrame(counts, taxa, matrix.columns).to_csv(FOLDER / "taxa.tsv", sep="\t")
    names = matrix.index.to_series(name="symbol").str.replace(r"F0?", "gene ", regex=True)
    names.to_csv(FOLDER / "names.tsv", sep="\t")
    (FOLDER / "named-sets.gmt").write_text(re.sub(r"F0?", "gene ", SETS))


def write_results(scratch: Path) -> None:
    study = ("--matrix", FOLDER / "matrix.tsv", "--samples", FOLDER / "samples.csv")
    study += ("--group", "status", "--case", CASE)
    run("de-test", *study, "--out", scratch / "de")
    run("perm-diffnet", *study, "--lambda", 0.2, "--permutations", 200, "--out", scratch)
    shutil.make_archive(str(FOLDER / "de-test"), "zip", scratch / "de")
    second = ("--matrix", FOLDER / "test-matrix.tsv", "--samples", FOLDER / "test-samples.csv", *study[4:])
    run("de-test", *second, "--out", scratch / "second")
    shutil.make_archive(str(FOLDER / "test-de-test"), "zip", scratch / "second")
    for name in ("de/de.tsv", "edges.tsv", "perm-diffnet.json"):
        shutil.copy(scratch / name, FOLDER)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        run("diffnet-simulate", "--n-features", 12, "--n-per-group", 60, "--out", name)
        write_other_formats(*(study := write_cohort(Path(name), "")))
        write_other_designs(*study)
        write_cohort(Path(name), "test-")
        write_results(Path(name))
    (FOLDER / "sets.gmt").write_text(SETS)
