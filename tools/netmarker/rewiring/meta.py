"""Joining cohorts: random effects for the features' levels, and combined p-values for rewiring."""

import numpy as np
import pandas as pd
from scipy.special import chdtrc, gammaln, ndtr, ndtri

from netmarker.arrays import Floats, Ints
from netmarker.study.detection import benjamini_hochberg
from netmarker.validation.concordance import Z_95

_STEPS, _TOLERANCE = 1000, 1e-10


def hedges_factor(freedom: float) -> float:
    """The correction of a standardised difference's bias (Hedges 1981, J Educ Stat 6, 107-128).

    >>> round(hedges_factor(10), 4)
    0.9227
    """
    return float(np.exp(gammaln(freedom / 2) - gammaln((freedom - 1) / 2)) / np.sqrt(freedom / 2))


def random_effects(effects: Floats, variances: Floats) -> pd.DataFrame:
    """Each row's pooled effect. A column is a cohort, and NaN a cohort that lacks the feature.

    The variance τ² between cohorts is by restricted maximum likelihood, and the interval is Wald's, as in R's
    ``metafor::rma``. ``i2`` is the percentage of the variation that lies between the cohorts.

    >>> pooled = random_effects(np.array([[0.0, 1, 2]]), np.full((1, 3), 0.25))
    >>> pooled[["effect", "tau2", "i2"]].round(6).to_numpy().tolist()
    [[1.0, 0.75, 75.0]]
    """
    known = np.isfinite(effects + variances) & (variances > 0)
    y, v, cohorts = np.where(known, effects, 0), np.where(known, variances, np.inf), known.sum(axis=1)
    several, tau2, typical = cohorts > 1, np.zeros(len(y)), np.full(len(y), np.nan)
    tau2[several] = _between(y[several], v[several])
    fixed = 1 / v[several]
    typical[several] = (cohorts[several] - 1) / (
        fixed.sum(axis=1) - np.square(fixed).sum(axis=1) / fixed.sum(axis=1)
    )
    (mean, error), heterogeneity = (
        _weighted(y, v + tau2[:, None]),
        np.square(y - _weighted(y, v)[0][:, None]) / v,
    )
    p = 2 * ndtr(-np.abs(mean / error))
    columns = {
        "effect": mean,
        "low": mean - Z_95 * error,
        "high": mean + Z_95 * error,
        "p_value": p,
        "q_value": benjamini_hochberg(p),
        "i2": 100 * tau2 / (tau2 + typical),
        "cohorts": cohorts,
        "standard_error": error,
        "tau2": tau2,
        "heterogeneity_p_value": np.where(
            several, chdtrc(np.maximum(cohorts - 1, 1), heterogeneity.sum(axis=1)), np.nan
        ),
    }
    return pd.DataFrame(columns)


def _weighted(y: Floats, variances: Floats) -> tuple[Floats, Floats]:
    total = (1 / variances).sum(axis=1)
    return (y / variances).sum(axis=1) / total, 1 / np.sqrt(total)


def _between(y: Floats, v: Floats) -> Floats:
    """Fisher scoring from Hedges's moment estimate, with each step halved until the likelihood rises."""

    def at(tau2: Floats, rows: Ints) -> tuple[Floats, Floats]:
        """The restricted log likelihood, and the step."""
        w = 1 / (v[rows] + tau2[:, None])
        total, squares, cubes = (np.power(w, power).sum(axis=1) for power in (1, 2, 3))
        residuals = y[rows] - ((w * y[rows]).sum(axis=1) / total)[:, None]
        logs = np.log(w, out=np.zeros_like(w), where=w > 0).sum(axis=1)
        score = np.square(w * residuals).sum(axis=1) - total + squares / total
        information = squares - 2 * cubes / total + (squares / total) ** 2
        return logs - np.log(total) - (w * np.square(residuals)).sum(axis=1), score / information

    known, going = np.isfinite(v), np.arange(len(y))
    tau2 = (y.var(axis=1, ddof=1, where=known) - v.mean(axis=1, where=known)).clip(min=0)
    value, step = at(tau2, going)
    for _ in range(_STEPS):
        tried = (tau2[going] + step[going]).clip(min=0)
        moving = np.abs(tried - tau2[going]) > _TOLERANCE * (tau2[going] + v[going].min(axis=1))
        going, tried = going[moving], tried[moving]
        if not len(going):
            break
        fresh, next_step = at(tried, going)
        better = fresh > value[going]
        step[going] = np.where(better, next_step, step[going] / 2)
        tau2[going[better]], value[going[better]] = tried[better], fresh[better]
    # The likelihood can have a second peak, at no heterogeneity at all.
    return np.where(at(np.zeros(len(y)), np.arange(len(y)))[0] > value, 0, tau2)


def signed_z(p: Floats, delta: Floats) -> Floats:
    return np.asarray(-np.sign(delta) * ndtri(p / 2))


def fisher_p(minus_logs: Floats, cohorts: Floats) -> Floats:
    """Fisher's combination, from each sum of −log p.

    >>> fisher_p(-np.log([0.05 * 0.05]), np.array([2])).round(4).tolist()
    [0.0175]
    """
    return np.asarray(chdtrc(2 * cohorts, 2 * minus_logs))
