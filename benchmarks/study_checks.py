"""How often study-qc raises an alarm in clean studies, and how often it finds what was planted."""

import argparse
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

import netmarker as nm
from benchmarks.real_nulls import MATRICES, Rng, matrix
from netmarker.parallel import stream
from netmarker.simulate.scenarios import simulate
from netmarker.study.study import Study

SIZES = [(6, 6), (12, 12), (30, 30), (12, 60)]
SCENARIOS = ["null", "rewired", "jdinac-2", "jdinac-3", "jdinac-4"]


def with_sheet(study: Study, rng: Rng) -> Study:
    """The study with columns that have nothing to do with its groups."""
    count = len(study.samples)
    columns = {
        "age": rng.integers(20, 90, count),
        "sex": rng.choice(["f", "m"], count),
        "batch": rng.integers(1, 7, count),
        "site": rng.choice(list("abcd"), count, p=[0.7, 0.2, 0.05, 0.05]),
        "marker": rng.lognormal(0, 2, count),
    }
    sheet = study.samples[["group"]].assign(**{name: cells.astype(str) for name, cells in columns.items()})
    return replace(study, samples=sheet, on_scale=True)


def simulated(name: str, sizes: tuple[int, int], rng: Rng) -> Study:
    study = simulate(name, int(rng.choice([20, 100])), max(sizes), seed=int(rng.integers(2**31))).train
    rows = [np.flatnonzero(study.samples.group == level) for level in ("case", "control")]
    return study.take_samples(np.r_[rows[0][: sizes[0]], rows[1][: sizes[1]]])


def relabelled(whole: Study, sizes: tuple[int, int], rng: Rng) -> Study:
    study = whole.take_samples(rng.choice(len(whole.samples), sum(sizes), replace=False))
    study = study.take_features(rng.choice(len(whole.features), 100, replace=False))
    return replace(
        study, samples=pd.DataFrame({"group": np.repeat(["case", "control"], sizes)}, study.samples.index)
    )


def rates(draw: Callable[[tuple[int, int], Rng], Study], name: str, studies: int) -> list[float]:
    found = []
    for index in range(studies):
        rng = stream(2, name, index)
        study = with_sheet(draw(SIZES[index % len(SIZES)], rng), rng)
        clean = nm.study_qc(study, case="case")
        values, ids = study.values.copy(), study.sample_ids
        noise = rng.normal(size=(2, values.shape[1])) * np.nanstd(values, axis=0)
        values[0] += 4 * noise[0]
        values[-1] = values[-2] + 0.1 * noise[1]
        flags = nm.study_qc(replace(study, values=values), case="case").sample_qc.set_index("sample").flag
        columns = (clean.confounding.alarm == "yes").any()
        own = [(clean.sample_qc.flag == flag).any() for flag in ("outlier", "duplicate", "failed")]
        found.append(
            [bool(clean.alarms), columns, *own, flags[ids[0]] == "outlier", flags[ids[-1]] == "duplicate"]
        )
    return list(100 * np.mean(found, axis=0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--studies", type=int, default=100)
    given = parser.parse_args()
    print("| | any alarm | on a column | outlier | duplicate | failed | planted outlier | planted copy |")
    print("|---" * 8 + "|")
    for name in [*SCENARIOS, *MATRICES]:

        def draw(sizes: tuple[int, int], rng: Rng, name: str = name) -> Study:
            return (
                simulated(name, sizes, rng)
                if name in SCENARIOS
                else relabelled(matrix(given.data, name), sizes, rng)
            )

        print(
            f"| {name} | {' | '.join(f'{each:.0f}' for each in rates(draw, name, given.studies))} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
