"""All of netmarker indeed beside the paper's procedure in R, two threads beside one, and start-up time."""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.runs import measure, netmarker, record, training
from netmarker.cli.main import netmarker as suite


def wall(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    folder = parser.parse_args().data / "tcga-brca"
    study = [*training(folder), "--case", "tumor", "--pair", "patient"]
    print("| work | netmarker, s | beside | s | ratio |\n|---|---|---|---|---|")

    def row(work: str, ours: float, peer: str, theirs: float) -> None:
        print(
            f"| {work} | {ours:.3g} | {peer} | {theirs:,.{2 * (theirs < 10)}f} | {theirs / ours:.3g} |",
            flush=True,
        )

    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch)
        ours = wall(partial(netmarker, "indeed", *study, "--no-scan", "--no-sets", "--out", out, threads=2))
        penalty = record(out, "glasso-fit")["lambda"]["tumor"]
        test = ["perm-diffnet", *study, "--lambda", penalty, "--out", out]
        one, two = (wall(partial(netmarker, *test, threads=threads)) for threads in (1, 2))
        row("`perm-diffnet`, two threads", two, "one thread", one)

    def quickest(*command: object) -> float:
        return min(wall(partial(measure, *command)) for _ in range(5))

    programs = [Path(sys.executable).with_name(name) for name in ["netmarker", *suite.commands]]
    slowest = max(quickest(program, "--help") for program in programs if program.exists())
    row(
        "the slowest executable's `--help`",
        slowest,
        "`import pandas`",
        quickest(sys.executable, "-c", "import pandas"),
    )

    script = Path(__file__).with_name("indeed_baseline.R")
    parts = measure("Rscript", script, folder / "matrix.tsv.gz", folder / "samples.tsv", penalty).output
    folds, permutations, quantiles = map(float, parts.split())
    peer = f"R: folds {folds:,.0f} s, permutations {permutations:,.0f} s, quantiles {quantiles:,.0f} s"
    row(f"`netmarker indeed`, λ = {penalty}, two threads", ours, peer, folds + permutations + quantiles)


if __name__ == "__main__":
    main()
