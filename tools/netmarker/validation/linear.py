"""An elastic net logistic, linear or Cox model with its penalty chosen by cross-validation."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from netmarker.arrays import Floats, Ints
from netmarker.parallel import serial_blas
from netmarker.settings import Validation
from netmarker.solvers.l1 import Logistic, Loss, cross_validate
from netmarker.solvers.newton import maximise
from netmarker.study.transforms import unit_columns
from netmarker.validation.outcomes.base import Outcome


@dataclass(frozen=True, eq=False)
class LinearFit:
    """Coefficients of the covariates and then the features, and each sample's out-of-fold score.

    ``penalties`` has the chosen one for each of the outcome's parts.
    """

    intercept: float
    coefficients: Floats
    held_out: Floats
    curve: dict[str, Any] | None
    penalties: tuple[float, ...]
    refitted: bool = False
    notes: tuple[str, ...] = ()


@serial_blas()
def covariate_weights(outcome: Outcome) -> Floats | None:
    """The coefficients of an unpenalised model on the covariates alone, if there are any."""
    if not outcome.cohort.coding:
        return None
    covariates = outcome.cohort.covariates
    spread = np.where(np.ptp(covariates, axis=0) > 0, covariates.std(axis=0), np.inf)
    x = (covariates - covariates.mean(axis=0)) / spread
    x = np.column_stack([x, np.ones(len(x))]) if outcome.has_intercept else x
    fitted = np.array([maximise(part.likelihood, x[None]).coefficients[0] for part in outcome.parts])
    weights = fitted[:, : len(spread)] / spread
    if len(weights) == 1:
        return np.asarray(weights[0])
    return np.column_stack([weights, fitted[:, -1] - weights @ covariates.mean(axis=0)])


@serial_blas()
def fit_linear(features: Floats, outcome: Outcome, settings: Validation) -> LinearFit:
    """Fit the path with the cohort's covariates unpenalised, and keep the model that the rule picks."""
    x, free = np.hstack([outcome.cohort.covariates, features]), outcome.cohort.covariates.shape[1]
    folds = outcome.penalty_folds(settings)
    validated = cross_validate(x, outcome.loss, folds, unpenalised=free, ridge=settings.ridge)
    path, index = validated.path, validated.best if settings.lambda_rule == "min" else validated.sparsest
    curve: dict[str, Any] = {
        "lambda": path.penalties,
        "deviance": validated.deviance,
        "standard_error": validated.standard_error,
        "chosen": path.penalties[index],
    }
    fit = LinearFit(
        float(path.intercepts[index]),
        path.coefficients(index),
        validated.held_out[:, index],
        curve,
        (curve["chosen"],),
    )
    if not fit.coefficients[free:].any():
        return replace(fit, notes=("Cross-validation selected no feature: none predicts the outcome.",))
    fit = replace(fit, notes=_cautions(x, fit.coefficients, free, outcome.loss))
    return _refitted(fit, x, outcome, folds) if settings.refit else fit


def _cautions(x: Floats, coefficients: Floats, free: int, loss: Loss) -> tuple[str, ...]:
    """Notes on perfect separation and on collinear features, which make a model easy to over-read."""
    notes, score = [], x @ coefficients
    if isinstance(loss, Logistic) and score[loss.y].min() > score[~loss.y].max():
        notes.append(
            "The model separates the training groups perfectly. Only the penalty limits its coefficients, "
            "and its probabilities may be too extreme."
        )
    features = x[:, free:]
    chosen = unit_columns(features[:, coefficients[free:] != 0])
    closeness = np.abs(chosen.T @ features) > 0.999 * np.sqrt(len(x)) * features.std(axis=0)
    if twins := int((closeness[:, np.ptp(features, axis=0) > 0].sum(axis=1) > 1).sum()):
        notes.append(
            f"Collinear features: {twins:,} of those selected have a near copy that would serve as well."
        )
    return tuple(notes)


def _refitted(fit: LinearFit, x: Floats, outcome: Outcome, folds: Ints) -> LinearFit:
    used = np.flatnonzero(fit.coefficients)
    mean, deviation = x[:, used].mean(axis=0), x[:, used].std(axis=0)
    z, first = (x[:, used] - mean) / deviation, int(outcome.has_intercept)
    z = np.column_stack([np.ones(len(z)), z]) if first else z
    # The model on all samples, and each fold's for out-of-fold scores, which are of use with an intercept.
    present = folds != np.arange(-1, folds.max() + 1 if first else 0)[:, None]
    models = maximise(outcome.likelihood, np.broadcast_to(z, (len(present), *z.shape)), present)
    if not models.finite[0].all():
        note = "The refit has no finite solution (separation or collinearity); the penalised model is kept."
        return replace(fit, notes=(note, *fit.notes))
    coefficients = np.zeros_like(fit.coefficients)
    coefficients[used] = models.coefficients[0, first:] / deviation
    intercept = float(models.coefficients[0, 0] - float(coefficients[used] @ mean)) if first else 0.0
    held_out = (z * models.coefficients[folds + 1]).sum(axis=1) if first else fit.held_out
    return replace(fit, intercept=intercept, coefficients=coefficients, held_out=held_out, refitted=True)
