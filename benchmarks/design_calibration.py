"""The error rates of several groups, exposures, recurrence and joined cohorts, on real matrices.

Labels and exposures are random, so nothing but chance and what is planted tells samples apart. What is
planted moves levels, spreads and floors, and never the network. The last table is the power of an exposure.
"""

import argparse
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import netmarker as nm
from benchmarks.level_calibration import BLOCK, Tested, every_cell, in_blocks, scan, sets, show
from benchmarks.real_nulls import MATRICES, Rng, draw_study, matrix
from netmarker.arrays import Bools, Floats
from netmarker.errors import InputError
from netmarker.indeed.evening import at_floor
from netmarker.indeed.expression import differential_expression
from netmarker.indeed.penalty import choose_penalty
from netmarker.indeed.permutation import DifferentialNetwork, PermutationTest
from netmarker.indeed.recurrence import Expectation
from netmarker.indeed.standardise import NetworkData, network_data
from netmarker.parallel import stream
from netmarker.settings import Design, Expression, Penalty, Permutation
from netmarker.study.design import contrast
from netmarker.study.study import Study

FEATURES, CHANGED = 60, 4 * BLOCK
EXPOSURES: dict[str, Callable[[Rng, int], Floats]] = {
    "even": lambda rng, count: rng.uniform(size=count),
    "skewed": lambda rng, count: rng.lognormal(size=count),
    "four doses": lambda rng, count: rng.choice([0.0, 1, 3, 10], count),
    "mostly zero": lambda rng, count: rng.exponential(size=count) * (rng.uniform(size=count) < 0.4),
}
UNSHIFTED = ("plain", "visits", "confounded")


def _drawn(source: Study, count: int, rng: Rng) -> tuple[Study, Floats, Callable[[int], Floats]]:
    """Some samples and features, the features' means, and a source of noise as wide as they are."""
    if count > len(source.samples):
        raise InputError("The matrix has too few samples.")
    source = source.take_features(np.sort(rng.permutation(len(source.features))[:FEATURES]))
    spread = np.nanstd(source.values, axis=0)
    part = source.take_samples(rng.permutation(len(source.samples))[:count])
    return part, np.nanmean(source.values, axis=0), lambda rows: rng.normal(size=(rows, len(spread))) * spread


def _zeros(part: Study) -> Bools:
    return at_floor(part.values, np.zeros(part.values.shape, bool), []) if part.zeros is None else part.zeros


def _moved(part: Study, centre: Floats, shifts: Floats, factors: Floats | float = 1) -> Study:
    """A feature with a floor rises in proportion to its height above it, so that the floor stays in place."""
    zeros, spread = _zeros(part), np.nanstd(part.values, axis=0)
    floor = np.nansum(part.values * zeros, axis=0) / zeros.sum(axis=0).clip(min=1)
    above = floor + (part.values - floor) * factors * 2 ** (shifts / np.maximum(2 * spread, 1e-9)).clip(-2, 2)
    values = np.where(zeros.any(axis=0), above, centre + (part.values - centre) * factors + shifts)
    return replace(part, values=values, zeros=zeros)


def _cut_off(part: Study) -> Study:
    """With each feature's lowest fifth under a limit of detection."""
    return replace(part, values=np.maximum(part.values, np.nanquantile(part.values, 0.2, axis=0)))


def _aged(part: Study, age: Floats, effects: Floats) -> Study:
    values = np.where(zeros := _zeros(part), part.values, part.values + 0.7 * age[:, None] * effects)
    return replace(part, values=values, zeros=zeros)


def _study(part: Study, **columns: object) -> Study:
    sheet = pd.DataFrame(columns).astype(str).rename(index="S{:04}".format)
    return Study(part.values, sheet, part.features, part.zeros, on_scale=True)


def several_groups(source: Study, design: str, size: str, rng: Rng) -> tuple[Study, Design]:
    sizes = [int(each) for each in size.split("+")]
    (part, centre, noise), group = _drawn(source, sum(sizes), rng), np.repeat(range(len(sizes)), sizes)
    subject, age = np.concatenate([range(each) for each in sizes]), rng.normal(size=len(group)) + group / 2
    if design == "shifted":
        factors = 2 ** rng.uniform(-0.5, 0.5, (len(sizes), len(centre)))
        part = _moved(part, centre, noise(len(sizes))[group], factors[group])
    elif design == "floor":
        part = _cut_off(_moved(part, centre, noise(len(sizes))[group] / 3))
    elif design == "visits":
        part = replace(part, values=part.values + noise(max(sizes))[subject], zeros=None)
    elif design == "confounded":
        part = _aged(part, age, noise(1))
    return _study(part, group=[f"g{each}" for each in group], subject=subject, age=age), Design(
        all_groups=True,
        pair="subject" if design == "visits" else None,
        covariates=("age",) if design == "confounded" else (),
    )


def along_exposure(source: Study, design: str, size: str, rng: Rng) -> tuple[Study, Design]:
    """A curved level is a mix of a square, a wave and a step, about two standard deviations high."""
    kind, count = size.split(", ")
    (part, centre, noise), dose = _drawn(source, int(count), rng), EXPOSURES[kind](rng, int(count))
    at, age = (dose - dose.min()) / np.ptp(dose), rng.normal(size=len(dose)) + dose / dose.std()
    curves = np.column_stack([2 * at**2, np.sin(np.pi * at), 1 / (1 + np.exp(5 - 10 * at))]) @ noise(3)
    factors = 2 ** np.outer(at**2, rng.uniform(-1, 1, len(centre)))
    if design == "confounded":
        part = _aged(part, age, noise(1))
    elif design == "floor":
        part = _cut_off(_moved(part, centre, at[:, None] * noise(1)))
    elif design != "plain":
        part = _moved(part, centre, curves * ("level" in design), factors ** ("spread" in design))
    covariates = ("age",) if design == "confounded" else ()
    return _study(part, dose=dose, age=age), Design(exposure="dose", covariates=covariates)


def _network(
    data: NetworkData, settings: Permutation, known: Expectation | None = None
) -> DifferentialNetwork:
    return PermutationTest(data, choose_penalty(data, Penalty()).lambdas, settings, expected=known).run()


def one_cohort(
    draw: Callable, source: Study, kind: str, size: str, rng: Rng, settings: Permutation
) -> Tested:
    study, design = draw(source, kind, size, rng)
    if kind in UNSHIFTED:
        yield "`de-test`", differential_expression(study, design, Expression()).table
    data = network_data(contrast(study, design))
    network = _network(data, settings)
    yield "network", pd.DataFrame({"p_value": [network.global_p]})
    yield "edges, any q", network.edges[["q_value"]].assign(p_value=np.nan)
    yield "features", network.rewiring
    yield from scan(data, design, settings, [])
    yield from (each for each in sets(data, design, settings, []) if each[0] in ("sets", "relative"))


def _cohorts(source: Study, kind: str, size: str, count: int, rng: Rng) -> Iterator[tuple[Study, Design]]:
    """Cohorts of other samples that share what is planted, so that a bias would recur in them."""
    sizes = [count * int(each) for each in size.split("+")]
    if sum(sizes) > len(source.samples):
        raise InputError("The matrix has too few samples.")
    study, design = draw_study(source, kind, sizes, FEATURES, rng)
    subject = study.samples.get("subject", pd.Series(range(len(study.samples)))).astype(int).to_numpy()
    return (
        (study.take_samples(subject // (1 + (kind == "batches") * 2) % count == own), design)
        for own in range(count)
    )


def recurrence(source: Study, kind: str, size: str, rng: Rng, settings: Permutation) -> Tested:
    data = [network_data(contrast(*each)) for each in _cohorts(source, kind, size, 2, rng)]
    first = _network(data[0], settings)
    expected = Expectation("", first.edges, first.rewiring.set_index("feature").q_value)
    found = _network(data[1].mildly_evened(), settings, expected).recurrence
    yield "pattern", pd.DataFrame({"p_value": [found.p_value]})
    yield "edges", found.edges
    yield "features", found.features


def joined(source: Study, kind: str, size: str, rng: Rng, settings: Permutation) -> Tested:
    results, how = [], {"permutations": settings.permutations, "seed": settings.seed}
    for study, design in _cohorts(source, kind, size, 3, rng):
        names = ("case", "covariates", "pair", "batch")
        options = {name: getattr(design, name) or None for name in names} | {"quiet": True, "threads": 1}
        results += [nm.de_test(study, **options), nm.perm_diffnet(study, **options, **how, lambda_=0.35)]
    meta = nm.cohort_meta(results, quiet=True)
    if kind not in ("shifted", "floor"):
        yield "levels", meta.meta_features
    yield "edges", meta.meta_edges
    yield "features", meta.meta_rewiring


_SHARED = ["plain", "shifted", "floor", "pairs", "covariate", "batches"]
PARTS = {
    "groups": (
        partial(one_cohort, several_groups),
        ["plain", "shifted", "floor", "visits", "confounded"],
        ["8+16+32", "12+24+48", "6+9+12+18+27"],
    ),
    "exposure": (
        partial(one_cohort, along_exposure),
        ["plain", "confounded", "floor", "curved level", "curved spread", "curved level and spread"],
        [f"{kind}, {count}" for kind in EXPOSURES for count in (30, 80)],
    ),
    "recurrence": (recurrence, _SHARED, ["6+6", "12+12", "25+25", "10+40"]),
    "meta": (joined, _SHARED, ["6+6", "15+15", "8+28"]),
}


def null_study(given: argparse.Namespace, part: str, cell: tuple[str, str, str, int]) -> list[dict]:
    name, kind, size, index = cell
    rng, settings, rows = (
        stream(given.seed, f"{part} {cell}"),
        Permutation(given.permutations, seed=index),
        [],
    )
    with suppress(InputError):
        for test, table in PARTS[part][0](matrix(given.data, name), kind, size, rng, settings):
            rates = {
                "p": (table.p_value <= 0.05).mean() if table.p_value.notna().any() else np.nan,
                "q": float((table.q_value <= 0.1).any()) if "q_value" in table else np.nan,
            }
            rows.append({"part": part, "matrix": name, "design": kind, "size": size, "test": test, **rates})
    return rows


def planted_study(given: argparse.Namespace, cell: tuple[str, str, int]) -> list[dict]:
    """The higher a sample's exposure, the likelier it loses all ties in four of six blocks of features."""
    name, kind, index = cell
    rng, count, rows = stream(given.seed, f"power {cell}"), 80, []
    if name == "noise":
        return []
    part, *_ = _drawn(in_blocks(matrix(given.data, name), FEATURES, rng), count, rng)
    dose, values = EXPOSURES[kind](rng, count), part.values.copy()
    ranks = pd.Series(dose).rank(pct=True).to_numpy()
    loose = rng.uniform(size=count) < ranks
    values[loose, :CHANGED] = rng.permuted(values[loose, :CHANGED], axis=0)
    part = replace(part, values=values, zeros=None)
    study = _study(part, dose=dose, group=np.where(dose > np.median(dose), "high", "low"))
    for test, design in {"exposure": Design(exposure="dose"), "median cut": Design(case="high")}.items():
        data, settings = network_data(contrast(study, design)), Permutation(given.permutations, seed=index)
        plain = dict(scan(data, design, settings, []))["scan"].set_index("feature")
        found = plain.p_value.reindex(study.features.index[:CHANGED]) <= 0.05
        rates = {"p": float(_network(data, settings).global_p <= 0.05), "q": found.mean()}
        rows.append({"matrix": name, "size": kind, "test": test, **rates})
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--matrices", nargs="+", default=["noise", *MATRICES])
    parser.add_argument("--parts", nargs="*", default=list(PARTS))
    parser.add_argument("--designs", nargs="+")
    parser.add_argument("--studies", type=int, default=10, help="of each matrix, design and size")
    parser.add_argument("--planted", type=int, default=40, help="of each matrix and exposure")
    parser.add_argument("--permutations", type=int, default=39)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--processes", type=int)
    given = parser.parse_args()
    with ProcessPoolExecutor(given.processes) as pool:
        run = partial(every_cell, pool, given.matrices)
        for part in given.parts:
            _, designs, sizes = PARTS[part]
            print(f"\n{part}: percent of p <= 0.05 / percent of studies with any q <= 0.1")
            levels = given.designs or designs, sizes, range(given.studies)
            show(run(partial(null_study, given, part), *levels), ["size", "design", "matrix"])
        if given.planted:
            print("\nPower at p <= 0.05, in percent: of the network / of a changed feature in the scan")
            show(run(partial(planted_study, given), EXPOSURES, range(given.planted)), ["size", "matrix"])


if __name__ == "__main__":
    main()
