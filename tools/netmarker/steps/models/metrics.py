"""A model's metrics on samples that took no part in it, and the sentences that state them."""

from dataclasses import dataclass

import numpy as np
from msgspec import Struct

from netmarker.errors import counted
from netmarker.steps.models.clinical import Clinical
from netmarker.validation.concordance import MIN_TO_COMPARE, metric_name

Numbers = list[int | float | None]
"""None stands for a number that the data do not define."""


def span(bounds: Numbers) -> str:
    return "{:.2f} to {:.2f}".format(*np.array(bounds, dtype=float))


class Lead(Struct):
    estimate: float
    low: float
    high: float


@dataclass(frozen=True)
class Headline:
    """The AUC or the concordance and, with covariates, theirs alone and what the features add to it."""

    metric: str
    value: float
    bounds: Numbers | None
    baseline: float | None
    added: Lead | None

    def __str__(self) -> str:
        return f"{metric_name(self.metric)} {self.value:.2f}"

    def added_sentences(self, opening: str) -> list[str]:
        alone = f"{opening} the covariates alone reach {metric_name(self.metric)}"
        return _added(alone, self.baseline, "the features", self.added)


def pairs_sentences(opening: str, single: float | None, added: Lead | None) -> list[str]:
    return _added(f"{opening} single features alone reach AUC", single, "the pairs", added)


def _added(alone: str, value: float | None, what: str, added: Lead | None) -> list[str]:
    if added is None:
        return []
    if (added.low, added.high) == (-1, 1):
        return [f"{alone} {value:.2f}, and there are too few samples to tell whether {what} add to that."]
    doubt = "" if added.low > 0 else " There is no evidence that they improve the prediction."
    bounds = span([added.low, added.high])
    return [f"{alone} {value:.2f}, and {what} add {added.estimate:.2f} (95% interval {bounds}).{doubt}"]


def _caution(bounds: Numbers, rarer: int, what: str, swapped: str) -> str:
    low, high = np.array(bounds, dtype=float)
    if high < 0.5:
        return f" That is clearly worse than chance: check whether {swapped} are swapped in one cohort."
    few = f" There are too few {what} to tell." if rarer < MIN_TO_COMPARE else ""
    return "" if low > 0.5 else f" That is not clearly better than chance.{few}"


class ClassMetrics(Struct, omit_defaults=True):
    cases: int
    controls: int
    auc: float
    auc_interval: Numbers
    accuracy: float
    sensitivity: float
    specificity: float
    average_precision: float
    roc: dict[str, list[float]]
    precision_recall: dict[str, list[float]]
    baseline: float | None = None
    added: Lead | None = None
    clinical: Clinical | None = None

    @property
    def headline(self) -> Headline:
        return Headline("auc", self.auc, self.auc_interval, self.baseline, self.added)

    def sentences(self) -> list[str]:
        rarer = min((self.cases, "cases"), (self.controls, "controls"))
        return [
            f"Test cohort ({counted(self.cases, 'case')}, {counted(self.controls, 'control')}): AUC "
            f"{self.auc:.2f} (95% interval {span(self.auc_interval)}), accuracy {self.accuracy:.0%}, "
            f"sensitivity {self.sensitivity:.0%}, specificity {self.specificity:.0%}."
            f"{_caution(self.auc_interval, *rarer, 'the case and control labels')}",
            *self.headline.added_sentences("Test cohort:"),
        ]


class SurvivalMetrics(Struct, omit_defaults=True):
    patients: int
    events: int
    concordance: float
    concordance_interval: Numbers
    hazard_ratio: float | None
    hazard_ratio_interval: Numbers
    logrank_p: float | None
    proportional_hazards_p: float | None
    kaplan_meier: dict[str, dict[str, Numbers]]
    baseline: float | None = None
    added: Lead | None = None
    clinical: Clinical | None = None

    @property
    def headline(self) -> Headline:
        return Headline("concordance", self.concordance, self.concordance_interval, self.baseline, self.added)

    def sentences(self) -> list[str]:
        lines = [
            f"Test cohort ({counted(self.patients, 'patient')}, {counted(self.events, 'event')}): "
            f"concordance {self.concordance:.2f} (95% interval {span(self.concordance_interval)})."
            f"{_caution(self.concordance_interval, self.events, 'events', 'events and censoring')}",
            *self.headline.added_sentences("Test cohort:"),
        ]
        if len(self.kaplan_meier) < 2:
            return [
                *lines,
                "Every test patient is on one side of the median score, so no groups can be compared.",
            ]
        if self.events < MIN_TO_COMPARE or self.logrank_p is None:
            return [*lines, f"With fewer than {MIN_TO_COMPARE} events, high and low scores are not compared."]
        ratio = "no finite hazard ratio, as the groups' events do not overlap"
        if self.hazard_ratio is not None:
            ratio = f"hazard ratio {self.hazard_ratio:.2f} (95% interval {span(self.hazard_ratio_interval)})"
        covariates = ", covariates included" if self.added else ""
        lines.append(f"High against low scores{covariates}: {ratio}, log-rank p = {self.logrank_p:.2g}.")
        if self.proportional_hazards_p is not None and self.proportional_hazards_p < 0.05:
            lines.append(
                f"The hazards are not proportional (p = {self.proportional_hazards_p:.2g}): the risk score's "
                "effect changes with time, and the hazard ratio is an average."
            )
        return lines


class AgainstRest(Struct, omit_defaults=True):
    """One group's test samples: how many were ``called`` each level, and their ROC curve if there is one."""

    called: list[int]
    auc: float | None = None
    auc_interval: Numbers | None = None
    false_positive_rate: list[float] | None = None
    true_positive_rate: list[float] | None = None


class MulticlassMetrics(Struct, omit_defaults=True):
    auc: float
    auc_interval: Numbers
    accuracy: float
    groups: list[AgainstRest]
    baseline: float | None = None
    added: Lead | None = None

    @property
    def headline(self) -> Headline:
        return Headline("auc", self.auc, self.auc_interval, self.baseline, self.added)

    def sentences(self) -> list[str]:
        sizes = [sum(each.called) for each in self.groups]
        return [
            f"Test cohort ({counted(sum(sizes), 'sample')}): AUC {self.auc:.2f} for each group against the "
            f"rest (95% interval {span(self.auc_interval)}), and accuracy {self.accuracy:.0%}, where the "
            "largest group has "
            f"{max(sizes) / sum(sizes):.0%}."
            f"{_caution(self.auc_interval, min(sizes), 'samples in a group', 'groups')}",
            *self.headline.added_sentences("Test cohort:"),
        ]


class QuantityMetrics(Struct, omit_defaults=True):
    samples: int
    concordance: float
    concordance_interval: Numbers
    correlation: float | None
    r2: float
    rmse: float
    baseline: float | None = None
    added: Lead | None = None

    @property
    def headline(self) -> Headline:
        return Headline("concordance", self.concordance, self.concordance_interval, self.baseline, self.added)

    def sentences(self) -> list[str]:
        return [
            f"Test cohort ({counted(self.samples, 'sample')}): R² {self.r2:.2f}, root mean square error "
            f"{self.rmse:.3g}, and concordance {self.concordance:.2f} (95% interval "
            f"{span(self.concordance_interval)}), which is the share of pairs of samples in the right order."
            f"{_caution(self.concordance_interval, self.samples, 'samples', 'high and low values')}",
            *self.headline.added_sentences("Test cohort:"),
        ]
