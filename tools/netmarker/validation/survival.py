"""Judging risk scores against known survival."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from netmarker.arrays import Bools, Floats
from netmarker.errors import counted
from netmarker.settings import Design
from netmarker.solvers.newton import cox_likelihood, maximise
from netmarker.study.design import HIGH_RISK, LOW_RISK, FollowUp, survival_times
from netmarker.validation.classes import Evaluation, called, joined_rows
from netmarker.validation.concordance import MIN_TO_COMPARE, Z_95, Truth, added_value, concordance
from netmarker.validation.preprocessor import NewSamples


def known_survival(new: NewSamples, design: Design) -> tuple[Floats, Floats]:
    """The new samples' times and events, NaN where their sheet does not say."""
    if design.time not in new.everyone.samples and design.event not in new.everyone.samples:
        return np.full(len(new.reasons), np.nan), np.full(len(new.reasons), np.nan)
    return survival_times(new.everyone, design)


def survival_truth(new: NewSamples, design: Design) -> Truth:
    """The outcomes that may judge a risk score."""
    time, event = known_survival(new, design)
    return new.truth(~np.isnan(time + event), time, event == 1)


def judge_survival(
    design: Design,
    cutoff: float,
    train: tuple[FollowUp, Floats] | None,
    test: tuple[NewSamples, Floats] | None,
) -> Evaluation:
    """Tabulate each cohort's risk scores. Figures come from the test cohort alone."""
    parts, figures, obstacle = [], None, None
    if train:
        cohort, score = train
        cells = {"sample": cohort.study.sample_ids, "cohort": "train", "time": cohort.time}
        parts.append(pd.DataFrame(cells | {"event": cohort.event.astype(float), "risk_score": score}))
    if test:
        new, score = test
        time, event = known_survival(new, design)
        parts.append(new.table("risk_score", score, time=time, event=event))
        truth = survival_truth(new, design)
        if truth.comparable:
            figures = survival_figures(truth, score, cutoff)
            figures |= added_value(truth, score, new.baseline, delong=False)
        elif truth.rows.any():
            within = "" if truth.strata is None else " in the same batch"
            obstacle = (
                f"it has {counted(truth.event.sum(), 'event')} and no comparable pairs: no "
                f"patient{within} is known to outlast an event"
            )
    table = joined_rows(parts).astype({"event": "Int64"})
    table.insert(5, "risk_group", called(table.risk_score, cutoff, HIGH_RISK, LOW_RISK))
    return Evaluation(table, figures, obstacle)


def survival_figures(truth: Truth, all_scores: Floats, cutoff: float) -> dict[str, Any]:
    """Concordance of the scores, and the comparison of the risk groups above and below the cut-off.

    For the risk groups a subject counts once, by the mean score of its samples. A metric that the data
    do not define is NaN, such as the hazard ratio when one group has no event. So is any test that
    has too few events.
    """
    from lifelines.statistics import logrank_test

    value, interval = concordance(truth, all_scores)
    _, first, subject = np.unique(truth.subjects, return_index=True, return_inverse=True)
    time, event = truth.time[first], truth.event[first]
    score = np.bincount(subject, all_scores[truth.rows]) / np.bincount(subject)
    high = score > cutoff
    ratio, logrank_p = np.full(3, np.nan), np.nan
    enough = event.sum() >= MIN_TO_COMPARE
    if enough and 0 < high.sum() < len(high):
        logrank_p = logrank_test(time[high], time[~high], event[high], event[~high]).p_value
        fit = maximise(cox_likelihood(time, event), high[None, :, None].astype(np.float64))
        if fit.finite.all():
            ratio = np.exp(fit.coefficients[0, 0] + np.array([0, -Z_95, Z_95]) * fit.standard_errors[0, 0])
    groups = {HIGH_RISK: high, LOW_RISK: ~high}
    return {
        "patients": len(time),
        "events": event.sum(),
        "concordance": value,
        "concordance_interval": interval,
        "hazard_ratio": ratio[0],
        "hazard_ratio_interval": ratio[1:],
        "logrank_p": logrank_p,
        "proportional_hazards_p": proportional_hazards_p(time, event, score) if enough else np.nan,
        "kaplan_meier": {
            name: kaplan_meier(time[rows], event[rows]) for name, rows in groups.items() if rows.any()
        },
    }


def kaplan_meier(time: Floats, event: Bools) -> dict[str, Floats]:
    """The curve at 0 and at each observed time, with its 95% log-log band and the numbers at risk."""
    from lifelines import KaplanMeierFitter

    fit = KaplanMeierFitter().fit(time, event)
    low, high = fit.confidence_interval_.to_numpy().T
    counts = {name: fit.event_table[name].to_numpy() for name in ("at_risk", "censored")}
    return {
        "time": fit.timeline,
        "survival": fit.survival_function_.iloc[:, 0].to_numpy(),
        "low": low,
        "high": high,
        **counts,
    }


def proportional_hazards_p(time: Floats, event: Bools, score: Floats) -> float:
    """The score test that the risk score's effect does not drift with time, as R's ``cox.zph``.

    The drift is linear in one minus the Kaplan-Meier curve: Grambsch and Therneau (1994), Biometrika
    81, 515-526. lifelines has only the older approximation of this test.
    """
    if np.ptp(score) == 0:
        return np.nan
    x, present = ((score - score.mean()) / score.std())[None, :, None], np.ones((1, len(time)), dtype=bool)
    fit, curve = maximise(cox_likelihood(time, event), x), kaplan_meier(time, event)
    drift = 1 - np.append(1, curve["survival"])[np.searchsorted(curve["time"], time)]
    (_, _, plain), (_, u, mixed), (_, _, squared) = (
        cox_likelihood(time, event, (drift - drift[event].mean()) ** power)(x, fit.coefficients, present)
        for power in range(3)
    )
    if not fit.finite.all() or (variance := (squared - mixed**2 / plain).item()) < 1e-12:
        return np.nan
    return float(chdtrc(1, u.item() ** 2 / variance))
