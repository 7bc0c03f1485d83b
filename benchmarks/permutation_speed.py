"""The graphical lasso as the permutation test runs it, beside R's glassoFast at the same accuracy.

netmarker's time is that of the whole test divided by its fits, so it includes drawing the permutations,
the correlations and the counting. R's is that of the solver alone, on one permuted group.
"""

import argparse
import time
from functools import partial
from pathlib import Path

import numpy as np
from scipy.stats import gmean

from benchmarks.glasso_speed import at_accuracy, in_r
from netmarker.indeed.networks import differences, fit_together
from netmarker.indeed.permutation import PermutationTest
from netmarker.indeed.standardise import network_data
from netmarker.parallel import serial_blas
from netmarker.settings import Design, Permutation, Recipe
from netmarker.solvers.glasso import correlation, graphical_lasso
from netmarker.study.design import contrast
from netmarker.study.prepare import prepare
from netmarker.study.readers import read_study

STUDIES = {"breast-survival-wide": "high_risk", "tcga-brca": "tumor"}
CASES = (
    ("breast-survival-wide", 100, 0.3, 1000),
    ("breast-survival-wide", 400, 0.3, 200),
    ("breast-survival-wide", 1500, 0.3, 20),
    ("tcga-brca", 100, 0.1, 1000),
    ("tcga-brca", 348, 0.1, 100),
)
COMPARED = 10


def prepared_test(folder: Path, features: int, penalty: float, permutations: int) -> PermutationTest:
    study = read_study(folder / "matrix.tsv.gz", folder / "samples.tsv")
    study = prepare(study, Recipe(top_variable=features)).study
    data = network_data(contrast(study, Design(case=STUDIES[folder.name])))
    return PermutationTest(data, dict.fromkeys(data.levels, penalty), Permutation(permutations=permutations))


def shift(test: PermutationTest, penalty: float) -> float:
    """How far the looser fits move the global statistic, in its standard deviations under permutation."""

    def statistic(index: int, rough: bool) -> float:
        networks = fit_together(test.permuter.draw(index), [penalty] * 2, "partial", rough=rough)
        return np.square(differences(networks, test.permuter.weights).weights).sum()

    exact, loose = (np.array([statistic(i, rough) for i in range(COMPARED)]) for rough in (False, True))
    return (loose - exact).mean() / exact.std(ddof=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rscript-fast", default="Rscript", help="an Rscript that has glassoFast")
    given, ratios = parser.parse_args(), []
    peer = partial(in_r, given.rscript_fast, "glassoFast", 600)
    print("| data | genes | λ | netmarker, ms | glassoFast, ms (error) | times as fast | shift |")
    print("|---" + "|--:" * 6 + "|")
    with serial_blas():
        for name, features, penalty, permutations in CASES:
            test = prepared_test(given.data / name, features, penalty, permutations)
            start = time.process_time()
            test.tally()
            ours = (time.process_time() - start) / (2 * permutations)
            matrix = correlation(test.permuter.draw(0)[0])
            exact = graphical_lasso(matrix, penalty, tolerance=1e-8).precision
            theirs = at_accuracy(peer, 2, matrix, penalty, exact)
            ratios.append(theirs.seconds / ours)
            cells = f"{1000 * ours:.2f} | {theirs.cell} | {ratios[-1]:.1f} | {shift(test, penalty):.3f}"
            print(f"| {name} | {features:,} | {penalty} | {cells} |", flush=True)
    print(f"| geometric mean | | | | | {gmean(ratios):.1f} | |")


if __name__ == "__main__":
    main()
