"""How each ranking's top ten carries over to other cohorts, and how much it moves with the seed."""

import argparse
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks.runs import netmarker, record, training
from netmarker.chains.indeed import IndeedSettings, discover
from netmarker.chains.inputs import Files, read_inputs
from netmarker.settings import Design, Layout, Recipe, Validation
from netmarker.study.design import contrast
from netmarker.study.readers import read_study
from netmarker.validation.cohorts import align_cohorts
from netmarker.validation.signature import validate

TOP, FEATURES = 10, 250
TRANSFORMS = {
    "alzheimer-csf-proteomics": None,
    "breast-er-status": None,
    "breast-subtypes-multiomics": None,
    "crc-metagenome": "clr",
    "crc-plasma-proteomics": None,
    "gut-age-hitchip": "clr",
    "ibd-multiomics": "log2",
    "tcga-tumour-normal": None,
}


def carry_over(study: Path, train: Path) -> pd.DataFrame:
    """Rank on one cohort, and give each ranking's AUC in each of the study's other cohorts."""
    design = Design(case="case", pair="subject" if study.name == "tcga-tumour-normal" else None)
    recipe = Recipe(transform=TRANSFORMS[study.name], top_variable=FEATURES)
    inputs = read_inputs(Files(train / "matrix.tsv.gz", train / "samples.tsv"), Layout(), recipe, design)
    prepared, rows = inputs.prepared(), []
    found, groups = discover(prepared.study, design, IndeedSettings()), contrast(prepared.study, design)
    for folder in sorted(set(study.glob("*/")) - {train}):
        test = read_study(folder / "matrix.tsv.gz", folder / "samples.tsv")
        # Some studies number their subjects anew in each cohort.
        test = replace(test, samples=test.samples[["group"]])
        cohorts = align_cohorts(groups, prepared.preparation, replace(design, pair=None), test, "cohort")
        compared = validate(groups, cohorts, found.ranking.table, Validation(TOP, random_sets=0)).comparison
        rows.append({"edges": len(found.ranking.edges), **compared.set_index("ranking").auc})
    return pd.DataFrame(rows)


def seeds(folder: Path, count: int) -> None:
    tops, edges = [], []
    for seed in range(1, count + 1):
        with tempfile.TemporaryDirectory() as scratch:
            options = ["--case", "tumor", "--pair", "patient", "--seed", seed, "--no-report"]
            netmarker("indeed", *training(folder), *options, "--out", scratch, threads=2)
            tops.append(set(record(Path(scratch), "activity-score")["leading"]))
            edges.append(record(Path(scratch), "perm-diffnet")["significant_edges"])
    shared = [len(first & second) for index, first in enumerate(tops) for second in tops[:index]]
    print(f"{folder.name}: two seeds share {shared} of the top 10; significant edges {edges}.\n", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seeds", type=int, default=4)
    given = parser.parse_args()
    seeds(given.data / "tcga-brca", given.seeds)
    print(
        "| study | significant edges | activity score | p-value | degree | published |\n" + "|---" * 6 + "|"
    )
    with ProcessPoolExecutor() as pool:
        for name in TRANSFORMS:
            study = given.data / "cohorts" / name
            means = pd.concat(pool.map(partial(carry_over, study), sorted(study.glob("*/")))).mean()
            aucs = " | ".join(f"{auc:.3f}" for auc in means.iloc[1:])
            print(f"| {name} | {means.edges:.1f} | {aucs} |", flush=True)


if __name__ == "__main__":
    main()
