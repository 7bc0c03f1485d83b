"""netmarker jdinac on real cohorts, beside the logistic model on single features.

Usage: python -m benchmarks.jdinac_patients DATA_FOLDER

DATA_FOLDER holds tcga-brca, microbiome and breast-survival-wide.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.runs import cohorts, netmarker, record

HELD_OUT, DRAWS = 50, 5


def hold_out_patients(source: Path, folder: Path, seed: int) -> list[object]:
    """Make a test cohort of 50 patients, each with tumour and normal tissue, as the paper does."""
    matrix, sheet = (
        pd.read_csv(source / name, sep="\t", index_col=0) for name in ("matrix.tsv.gz", "samples.tsv")
    )
    held = sheet.patient.isin(
        np.random.default_rng(seed).choice(sheet.patient.unique(), HELD_OUT, replace=False)
    )
    for prefix, part in (("", sheet[~held]), ("test-", sheet[held])):
        part.to_csv(folder / f"{prefix}samples.tsv", sep="\t")
        matrix[part.index].to_csv(folder / f"{prefix}matrix.tsv", sep="\t")
    return [*cohorts(folder), "--case", "tumor", "--pair", "patient"]


def row(name: str, study: list[object], out: Path, *options: str) -> None:
    netmarker("l1-classify", *study, "--out", out / "linear")
    linear = record(out / "linear")["test"]
    usage = netmarker("jdinac", *study, *options, "--out", out)
    found = record(out)
    print(
        f"| {name} | {1 - found['test']['accuracy']:.0%} | {found['test']['auc']:.2f} | "
        f"{1 - linear['accuracy']:.0%} | {linear['auc']:.2f} | {found['edges']} | "
        f"{found['marginal_edges']} | "
        f"{usage.seconds:.0f} | {usage.megabytes:.0f} |",
        flush=True,
    )


def main(data: Path) -> None:
    print(
        "| study | test error | AUC | linear: error | linear: AUC | edges | mostly marginal | CPU, s "
        "| memory, MB |\n" + "|---" * 9 + "|"
    )
    with tempfile.TemporaryDirectory() as name:
        folder, out = Path(name), Path(name, "out")
        for draw in range(DRAWS):
            study = hold_out_patients(data / "tcga-brca", folder, 1000 + draw)
            row(f"tcga-brca, draw {draw + 1}", study, out)
        row(f"tcga-brca, draw {DRAWS}, `--dependence-only`", study, out, "--dependence-only")
        study = cohorts(data / "microbiome", "table.biom", "metadata.tsv")
        row("microbiome", [*study, "--case", "CRC", "--transform", "clr"], out)
        study = cohorts(data / "breast-survival-wide", "matrix.tsv.gz")
        row("breast-survival-wide", [*study, "--case", "high_risk", "--test-scale", "cohort"], out)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
