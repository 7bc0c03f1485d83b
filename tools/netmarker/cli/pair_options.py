"""The options of JDINAC's steps."""

from netmarker.cli.executable import FILE
from netmarker.cli.options import LINEAR_MODEL, Number, choice, count, option
from netmarker.settings import Kernel, Selection

DENSITIES = [
    count(
        "--splits", 2, "How many models to fit. Each halving of the samples gives two.", default=Kernel.splits
    ),
    count("--max-pairs", 1, f"Each split keeps this many of the best pairs. Default: {Kernel.max_pairs}."),
    option("--pairs", "Consider only these pairs: a table with two feature ids on each line.", type=FILE),
    option(
        "--dependence-only",
        "Look only at how two features relate, not at how each differs on its own.",
        is_flag=True,
    ),
    option(
        "--bandwidth",
        f"The kernel's width, as a multiple of Silverman's rule. Default: {Kernel.bandwidth}.",
        type=Number(0.01, 100),
        metavar="X",
    ),
    option(
        "--pseudo-count",
        "Add this many samples' kernel mass to both densities, to steady their ratio. "
        f"Default: {Kernel.pseudo_count}.",
        type=Number(1e-3, 1e3),
        metavar="X",
    ),
    option(
        "--write-features",
        "Also write the pairs' cross-fitted log ratios, as pair-features.tsv, for other learners.",
        is_flag=True,
    ),
]
ENSEMBLE = [
    count("--min-weight", 1, "An edge is a pair that this many splits select. Default: a fifth of them."),
    option(
        "--ridge",
        "The share of the penalty that is squared, which lets like pairs be selected together. "
        f"Default: {Selection.ridge}.",
        type=Number(0, 1, max_open=True),
        metavar="X",
    ),
]
PENALTY_CHOICE = [
    *(each for each in LINEAR_MODEL if each.name in ("folds", "leave_one_out")),
    choice(
        "--lambda-rule",
        "min 1se",
        "The L1 penalty of least deviance, or the largest within a standard error of it. "
        "Default: 1se on pair densities, else min.",
    ),
]
