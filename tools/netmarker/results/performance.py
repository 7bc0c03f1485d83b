"""The sentences that sum up how a model did on a test cohort."""

from typing import Any

import numpy as np

from netmarker.errors import counted
from netmarker.validation.classes import Evaluation
from netmarker.validation.concordance import MIN_TO_COMPARE, metric_name

NO_FIGURE = (
    "No performance figure is given, as that needs samples of known outcome that took no part in the fit: "
    "give --test-matrix and --test-samples, or --cv 5 to netmarker indeed or netmarker jdinac."
)


def interval(bounds: Any) -> str:
    return "95% interval {:.2f} to {:.2f}".format(*bounds)


def performance_lines(judged: Evaluation) -> list[str]:
    """The test cohort's metrics, or why it has none."""
    metrics = judged.figures
    if metrics is None:
        return [
            f"Test cohort: no performance can be measured, as {judged.obstacle}."
            if judged.obstacle
            else NO_FIGURE
        ]
    metric = "auc" if "auc" in metrics else "concordance"
    first, *rest = _class_lines(metrics) if metric == "auc" else _survival_lines(metrics)
    if "added" in metrics:
        rest.insert(0, f"Test cohort: {added_sentence(metrics, metric)}")
    return [first, *rest]


def added_sentence(metrics: dict[str, Any], metric: str) -> str:
    """What the features add to the covariates, to follow a colon."""
    added = metrics["added"]
    alone = f"the covariates alone reach {metric_name(metric)} {metrics['baseline']:.2f}"
    if (added["low"], added["high"]) == (-1, 1):
        return f"{alone}, and there are too few samples to tell whether the features add to that."
    gain = (
        f"{alone}, and the features add {added['estimate']:.2f} ({interval([added['low'], added['high']])})."
    )
    return gain if added["low"] > 0 else f"{gain} There is no evidence that they improve the prediction."


def _caution(bounds: list[float], rarer: int, what: str, swapped: str) -> str:
    if bounds[1] < 0.5:
        return f" That is clearly worse than chance: check whether {swapped}."
    if bounds[0] > 0.5:
        return ""
    few = f" There are too few {what} to tell." if rarer < MIN_TO_COMPARE else ""
    return f" That is not clearly better than chance.{few}"


def _class_lines(metrics: dict[str, Any]) -> list[str]:
    rarer = min("cases", "controls", key=metrics.__getitem__)
    swapped = "the case and control labels are swapped in one cohort"
    return [
        f"Test cohort ({counted(metrics['cases'], 'case')}, {counted(metrics['controls'], 'control')}): AUC "
        f"{metrics['auc']:.2f} ({interval(metrics['auc_interval'])}), accuracy {metrics['accuracy']:.0%}, "
        f"sensitivity {metrics['sensitivity']:.0%}, specificity {metrics['specificity']:.0%}."
        f"{_caution(metrics['auc_interval'], metrics[rarer], rarer, swapped)}"
    ]


def _survival_lines(metrics: dict[str, Any]) -> list[str]:
    swapped = "events and censoring are swapped in one cohort"
    lines = [
        f"Test cohort ({counted(metrics['patients'], 'patient')}, {counted(metrics['events'], 'event')}): "
        f"concordance {metrics['concordance']:.2f} ({interval(metrics['concordance_interval'])})."
        f"{_caution(metrics['concordance_interval'], metrics['events'], 'events', swapped)}"
    ]
    if len(metrics["kaplan_meier"]) < 2:
        return [*lines, "Every test patient falls in one risk group, so the groups cannot be compared."]
    if metrics["events"] < MIN_TO_COMPARE:
        return [*lines, f"With fewer than {MIN_TO_COMPARE} events, the risk groups are not compared."]
    ratio = f"hazard ratio {metrics['hazard_ratio']:.2f} ({interval(metrics['hazard_ratio_interval'])})"
    if np.isnan(metrics["hazard_ratio"]):
        ratio = "no finite hazard ratio, as the groups' events do not overlap"
    covariates = ", covariates included" if "added" in metrics else ""
    lines.append(f"High against low risk{covariates}: {ratio}, log-rank p = {metrics['logrank_p']:.2g}.")
    if metrics["proportional_hazards_p"] < 0.05:
        lines.append(
            f"The hazards are not proportional (p = {metrics['proportional_hazards_p']:.2g}): the risk "
            "score's effect changes with time, and the hazard ratio is an average."
        )
    return lines
