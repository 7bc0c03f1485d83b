"""What a clinical report asks of a Cox model: risks at a horizon, their calibration, and AUC over time.

Patients who were censored early are made up for by weights from the censoring's own Kaplan-Meier curve, as
in Uno et al. (2007), J Am Stat Assoc 102, 527-537.
"""

import warnings
from typing import Any

import numpy as np
import scipy  # which loads the slow scipy.stats only when it is used

from netmarker.arrays import Bools, Floats, Ints
from netmarker.solvers.newton import cox_likelihood, maximise
from netmarker.validation.clinical import (
    THRESHOLDS,
    Estimate,
    TrainingFacts,
    as_ratio,
    equal_groups,
    net_benefit,
    score_beside,
    share_of,
    with_interval,
)
from netmarker.validation.concordance import LARGE_CLASS, MIN_TO_COMPARE, Truth, score_interval


def absolute_risk(score: Floats, known: TrainingFacts) -> Floats:
    """The chance of an event by the horizon."""
    return np.asarray(-np.expm1(-known.hazard * np.exp(score.clip(max=500))))


def _curve(time: Floats, event: Bools) -> Any:
    return scipy.stats.ecdf(scipy.stats.CensoredData.right_censored(time, ~event)).sf


def _observed_risk(time: Floats, event: Bools, horizon: float) -> Estimate:
    """By Kaplan and Meier, with a log-log interval, or Wilson's where all or none had an event."""
    curve = _curve(time, event)
    if (risk := 1 - float(curve.evaluate(horizon))) in (0, 1):
        followed = max(int(((time >= horizon) | event).sum()), 1)
        return share_of(np.full(followed, bool(risk)), np.arange(followed))
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        band = curve.confidence_interval(method="log-log")
    low, high = (1 - float(each.evaluate(horizon)) for each in (band.high, band.low))
    return {"estimate": risk, "low": low, "high": high}


def _weights(time: Floats, event: Bools, at: float) -> Floats:
    """One over the chance of being followed to the event, or past ``at``. Events precede tied censorings."""
    followed = _curve(np.where(event, np.nextafter(time, -np.inf), time), ~event).evaluate(
        np.minimum(time, at)
    )
    return np.asarray(np.divide(event | (time > at), followed, out=np.zeros(len(time)), where=followed > 0))


def auc_at(time: Floats, event: Bools, score: Floats, at: float) -> Estimate:
    """How often a patient with an event by then scores above one who is still free of it.

    The interval is DeLong's with the weights taken as known, and is widened as that of any small AUC is.
    """
    cases, controls = event & (time <= at), time > at
    if min(cases.sum(), controls.sum()) < MIN_TO_COMPARE:
        return with_interval(np.nan, np.nan)
    weights = _weights(time, event, at)[cases]
    weights /= weights.sum()
    right = (np.sign(score[cases, None] - score[controls]) + 1) / 2
    value = float(weights @ right.mean(axis=1))
    error = np.hypot(
        np.linalg.norm(weights * (right.mean(axis=1) - value)),
        (weights @ right).std() / np.sqrt(controls.sum()),
    )
    found, known = with_interval(value, error), cases | controls
    bounds = [max(found["low"], 0), min(found["high"], 1)]
    if min(cases.sum(), controls.sum()) < LARGE_CLASS or not error:
        bounds += score_interval(Truth.of_classes(known, cases[known], np.arange(known.sum())), value)
    return found | {"low": min(bounds), "high": max(bounds)}


def _cox(time: Floats, event: Bools, x: Floats) -> Estimate:
    """The last term's coefficient."""
    fit = maximise(cox_likelihood(time, event), x[None])
    if not fit.finite[0, -1] or event.sum() < MIN_TO_COMPARE:
        return with_interval(np.nan, np.nan)
    return with_interval(fit.coefficients[0, -1], fit.standard_errors[0, -1])


def survival_report(
    time: Floats,
    event: Bools,
    score: Floats,
    covariates: Floats,
    strata: Ints | None,
    known: TrainingFacts | None,
) -> dict[str, Any]:
    """There is a row for each patient. Nothing is said of a horizon that too few are followed past."""
    times = np.unique(np.quantile(time[event], np.arange(1, 10) / 10, method="lower"))
    report = {
        "ratio": as_ratio(_cox(time, event, score_beside(score, covariates, strata))),
        "slope": _cox(time, event, (score - score.mean())[:, None]),
        "auc_over_time": [{"time": at, "auc": auc_at(time, event, score, at)} for at in times],
    }
    if known is None or (time > known.horizon).sum() < MIN_TO_COMPARE or event.sum() < MIN_TO_COMPARE:
        return report
    horizon, risk = known.horizon, absolute_risk(score, known)
    failed, observed = event & (time <= horizon), _observed_risk(time, event, horizon)
    weights, found = _weights(time, event, horizon), np.zeros(len(THRESHOLDS))
    treated = risk >= THRESHOLDS[:, None]
    for index, rows in enumerate(treated):
        # Kaplan-Meier says nothing of a time that no patient reached.
        reached = rows.any() and (time[rows].max() >= horizon or event[rows][time[rows].argmax()])
        risk_there = 1 - _curve(time[rows], event[rows]).evaluate(horizon) if reached else np.nan
        found[index] = rows.mean() * risk_there if rows.any() else 0
    return report | {
        "auc": auc_at(time, event, score, horizon),
        "brier": (weights * np.square(risk - failed)).mean(),
        "brier_of_chance": (weights * np.square(observed["estimate"] - failed)).mean(),
        "observed": observed,
        "expected": risk.mean(),
        "calibration": [
            {"expected": risk[rows].mean(), "observed": _observed_risk(time[rows], event[rows], horizon)}
            for rows in equal_groups(risk, int(np.clip(failed.sum() // 8, 2, 10)))
            if time[rows].max() >= horizon or event[rows][time[rows].argmax()]
        ],
        "prevalence": observed["estimate"],
        "net_benefit": net_benefit(found, treated.mean(axis=1) - found),
    }
