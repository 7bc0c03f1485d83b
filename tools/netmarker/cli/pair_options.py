"""The options of JDINAC's steps."""

from netmarker.cli.executable import FILE
from netmarker.cli.options import LINEAR_MODEL, option
from netmarker.settings import Kernel, Selection

DENSITIES = [
    option(
        "--splits", "How many models to fit. Each halving of the samples gives two.", default=Kernel.splits
    ),
    option("--max-pairs", f"Each split keeps this many of the best pairs. Default: {Kernel.max_pairs}."),
    option("--pairs", "Consider only these pairs: a table with two feature ids on each line.", type=FILE),
    option(
        "--dependence-only",
        "Look only at how two features relate, not at how each differs on its own.",
        is_flag=True,
    ),
    option(
        "--bandwidth",
        f"The kernel's width, as a multiple of Silverman's rule. Default: {Kernel.bandwidth}.",
    ),
    option(
        "--pseudo-count",
        "Add this many samples' kernel mass to both densities, to steady their ratio. "
        f"Default: {Kernel.pseudo_count}.",
    ),
    option(
        "--write-features",
        "Also write the pairs' cross-fitted log ratios, as pair-features.tsv, for other learners.",
        is_flag=True,
    ),
]
ENSEMBLE = [
    option("--min-weight", "An edge is a pair that this many splits select. Default: a fifth of them."),
    option(
        "--ridge",
        "The share of the penalty that is squared, which lets like pairs be selected together. "
        f"Default: {Selection.ridge}.",
    ),
]
PENALTY_CHOICE = [
    *(each for each in LINEAR_MODEL if each.name in ("folds", "leave_one_out")),
    option(
        "--lambda-rule",
        "The L1 penalty of least deviance, or the largest within a standard error of it. "
        "Default: 1se on pair densities, else min.",
    ),
]
