"""One graphical lasso fit on one core, beside R's glassoFast and glasso and scikit-learn.

Each peer is timed at the loosest of its thresholds that brings every partial correlation within ACCURACY of
the optimum, which is netmarker's own fit at a tolerance of 1e-8.
"""

import argparse
import resource
import signal
import subprocess
import tempfile
import time
import timeit
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import gmean
from sklearn import covariance
from sklearn.exceptions import ConvergenceWarning

from netmarker.arrays import Floats
from netmarker.parallel import serial_blas
from netmarker.solvers.glasso import graphical_lasso

ACCURACY = 1e-3
THRESHOLDS = (1e-1, 3e-2, 1e-2, 3e-3, 1e-3, 3e-4, 1e-4, 3e-5, 1e-5, 1e-6)
CASES = (
    ("tcga-brca", "tumor", 100, (0.1, 0.3)),
    ("tcga-brca", "tumor", 348, (0.1, 0.3)),
    ("breast-survival", "low_risk", 694, (0.1, 0.3)),
    ("breast-survival-wide", None, 2000, (0.3, 0.4)),
)
Peer = Callable[[Floats, float, float], tuple[float, Floats]]
"""From a correlation matrix, a penalty and a threshold to the CPU seconds and the precision matrix."""


class Timing(NamedTuple):
    seconds: float
    cell: str
    place: int  # in THRESHOLDS


def least_seconds(work: Callable[[], object]) -> float:
    """The least CPU time of three runs, or of one that takes over half a second."""
    first = timeit.timeit(work, timer=time.process_time, number=1)
    repeats = int(0.1 / max(first, 1e-4)) + 1
    if first > 0.5:
        return first
    return min(timeit.repeat(work, timer=time.process_time, number=repeats, repeat=3)) / repeats


def correlations(folder: Path, group: str | None, features: int) -> Floats:
    """The correlations of the most variable features."""
    matrix = pd.read_csv(folder / "matrix.tsv.gz", sep="\t", index_col=0)
    if group:
        sheet = pd.read_csv(folder / "samples.tsv", sep="\t", index_col=0)
        matrix = matrix[sheet.index[sheet.group == group]]
    correlation = np.corrcoef(matrix.loc[matrix.var(axis=1).nlargest(features).index.sort_values()])
    return (correlation + correlation.T) / 2


def error(precision: Floats, exact: Floats) -> float:
    """The largest difference between the partial correlations of two precision matrices."""
    found, expected = (
        (each + each.T) / 2 / np.sqrt(np.outer(each.diagonal(), each.diagonal()))
        for each in (precision, exact)
    )
    return float(np.abs(found - expected).max())


def limit_cpu(seconds: int) -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))


def in_r(
    rscript: str, package: str, limit: int, correlation: Floats, penalty: float, threshold: float
) -> tuple[float, Floats]:
    with tempfile.TemporaryDirectory() as scratch:
        source, result = Path(scratch, "correlation"), Path(scratch, "precision")
        correlation.tofile(source)
        command = [rscript, Path(__file__).with_suffix(".R"), package, source, penalty, threshold, result]
        run = subprocess.run(
            list(map(str, command)), stdout=subprocess.PIPE, preexec_fn=lambda: limit_cpu(limit)
        )
        if run.returncode == -signal.SIGKILL:
            raise TimeoutError
        run.check_returncode()
        return float(run.stdout), np.fromfile(result).reshape(correlation.shape)


def fit_scikit_learn(correlation: Floats, penalty: float, threshold: float) -> tuple[float, Floats]:
    # Adding the penalty to the diagonal gives the problem with a penalised diagonal.
    shifted, precisions = correlation + penalty * np.eye(len(correlation)), []
    options = {"tol": threshold, "enet_tol": threshold / 100}
    with serial_blas(), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        seconds = least_seconds(
            lambda: precisions.append(covariance.graphical_lasso(shifted, penalty, **options)[1])
        )
    return seconds, precisions[-1]


def in_scikit_learn(
    limit: int, correlation: Floats, penalty: float, threshold: float
) -> tuple[float, Floats]:
    with ProcessPoolExecutor(1, initializer=limit_cpu, initargs=(limit,)) as pool:
        return pool.submit(fit_scikit_learn, correlation, penalty, threshold).result()


def at_accuracy(peer: Peer, start: int, correlation: Floats, penalty: float, exact: Floats) -> Timing:
    """Walk along the thresholds from `start` to a peer's loosest sufficient one."""
    best, place, tried = Timing(np.nan, "not accurate", start), start, set()
    while 0 <= place < len(THRESHOLDS) and place not in tried:
        tried.add(place)
        try:
            seconds, precision = peer(correlation, penalty, THRESHOLDS[place])
            reached = error(precision, exact)
        except (TimeoutError, BrokenProcessPool):
            return Timing(np.nan, "over the limit", start) if np.isnan(best.seconds) else best
        except FloatingPointError:  # scikit-learn lost positive definiteness
            reached = np.inf
        if reached <= ACCURACY:
            best = Timing(seconds, f"{1000 * seconds:,.1f} ({reached:.0e})", place)
        place += -1 if reached <= ACCURACY else 1
    return best


def rows(data: Path, peers: list[Peer]) -> Iterator[tuple[float, str]]:
    """Each case's ratio to the first peer, and its row."""
    timings = [Timing(np.nan, "", 2)] * len(peers)
    for name, group, features, penalties in CASES:
        correlation = correlations(data / name, group, features)
        for penalty in penalties:
            exact = graphical_lasso(correlation, penalty, tolerance=1e-8).precision
            fit = partial(graphical_lasso, correlation, penalty)
            ours = least_seconds(fit)
            timings = [
                at_accuracy(peer, last.place, correlation, penalty, exact)
                for peer, last in zip(peers, timings, strict=True)
            ]
            cells = [f"{1000 * ours:,.2f} ({error(fit().precision, exact):.0e})", *(t.cell for t in timings)]
            ratio = timings[0].seconds / ours
            yield ratio, " | ".join([name, f"{features:,}", str(penalty), *cells, f"{ratio:.1f}"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets")
    parser.add_argument("--rscript-fast", default="Rscript", help="an Rscript that has glassoFast")
    parser.add_argument("--limit", type=int, default=5, help="CPU seconds for glasso or scikit-learn")
    options = parser.parse_args()
    peers: list[Peer] = [
        partial(in_r, options.rscript_fast, "glassoFast", 600),
        partial(in_r, "Rscript", "glasso", options.limit),
        partial(in_scikit_learn, options.limit),
    ]
    print("Milliseconds of CPU time, with the largest error in a partial correlation in brackets.\n")
    print("| data | features | λ | netmarker | glassoFast | glasso | scikit-learn | glassoFast / netmarker |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    ratios = []
    with serial_blas():
        for ratio, row in rows(options.data, peers):
            ratios.append(ratio)
            print(f"| {row} |", flush=True)
    print(f"| geometric mean | | | | | | | {gmean(ratios):.1f} |")


if __name__ == "__main__":
    main()
