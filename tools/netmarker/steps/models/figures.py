"""Figures of how models did. They draw on the records' held-out metrics alone, never on training samples."""

from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from netmarker.report.figures.canvas import FULL_WIDTH, key_below, panels, penalty_axis, stroke
from netmarker.report.figures.distributions import label_strips, strip
from netmarker.report.names import shortened
from netmarker.report.palette import CASE, CONTROL, GREY, GROUPS, INK
from netmarker.rules import LABELS
from netmarker.steps.models import PenaltyCurve, Rival
from netmarker.steps.models.metrics import (
    ClassMetrics,
    MulticlassMetrics,
    Numbers,
    QuantityMetrics,
    SurvivalMetrics,
    span,
)
from netmarker.study.design import HIGH_RISK, LOW_RISK
from netmarker.validation.concordance import metric_name

_RISK_GROUPS = {HIGH_RISK: ("High score", CASE, "-"), LOW_RISK: ("Low score", CONTROL, "--")}
SCORE_GROUPS = {group: name.lower() for group, (name, *_) in _RISK_GROUPS.items()}
"""The report's names for them, since --horizon makes groups of high and low risk by outcome."""
_RIVALS = {name: f"Top by {label}" for name, label in LABELS.items()}
_RIVALS |= {"covariates": "Covariates alone", "single": "Single features alone"}
Curves = dict[str, dict[str, dict[str, Numbers]]]


def metric_heading(metric: str) -> str:
    return metric_name(metric)[0].upper() + metric_name(metric)[1:]


def time_label(unit: str | None) -> str:
    return f"Time ({shortened(unit)})" if unit else "Time"


def roc_curves(test: ClassMetrics, cutoff: float, rivals: Curves) -> tuple[Figure, str]:
    figure, (left, right) = panels(6.4, 3.2 + 0.3 * bool(rivals), 2)
    key = [(stroke(CONTROL), "The model")]
    for (name, own), colour in zip(rivals.items(), GROUPS[2:], strict=False):
        left.plot(*(np.array(each, dtype=float) for each in own["roc"].values()), color=colour, lw=0.8)
        key.append((stroke(colour, width=0.8), _RIVALS[name]))
    key_below(figure, key if rivals else [])
    left.plot([0, 1], [0, 1], color=GREY, ls="--", lw=0.8)
    left.plot(test.roc["false_positive_rate"], test.roc["true_positive_rate"], color=CONTROL)
    left.plot(1 - test.specificity, test.sensitivity, "o", color=CASE, ms=5)
    left.set(
        title=f"AUC {test.auc:.2f} (95% interval {span(test.auc_interval)})",
        xlabel="1 − specificity",
        ylabel="Sensitivity",
    )
    curve = test.precision_recall
    right.axhline(test.cases / (test.cases + test.controls), color=GREY, ls="--", lw=0.8)
    right.plot(curve["recall"], curve["precision"], color=CONTROL, drawstyle="steps-post")
    right.set(
        title=f"Average precision {test.average_precision:.2f}",
        xlabel="Recall (sensitivity)",
        ylabel="Precision",
    )
    for axes in (left, right):
        axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    return figure, (
        f"ROC and precision-recall curves of the {test.cases + test.controls:,} test samples. Dashed "
        f"lines show chance, and the dot the cut-off of {cutoff:.2g}."
    )


def class_curves(test: MulticlassMetrics, levels: list[str]) -> tuple[Figure, str]:
    figure, (left, right) = panels(FULL_WIDTH, 3.5, 2)
    left.plot([0, 1], [0, 1], color=GREY, ls="--", lw=0.8)
    key, names = [], [shortened(level, 16) for level in levels]
    for name, own, colour in zip(names, test.groups, cycle(GROUPS)):
        if own.false_positive_rate and own.true_positive_rate and own.auc_interval:
            left.plot(own.false_positive_rate, own.true_positive_rate, color=colour)
            key.append((stroke(colour), f"{name}: AUC {own.auc:.2f} ({span(own.auc_interval)})"))
    left.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), xlabel="1 − specificity", ylabel="Sensitivity")
    counts = np.array([own.called for own in test.groups])
    shares = counts / counts.sum(axis=1, keepdims=True).clip(min=1)
    right.imshow(shares, cmap="Blues", vmin=0, vmax=1.6, aspect="auto")
    for (row, column), count in np.ndenumerate(counts):
        right.text(column, row, f"{count:,}", ha="center", va="center")
    right.set_xticks(
        range(len(names)),
        names,
        rotation=0 if len(names) < 4 else 40,
        ha="center" if len(names) < 4 else "right",
    )
    right.set_yticks(range(len(names)), names)
    right.set(xlabel="Predicted group", ylabel="True group")
    key_below(figure, key, 2)
    return (
        figure,
        "Left: each group against the rest in the test cohort. Right: the group that each test sample was "
        "given.",
    )


def predicted_values(test: QuantityMetrics, samples: pd.DataFrame, exposure: str) -> tuple[Figure, str]:
    figure, (axes,) = panels(3.8, 3.5)
    known = samples[samples.cohort == "test"][["exposure", "predicted"]].astype(float).dropna()
    axes.axline((known.exposure.mean(),) * 2, slope=1, color=GREY, ls="--", lw=0.8)
    axes.plot(known.exposure, known.predicted, "o", ms=3.5, mew=0, color=CONTROL, alpha=0.7)
    axes.set(
        title=f"R² {test.r2:.2f}, concordance {test.concordance:.2f}",
        xlabel=f"Measured {shortened(exposure)}",
        ylabel="Predicted",
    )
    return figure, f"The {test.samples:,} test samples. A perfect prediction would lie on the dashed line."


def kaplan_meier(test: SurvivalMetrics, unit: str | None, rivals: Curves) -> tuple[Figure, str]:
    curves = {
        group: {name: np.array(values, dtype=float) for name, values in curve.items()}
        for group, curve in test.kaplan_meier.items()
    }
    figure, (axes, below) = panels(5.6, 3.9, rows=2, height_ratios=[6, 1], sharex=True)
    end = max(curve["time"][-1] for curve in curves.values()) or 1
    ticks = [tick for tick in MaxNLocator(7, steps=[1, 2, 5, 10]).tick_values(0, end) if 0 <= tick <= end]
    for row, (group, curve) in enumerate(curves.items()):
        _, colour, style = _RISK_GROUPS[group]
        time, survival, censored = curve["time"], curve["survival"], curve["censored"] > 0
        axes.fill_between(time, curve["low"], curve["high"], step="post", color=colour, alpha=0.15, lw=0)
        axes.step(time, survival, where="post", color=colour, ls=style)
        axes.plot(time[censored], survival[censored], "|", color=colour, ms=4, mew=0.6)
        for tick, count in zip(
            ticks, np.append(curve["at_risk"], 0)[np.searchsorted(time, ticks)], strict=True
        ):
            below.text(tick, row, f"{count:,.0f}", ha="center", va="center", size=7.5)
    key = [(stroke(*_RISK_GROUPS[group][1:]), _RISK_GROUPS[group][0]) for group in curves]
    for (name, own), colour in zip(rivals.items(), GROUPS[2:], strict=False):
        for group, line in own.items():
            steps = (np.array(line[each], dtype=float) for each in ("time", "survival"))
            axes.step(*steps, where="post", color=colour, ls=_RISK_GROUPS[group][2], lw=0.6, zorder=1)
        key.append((stroke(colour, width=0.6), _RIVALS[name]))
    title = "Every patient is on one side of the median score"
    if test.logrank_p is not None:
        title = f"Log-rank p = {test.logrank_p:.2g}"
    if test.hazard_ratio is not None:
        title += f"; hazard ratio {test.hazard_ratio:.2f} ({span(test.hazard_ratio_interval)})"
    axes.set(
        title=title,
        xlabel=time_label(unit),
        ylabel="Share with no event",
        ylim=(0, 1.03),
        xlim=(-0.04 * end, 1.03 * end),
        xticks=ticks,
    )
    axes.tick_params(labelbottom=True)
    below.set_title("Number at risk", size=7.5)
    below.set_yticks(range(len(curves)), [_RISK_GROUPS[group][0] for group in curves])
    below.set_ylim(len(curves) - 0.5, -0.5)
    below.tick_params(left=False, bottom=False, labelbottom=False)
    below.spines[:].set_visible(False)
    key_below(figure, key)
    return figure, (
        "Kaplan-Meier curves of the test patients, divided at the training cohort's median risk score. Bands "
        "are 95% intervals and ticks mark censoring."
        + " Thin lines are the same division by rival models." * bool(rivals)
        + " Time is in the sample sheet's unit, which --time-unit can name." * (not unit)
    )


def ranking_comparison(table: pd.DataFrame, rivals: list[Rival]) -> tuple[Figure, str]:
    metric, rankings = table.columns[1], list(table.ranking.unique())
    figure, (left, right) = panels(FULL_WIDTH, 2.1, 2, sharey=True)
    for row, ranking in enumerate(rankings):
        own = table[table.ranking == ranking]
        if ranking == "random":
            strip(left, row, own[metric].tolist(), GREY)
        else:
            colour = CASE if ranking == "activity" else CONTROL
            left.hlines(row, own.low, own.high, color=colour)
            left.plot(own[metric], [row], "o", color=colour, ms=5)
    label_strips(
        left,
        [LABELS[name].capitalize() for name in rankings],
        f"{metric_heading(metric)} in the test cohort",
    )
    for each in rivals:
        right.hlines(rankings.index(each.ranking), each.interval[0], each.interval[1], color=INK)
        right.plot(each.difference, rankings.index(each.ranking), "o", color=INK, ms=5)
    right.axvline(0, color=GREY, ls="--", lw=0.8)
    right.set_xlabel("Lead of the activity score")
    for axes in (left, right):
        axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    return figure, (
        "Left: the same model on each ranking's top features, with 95% intervals; a grey dot is one random "
        "set. Right: the activity score is better only where the whole interval lies to the right of 0."
    )


def model_penalty(curve: PenaltyCurve) -> tuple[Figure, str]:
    figure, (axes,) = panels(4.6, 2.5)
    lambdas, deviance, error = (
        np.array(each, dtype=float) for each in (curve.lambdas, curve.deviance, curve.standard_error)
    )
    axes.fill_between(lambdas, deviance - error, deviance + error, color=CONTROL, alpha=0.15, lw=0)
    axes.plot(lambdas, deviance, color=CONTROL, marker="o", ms=2)
    axes.axvline(curve.chosen, color=CASE, ls="--")
    axes.set(title=f"Chosen λ = {curve.chosen:.3g}", ylabel="Cross-validated deviance")
    penalty_axis(axes)
    return figure, (
        "A larger λ keeps fewer terms. The band is one standard error. This curve comes from the training "
        "samples: it chooses λ, and does not measure performance."
    )
