"""A whole permutation test beside the same one in R."""

import argparse
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.glasso_speed import THRESHOLDS, at_accuracy, correlations, in_r
from benchmarks.runs import measure, netmarker, print_table, record, training
from netmarker.solvers.glasso import graphical_lasso

PERMUTATIONS = 1000


def permutation_test(folder: Path, out: Path) -> tuple[list[object], float]:
    """The command line of the test at its cross-validated penalty, and that penalty."""
    study = [*training(folder), "--case", "tumor", "--pair", "patient", "--out", out]
    netmarker("glasso-fit", *study)
    penalty = record(out, "glasso-fit")["lambda"]["tumor"]
    return ["perm-diffnet", *study, "--lambda", penalty, "--permutations", PERMUTATIONS], penalty


def in_r_whole(rscript: str, folder: Path, penalty: float) -> tuple[float, float]:
    """R's loosest threshold that is as accurate as our permutations, and its time for all of them."""
    matrix = correlations(folder, "tumor", 348)
    exact = graphical_lasso(matrix, penalty, tolerance=1e-8).precision
    loosest = at_accuracy(partial(in_r, rscript, "glassoFast", 600), 2, matrix, penalty, exact)
    script, threshold = Path(__file__).with_name("indeed_baseline.R"), THRESHOLDS[loosest.place]
    files = folder / "matrix.tsv.gz", folder / "samples.tsv"
    return threshold, float(measure(rscript, script, *files, penalty, threshold, PERMUTATIONS).output)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rscript-fast", default="Rscript", help="an Rscript that has glassoFast")
    given = parser.parse_args()
    folder = given.data / "tcga-brca"
    with tempfile.TemporaryDirectory() as scratch:
        test, penalty = permutation_test(folder, Path(scratch))
        ours = netmarker(*test).seconds
    threshold, theirs = in_r_whole(given.rscript_fast, folder, penalty)
    print_table(
        ["λ", "`perm-diffnet`, s", "R, s", "R's threshold", "times as fast"],
        [[penalty, f"{ours:.1f}", f"{theirs:.0f}", threshold, f"{theirs / ours:.1f}"]],
    )


if __name__ == "__main__":
    main()
