"""What a clinical report asks of a classifier: calibration, net benefit and accuracy at a cut-off."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit, logit

from netmarker.arrays import Bools, Floats, Ints
from netmarker.solvers.newton import logistic_likelihood, maximise
from netmarker.study.covariates import orthonormal_basis
from netmarker.validation.concordance import MIN_TO_COMPARE, Z_95, Truth

THRESHOLDS = np.arange(1, 100) / 100
Estimate = dict[str, float]


@dataclass(frozen=True)
class TrainingFacts:
    """What the training cohort fixes for clinical use.

    For two groups: its ``share`` of cases, and the ``cutoff`` that has this ``specificity``. For survival:
    the cumulative ``hazard`` by the ``horizon`` at a risk score of 0.
    """

    share: float = 0.0
    specificity: float = 0.0
    cutoff: float = 0.0
    horizon: float = 0.0
    hazard: float = 0.0
    time_unit: str | None = None


def with_interval(value: float, error: float) -> Estimate:
    return {"estimate": value, "low": value - Z_95 * error, "high": value + Z_95 * error}


def as_ratio(logarithm: Estimate) -> Estimate:
    return {name: float(np.exp(value)) for name, value in logarithm.items()}


def share_of(hits: Bools, subjects: Ints) -> Estimate:
    """A proportion with Wilson's interval, for which a subject's samples count as one.

    >>> [round(float(each), 3) for each in share_of(np.arange(10) < 8, np.arange(10)).values()]
    [0.8, 0.49, 0.943]
    """
    share, count = float(hits.mean()), len(np.unique(subjects))
    extra = Z_95**2 / count
    error = np.sqrt(share * (1 - share) / count + extra / (4 * count)) / (1 + extra)
    return with_interval((share + extra / 2) / (1 + extra), error) | {"estimate": share}


def equal_groups(values: Floats, count: int) -> list[Bools]:
    """At most so many groups of about one size, from low to high, with ties kept together."""
    group = np.searchsorted(np.quantile(values, np.arange(1, count) / count), values)
    return [group == each for each in np.unique(group)]


def score_beside(score: Floats, covariates: Floats, strata: Ints | None) -> Floats:
    """Columns for a regression: the covariates and batches, and last the rest of the score, with SD 1."""
    if strata is not None:
        covariates = np.hstack([covariates, strata[:, None] == np.unique(strata)])
    basis = orthonormal_basis(covariates)
    own = score - score.mean() - basis @ (basis.T @ score)
    spread = own.std(ddof=1)
    return np.column_stack([basis * np.sqrt(len(own)), own / spread if spread > 1e-9 else 0 * own])


def _logistic(truth: Truth, terms: Floats) -> list[Estimate]:
    """The intercept and each term's coefficient. With repeated subjects, errors are robust ones too."""
    x = np.column_stack([np.ones(len(terms)), terms])
    fit = maximise(logistic_likelihood(truth.event), x[None])
    beta, errors = fit.coefficients[0], fit.standard_errors[0]
    if not fit.finite.all() or truth.smaller_class < MIN_TO_COMPARE:
        return [with_interval(np.nan, np.nan)] * len(beta)
    if len(np.unique(truth.subjects)) < len(x):
        fitted, sums = expit(x @ beta), np.zeros((truth.subjects.max() + 1, len(beta)))
        np.add.at(sums, truth.subjects, x * (truth.event - fitted)[:, None])
        influence = np.linalg.solve(x.T * fitted * (1 - fitted) @ x, sums.T)
        errors = np.maximum(errors, np.linalg.norm(influence, axis=1))
    return list(map(with_interval, beta, errors))


def net_benefit(found: Floats | float, false: Floats | float) -> Floats:
    """From the shares of all patients who are treated rightly and wrongly (Vickers and Elkin 2006)."""
    return np.asarray(found - false * THRESHOLDS / (1 - THRESHOLDS))


def _at_cutoff(truth: Truth, probability: Floats, cutoff: float, prevalence: float) -> dict[str, Any]:
    right = (probability > cutoff) == truth.event
    sensitivity, specificity = (
        share_of(right[rows], truth.subjects[rows]) for rows in (truth.event, ~truth.event)
    )
    found, cleared = prevalence * sensitivity["estimate"], (1 - prevalence) * specificity["estimate"]
    called = found + 1 - prevalence - cleared
    return {
        "cutoff": cutoff,
        "sensitivity": sensitivity,
        "specificity": specificity,
        "ppv": found / called if called > 1e-12 else np.nan,
        "npv": cleared / (1 - called) if called < 1 - 1e-12 else np.nan,
    }


def class_report(
    truth: Truth,
    probability: Floats,
    covariates: Floats,
    cutoff: float,
    known: TrainingFacts | None,
    prevalence: float | None,
) -> dict[str, Any]:
    """The calibration line is that of R's ``rms::val.prob``.

    For the decision curve at a stated ``prevalence``, probabilities are moved to it from the training share.
    """
    is_case, log_odds = truth.event, logit(probability.clip(1e-15, 1 - 1e-15))
    intercept, slope = _logistic(truth, log_odds[:, None])
    risk = expit(log_odds + logit(prevalence) - logit(known.share)) if prevalence and known else probability
    share = prevalence or float(is_case.mean())
    treated = risk[:, None] >= THRESHOLDS
    cutoffs = [cutoff, *([known.cutoff] if known else [])]
    return {
        "ratio": as_ratio(_logistic(truth, score_beside(log_odds, covariates, truth.strata))[-1]),
        "brier": np.square(probability - is_case).mean(),
        "brier_of_chance": is_case.var(),
        "intercept": intercept,
        "slope": slope,
        "observed": share_of(is_case, truth.subjects),
        "expected": probability.mean(),
        "calibration": [
            {"expected": probability[rows].mean(), "observed": share_of(is_case[rows], truth.subjects[rows])}
            for rows in equal_groups(probability, int(np.clip(len(is_case) // 15, 2, 10)))
        ],
        "prevalence": share,
        "net_benefit": net_benefit(
            share * treated[is_case].mean(axis=0), (1 - share) * treated[~is_case].mean(axis=0)
        ),
        "cutoffs": [_at_cutoff(truth, probability, each, share) for each in cutoffs],
        "target_specificity": known and known.specificity,
    }
