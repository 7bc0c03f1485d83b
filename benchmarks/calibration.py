"""How often the permutation test errs, in designs and data that break simpler tests.

Each condition is drawn with one network in both groups, for the error rates, and with planted changes,
for the false discovery rate and the power. The penalty is cross-validated in every study.
"""

import argparse
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd

from netmarker.arrays import Bools, Floats
from netmarker.indeed.penalty import choose_penalty
from netmarker.indeed.permutation import PermutationTest
from netmarker.indeed.standardise import network_data
from netmarker.parallel import stream
from netmarker.settings import Design, Penalty, Permutation, Recipe
from netmarker.simulate import rewired
from netmarker.study.design import contrast
from netmarker.study.prepare import prepare
from netmarker.study.study import Study

FEATURES = 35
BACKGROUND_TAXA = 165
IDS = [f"F{index:03}" for index in range(FEATURES + BACKGROUND_TAXA)]
Rng = np.random.Generator
Draw = Callable[[Bools], Floats]
"""One sample for each label, from that group's network."""


@dataclass
class Drawn:
    values: Floats
    is_case: Bools
    columns: dict[str, object] = field(default_factory=dict)
    transform: str | None = None


def labels(cases: int = 100, controls: int = 100) -> Bools:
    return np.repeat([True, False], [cases, controls])


def plain(draw: Draw, rng: Rng, cases: int = 100, controls: int = 100) -> Drawn:
    return Drawn(draw(labels(cases, controls)), labels(cases, controls))


def shifted(draw: Draw, rng: Rng) -> Drawn:
    values = draw(labels())
    values[:100] = values[:100] * rng.uniform(0.3, 3, FEATURES) + rng.normal(0, 2, FEATURES)
    return Drawn(values, labels())


def heavy_tails(draw: Draw, rng: Rng) -> Drawn:
    return Drawn(draw(labels()) / np.sqrt(rng.chisquare(4, (200, 1)) / 4), labels())


def covariates(draw: Draw, rng: Rng) -> Drawn:
    """Age is higher and more varied among the cases, and they come mostly from one batch."""
    age = np.where(labels(), rng.normal(1, 1.5, 200), rng.normal(0, 0.7, 200))
    batch = rng.random(200) < np.where(labels(), 0.8, 0.5)
    effects = np.column_stack([age, batch]) @ rng.normal(0, 0.7, (2, FEATURES))
    return Drawn(draw(labels()) + effects, labels(), {"age": age, "batch": batch})


def floor(draw: Draw, rng: Rng) -> Drawn:
    values = draw(labels())
    values[:100] += rng.normal(0, 1, FEATURES).clip(-1.3, 1.3)
    return Drawn(np.maximum(values, -1), labels())


def gaps(draw: Draw, rng: Rng) -> Drawn:
    missing = rng.random((200, FEATURES)) < np.where(labels(), 0.25, 0.05)[:, None]
    return Drawn(np.where(missing, np.nan, draw(labels())), labels())


def pairs(draw: Draw, rng: Rng, complete: int = 100) -> Drawn:
    """A third of each value's variance is its subject's."""
    subject = np.r_[np.arange(100), np.arange(100) + 100 - complete]
    own = rng.normal(size=(200, FEATURES))[subject]
    return Drawn(draw(labels()) + np.sqrt(0.5) * own, labels(), {"subject": subject})


def repeated(draw: Draw, rng: Rng) -> Drawn:
    """Each subject is measured one to three times, with a little noise."""
    subject = np.repeat(np.arange(200), rng.integers(1, 4, 200))
    values = draw(labels())[subject] + rng.normal(0, 0.4, (len(subject), FEATURES))
    return Drawn(values, labels()[subject], {"subject": subject})


def counts(draw: Draw, rng: Rng, abundance: float = 0, depth: float = 1) -> Drawn:
    """Reads of the network's taxa among independent ones, with about 40% zeros."""
    logs = 1.5 * np.hstack([draw(labels()), rng.normal(size=(200, BACKGROUND_TAXA))]) + rng.normal(
        size=len(IDS)
    )
    logs[:100] += rng.normal(0, abundance, len(IDS))
    shares = np.exp(logs) / np.exp(logs).sum(axis=1, keepdims=True)
    reads = rng.lognormal(np.log(np.where(labels(), 1000 * depth, 1000)), 0.3).astype(int)
    return Drawn(rng.multinomial(reads, shares).astype(float), labels(), transform="clr")


CONDITIONS: dict[str, Callable[[Draw, Rng], Drawn]] = {
    "100 + 100": plain,
    "30 + 30": partial(plain, cases=30, controls=30),
    "40 + 160": partial(plain, cases=40, controls=160),
    "shifted means and variances": shifted,
    "heavy tails (t, 4 df)": heavy_tails,
    "covariates": covariates,
    "detection floor": floor,
    "25% against 5% missing": gaps,
    "pairs": pairs,
    "pairs, 60 of 140 subjects complete": partial(pairs, complete=60),
    "repeated samples": repeated,
    "sparse counts, clr": counts,
    "sparse counts, clr, abundance differs": partial(counts, abundance=0.8),
    "sparse counts, clr, 3 times the depth": partial(counts, depth=3),
}


def analyse(condition: str, differ: bool, permutations: int, replicate: int) -> dict[str, float]:
    rng = stream(2016, f"{condition} {differ}", replicate)

    def draw(is_case: Bools) -> Floats:
        sizes = ((is_case.sum(), differ), ((~is_case).sum(), False))
        return np.vstack([rewired.draw_group(FEATURES, size, case, rng) for size, case in sizes])

    drawn = CONDITIONS[condition](draw, rng)
    sheet = pd.DataFrame({"group": np.where(drawn.is_case, "case", "control"), **drawn.columns}).astype(str)
    study = Study(
        drawn.values, sheet.rename(index="S{:04}".format), pd.DataFrame(index=IDS[: drawn.values.shape[1]])
    )
    adjusted = tuple(name for name in drawn.columns if name != "subject")
    design = Design(case="case", covariates=adjusted, pair="subject" if "subject" in sheet else None)
    data = network_data(
        contrast(prepare(study, Recipe(transform=drawn.transform), IDS[:FEATURES]).study, design)
    )
    network = PermutationTest(
        data, choose_penalty(data, Penalty()).lambdas, Permutation(permutations, seed=replicate)
    ).run()
    edges = network.edges.set_index(["feature_a", "feature_b"])
    shared, changed = (
        edges.index.isin([(IDS[a], IDS[b]) for a, b in truth(FEATURES)])
        for truth in (rewired.shared_edges, rewired.changed_edges)
    )
    called = (edges.q_value <= 0.1).to_numpy()
    return {
        "shared": (shared & (edges.p_value < 0.05)).sum() / len(rewired.shared_edges(FEATURES)),
        "global": network.global_p <= 0.05,
        "false": (called & ~changed).sum() / max(called.sum(), 1),
        "power": (called & changed).sum() / len(rewired.changed_edges(FEATURES)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--null-studies", type=int, default=200)
    parser.add_argument("--rewired-studies", type=int, default=100)
    parser.add_argument("--permutations", type=int, default=199)
    parser.add_argument("--processes", type=int)
    parser.add_argument("--only", default="", help="conditions whose name has this text")
    given = parser.parse_args()
    print(
        "| condition | shared edges at p < 0.05 | null studies rejected | FDR at q ≤ 0.1 | power "
        "| global power |"
    )
    print("|---|---|---|---|---|---|")
    with ProcessPoolExecutor(given.processes) as pool:
        for condition in (name for name in CONDITIONS if given.only in name):
            null, planted = (
                pd.DataFrame(
                    pool.map(partial(analyse, condition, differ, given.permutations), range(studies))
                ).mean()
                for differ, studies in ((False, given.null_studies), (True, given.rewired_studies))
            )
            print(
                f"| {condition} | {null['shared']:.1%} | {null['global']:.1%} | {planted['false']:.2f} "
                f"| {planted['power']:.2f} | {planted['global']:.2f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
