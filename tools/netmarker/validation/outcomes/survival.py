"""Survival as the outcome: a Cox model, judged by its concordance and its risk groups."""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from netmarker.arrays import Bools, Floats, Ints
from netmarker.errors import InputError, counted
from netmarker.settings import Clinic, Design
from netmarker.solvers.l1 import Cox
from netmarker.solvers.newton import cox_likelihood, maximise
from netmarker.study.design import HIGH_RISK, LOW_RISK, FollowUp, follow_up, survival_times
from netmarker.study.study import Study
from netmarker.validation.absolute_risk import survival_report
from netmarker.validation.clinical import TrainingFacts
from netmarker.validation.concordance import MIN_TO_COMPARE, Z_95, Truth, concordance
from netmarker.validation.outcomes.base import Outcome, subject_count
from netmarker.validation.preprocessor import NewSamples


class Survival(Outcome):
    model, prediction, verdict, has_intercept = "cox", "risk_score", "risk_group", False

    def __init__(self, cohort: FollowUp) -> None:
        time, event = cohort.time, cohort.event
        self.cohort, self.marked, self.shuffled_as = cohort, event, np.zeros_like(event)
        self.loss, self.likelihood = Cox(time, event), cox_likelihood(time, event)
        self.fewest_subjects = subject_count(cohort, event)
        self.truth = Truth(np.ones_like(event), time, event, cohort.subjects)
        self.columns = {"time": time, "event": pd.array(event, dtype="Int64")}

    @classmethod
    def of(cls, study: Study, design: Design) -> Self:
        return cls(follow_up(study, design))

    def require(self, least: int, purpose: str) -> None:
        if self.fewest_subjects < least:
            raise InputError(
                f"{self.cohort.study.sheet}: only {self.fewest_subjects} events, and at least {least} are "
                f"needed {purpose}."
            )

    def training_predictions(self, fitted: Floats, held_out: Floats) -> Floats:
        """Scores have no intercept, so those of different folds could not be compared."""
        return fitted

    def cutoff(self, rule: str, predictions: Floats) -> float:
        return float(np.median(predictions))

    @staticmethod
    def link(score: Floats) -> Floats:
        return score

    @staticmethod
    def labels(design: Design) -> tuple[str, str]:
        return HIGH_RISK, LOW_RISK

    @staticmethod
    def known(new: NewSamples, design: Design) -> tuple[dict[str, Any], Truth]:
        time = event = np.full(len(new.reasons), np.nan)
        if design.time in new.everyone.samples or design.event in new.everyone.samples:
            time, event = survival_times(new.everyone, design)
        columns = {"time": time, "event": pd.array(event, dtype="Int64")}
        return columns, new.truth(~np.isnan(time + event), time, event == 1)

    @staticmethod
    def metrics(truth: Truth, predictions: Floats, cutoff: float) -> dict[str, Any]:
        return survival_metrics(truth, predictions, cutoff)

    def facts(self, predictions: Floats, design: Design, settings: Clinic) -> TrainingFacts:
        time, event = self.truth.time, self.truth.event
        horizon = design.horizon or float(f"{np.median(time[event]):.2g}")
        shift = predictions.mean()
        hazard = Cox(time, event).baseline_hazard(predictions - shift, np.array([horizon]))[0] / np.exp(shift)
        return TrainingFacts(horizon=horizon, hazard=float(hazard), time_unit=settings.time_unit)

    @staticmethod
    def clinical(
        truth: Truth,
        predictions: Floats,
        covariates: Floats,
        cutoff: float,
        facts: TrainingFacts | None,
        prevalence: float | None,
    ) -> dict[str, Any]:
        first, time, event, score = _by_patient(truth, predictions)
        strata = None if truth.strata is None else truth.strata[first]
        return survival_report(time, event, score, covariates[truth.rows][first], strata, facts)

    @staticmethod
    def curves(truth: Truth, predictions: Floats, cutoff: float) -> dict[str, dict[str, Floats]]:
        _, time, event, score = _by_patient(truth, predictions)
        groups = {HIGH_RISK: score > cutoff, LOW_RISK: score <= cutoff}
        return {name: kaplan_meier(time[rows], event[rows]) for name, rows in groups.items() if rows.any()}

    @staticmethod
    def obstacle(truth: Truth) -> str:
        within = "" if truth.strata is None else " in the same batch"
        return (
            f"it has {counted(truth.event.sum(), 'event')} and no comparable pairs: no patient{within} was "
            "followed past another's event"
        )


def _by_patient(truth: Truth, scores: Floats) -> tuple[Ints, Floats, Bools, Floats]:
    """Each subject's first sample, time and event, and the mean score of its samples."""
    _, first, subject = np.unique(truth.subjects, return_index=True, return_inverse=True)
    mean = np.bincount(subject, scores[truth.rows]) / np.bincount(subject)
    return first, truth.time[first], truth.event[first], mean


def survival_metrics(truth: Truth, all_scores: Floats, cutoff: float) -> dict[str, Any]:
    """Concordance of the scores, and the comparison of the risk groups above and below the cut-off.

    For the risk groups a subject counts once, by the mean score of its samples. A metric that the data
    do not define is NaN, such as the hazard ratio when one group has no event. So is any test that
    has too few events.
    """
    from lifelines.statistics import logrank_test

    value, interval = concordance(truth, all_scores)
    _, time, event, score = _by_patient(truth, all_scores)
    high = score > cutoff
    ratio, logrank_p = np.full(3, np.nan), np.nan
    enough = event.sum() >= MIN_TO_COMPARE
    if enough and 0 < high.sum() < len(high):
        logrank_p = logrank_test(time[high], time[~high], event[high], event[~high]).p_value
        fit = maximise(cox_likelihood(time, event), high[None, :, None].astype(np.float64))
        if fit.finite.all():
            ratio = np.exp(fit.coefficients[0, 0] + np.array([0, -Z_95, Z_95]) * fit.standard_errors[0, 0])
    return {
        "patients": len(time),
        "events": event.sum(),
        "concordance": value,
        "concordance_interval": interval,
        "hazard_ratio": ratio[0],
        "hazard_ratio_interval": ratio[1:],
        "logrank_p": logrank_p,
        "proportional_hazards_p": proportional_hazards_p(time, event, score) if enough else np.nan,
        "kaplan_meier": Survival.curves(truth, all_scores, cutoff),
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
