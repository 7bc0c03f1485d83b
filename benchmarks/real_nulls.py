"""How often the tests reject in real matrices whose labels are random.

Each study draws samples and features from one real matrix, so its groups differ only by chance and by what
is planted: shifts, subjects, covariates, batches or outliers, none of which changes the network.
"""

import argparse
from collections.abc import Callable
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.runs import print_table
from netmarker.arrays import Bools, Floats
from netmarker.errors import InputError
from netmarker.indeed.evening import at_floor
from netmarker.indeed.expression import differential_expression
from netmarker.indeed.permutation import PermutationTest
from netmarker.indeed.standardise import network_data
from netmarker.parallel import stream
from netmarker.settings import Design, Expression, Permutation, Recipe
from netmarker.study.design import contrast
from netmarker.study.prepare import prepare
from netmarker.study.readers import read_study
from netmarker.study.study import Study

Rng = np.random.Generator
# Each matrix's place, its preparation, and the one group that samples are drawn from, if any.
MATRICES = {
    "transcriptome": ("cohorts/tcga-tumour-normal/BRCA", Recipe(), "case"),
    "metabolome": ("cohorts/t2d-qmdiab-metabolomics/QMDiab", Recipe(), None),
    "microbiome": ("microbiome", Recipe(transform="clr", min_prevalence=0.1), None),
    "single cells": ("single-cell/monocyte-dendritic.h5ad", Recipe(min_prevalence=0.1), "Dendritic"),
    "proteome": ("cohorts/alzheimer-csf-proteomics/Berlin", Recipe(), None),
}
SIZES = ["6+6", "12+12", "30+30", "12+60"]
USUAL_FEATURES = 100
FEATURES = [30, USUAL_FEATURES, 500]


@cache
def matrix(data: Path, name: str) -> Study:
    if name == "noise":
        ids = pd.DataFrame(index=[f"{index:04}" for index in range(2000)])
        return Study(stream(0, "noise").normal(size=(2000, 2000)), ids, ids)
    place, recipe, group = MATRICES[name]
    path = data / place
    raw = (
        read_study(path / "matrix.tsv.gz", path / "samples.tsv") if path.is_dir() else read_study(path, None)
    )
    return prepare(raw.take_samples((raw.samples.group == group).to_numpy()) if group else raw, recipe).study


@dataclass
class Drawn:
    """Real values with random labels. ``centre`` and ``spread`` are each feature's in the whole matrix."""

    values: Floats
    zeros: Bools | None
    is_case: Bools
    centre: Floats
    spread: Floats
    columns: dict[str, object] = field(default_factory=dict)

    def noise(self, rng: Rng, rows: int) -> Floats:
        return rng.normal(size=(rows, len(self.spread))) * self.spread


def plain(drawn: Drawn, rng: Rng) -> Drawn:
    return drawn


def shifted(drawn: Drawn, rng: Rng) -> Drawn:
    """Every feature's level moves by about a standard deviation, and its spread by up to a factor of two."""
    cases = drawn.values[drawn.is_case] - drawn.centre
    factors = 2 ** rng.uniform(-1, 1, len(drawn.spread))
    drawn.values[drawn.is_case] = drawn.centre + cases * factors + drawn.noise(rng, 1)
    return drawn


def floor(drawn: Drawn, rng: Rng) -> Drawn:
    """Every feature's level moves by about half a standard deviation, and its lowest values are cut off."""
    drawn.values[drawn.is_case] += drawn.noise(rng, 1) / 2
    return replace(drawn, values=np.maximum(drawn.values, drawn.centre - drawn.spread), zeros=None)


def donors(drawn: Drawn, rng: Rng) -> Drawn:
    """Each real sample becomes a donor of 3 to 30 noisy cells."""
    donor = np.repeat(np.arange(len(drawn.values)), rng.integers(3, 31, len(drawn.values)))
    values = drawn.values[donor] + drawn.noise(rng, len(donor))
    return replace(drawn, values=values, zeros=None, is_case=drawn.is_case[donor], columns={"subject": donor})


def pairs(drawn: Drawn, rng: Rng) -> Drawn:
    """Each case shares a subject, and half of its variance, with one control."""
    subject = np.r_[np.arange(drawn.is_case.sum()), np.arange((~drawn.is_case).sum())]
    values = drawn.values + drawn.noise(rng, len(subject))[subject]
    return replace(drawn, values=values, zeros=None, columns={"subject": subject})


def covariate(drawn: Drawn, rng: Rng) -> Drawn:
    """The cases are older by a standard deviation, and age moves every feature."""
    age = rng.normal(size=len(drawn.values)) + drawn.is_case
    values = drawn.values + 0.7 * age[:, None] * drawn.noise(rng, 1)
    return replace(drawn, values=values, zeros=None, columns={"age": age})


def covariate_with_zeros(drawn: Drawn, rng: Rng) -> Drawn:
    """The same, but a value that was zero, or at a floor, stays so, and is known to be."""
    moved = covariate(drawn, rng)
    zeros = drawn.zeros
    if zeros is None:
        zeros = at_floor(drawn.values, np.zeros(drawn.values.shape, dtype=bool), [])
    return replace(moved, values=np.where(zeros, drawn.values, moved.values), zeros=zeros)


def batches(drawn: Drawn, rng: Rng) -> Drawn:
    """Two thirds of the cases and a third of the controls come from the second batch."""
    batch = (np.arange(len(drawn.values)) % 3 < 1 + drawn.is_case).astype(int)
    return replace(
        drawn, values=drawn.values + drawn.noise(rng, 2)[batch], zeros=None, columns={"batch": batch}
    )


def outliers(drawn: Drawn, rng: Rng) -> Drawn:
    """Three cases are off by six standard deviations: each in its own way, or all in the same."""
    drawn.values[:3] += 6 * drawn.noise(rng, rng.choice([1, 3]))
    if drawn.zeros is not None:
        drawn.zeros[:3] = False
    return drawn


DESIGNS: dict[str, Callable[[Drawn, Rng], Drawn]] = {
    design.__name__: design
    for design in (plain, shifted, floor, donors, pairs, covariate, covariate_with_zeros, batches, outliers)
}


def draw_study(source: Study, design: str, sizes: list[int], features: int, rng: Rng) -> tuple[Study, Design]:
    source = source.take_features(np.sort(rng.permutation(len(source.features))[:features]))
    part = source.take_samples(rng.permutation(len(source.samples))[: sum(sizes)])
    moments = np.nanmean(source.values, axis=0), np.nanstd(source.values, axis=0)
    drawn = DESIGNS[design](Drawn(part.values, part.zeros, np.repeat([True, False], sizes), *moments), rng)
    sheet = pd.DataFrame({"group": np.where(drawn.is_case, "case", "control"), **drawn.columns}).astype(str)
    sheet = sheet.rename(index="S{:04}".format)
    return Study(drawn.values, sheet, part.features, drawn.zeros, on_scale=True), Design(
        case="case",
        covariates=("age",) if "age" in sheet else (),
        pair="subject" if "subject" in sheet else None,
        batch="batch" if "batch" in sheet else None,
    )


def analyse(given: argparse.Namespace, cell: tuple[str, str, int], size: str, index: int) -> dict[str, float]:
    """Whether each test rejects in one study. A test that does not apply, or is refused, gives NaN."""
    name, design_name, features = cell
    rng, sizes = stream(given.seed, f"{cell} {size}", index), [int(each) for each in size.split("+")]
    study, design = draw_study(matrix(given.data, name), design_name, sizes, features, rng)
    rejects = {"network": np.nan, "feature": np.nan}
    if design_name not in ("shifted", "floor"):
        rejects["feature"] = float(bool(differential_expression(study, design, Expression()).selected))
    # The smallest studies can have too few varying features, or no labels to exchange.
    with suppress(InputError):
        data = network_data(contrast(study, design))
        lambdas = dict.fromkeys(data.contrast.levels, min(0.6, 1.5 / np.sqrt(min(sizes))))
        network = PermutationTest(data, lambdas, Permutation(given.permutations, seed=index)).run()
        rejects["network"] = float(network.global_p <= 0.05)
    return rejects


def rejected(
    pool: Executor, given: argparse.Namespace, cell: tuple[str, str, int], size: str, studies: int
) -> pd.Series:
    """Each test's percent of rejections."""
    return (
        100 * pd.DataFrame(pool.map(partial(analyse, given, cell, size), range(studies), chunksize=10)).mean()
    )


def summary(rates: pd.DataFrame, sizes: list[str]) -> list[str]:
    """The global test at each size and then de-test, as the mean and the worst of some cells."""
    parts = [*(rates.network[rates["size"] == size].dropna() for size in sizes), rates.feature.dropna()]
    return [f"{part.mean():.1f} ({part.max():.3g})" if len(part) else "" for part in parts]


def spelt(name: str) -> str:
    return name.replace("+", " + ").replace("_", " ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--matrices", nargs="+", default=["noise", *MATRICES])
    parser.add_argument("--designs", nargs="+", default=list(DESIGNS))
    parser.add_argument("--sizes", nargs="+", default=SIZES)
    parser.add_argument("--features", nargs="+", type=int, default=FEATURES)
    parser.add_argument("--studies", type=int, default=200, help="half as many past 100 features")
    parser.add_argument("--permutations", type=int, default=19)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--processes", type=int)
    given, rows, again = parser.parse_args(), [], []
    fresh = argparse.Namespace(**vars(given) | {"seed": given.seed + 1})
    with ProcessPoolExecutor(given.processes) as pool:
        for design, features, name, size in product(
            given.designs, given.features, given.matrices, given.sizes
        ):
            if features != USUAL_FEATURES and design not in ("plain", "shifted"):
                continue
            cell, studies = (name, design, features), given.studies // (1 + (features > USUAL_FEATURES))
            first = rejected(pool, given, cell, size, studies)
            rows.append({"design": design, "features": features, "size": size, **first})
            # Among hundreds of cells some are two standard errors too high by chance.
            if first.network > 5 + 2 * np.sqrt(5 * 95 / studies):
                second = rejected(pool, fresh, cell, size, 2 * studies)
                again.append(
                    [
                        name,
                        spelt(design),
                        features,
                        spelt(size),
                        f"{first.network:.1f}",
                        f"{second.network:.1f}",
                    ]
                )
    rates = pd.DataFrame(rows)
    parts = [*rates.groupby(["design", "features"], sort=False), (("all", ""), rates)]
    print_table(
        ["design", "features", *map(spelt, given.sizes), "`de-test`"],
        [[spelt(design), features, *summary(part, given.sizes)] for (design, features), part in parts],
    )
    print_table(["matrix", "design", "features", "samples", "at first", "in fresh studies"], again)


if __name__ == "__main__":
    main()
