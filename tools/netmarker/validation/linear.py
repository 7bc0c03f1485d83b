"""An L1 logistic or Cox model with its penalty chosen by cross-validation."""

import warnings
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from netmarker.arrays import Floats, Ints
from netmarker.errors import InputError
from netmarker.parallel import serial_blas, stream
from netmarker.settings import FOLDS, Validation
from netmarker.solvers.l1 import Cox, Logistic, Loss, cross_validate
from netmarker.solvers.newton import cox_likelihood, logistic_likelihood, maximise
from netmarker.study.design import Contrast, FollowUp
from netmarker.study.folds import assign_folds
from netmarker.study.transforms import unit_columns


@dataclass(frozen=True, eq=False)
class LinearFit:
    """Coefficients of the covariates and then the features, and each sample's out-of-fold score."""

    intercept: float
    coefficients: Floats
    held_out: Floats
    curve: dict[str, object]
    refitted: bool = False
    notes: tuple[str, ...] = ()


def loss_of(cohort: Contrast | FollowUp) -> Loss:
    return Logistic(cohort.is_case) if isinstance(cohort, Contrast) else Cox(cohort.time, cohort.event)


def stratified_folds(cohort: Contrast | FollowUp, count: int | None, seed: int, option: str) -> Ints:
    """Folds that each hold both classes, or an event. With no count, each subject is a fold."""
    least, purpose = (3, "to leave one out") if count is None else (max(count, 3), f"for {option} {count}")
    if isinstance(cohort, Contrast):
        cohort.require(least, purpose)
    elif (events := len(np.unique(cohort.subjects[cohort.event]))) < least:
        raise InputError(
            f"{cohort.study.sheet}: only {events} events, and at least {least} are needed {purpose}."
        )
    stratum = cohort.is_case if isinstance(cohort, Contrast) else cohort.event
    return (
        cohort.subjects
        if count is None
        else assign_folds(stratum, cohort.subjects, count, stream(seed, option))
    )


def with_folds(cohort: Contrast | FollowUp, settings: Validation) -> Validation:
    """The settings with their number of folds. If none was given, a small group gets fewer than usual."""
    sides = (cohort.is_case, ~cohort.is_case) if isinstance(cohort, Contrast) else (cohort.event,)
    fewest = min(len(np.unique(cohort.subjects[rows])) for rows in sides)
    return replace(settings, folds=settings.folds or min(FOLDS, max(3, fewest)))


def penalty_folds(cohort: Contrast | FollowUp, settings: Validation) -> Ints:
    count = None if settings.leave_one_out else with_folds(cohort, settings).folds
    return stratified_folds(cohort, count, settings.seed, "--folds")


@serial_blas()
def covariate_weights(cohort: Contrast | FollowUp) -> Floats | None:
    """The coefficients of an unpenalised model on the covariates alone, if there are any."""
    if not cohort.coding:
        return None
    spread = np.where(np.ptp(cohort.covariates, axis=0) > 0, cohort.covariates.std(axis=0), np.inf)
    x = (cohort.covariates - cohort.covariates.mean(axis=0)) / spread
    if isinstance(cohort, Contrast):
        likelihood, x = logistic_likelihood(cohort.is_case), np.column_stack([x, np.ones(len(x))])
    else:
        likelihood = cox_likelihood(cohort.time, cohort.event)
    return np.asarray(maximise(likelihood, x[None]).coefficients[0, : len(spread)] / spread)


def fit_linear(features: Floats, cohort: Contrast | FollowUp, settings: Validation) -> LinearFit:
    """Fit the path with the cohort's covariates unpenalised, and keep the model that the rule picks."""
    x, loss, free = np.hstack([cohort.covariates, features]), loss_of(cohort), cohort.covariates.shape[1]
    folds = penalty_folds(cohort, settings)
    with serial_blas():
        validated = cross_validate(x, loss, folds, unpenalised=free)
        path, index = validated.path, validated.best if settings.lambda_rule == "min" else validated.sparsest
        curve: dict[str, object] = {
            "lambda": path.penalties,
            "deviance": validated.deviance,
            "standard_error": validated.standard_error,
            "chosen": path.penalties[index],
        }
        fit = LinearFit(
            float(path.intercepts[index]), path.coefficients(index), validated.held_out[:, index], curve
        )
        if not fit.coefficients[free:].any():
            return replace(fit, notes=("Cross-validation selected no feature: none predicts the outcome.",))
        fit = replace(fit, notes=_cautions(x, fit.coefficients, free, loss))
        return _refitted(fit, x, loss, folds) if settings.refit else fit


def _cautions(x: Floats, coefficients: Floats, free: int, loss: Loss) -> tuple[str, ...]:
    """What makes a sound model easy to over-read."""
    notes, score = [], x @ coefficients
    if isinstance(loss, Logistic) and score[loss.y].min() > score[~loss.y].max():
        notes.append(
            "The model separates the training groups perfectly. Only the penalty limits its coefficients, "
            "and its probabilities may be too sure."
        )
    features = x[:, free:]
    chosen = unit_columns(features[:, coefficients[free:] != 0])
    closeness = np.abs(chosen.T @ features) > 0.999 * np.sqrt(len(x)) * features.std(axis=0)
    if twins := int((closeness[:, np.ptp(features, axis=0) > 0].sum(axis=1) > 1).sum()):
        notes.append(
            f"Collinear with another candidate that would serve as well: {twins:,} of the selected features."
        )
    return tuple(notes)


def _refitted(fit: LinearFit, x: Floats, loss: Loss, folds: Ints) -> LinearFit:
    used = np.flatnonzero(fit.coefficients)
    mean, deviation = x[:, used].mean(axis=0), x[:, used].std(axis=0)
    z = (x[:, used] - mean) / deviation
    intercept, held_out = 0.0, fit.held_out
    if isinstance(loss, Cox):
        slopes = _cox_slopes(z, loss)
    else:
        # The model on all samples, and each fold's for the out-of-fold scores.
        z = np.column_stack([np.ones(len(z)), z])
        present = folds != np.arange(-1, folds.max() + 1)[:, None]
        models = maximise(logistic_likelihood(loss.y), np.broadcast_to(z, (len(present), *z.shape)), present)
        slopes = models.coefficients[0, 1:] if models.finite[0].all() else None
        intercept, held_out = models.coefficients[0, 0], (z * models.coefficients[folds + 1]).sum(axis=1)
    if slopes is None:
        note = "The refit has no finite solution (separation or collinearity); the penalised model is kept."
        return replace(fit, notes=(note, *fit.notes))
    coefficients = np.zeros_like(fit.coefficients)
    coefficients[used] = slopes / deviation
    intercept -= float(coefficients[used] @ mean)
    return replace(
        fit, intercept=float(intercept), coefficients=coefficients, held_out=held_out, refitted=True
    )


def _cox_slopes(z: Floats, loss: Cox) -> Floats | None:
    from lifelines import CoxPHFitter
    from lifelines.exceptions import ConvergenceError, ConvergenceWarning

    frame = pd.DataFrame(z).rename(columns=str).assign(time=loss.time, event=loss.event)
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        warnings.simplefilter("error", ConvergenceWarning)
        try:
            model = CoxPHFitter().fit(
                frame, "time", "event", fit_options={"precision": 1e-9, "r_precision": 1e-12}
            )
        except (ConvergenceError, ConvergenceWarning, np.linalg.LinAlgError):
            return None
    return np.asarray(model.params_) if (model.standard_errors_ < 100).all() else None
