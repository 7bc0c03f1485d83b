"""Unpenalised logistic, linear and Cox regression, for many small models at once.

Designs are models x samples x terms. ``present`` (models x samples) is false where a model lacks a sample.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from netmarker.arrays import Bools, Floats, Ints

Derivatives = tuple[Floats, Floats, Floats]
"""Each model's log likelihood, score vector and information matrix."""
Likelihood = Callable[[Floats, Floats, Bools], Derivatives]

_ITERATIONS = 40


@dataclass(frozen=True, eq=False)
class Maximum:
    """``finite`` is false for a coefficient that grows without end, as under perfect separation."""

    coefficients: Floats
    standard_errors: Floats
    log_likelihood: Floats
    finite: Bools


def logistic_likelihood(y: Bools) -> Likelihood:
    def derivatives(x: Floats, beta: Floats, present: Bools) -> Derivatives:
        sign = np.where(y, 1.0, -1.0)
        margin = sign * (x @ beta[:, :, None])[:, :, 0]
        miss = expit(-margin) * present
        log_likelihood = -(np.logaddexp(0, -margin) * present).sum(axis=1)
        return log_likelihood, ((sign * miss)[:, None] @ x)[:, 0], _gram(x, miss * expit(margin))

    return derivatives


def gaussian_likelihood(y: Floats) -> Likelihood:
    """Least squares. Its standard errors are those at a residual variance of 1."""

    def derivatives(x: Floats, beta: Floats, present: Bools) -> Derivatives:
        residuals = (y - (x @ beta[:, :, None])[:, :, 0]) * present
        return (
            -np.square(residuals).sum(axis=1) / 2,
            (residuals[:, None] @ x)[:, 0],
            _gram(x, present.astype(np.float64)),
        )

    return derivatives


def cox_likelihood(time: Floats, event: Bools, weight: Floats | None = None) -> Likelihood:
    """The partial likelihood with Efron's handling of ties. ``weight`` scales each event's term."""
    order = np.lexsort((event, -time))
    events = np.flatnonzero(event[order])
    event_weight = 1.0 if weight is None else weight[order][events]
    # Latest first, so a risk set is a prefix. Tied events run from `first` to `last` among the events.
    negated = -time[order][events]
    first, last = np.searchsorted(negated, negated), np.searchsorted(negated, negated, side="right") - 1
    entry = np.searchsorted(negated, -time[order])

    def tied_sum(per_event: Floats) -> Floats:
        starts, tie = np.unique(first, return_inverse=True)
        return np.asarray(np.add.reduceat(per_event, starts, axis=1)[:, tie])

    def derivatives(x: Floats, beta: Floats, present: Bools) -> Derivatives:
        x, present = x[:, order], present[:, order]
        eta = (x @ beta[:, :, None])[:, :, 0]
        eta = np.maximum(eta - eta.max(axis=1, keepdims=True), -600)
        risk, seen = np.exp(eta) * present, present[:, events].astype(np.float64)
        before = seen.cumsum(axis=1) - seen
        fraction = (before - before[:, first]) / np.maximum(tied_sum(seen), 1)
        moments = np.dstack([risk, risk[:, :, None] * x])
        sums = moments.cumsum(axis=1)[:, events[last]] - fraction[:, :, None] * tied_sum(moments[:, events])
        total = np.where(seen > 0, sums[:, :, 0], 1)
        mean, term = sums[:, :, 1:] / total[:, :, None], seen * event_weight
        hazard = term / total
        exposure = np.pad(hazard[:, ::-1].cumsum(axis=1)[:, ::-1], ((0, 0), (0, 1)))[:, entry]
        exposure[:, events] -= tied_sum(hazard * fraction)
        log_likelihood = (term * (eta[:, events] - np.log(total))).sum(axis=1)
        score = (term[:, None] @ (x[:, events] - mean))[:, 0]
        return log_likelihood, score, _gram(x, exposure * risk) - _gram(mean, term)

    return derivatives


def _gram(x: Floats, weights: Floats) -> Floats:
    return np.asarray((x * weights[:, :, None]).transpose(0, 2, 1) @ x)


def maximise(likelihood: Likelihood, x: Floats, present: Bools | None = None) -> Maximum:
    """Newton's method with step halving. Terms should be scaled to about 1."""
    present = np.ones(x.shape[:2], dtype=bool) if present is None else present
    beta = np.zeros((len(x), x.shape[2]))
    value, score, information = likelihood(x, beta, present)
    # A trace of ridge keeps a term that has no information at 0, with a vast standard error.
    ridge = 1e-10 * np.eye(x.shape[2])
    step = np.linalg.solve(information + ridge, score[:, :, None])[:, :, 0]
    going: Ints = np.arange(len(x))
    for _ in range(_ITERATIONS):
        going = going[np.abs(step[going]).max(axis=1, initial=0) > 1e-8]
        if not len(going):
            break
        tried, score, curvature = likelihood(x[going], beta[going] + step[going], present[going])
        better = tried >= value[going] - 1e-10
        moved = going[better]
        beta[moved] += step[moved]
        value[moved], information[moved] = tried[better], curvature[better]
        step[moved] = np.linalg.solve(curvature[better] + ridge, score[better][:, :, None])[:, :, 0]
        step[going[~better]] /= 2
    errors = np.sqrt(np.abs(np.linalg.inv(information + ridge).diagonal(axis1=1, axis2=2)))
    return Maximum(beta, errors, value, (np.abs(step) < 1e-4) & (errors < 1e3))
