"""The results of repeating a whole chain: inside folds, on shuffled outcomes and on subsamples."""

from typing import Any

import numpy as np
import pandas as pd

from netmarker.errors import counted
from netmarker.jdinac.network import least_weight
from netmarker.rules import LABELS
from netmarker.settings import Kernel, Repeats, Verdict
from netmarker.steps.models.metrics import Headline, Lead, Numbers, pairs_sentences, span
from netmarker.steps.result import Result, TableFile
from netmarker.validation.concordance import metric_name

Scores = dict[str, int | float]
"""One run's metrics by name. The first is ``auc`` or ``concordance``, and a rival ranking's has its name.

With covariates, ``baseline`` is that of the covariates alone. In JDINAC, ``single`` is that without pairs.
"""


def mean_scores(runs: list[Scores]) -> Scores:
    """Folds are averaged, not pooled: their models' intercepts differ, which biases a pooled AUC."""
    shared = [name for name in runs[0] if all(name in each for each in runs)]
    return {name: float(np.mean([each[name] for each in runs])) for name in shared}


class RepeatResult(Result):
    metric: str

    @property
    def chain(self) -> str:
        return "indeed" if self.role == self.executable else self.role.removesuffix(f"-{self.executable}")

    @property
    def method(self) -> str:  # type: ignore[override]
        return self.chain.upper()

    @property
    def findings(self) -> list[str]:
        return self.summary()


class CrossValidation(RepeatResult):
    executable, roles = "cv", ("cv", "jdinac-cv")
    folds: list[Scores]
    auc_interval: Numbers | None = None
    concordance_interval: Numbers | None = None
    added: Lead | None = None
    held_out: list[str] | None = None
    pairs_added: Lead | None = None

    @property
    def mean(self) -> Scores:
        return mean_scores(self.folds)

    def derived_keys(self) -> dict[str, Any]:
        return self.mean

    @property
    def headline(self) -> Headline:
        mean, bounds = self.mean, self.auc_interval or self.concordance_interval
        return Headline(self.metric, mean[self.metric], bounds, mean.get("baseline"), self.added)

    @property
    def findings(self) -> list[str]:
        headline, values = self.headline, [fold[self.metric] for fold in self.folds]
        interval = f"95% interval {span(headline.bounds)}; " if headline.bounds else ""
        added = headline.added_sentences(opening := "In cross-validation,")
        added += pairs_sentences(opening, self.mean.get("single"), self.pairs_added)
        if self.held_out:
            each = ", ".join(f"{name} {value:.2f}" for name, value in zip(self.held_out, values, strict=True))
            return [
                f"With the whole chain repeated without each {self.used(Repeats).cv_by} in turn, the mean "
                f"{metric_name(self.metric)} on the one left out is {headline.value:.2f} ({interval}{each}).",
                *added,
            ]
        return [
            f"With the whole chain repeated inside each of {len(values)} folds, the mean "
            f"{metric_name(self.metric)} on the held-out samples is {headline.value:.2f} ({interval}folds "
            f"{min(values):.2f} to {max(values):.2f}).",
            *added,
        ]

    @property
    def comparison(self) -> list[str]:
        mean = self.mean
        rivals = ", ".join(f"{label} {mean[key]:.2f}" for key, label in LABELS.items() if key in mean)
        return [f"In the same folds, the top features of each ranking reach: {rivals}."] if rivals else []

    def summary(self) -> list[str]:
        return [*self.findings, *self.comparison]


class Randomisation(RepeatResult):
    executable, roles = "y-randomise", ("y-randomise", "jdinac-y-randomise")
    p_value: float
    observed: Scores
    shuffled: list[Scores]
    chance_edges = TableFile("chance-edges.tsv")

    def summary(self) -> list[str]:
        real, null = self.observed[self.metric], np.array([each[self.metric] for each in self.shuffled])
        lines = [
            f"On shuffled outcomes the chain's mean {metric_name(self.metric)} is {null.mean():.2f}, and "
            f"{(null >= real).sum()} of {len(null)} runs reach the real {real:.2f} (p = {self.p_value:.2g})."
        ]
        if "baseline" in self.observed:
            lines.append(
                "The shuffles kept each outcome with its covariates, so they test what the features add."
            )
        if self.chance_edges is not None:
            lines.append(chance_sentence(self))
        return lines


class Stability(RepeatResult):
    """Each of the ``resamples`` kept this ``share`` of the subjects."""

    executable, roles = "stability", ("stability", "jdinac-stability")
    resamples: int
    share: float
    table, of_edges, of_sets = (TableFile(f"{prefix}stability.tsv") for prefix in ("", "edge-", "set-"))

    @property
    def leading(self) -> pd.DataFrame:
        return self.table[self.table["rank"] <= 10]

    def summary(self) -> list[str]:
        steady = (self.leading.top_ten_share >= 0.5).sum()
        return [
            f"In {counted(self.resamples, 'subsample')} of {self.share:.0%} of the subjects, {steady} of the "
            f"{len(self.leading)} leading features stayed in the top ten at least half of the time."
        ]


class ChainRecord(Result):
    """The digests of a chain's steps' records. Version 0.1.0 had none, and listed chance-edges.tsv here."""

    steps: dict[str, str] | None = None
    dropped, chance_edges = TableFile("dropped.tsv"), TableFile("chance-edges.tsv")

    def summary(self) -> list[str]:
        return [] if self.chance_edges is None else [chance_sentence(self)]


def chance_sentence(result: Randomisation | ChainRecord) -> str:
    weight = least_weight(result.used(Verdict).min_weight, result.used(Kernel).splits)
    row, where = (
        result.chance_edges.iloc[weight - 1],
        " in the mean fold" if result.used(Repeats).in_folds else "",
    )
    return (
        f"By chance {row.shuffled_mean:,.1f} edges reach weight {weight} (at most {row.shuffled_max:,.0f}), "
        f"against {row.edges:,.0f} on the real outcomes{where}."
    )
