"""A whole permutation test beside the same one in R, two threads beside one, and start-up time."""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.glasso_speed import THRESHOLDS, at_accuracy, correlations, in_r
from benchmarks.runs import measure, netmarker, record, training
from netmarker.cli.main import netmarker as suite
from netmarker.solvers.glasso import graphical_lasso


def wall(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def row(work: str, ours: float, peer: str, theirs: float) -> None:
    print(f"| {work} | {ours:.3g} | {peer} | {theirs:.3g} | {theirs / ours:.3g} |", flush=True)


def quickest(*command: object) -> float:
    return min(wall(partial(measure, *command)) for _ in range(5))


def in_r_whole(rscript: str, folder: Path, penalty: float, permutations: int) -> tuple[float, float]:
    """R's loosest threshold that is as accurate as our permutations, and its time for all of them."""
    matrix = correlations(folder, "tumor", 348)
    exact = graphical_lasso(matrix, penalty, tolerance=1e-8).precision
    loosest = at_accuracy(partial(in_r, rscript, "glassoFast", 600), 2, matrix, penalty, exact)
    script, threshold = Path(__file__).with_name("indeed_baseline.R"), THRESHOLDS[loosest.place]
    files = folder / "matrix.tsv.gz", folder / "samples.tsv"
    return threshold, float(measure(rscript, script, *files, penalty, threshold, permutations).output)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rscript-fast", default="Rscript", help="an Rscript that has glassoFast")
    given = parser.parse_args()
    folder = given.data / "tcga-brca"
    study = [*training(folder), "--case", "tumor", "--pair", "patient"]
    print("| work | netmarker, s | beside | s | times as fast |\n|---|--:|---|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch)
        netmarker("glasso-fit", *study, "--out", out, threads=2)
        penalty = record(out, "glasso-fit")["lambda"]["tumor"]
        test = ["perm-diffnet", *study, "--lambda", penalty, "--permutations", 1000, "--out", out]
        one, two = (wall(partial(netmarker, *test, threads=threads)) for threads in (1, 2))
    row("`perm-diffnet`, two threads", two, "one thread", one)

    programs = [Path(sys.executable).with_name(name) for name in ["netmarker", *suite.commands]]
    slowest = max(quickest(program, "--help") for program in programs if program.exists())
    pandas = quickest(sys.executable, "-c", "import pandas")
    row("the slowest executable's `--help`", slowest, "`import pandas`", pandas)

    threshold, theirs = in_r_whole(given.rscript_fast, folder, penalty, 1000)
    row(f"`perm-diffnet`, one thread, λ = {penalty}", one, f"R, at a threshold of {threshold}", theirs)


if __name__ == "__main__":
    main()
