"""How often the report says that a model predicts, in samples whose outcomes are random.

Each study runs the whole INDEED chain on 20 features of a real matrix, and reads the report's own answer.
Any answer that is not a "no" counts, such as "Weakly" and "Cross-validated only".
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.real_nulls import matrix
from netmarker import InputError, run_indeed
from netmarker.parallel import stream
from netmarker.report.content import Part
from netmarker.steps.findings import gather
from netmarker.steps.models import ModelResult
from netmarker.steps.models.answers import answer_prediction
from netmarker.study.prepare import as_raw
from netmarker.study.study import RawStudy, Study

FEATURES = 20


@dataclass(frozen=True)
class Condition:
    """Cases and controls, or events and censored patients, of each cohort."""

    train: tuple[int, int] = (25, 25)
    test: tuple[int, int] | None = None
    survival: bool = False
    age: bool = False
    shuffles: int = 0
    question: str = "prediction"


CONDITIONS = {
    **{
        f"test cohort, {cases} + {controls}": Condition(test=(cases, controls))
        for cases, controls in [(1, 1), (1, 30), (2, 30), (3, 3), (5, 30), (10, 10), (20, 20), (12, 40)]
    },
    **{
        f"survival, events in {events} of {events + rest}": Condition(test=(events, rest), survival=True)
        for events, rest in [(1, 30), (5, 30), (20, 30)]
    },
    **{f"`--cv 5`, {a} + {b}": Condition((a, b)) for a, b in [(8, 8), (30, 30), (12, 60)]},
    "`--cv 5`, survival, 20 events of 50": Condition((20, 30), survival=True),
    **{f"added to age, {a} + {b}": Condition(test=(a, b), age=True) for a, b in [(1, 30), (5, 30), (30, 30)]},
    "added to age, survival, 20 events of 50": Condition(test=(20, 30), survival=True, age=True),
    "added to age, `--cv 5`, 25 + 25": Condition(age=True),
    **{
        f"a panel is named, {a} + {b}": Condition((a, b), (5, 5), question="panel")
        for a, b in [(8, 8), (30, 30), (12, 60)]
    },
    "odds ratio above 1, 20 + 20": Condition(test=(20, 20), question="ratio"),
    "hazard ratio above 1, 20 events of 50": Condition(test=(20, 30), survival=True, question="ratio"),
    "19 shuffles, 20 + 20": Condition(test=(20, 20), shuffles=19),
    "19 shuffles with age, 20 + 20": Condition(test=(20, 20), age=True, shuffles=19),
}


def with_outcomes(part: Study, sizes: tuple[int, int], signal: float, rng: np.random.Generator) -> RawStudy:
    """Random outcomes, which age predicts. ``signal`` moves five features in the cases."""
    is_case = np.repeat([True, False], sizes)
    sheet = {
        "group": np.where(is_case, "case", "control"),
        "time": np.where(is_case, rng.uniform(0, 5, len(is_case)), rng.uniform(4.5, 10, len(is_case))),
        "event": is_case.astype(int),
        "age": 60 + 8 * (rng.normal(size=len(is_case)) + is_case),
    }
    values = part.values.copy()
    values[is_case, :5] += signal * np.nanstd(values[:, :5], axis=0)
    ids = part.samples.index
    return as_raw(Study(values, pd.DataFrame(sheet, ids).astype(str), part.features, on_scale=True))


def says_yes(given: argparse.Namespace, name: str, title: str, index: int) -> float:
    """1 or 0, or NaN for a study that is refused, as one with too few varying features is."""
    source, condition, rng = matrix(given.data, name), CONDITIONS[title], stream(given.seed, title, index)
    source = source.take_features(np.sort(rng.permutation(len(source.features))[:FEATURES]))
    order, size = rng.permutation(len(source.samples)), sum(condition.train)
    # A model of noise is mostly empty, and would pass at no cost. So one that is only tested gets signal.
    signal = float(condition.test is not None and not condition.age and not condition.shuffles)
    signal *= condition.question != "panel"
    train = with_outcomes(source.take_samples(order[:size]), condition.train, signal, rng)
    test = condition.test and with_outcomes(
        source.take_samples(order[size : size + sum(condition.test)]), condition.test, 0, rng
    )
    outcome = {"time": "time", "event": "event"} if condition.survival else {}
    options = {
        "case": "case",
        "covariates": "age" if condition.age else None,
        "lambda_": 0.5,
        "permutations": 9,
    }
    options |= {
        "no_scan": True,
        "no_sets": True,
        "random_sets": 0,
        "test_scale": "training",
        "cv": None if test else 5,
        "seed": index,
    }
    try:
        result = run_indeed(
            train,
            test_matrix=test,
            **outcome,
            **options,
            y_randomise=condition.shuffles,
            threads=1,
            quiet=True,
        )
    except InputError:
        return np.nan
    if condition.shuffles:
        return result.p_value <= 0.05
    if condition.question == "panel":
        return result.panel.size is not None
    if condition.question == "ratio":
        return bool(result.test and result.test.clinical.ratio.side_of(1) > 0)
    findings, part = gather(result.steps), Part("prediction")
    assert not findings.notes
    answer_prediction(findings.find(ModelResult), "The model", [], findings, part)
    return part.answers[0].tone != "no"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--matrices", nargs="+", default=["transcriptome", "microbiome"])
    parser.add_argument("--studies", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--processes", type=int)
    parser.add_argument("--only", default="", help="conditions whose name has this text")
    given = parser.parse_args()
    print("| question |", " | ".join(given.matrices), "|\n" + "|---" * (1 + len(given.matrices)) + "|")
    with ProcessPoolExecutor(given.processes) as pool:
        for title in (title for title in CONDITIONS if given.only in title):
            rates = [
                np.nanmean(list(pool.map(partial(says_yes, given, name, title), range(given.studies))))
                for name in given.matrices
            ]
            print(f"| {title} |", " | ".join(f"{rate:.0%}" for rate in rates), "|", flush=True)


if __name__ == "__main__":
    main()
