"""Each cohort's models, tested on its study's other cohorts, beside scikit-learn's and glmnet's.

netmarker's are fitted by its commands, which are called from Python, and are applied as saved models. The
peers get the same prepared values, standardised within each cohort.
"""

import argparse
import tempfile
import warnings
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegressionCV

import netmarker as nm
from benchmarks.rankings import TRANSFORMS, read
from benchmarks.runs import measure
from netmarker.arrays import Floats
from netmarker.parallel import serial_blas, stream
from netmarker.settings import Design, Recipe
from netmarker.study.prepare import prepare
from netmarker.study.study import RawStudy
from netmarker.validation.cohorts import align_cohorts
from netmarker.validation.concordance import concordance
from netmarker.validation.outcomes import outcome_kind

SURVIVAL = ["breast-chemo-survival", "breast-er-status", "breast-survival-three"]
TUNED_ON = [
    "alzheimer-csf-proteomics",
    "breast-chemo-survival",
    "breast-subtypes-multiomics",
    "crc-metagenome",
    "gut-age-hitchip",
    "tcga-tumour-normal",
]
# The model takes all of these features, so neither the permutations nor the other tests can change it.
BRIEF = {"permutations": 20, "lambda_": 0.4, "no_scan": True, "no_sets": True, "random_sets": 0}
OURS = {
    "`indeed`": partial(nm.run_indeed, **BRIEF),
    "`--panel 10`": partial(nm.run_indeed, **BRIEF, panel=10),
    "the paper's lasso": partial(nm.run_indeed, **BRIEF, top=50, ridge=0, clip=0),
    "`jdinac`": partial(nm.run_jdinac, shape_permutations=0),
    "`--pairs-only`": partial(nm.run_jdinac, shape_permutations=0, pairs_only=True),
}
PEERS = {
    "forest": RandomForestClassifier(500, random_state=1),
    "boosting": HistGradientBoostingClassifier(min_samples_leaf=5, random_state=1),
    "elastic net": LogisticRegressionCV(
        Cs=np.geomspace(0.01, 10, 7),
        penalty="elasticnet",
        l1_ratios=[0.5],
        solver="saga",
        scoring="neg_log_loss",
        tol=1e-3,
        random_state=1,
    ),
}


def cohorts_of(study: Path, survival: bool) -> list[RawStudy]:
    """A lone cohort is halved. Other columns go, since some studies number their subjects anew in each."""
    found = [raw for raw in map(read, sorted(study.glob("*/"))) if not survival or "time" in raw.samples]
    if len(found) == 1:
        first = stream(1, "halves").permutation(len(found[0].samples)) % 2 == 0
        found = [found[0].take_samples(first), found[0].take_samples(~first)]
    columns = (
        ["time", "event"] if survival else ["group", *["subject"] * (study.name == "tcga-tumour-normal")]
    )
    return [replace(raw, samples=raw.samples[columns]) for raw in found]


def glmnet(x: Floats, y: Floats, new: Floats) -> Floats:
    with tempfile.TemporaryDirectory() as name:
        for stem, values in {"train": x, "y": y, "test": new}.items():
            np.savetxt(Path(name, f"{stem}.tsv"), values, "%.8g")
        return np.array(
            measure("Rscript", Path(__file__).with_name("prediction_peers.R"), name).output.split(), float
        )


@serial_blas()
def to_others(given: argparse.Namespace, task: tuple[str, bool, int]) -> dict[str, float]:
    name, survival, index = task
    others = cohorts_of(given.data / "cohorts" / name, survival)
    train, metric = others.pop(index), "concordance" if survival else "auc"
    recipe = {"transform": TRANSFORMS.get(name), "top_variable": given.features}
    roles = {"time": "time", "event": "event"} if survival else {"case": "case"}
    roles |= {"pair": "subject"} if "subject" in train.samples else {}
    how, found = {"quiet": True, "threads": 1, "test_scale": "cohort"}, {}
    for label, run in list(OURS.items())[: 3 if survival else None]:
        model = run(train, **recipe, **roles, **how, **({"horizon": 3} if survival else {}))
        apply = partial(nm.survival_eval if survival else nm.l1_classify, model=model, **how)
        found[label] = np.mean([getattr(apply(raw).test, metric) for raw in others])
    prepared, design = prepare(train, Recipe(**recipe)), Design(**roles)
    outcome = outcome_kind(design).of(prepared.study, design)
    aligned = [align_cohorts(outcome.cohort, prepared.preparation, design, raw, "cohort") for raw in others]
    x, new = aligned[0].train.values, np.vstack([each.test.study.values for each in aligned])
    y = np.column_stack([outcome.truth.time, outcome.marked]) if survival else outcome.marked
    with warnings.catch_warnings(action="ignore"):
        scores = (
            {}
            if survival
            else {label: peer.fit(x, y).predict_proba(new)[:, 1] for label, peer in PEERS.items()}
        )
    truths = [outcome.known(each.test, each.intake.design)[1] for each in aligned]
    ends = np.cumsum([len(each.test.subjects) for each in aligned])[:-1]
    for label, score in (scores | {"`glmnet`": glmnet(x, y, new)}).items():
        found[label] = np.mean(
            [concordance(*each)[0] for each in zip(truths, np.split(score, ends), strict=True)]
        )
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--features", type=int, default=250)
    given = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        for survival, names in ((False, TRANSFORMS), (True, SURVIVAL)):
            tasks = [
                (name, survival, index)
                for name in names
                for index in range(len(cohorts_of(given.data / "cohorts" / name, survival)))
            ]
            each = pd.DataFrame(pool.map(partial(to_others, given), tasks), [name for name, *_ in tasks])
            table = each.groupby(level=0).mean()
            tuned = table.index.isin(TUNED_ON)
            rows = {name + " *" * (name in TUNED_ON): row for name, row in table.iterrows()}
            rows |= {"mean of those with *": table[tuned].mean(), "mean of the others": table[~tuned].mean()}
            print("\n| study |", " | ".join(table.columns), "|\n" + "|---" * (1 + table.shape[1]) + "|")
            for name, row in (rows | {"mean": table.mean()}).items():
                print(f"| {name} |", " | ".join(f"{value:.3f}" for value in row), "|", flush=True)


if __name__ == "__main__":
    main()
