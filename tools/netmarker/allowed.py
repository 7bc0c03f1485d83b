"""The values that each setting may take. The commands' options and the API are both checked by this table."""

import math
from dataclasses import fields
from typing import Any

import click

from netmarker.errors import InputError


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


def _one_of(choices: str) -> click.Choice[str]:
    return click.Choice(choices.split())


TRANSFORMS = _one_of("none log2 log-cpm clr rank-normal")
_SHARE, _POSITIVE = Number(0, 1), Number(0, min_open=True)
ALLOWED: dict[str, click.ParamType[Any]] = {
    "samples_in": _one_of("columns rows"),
    "decimal": _one_of("point comma"),
    **dict.fromkeys(
        ["group", "case", "control", "pair", "batch", "time", "event", "event_level"], click.STRING
    ),
    **dict.fromkeys(["covariates", "sum_by"], CommaList()),
    "horizon": _POSITIVE,
    "merge_duplicates": _one_of("sum mean max"),
    "rank": _one_of("kingdom phylum class order family genus species"),
    "normalise": _one_of("total median pqn"),
    "transform": TRANSFORMS,
    "impute": _one_of("half-minimum median"),
    **dict.fromkeys(
        ["max_missing", "max_zeros", "min_prevalence", "max_q", "max_edge_p", "max_edge_q"], _SHARE
    ),
    "min_variance": Number(0),
    "test": _one_of("student welch paired wilcoxon anova linear logistic cox"),
    "lambdas": CommaList(_POSITIVE),
    "null": _one_of("labels within-group"),
    "association": _one_of("partial pearson spearman"),
    "lambda_rule": _one_of("min 1se"),
    "cutoff": _one_of("0.5 youden"),
    "test_scale": _one_of("training cohort"),
    **dict.fromkeys(["seed", "min_selected", "random_sets", "y_randomise"], click.IntRange(min=0)),
    **dict.fromkeys(
        ["top_variable", "permutations", "top", "max_pairs", "min_weight", "threads"], click.IntRange(min=1)
    ),
    **dict.fromkeys(["folds", "cv", "splits"], click.IntRange(min=2)),
    "bandwidth": Number(0.01, 100),
    "pseudo_count": Number(1e-3, 1e3),
    "ridge": Number(0, 1, max_open=True),
}


def checked(name: str, value: Any, kind: click.ParamType[Any] | None = None) -> Any:
    """A setting's value as its option would give it.

    >>> checked("covariates", "age,sex"), checked("cutoff", 0.5)
    (('age', 'sex'), '0.5')
    """
    kind = kind or ALLOWED[name]
    listed = isinstance(kind, CommaList) and hasattr(value, "__iter__")
    try:
        return kind.convert(value if listed else str(value), None, None)
    except click.BadParameter as error:
        raise InputError(f"{name}: {error.message}") from None


class Checked:
    """A frozen dataclass of settings, which refuses what the options of the same names would."""

    def __post_init__(self) -> None:
        for each in fields(self):  # type: ignore[arg-type]
            value, kind = (
                getattr(self, each.name),
                click.BOOL if each.type is bool else ALLOWED.get(each.name),
            )
            if kind and not (value is None and each.default is None):
                object.__setattr__(self, each.name, checked(each.name, value, kind))
