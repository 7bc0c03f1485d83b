"""A training and a test cohort drawn from a named scenario."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from netmarker.arrays import Bools, Floats, Ints
from netmarker.errors import InputError, listing
from netmarker.parallel import serial_blas, stream
from netmarker.settings import SEED
from netmarker.simulate import jdinac, rewired
from netmarker.study.study import Study

MAX_CELLS = 100_000_000


@dataclass(frozen=True, eq=False)
class Simulation:
    """Two independent cohorts, the pairs that truly differ, and the features whose mean differs."""

    train: Study
    test: Study
    pairs: list[tuple[str, str]]
    markers: list[str]


def simulate(scenario: str, n_features: int, n_per_group: int, seed: int = SEED) -> Simulation:
    """Draw a study whose groups are ``case`` and ``control``, with survival times in years.

    >>> len(simulate("rewired", 30, 10).pairs)
    8
    """
    if 2 * n_per_group * n_features > MAX_CELLS:
        raise InputError(f"A simulated cohort holds at most {MAX_CELLS:,} values. Ask for a smaller one.")
    scenarios: dict[str, Any] = {**rewired.SCENARIOS, **jdinac.SCENARIOS}
    if (draw := scenarios.get(scenario)) is None:
        raise InputError(
            f"There is no scenario '{scenario}'. Choose from {listing(scenarios, len(scenarios))}."
        )
    markers = rewired.markers(n_features) if scenario == "rewired" else np.empty(0, dtype=np.int64)
    ids = [f"F{number + 1:0{len(str(n_features))}}" for number in range(n_features)]
    cohorts = []
    for prefix in "ST":
        rng = stream(seed, f"cohort {prefix}")
        with serial_blas():
            values, is_case, pairs = draw(n_features, n_per_group, rng)
        sheet = _sheet(prefix, is_case, _risk(values, markers), rng)
        cohorts.append(Study(values.round(5), sheet, pd.DataFrame(index=ids)))
    truth = sorted((ids[min(pair)], ids[max(pair)]) for pair in pairs.tolist())
    return Simulation(cohorts[0], cohorts[1], truth, [ids[marker] for marker in markers])


def _risk(values: Floats, markers: Ints) -> Floats:
    """The log hazard, which rises by 1 for each standard deviation of the markers' sum."""
    total: Floats = values[:, markers].sum(axis=1)
    return (total - total.mean()) / total.std() if len(markers) else total


def _sheet(prefix: str, is_case: Bools, risk: Floats, rng: np.random.Generator) -> pd.DataFrame:
    count = len(is_case)
    fate, censoring = rng.exponential(7 * np.exp(-risk)), rng.uniform(3, 15, count)
    columns = {
        "group": np.where(is_case, "case", "control"),
        "time": np.minimum(fate, censoring).round(2),
        "event": (fate <= censoring).astype(int),
        "age": rng.integers(35, 80, count),
        "sex": rng.choice(["female", "male"], count),
    }
    ids = [f"{prefix}{number + 1:0{len(str(count))}}" for number in range(count)]
    return pd.DataFrame(columns, index=ids).astype(str)
