"""The error rates of the tests of features, the scan, sets and shapes, on real matrices with random labels.

The studies are those of real_nulls. For the false discovery rate, a study's features are blocks of ten
related ones, each from other samples, so that the blocks are independent. In some blocks the cases then lose
every tie.
"""

import argparse
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.real_nulls import DESIGNS, MATRICES, SIZES, draw_study, matrix, spelt
from benchmarks.runs import print_table
from netmarker.errors import InputError
from netmarker.indeed.permutation import PermutationTest
from netmarker.indeed.standardise import NetworkData, network_data
from netmarker.parallel import stream
from netmarker.rewiring.modules import find_modules
from netmarker.rewiring.scan import Scan
from netmarker.rewiring.set_networks import FeatureSet
from netmarker.rewiring.sets import SetTest
from netmarker.rewiring.shift import set_shifts
from netmarker.settings import Design, Permutation
from netmarker.study.design import contrast
from netmarker.study.study import Study

BLOCK = 10
Tested = Iterator[tuple[str, pd.DataFrame]]


def features(data: NetworkData, design: Design, settings: Permutation, _: list[FeatureSet]) -> Tested:
    penalty = min(
        0.6, 1.5 / np.sqrt(min(np.unique(data.used.subjects[data.used.group == g]).size for g in (0, 1)))
    )
    yield (
        "features",
        PermutationTest(data, dict.fromkeys(data.contrast.levels, penalty), settings).run().rewiring,
    )


def scan(data: NetworkData, design: Design, settings: Permutation, _: list[FeatureSet]) -> Tested:
    test = Scan(network_data(data.contrast, plain=True), settings)
    table, global_p = test.judge(test.tally())
    yield "scan", table
    yield "scan, global", pd.DataFrame({"p_value": [global_p]})


def shape(data: NetworkData, design: Design, settings: Permutation, _: list[FeatureSet]) -> Tested:
    network = PermutationTest(data, {}, replace(settings, association="shape")).run()
    yield "shape", network.edges.rename(columns={"feature_a": "feature"})
    yield "shape, global", pd.DataFrame({"p_value": [network.global_p]})


def sets(data: NetworkData, design: Design, settings: Permutation, given: list[FeatureSet]) -> Tested:
    """Without given sets the modules serve, since their members are correlated, as a pathway's are."""
    if not (given := given or find_modules(data, 4, 30)):
        return
    given = [*given, *(replace(each, kind="regulator") for each in given)]
    test = SetTest(data, given, (), settings)
    table = test.table([test.tally()]).join(set_shifts(data, given, design))
    table["feature"] = [data.features[each.members[0]] for each in given]
    yield "regulators", table[table.kind == "regulator"]
    for name, prefix in {
        "sets": "",
        "relative": "relative_",
        "sets, partial": "partial_",
        "sets, plain": "plain_",
        "shift": "shift_",
    }.items():
        own = table[table.kind != "regulator"]
        yield name, own.assign(p_value=own[f"{prefix}p_value"], q_value=own[f"{prefix}q_value"])


TESTS = {test.__name__: test for test in (features, scan, shape, sets)}


def tables(given: argparse.Namespace, study: Study, design: Design, seed: int, blocks: bool) -> Tested:
    # The smallest studies can have too few varying features, or no labels to exchange.
    with suppress(InputError):
        data = network_data(contrast(study, design))
        block = study.features.index.get_indexer(data.features) // BLOCK
        known = [FeatureSet("", "set", np.flatnonzero(block == each)) for each in np.unique(block) if blocks]
        for name in given.tests:
            settings = Permutation(given.permutations, seed=seed)
            yield from TESTS[name](data, design, settings, [each for each in known if each.size > 3])


def null_study(given: argparse.Namespace, cell: tuple[str, str, str, int]) -> list[dict[str, object]]:
    name, design_name, size, index = cell
    rng, sizes = stream(given.seed, f"levels {cell}"), [int(each) for each in size.split("+")]
    study, design = draw_study(matrix(given.data, name), design_name, sizes, given.features, rng)
    if design_name == "outliers" and sizes[0] <= 6:
        # Three outliers are half of this group, and if they move together they do change its correlations.
        name = size = design_name = "half of a group outlying"
    return [
        {"matrix": name, "design": design_name, "size": size, "test": test}
        | {
            "p": (table.p_value <= 0.05).mean(),
            "q": float((table.q_value <= 0.1).any()) if "q_value" in table else np.nan,
        }
        for test, table in tables(given, study, design, index, False)
        if (test, design_name) not in [("shift", "shifted"), ("shift", "floor")]
    ]


def in_blocks(source: Study, count: int, rng: np.random.Generator) -> Study:
    """Random features, each followed by those that correlate most with it."""
    z, chosen = (
        np.nan_to_num((source.values - np.nanmean(source.values, axis=0)) / np.nanstd(source.values, axis=0)),
        [],
    )
    for _ in range(min(count, z.shape[1]) // BLOCK):
        free = np.setdiff1d(np.arange(z.shape[1]), chosen)
        chosen += free[np.argsort(-np.abs(z[:, rng.choice(free)] @ z[:, free]))[:BLOCK]].tolist()
    return source.take_features(np.array(chosen))


def planted_study(given: argparse.Namespace, cell: tuple[str, str, str, int]) -> list[dict[str, object]]:
    name, changed, size, index = cell
    rng, sizes = stream(given.seed, f"planted {cell}"), [int(each) for each in size.split("+")]
    if name == "noise" or len((source := matrix(given.data, name)).samples) < sum(sizes):
        return []
    study, design = draw_study(in_blocks(source, given.features, rng), "plain", sizes, given.features, rng)
    count = len(study.features)
    rewired = int(changed.rstrip("%")) * count // 100 // BLOCK * BLOCK
    rows = np.repeat([rng.permutation(sum(sizes)) for _ in range(0, count, BLOCK)], BLOCK, axis=0)[:count].T
    rows[: sizes[0], :rewired] = rng.permuted(rows[: sizes[0], :rewired], axis=0)
    moved = [
        each if each is None else np.take_along_axis(each, rows, 0) for each in (study.values, study.zeros)
    ]
    study, found = replace(study, values=moved[0], zeros=moved[1]), []
    for test, table in tables(given, study, design, index, True):
        if "feature" in table and test != "shift":
            place = study.features.index.get_indexer(table.feature)
            other = study.features.index.get_indexer(table.get("feature_b", table.feature))
            true, called = (place < rewired) & (place // BLOCK == other // BLOCK), table.q_value <= 0.1
            rates = {"p": (called & ~true).sum() / max(called.sum(), 1), "q": called[true].mean()}
            found.append(
                {"matrix": name, "changed": f"{changed} rewired", "size": size, "test": test, **rates}
            )
    return found


def every_cell(pool: Executor, matrices: list[str], work: Callable, *levels: object) -> pd.DataFrame:
    """The rows that ``work`` gives for each matrix and each combination of the levels."""
    done = pool.map(work, product(matrices, *levels), chunksize=5)
    return pd.DataFrame([row for rows in done for row in rows])


def show(rates: pd.DataFrame, margins: list[str]) -> None:
    """The means of ``p`` and ``q`` in percent, with a row for each level of each margin."""

    def cells(part: pd.DataFrame) -> Iterator[str]:
        for p, q in 100 * part.groupby("test")[["p", "q"]].mean().reindex(tests).astype(float).to_numpy():
            yield " / ".join(each for each in (f"{p:.1f}", f"{q:.0f}") if each != "nan")

    tests = list(dict.fromkeys(rates.test))
    parts = {level: part for each in margins for level, part in rates.groupby(each, sort=False)}
    print_table(["", *tests], ([spelt(level), *cells(part)] for level, part in parts.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--matrices", nargs="+", default=["noise", *MATRICES])
    parser.add_argument("--designs", nargs="*", default=list(DESIGNS))
    parser.add_argument("--sizes", nargs="+", default=SIZES)
    parser.add_argument("--tests", nargs="+", default=list(TESTS))
    parser.add_argument("--features", type=int, default=100)
    parser.add_argument("--scanned", type=int, default=2000, help="features, for the scan on its own")
    parser.add_argument("--studies", type=int, default=12, help="of each matrix, design and size")
    parser.add_argument("--planted", type=int, default=20, help="of each matrix, share and size")
    parser.add_argument("--permutations", type=int, default=39)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--processes", type=int)
    given = parser.parse_args()
    wide = argparse.Namespace(**vars(given) | {"features": given.scanned, "tests": ["scan"]})
    with ProcessPoolExecutor(given.processes) as pool:
        run = partial(every_cell, pool, given.matrices)
        if given.studies:
            print("Percent of p <= 0.05 / percent of studies with any q <= 0.1")
            levels = given.designs, given.sizes, range(given.studies)
            show(run(partial(null_study, given), *levels), ["size", "design", "matrix"])
            print(f"\nThe same for the scan of up to {given.scanned:,} features")
            show(run(partial(null_study, wide), *levels), ["size", "matrix"])
        if given.planted:
            print("\nFalse discovery rate at q <= 0.1 / power, in percent")
            levels = ["10%", "50%"], ["30+30", "55+55", "25+85"], range(given.planted)
            show(run(partial(planted_study, given), *levels), ["size", "changed", "matrix"])


if __name__ == "__main__":
    main()
