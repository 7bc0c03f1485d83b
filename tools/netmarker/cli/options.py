"""The options that several executables share. Defaults come from the settings dataclasses."""

import re
from pathlib import Path
from typing import Any

import click

from netmarker.allowed import ALLOWED
from netmarker.cli import layout_options
from netmarker.cli.executable import FILE
from netmarker.settings import (
    CANDIDATE_P,
    FOLDS,
    SEED,
    SIGNIFICANT_Q,
    Activity,
    Design,
    Expression,
    Permutation,
    Repeats,
    Validation,
)


class Shard(click.ParamType[tuple[int, int]]):
    name = "K/N"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> tuple[int, int]:
        match = re.fullmatch(r"(\d+)/(\d+)", value)
        if not match or not 1 <= int(match[1]) <= int(match[2]):
            self.fail(f"'{value}' is not K/N with K from 1 to N, such as 2/8.", param, ctx)
        return int(match[1]), int(match[2])


def option(flag: str, help: str, name: str | None = None, **details: Any) -> click.Option:
    """An option. One that gives a setting takes the values that the setting allows."""
    kind = details.setdefault("type", ALLOWED.get(name or flag.removeprefix("--").replace("-", "_")))
    if isinstance(kind, click.IntRange | click.FloatRange):
        details.setdefault("metavar", "N" if isinstance(kind, click.IntRange) else "X")
    return click.Option([flag, name] if name else [flag], help=help, **details)


MATRIX_HELP = "The measurements: delimited text, xlsx, BIOM or h5ad."
MATRIX = option("--matrix", MATRIX_HELP, type=FILE, required=True)
SAMPLES = option("--samples", "The sample sheet. Not needed where the matrix carries it.", type=FILE)
GROUP = option("--group", "The column that holds the groups.", metavar="COLUMN", default=Design.group)
CONTRAST = [
    GROUP,
    option("--case", "The level of the case group.", metavar="LEVEL"),
    option("--control", "The level of the control group. Needed with more than two levels.", metavar="LEVEL"),
]
ADJUSTMENT = [
    option("--covariates", "Numeric or categorical columns to adjust for.", metavar="A,B"),
    option("--pair", "The column that names each sample's subject, if some share one.", metavar="COLUMN"),
    option(
        "--batch", "The column of batches or sites. They are taken out, and never predict.", metavar="COLUMN"
    ),
]
STUDY = [MATRIX, SAMPLES, *CONTRAST, *ADJUSTMENT]

OUTCOME = [
    option("--time", "The column of times to the event or to censoring.", metavar="COLUMN"),
    option("--event", "The column that says whether the event happened.", metavar="COLUMN"),
    option(
        "--event-level", "Its value for an event, unless that is 1, yes, dead or the like.", metavar="LEVEL"
    ),
]
SURVIVAL = [
    *OUTCOME,
    option(
        "--horizon",
        "Make the groups high_risk (an event by this time) and low_risk (followed past it).",
        metavar="TIME",
    ),
]

TRANSFORM_HELP = "For intensities log2, RNA-seq counts log-cpm, microbiomes clr. 'none' keeps raw values."
FILTERS = [
    option("--features", "Use only these feature ids, one on each line.", type=FILE),
    option("--top-variable", "Keep this many features, those of greatest variance after the transform."),
    option("--max-missing", "Drop features that are missing in more than this share of samples."),
    option("--max-zeros", "Drop features that are zero in more than this share of samples."),
    option("--min-prevalence", "Drop features that are detected in less than this share of samples."),
    option("--min-variance", "Drop features of less variance after the transform."),
    option("--normalise", "Even out samples by total, median or probabilistic quotient."),
    option("--zero-as-missing", "Read a zero as not measured, as MaxQuant means it.", is_flag=True),
    option("--impute", "Fill each feature's gaps. Without it, each step has its own way."),
    option("--merge-duplicates", "Join features that have the same id."),
    option("--rank", "Sum taxa to this rank."),
    option(
        "--sum-by",
        "Sum cells to one profile for each value of these columns.",
        metavar="A,B",
    ),
]
READING = {
    "Preparation": [option("--transform", TRANSFORM_HELP), *FILTERS],
    "File layout": layout_options.OPTIONS,
}

SEED_OPTION = option("--seed", "The seed of every random draw.", default=SEED)
AS_PUBLISHED = option(
    "--as-published",
    "Make the paper's own choices in place of the defaults. Other options still win.",
    is_flag=True,
)

EXPRESSION = [
    option(
        "--test",
        "A textbook test. By default the design decides, and the larger p-value of two tests is taken.",
    ),
    option("--max-q", "Select features with a q-value of at most this.", default=Expression.max_q),
    option("--min-selected", "Select at least this many. Default: 0, or 100 in a whole survival chain."),
]

LAMBDA = option(
    "--lambda",
    "The graphical lasso's penalty, for both groups or for case and control.",
    "lambdas",
    metavar="X[,Y]",
)
PENALTY = [
    LAMBDA,
    option(
        "--separate-lambdas",
        "Keep each group's own cross-validated penalty, as the paper does.",
        is_flag=True,
    ),
]
PERMUTATION = [
    option("--permutations", "How many permutations to make.", default=Permutation.permutations),
    option(
        "--null",
        "Permute group labels (the default), or each feature within its group, which calls too many edges.",
    ),
    option(
        "--association",
        "What an edge is: a sparse partial correlation, or a plain correlation.",
        default=Permutation.association,
    ),
]
SHARDS = [
    option("--shard", "Do only part K of N, and write shard-K-of-N.npz.", type=Shard()),
    option(
        "--merge",
        "A shard, or a folder of them, to join into the results. Repeatable.",
        type=click.Path(exists=True, path_type=Path),
        multiple=True,
    ),
]

NEIGHBOURS = [
    option(
        "--max-edge-q", f"Edges with a q-value of at most this make neighbours. Default: {SIGNIFICANT_Q}."
    ),
    option("--max-edge-p", f"Use edges with a p-value under this instead. The paper uses {CANDIDATE_P}."),
]
TOP = option("--top", "How many of a ranking's best features to use.", default=Activity.top)
RANKING = option("--ranking", "ranking.tsv from activity-score. Default: use every feature.", type=FILE)
MODEL = [
    option("--model", "Apply this saved model to --matrix, in place of fitting one.", type=FILE),
    option(
        "--absent-as-zero",
        "With --model: a feature that --matrix does not list was not detected, as in a profile of taxa.",
        is_flag=True,
    ),
]

TEST_COHORT = [
    option("--test-matrix", "The measurements of an independent cohort.", type=FILE),
    option("--test-samples", "Its sample sheet.", type=FILE),
    option(
        "--test-scale",
        "Standardise new samples as the training cohort (the default), or on their own (another platform).",
    ),
]
LINEAR_MODEL = [
    option("--folds", f"Folds for choosing the L1 penalty. Default: {FOLDS}, or fewer for a smaller group."),
    option("--leave-one-out", "Choose it by leaving out one subject at a time instead.", is_flag=True),
    option(
        "--lambda-rule",
        "The L1 penalty of least deviance, or the largest within a standard error of it.",
        default=Validation.lambda_rule,
    ),
    option("--refit", "Refit the selected features with no penalty, as the paper does.", is_flag=True),
    option("--random-sets", "Random feature sets to compare a ranking with.", default=Validation.random_sets),
]
CUTOFF = option(
    "--cutoff",
    "The probability above which a sample is called a case; Youden's comes from training samples.",
    default=Validation.cutoff,
)
REPEATS = [
    option("--cv", "With no test cohort, repeat the whole chain inside each of this many folds."),
    option(
        "--y-randomise",
        "Repeat the whole chain this often on shuffled outcomes.",
        default=Repeats.y_randomise,
    ),
]
