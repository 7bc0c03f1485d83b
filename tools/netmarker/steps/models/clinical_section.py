"""A model's calibration and use in decisions, in the report."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from netmarker.report.content import Part
from netmarker.report.figures.canvas import FULL_WIDTH, key_below, panels, stroke
from netmarker.report.palette import CONTROL, GREY, INK
from netmarker.settings import Design
from netmarker.steps.models import ClassifierResult, CoxResult
from netmarker.steps.models.clinical import Clinical, Estimate
from netmarker.steps.models.figures import time_label
from netmarker.validation.clinical import THRESHOLDS, net_benefit


def show_clinical(
    result: ClassifierResult | CoxResult, found: Clinical, name: str, title: str, part: Part
) -> None:
    survival = result if isinstance(result, CoxResult) else None
    risks = f"risks by {survival.when}" if survival and survival.horizon else "probabilities"
    if found.observed and found.slope.estimate is not None:
        faults, lines = " and ".join(found.faults), found.sentences
        if not survival and found.observed.side_of(found.expected or 0):
            lines.append(
                "A model keeps the training cohort's share of cases, which may not be this cohort's."
            )
        verdict = f"No: they are {faults}." if faults else "They are not clearly off."
        part.answer(f"{title}: are its {risks} right?", verdict, "no" if faults else "neutral", lines)
    if found.observed:
        part.plot(
            f"{name}-calibration", f"{title}: calibration and decision curve", _calibration, found, risks
        )
    elif survival and survival.horizon:
        part.notes.append(
            f"{title}: too few test patients have events, or are followed past {survival.when}, to judge its "
            "risks."
        )
    if survival and sum(each.auc.estimate is not None for each in found.auc_over_time) > 1:
        part.plot(f"{name}-over-time", f"{title}: AUC over time", _over_time, found, survival.time_unit)
    adjusted = ", adjusted for the covariates" if result.used(Design).covariates else ""
    rows: dict[str, Estimate | float | None] = {
        f"{'Hazard' if survival else 'Odds'} ratio per SD of the score{adjusted}": found.ratio,
        "Calibration slope": found.slope,
        "Calibration intercept": found.intercept,
        "Mean predicted risk": found.expected,
        "Observed risk": found.observed,
        "Brier score": found.brier,
        "Brier score with one risk for all": found.brier_of_chance,
        "Time-dependent AUC": found.auc,
    }
    cells = [
        (metric, *((own.estimate, own.low, own.high) if isinstance(own, Estimate) else (own, None, None)))
        for metric, own in rows.items()
        if own is not None
    ]
    headings = {"metric": "Metric", "estimate": "Value", "low": "From", "high": "To"}
    table = pd.DataFrame(cells, columns=list(headings)).astype(dict.fromkeys(list(headings)[1:], float))
    at = f" Risks, the Brier score and the AUC are by {survival.when}." if survival and found.observed else ""
    caption = f"In the test cohort, with 95% intervals. A dash means that it cannot be computed.{at}"
    part.table(f"{name}-clinical", f"{title}: calibration and effect", caption, table, headings)
    if found.cutoffs:
        _show_cutoffs(found, name, title, part)


def _show_cutoffs(found: Clinical, name: str, title: str, part: Part) -> None:
    kinds = ["The model's own", f"For specificity {found.target_specificity or 0:.1%}".replace(".0%", "%")]
    cells = [
        (kind, own.cutoff, own.sensitivity.text(".0%"), own.specificity.text(".0%"), own.ppv, own.npv)
        for kind, own in zip(kinds, found.cutoffs, strict=False)
    ]
    headings = {
        "kind": "Cut-off",
        "cutoff": "Above",
        "sensitivity": "Sensitivity",
        "specificity": "Specificity",
    }
    headings |= {"ppv": "PPV", "npv": "NPV"}
    caption = (
        "The cut-offs were fixed in the training cohort, and are judged in the test cohort, with 95% "
        "intervals. The positive and negative predictive values are at a prevalence of "
        f"{found.prevalence:.3g}, which --prevalence sets."
    )
    table = pd.DataFrame(cells, columns=list(headings)).astype({"ppv": float, "npv": float})
    part.table(f"{name}-cutoffs", f"{title}: at a cut-off", caption, table, headings)


def _with_bars(axes: Axes, x: list[float], estimates: list[Estimate]) -> None:
    value, low, high = np.array([[each.estimate, each.low, each.high] for each in estimates], dtype=float).T
    axes.vlines(x, low, high, color=CONTROL, lw=0.8)
    axes.plot(x, value, "o-", color=CONTROL, ms=4, lw=1)


def _calibration(found: Clinical, risks: str) -> tuple[Figure, str]:
    figure, (left, right) = panels(FULL_WIDTH, 3.4, 2)
    left.plot([0, 1], [0, 1], color=GREY, ls="--", lw=0.8)
    _with_bars(
        left, [each.expected for each in found.calibration], [each.observed for each in found.calibration]
    )
    left.set(
        title=f"Slope {found.slope.text()}",
        xlabel="Predicted",
        ylabel="Observed",
        xlim=(-0.02, 1.02),
        ylim=(-0.02, 1.02),
    )
    share, benefit = found.prevalence or 0.01, np.array(found.net_benefit, dtype=float)
    right.axhline(0, color=INK, lw=0.8)
    right.plot(THRESHOLDS, net_benefit(share, 1 - share), color=GREY, ls="--")
    right.plot(THRESHOLDS, benefit, color=CONTROL)
    right.set(
        title=f"At an overall risk of {share:.3g}",
        xlabel="Risk at which one would act",
        ylabel="Net benefit",
        xlim=(0, min(1, 0.15 + 5 * share)),
        ylim=(-0.15 * share, 1.05 * share),
    )
    key = [
        (stroke(CONTROL), "The model"),
        (stroke(GREY, "--"), "Act on all"),
        (stroke(INK, width=0.8), "Act on none"),
    ]
    key_below(figure, key)
    return figure, (
        f"Left: the predicted {risks} against what happened, in test groups of about equal size, with 95% "
        "intervals. Right: the model helps a decision only where its line is above both of the others."
    )


def _over_time(found: Clinical, unit: str | None) -> tuple[Figure, str]:
    figure, (axes,) = panels(4.6, 2.6)
    axes.axhline(0.5, color=GREY, ls="--", lw=0.8)
    _with_bars(axes, [each.time for each in found.auc_over_time], [each.auc for each in found.auc_over_time])
    axes.set(xlabel=time_label(unit), ylabel="AUC", xlim=(0, None))
    return (
        figure,
        "How well the score tells test patients with an event by each time from those still free of one.",
    )
