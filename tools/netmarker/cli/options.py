"""The options that several executables share. Defaults come from the settings dataclasses."""

import math
import re
from pathlib import Path
from typing import Any

import click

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


class CommaList(click.ParamType[tuple[Any, ...]]):
    """Values between commas or, from --params, in a JSON array."""

    name = "list"

    def __init__(self, item: click.ParamType[Any] = click.STRING) -> None:
        self.item = item

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> tuple[Any, ...]:
        items = [item.strip() for item in value.split(",")] if isinstance(value, str) else value
        return tuple(self.item.convert(item, param, ctx) for item in items if item != "")


class Number(click.FloatRange):
    """A range that refuses nan and inf too."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        number: float = super().convert(value, param, ctx)
        if not math.isfinite(number):
            self.fail(f"{value} is not a finite number.", param, ctx)
        return number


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
    return click.Option([flag, name] if name else [flag], help=help, **details)


def choice(flag: str, choices: str, help: str, **details: Any) -> click.Option:
    return option(flag, help, type=click.Choice(choices.split()), **details)


def count(flag: str, least: int, help: str, **details: Any) -> click.Option:
    return option(flag, help, type=click.IntRange(min=least), metavar="N", **details)


def share(flag: str, help: str, **details: Any) -> click.Option:
    return option(flag, help, type=Number(0, 1), metavar="X", **details)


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
    option("--covariates", "Numeric or categorical columns to adjust for.", type=CommaList(), metavar="A,B"),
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
        type=Number(0, min_open=True),
        metavar="TIME",
    ),
]

TRANSFORMS = "none log2 log-cpm clr rank-normal"
TRANSFORM_HELP = "For intensities log2, RNA-seq counts log-cpm, microbiomes clr. 'none' keeps raw values."
FILTERS = [
    option("--features", "Use only these feature ids, one on each line.", type=FILE),
    count("--top-variable", 1, "Keep this many features, those of greatest variance after the transform."),
    share("--max-missing", "Drop features that are missing in more than this share of samples."),
    share("--max-zeros", "Drop features that are zero in more than this share of samples."),
    share("--min-prevalence", "Drop features that are detected in less than this share of samples."),
    option(
        "--min-variance", "Drop features of less variance after the transform.", type=Number(0), metavar="X"
    ),
    choice("--normalise", "total median pqn", "Even out samples by total, median or probabilistic quotient."),
    option("--zero-as-missing", "Read a zero as not measured, as MaxQuant means it.", is_flag=True),
    choice(
        "--impute", "half-minimum median", "Fill each feature's gaps. Without it, each step has its own way."
    ),
    choice("--merge-duplicates", "sum mean max", "Join features that have the same id."),
    choice("--rank", "kingdom phylum class order family genus species", "Sum taxa to this rank."),
    option(
        "--sum-by",
        "Sum cells to one profile for each value of these columns.",
        type=CommaList(),
        metavar="A,B",
    ),
]
READING = {
    "Preparation": [choice("--transform", TRANSFORMS, TRANSFORM_HELP), *FILTERS],
    "File layout": layout_options.OPTIONS,
}

SEED_OPTION = count("--seed", 0, "The seed of every random draw.", default=SEED)
AS_PUBLISHED = option(
    "--as-published",
    "Make the paper's own choices in place of the defaults. Other options still win.",
    is_flag=True,
)

EXPRESSION = [
    choice(
        "--test",
        "student welch paired wilcoxon anova linear logistic cox",
        "A textbook test. By default the design decides, and the larger p-value of two tests is taken.",
    ),
    share("--max-q", "Select features with a q-value of at most this.", default=Expression.max_q),
    count("--min-selected", 0, "Select at least this many. Default: 0, or 100 in a whole survival chain."),
]

LAMBDA = option(
    "--lambda",
    "The graphical lasso's penalty, for both groups or for case and control.",
    "lambdas",
    type=CommaList(Number(0, min_open=True)),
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
    count("--permutations", 1, "How many permutations to make.", default=Permutation.permutations),
    choice(
        "--null",
        "labels within-group",
        "Permute group labels (the default), or each feature within its group, which calls too many edges.",
    ),
    choice(
        "--association",
        "partial pearson spearman",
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
    share("--max-edge-q", f"Edges with a q-value of at most this make neighbours. Default: {SIGNIFICANT_Q}."),
    share("--max-edge-p", f"Use edges with a p-value under this instead. The paper uses {CANDIDATE_P}."),
]
TOP = count("--top", 1, "How many of a ranking's best features to use.", default=Activity.top)
RANKING = option("--ranking", "ranking.tsv from activity-score. Default: use every feature.", type=FILE)
MODEL = option("--model", "Apply this saved model to --matrix, in place of fitting one.", type=FILE)

TEST_COHORT = [
    option("--test-matrix", "The measurements of an independent cohort.", type=FILE),
    option("--test-samples", "Its sample sheet.", type=FILE),
    choice(
        "--test-scale",
        "training cohort",
        "Standardise new samples as the training cohort (the default), or on their own (another platform).",
    ),
]
LINEAR_MODEL = [
    count(
        "--folds", 2, f"Folds for choosing the L1 penalty. Default: {FOLDS}, or fewer for a smaller group."
    ),
    option("--leave-one-out", "Choose it by leaving out one subject at a time instead.", is_flag=True),
    choice(
        "--lambda-rule",
        "min 1se",
        "The L1 penalty of least deviance, or the largest within a standard error of it.",
        default=Validation.lambda_rule,
    ),
    option("--refit", "Refit the selected features with no penalty, as the paper does.", is_flag=True),
    count(
        "--random-sets", 0, "Random feature sets to compare a ranking with.", default=Validation.random_sets
    ),
]
CUTOFF = choice(
    "--cutoff",
    "0.5 youden",
    "The probability above which a sample is called a case; Youden's comes from training samples.",
    default=Validation.cutoff,
)
REPEATS = [
    count("--cv", 2, "With no test cohort, repeat the whole chain inside each of this many folds."),
    count(
        "--y-randomise",
        0,
        "Repeat the whole chain this often on shuffled outcomes.",
        default=Repeats.y_randomise,
    ),
]
