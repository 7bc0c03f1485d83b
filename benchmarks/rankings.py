"""How each ranking's top ten carries over to other cohorts, and how much it moves with the seed."""

import argparse
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import product
from pathlib import Path

import pandas as pd

from benchmarks.runs import netmarker, print_table, record, training
from netmarker.chains.indeed import IndeedSettings, discover
from netmarker.parallel import stream
from netmarker.settings import Design, Recipe, Validation
from netmarker.study.design import contrast
from netmarker.study.prepare import prepare
from netmarker.study.readers import read_study
from netmarker.study.study import RawStudy
from netmarker.validation.cohorts import align_cohorts
from netmarker.validation.signature import validate

TOP, FEATURES = 10, 250
LASSO = Validation(TOP, random_sets=0, ridge=0, clip=0)
TRANSFORMS = {
    "alzheimer-csf-proteomics": None,
    "breast-er-status": None,
    "breast-subtypes-multiomics": None,
    "crc-metagenome": "clr",
    "crc-plasma-proteomics": None,
    "gut-age-hitchip": "clr",
    "ibd-multiomics": "log2",
    "t2d-qmdiab-metabolomics": None,
    "tcga-tumour-normal": None,
}
HALVED = ["t2d-qmdiab-metabolomics", "tcga-tumour-normal"]
"""The first has one cohort, and the second's cohorts are different diseases."""


def aucs(study: str, train: RawStudy, tests: list[RawStudy]) -> pd.DataFrame:
    """Rank on one cohort, and give each ranking's AUC in each of the others."""
    design = Design(case="case", pair="subject" if study == "tcga-tumour-normal" else None)
    prepared, rows = prepare(train, Recipe(transform=TRANSFORMS[study], top_variable=FEATURES)), []
    found, groups = discover(prepared.study, design, IndeedSettings()), contrast(prepared.study, design)
    for test in tests:
        cohorts = align_cohorts(groups, prepared.preparation, design, test, "cohort")
        compared = validate(groups, cohorts, found.ranking.table, LASSO).comparison
        rows.append({"edges": found.ranking.edge_count, **compared.set_index("ranking").auc})
    return pd.DataFrame(rows)


def read(cohort: Path) -> RawStudy:
    return read_study(cohort / "matrix.tsv.gz", cohort / "samples.tsv")


def to_others(cohort: Path) -> pd.DataFrame:
    # Some studies number their subjects anew in each.
    others = map(read, sorted(set(cohort.parent.glob("*/")) - {cohort}))
    return aucs(
        cohort.parent.name, read(cohort), [replace(each, samples=each.samples[["group"]]) for each in others]
    )


def to_other_half(cohort: Path) -> pd.DataFrame:
    raw = read(cohort)
    subjects = pd.factorize(raw.samples.get("subject", raw.samples.index))[0]
    first = stream(1, "halves").permutation(subjects.max() + 1)[subjects] % 2 == 0
    return aucs(cohort.parent.name, raw.take_samples(first), [raw.take_samples(~first)])


def seeds(folder: Path, count: int) -> None:
    tops, edges = [], []
    for seed in range(1, count + 1):
        with tempfile.TemporaryDirectory() as scratch:
            options = ["--case", "tumor", "--pair", "patient", "--seed", seed, "--no-report"]
            netmarker("indeed", *training(folder), *options, "--out", scratch, threads=2)
            tops.append(set(record(Path(scratch), "activity-score")["leading"]))
            edges.append(record(Path(scratch), "perm-diffnet")["significant_edges"])
    shared = [len(first & second) for index, first in enumerate(tops) for second in tops[:index]]
    print_table(
        ["study", "seeds", "significant edges", "least of the top ten that two seeds share"],
        [[folder.name, count, ", ".join(map(str, edges)), min(shared)]],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seeds", type=int, default=4)
    parser.add_argument("--only", default="", help="rows whose name has this text")
    given = parser.parse_args()
    seeds(given.data / "tcga-brca", given.seeds)
    print(
        "| study | significant edges | activity score | p-value | degree | published |\n" + "|---" * 6 + "|"
    )
    with ProcessPoolExecutor() as pool:
        for name, carry in [*product(TRANSFORMS, [to_others]), *product(HALVED, [to_other_half])]:
            cohorts = sorted((given.data / "cohorts" / name).glob("*/"))
            title = name if carry is to_others else f"{name}, half to half"
            if given.only in title and (len(cohorts) > 1 or carry is to_other_half):
                means = pd.concat(pool.map(carry, cohorts)).mean()
                cells = " | ".join(f"{auc:.3f}" for auc in means.iloc[1:])
                print(f"| {title} | {means.edges:.1f} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
