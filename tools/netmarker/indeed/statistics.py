"""Tests of each feature on its own. Samples are rows, features are columns, and NaN is missing.

Each returns the effect, the statistic and the two-sided p-value, with NaN where a feature has too few
values or does not vary.
"""

from typing import NamedTuple

import numpy as np
import scipy  # which loads the slow scipy.stats only when it is used
from scipy.special import fdtrc, ndtr, stdtr

from netmarker.arrays import Bools, Floats, Ints
from netmarker.solvers.newton import Likelihood, maximise
from netmarker.study.transforms import nan_median

Tested = tuple[Floats, Floats, Floats]


def more_cautious(first: Tested, second: Tested) -> Tested:
    """The first test's effect, with the statistic and p-value of whichever gives the larger p-value."""
    other = second[2] > first[2]
    return first[0], np.where(other, second[1], first[1]), np.where(other, second[2], first[2])


def _moments(values: Floats) -> tuple[Floats, Floats, Floats]:
    count = (~np.isnan(values)).sum(axis=0).astype(np.float64)
    mean = np.nansum(values, axis=0) / count
    return count, mean, np.nansum((values - mean) ** 2, axis=0) / (count - 1)


@np.errstate(invalid="ignore", divide="ignore")
def t_test(case: Floats, control: Floats, *, equal_variance: bool) -> Tested:
    """Student's or Welch's test. Row i of both arrays is one subject, with NaN where it was not seen.

    Subjects seen in both groups enter as in Derrick, Toher and White (2017), The Quantitative Methods
    for Psychology 13, 120-126, which is the usual test when there are none.
    """
    (n1, mean1, var1), (n2, mean2, var2) = _moments(case), _moments(control)
    rows = ~np.isnan(case + control).all(axis=1)
    a, b = case[rows] + 0 * control[rows], control[rows] + 0 * case[rows]
    (both, _, var_a), var_b, var_difference = _moments(a), _moments(b)[2], _moments(a - b)[2]
    r = np.where(both > 2, np.nan_to_num((var_a + var_b - var_difference) / np.sqrt(4 * var_a * var_b)), 0)
    if equal_variance:
        freedom = n1 + n2 - 2
        var1 = var2 = (np.nan_to_num(var1) * (n1 - 1) + np.nan_to_num(var2) * (n2 - 1)) / freedom
    else:
        freedom = (var1 / n1 + var2 / n2) ** 2 / ((var1 / n1) ** 2 / (n1 - 1) + (var2 / n2) ** 2 / (n2 - 1))
    freedom = both - 1 + (freedom - both + 1) * (n1 + n2 - 2 * both) / (n1 + n2)
    error = np.sqrt(var1 / n1 + var2 / n2 - 2 * r.clip(-1, 1) * np.sqrt(var1 * var2) * both / (n1 * n2))
    return _from_t(mean1 - mean2, error, freedom)


@np.errstate(invalid="ignore", divide="ignore")
def paired_test(differences: Floats) -> Tested:
    count, mean, variance = _moments(differences)
    return _from_t(mean, np.sqrt(variance / count), count - 1)


def _from_t(effect: Floats, error: Floats, freedom: Floats) -> Tested:
    t = np.where((error > 1e-12 * np.abs(effect)) & (freedom > 0), effect / error, np.nan)
    return effect, t, 2 * stdtr(freedom, -np.abs(t))


def rank_sum_test(case: Floats, control: Floats) -> Tested:
    """Wilcoxon's test: exact under 50 samples a group with no ties, else normal with continuity."""
    case, control = np.sort(case, axis=0), np.sort(control, axis=0)
    n1, n2 = (~np.isnan(case)).sum(axis=0), (~np.isnan(control)).sum(axis=0)
    exact = ~_tied(np.vstack([case, control])) & (np.maximum(n1, n2) < 50)
    statistic, p = np.full((2, len(n1)), np.nan)
    for (m, n, is_exact), columns in _alike(np.column_stack([n1, n2, exact])):
        if m and n:
            method = "exact" if is_exact else "asymptotic"
            statistic[columns], p[columns] = scipy.stats.mannwhitneyu(
                case[:m, columns], control[:n, columns], method=method
            )
    return nan_median(case) - nan_median(control), statistic, p


def signed_rank_test(differences: Floats) -> Tested:
    """Wilcoxon's test of pairs: exact under 50 pairs with no ties or zeros, else normal with continuity."""
    nonzero = np.sort(np.where(differences == 0, np.nan, differences), axis=0)
    count = (~np.isnan(nonzero)).sum(axis=0)
    exact = ~_tied(np.abs(nonzero)) & ~(differences == 0).any(axis=0) & (count < 50)
    p = np.full(len(count), np.nan)
    for (n, is_exact), columns in _alike(np.column_stack([count, exact])):
        if n:
            method = "exact" if is_exact else "asymptotic"
            p[columns] = scipy.stats.wilcoxon(nonzero[:n, columns], method=method, correction=True).pvalue
    ranks = scipy.stats.rankdata(np.nan_to_num(np.abs(nonzero), nan=np.inf), axis=0)
    return nan_median(differences), (ranks * (nonzero > 0)).sum(axis=0), p


def _tied(values: Floats) -> Bools:
    return np.asarray((np.diff(np.sort(values, axis=0), axis=0) == 0).any(axis=0))


def _alike(keys: Ints) -> list[tuple[Ints, Bools]]:
    """Each distinct row, and where it occurs: such features are tested in one call."""
    distinct, which = np.unique(keys, axis=0, return_inverse=True)
    return [(key, which == index) for index, key in enumerate(distinct)]


@np.errstate(invalid="ignore", divide="ignore")
def linear_test(
    values: Floats, group: Ints, covariates: Floats, blocks: Ints, *, cautious: bool = False
) -> Tested:
    """feature ~ block + covariates + group: t for two groups, else F with the range of the adjusted means.

    With ``cautious``, two groups are also tested with a residual variance each, as Welch's test does.
    """
    fit = _least_squares(values, np.eye(group.max() + 1)[group, :-1], covariates, blocks)
    if group.max() > 1 or not cautious:
        return fit.tested
    members = np.eye(2)[group]
    freedoms = fit.freedoms @ members
    variances = (np.square(fit.residuals) @ members) / freedoms * (np.square(fit.influence) @ members)
    variance = variances.sum(axis=1)
    satterthwaite = variance**2 / (variances**2 / freedoms).sum(axis=1)
    return more_cautious(fit.tested, _from_t(fit.tested[0], np.sqrt(variance), satterthwaite))


@np.errstate(invalid="ignore", divide="ignore")
def trend_test(
    values: Floats,
    exposure: Floats,
    covariates: Floats,
    blocks: Ints,
    subjects: Ints,
    *,
    cautious: bool = False,
) -> Tested:
    """feature ~ block + covariates + exposure: the slope and its t.

    With ``cautious`` it is also tested with a standard error that lets each subject have its own variance
    (HC2, summed within subjects), whose degrees of freedom fall where a few subjects carry the slope.
    """
    fit = _least_squares(values, ((exposure - exposure.mean()) / exposure.std())[:, None], covariates, blocks)
    slope, t, p = fit.tested
    if cautious:
        order, starts = np.argsort(subjects, kind="stable"), np.cumsum([0, *np.bincount(subjects)[:-1]])
        parts = np.nan_to_num(fit.influence * fit.residuals / np.sqrt(fit.freedoms.clip(min=1e-12)))
        sums, shares = (
            np.add.reduceat(each[:, order], starts, axis=1) for each in (parts, np.square(fit.influence))
        )
        freedom = np.minimum(
            shares.sum(axis=1) ** 2 / np.square(shares).sum(axis=1), fit.freedoms.sum(axis=1)
        )
        slope, t, p = more_cautious(fit.tested, _from_t(slope, np.linalg.norm(sums, axis=1), freedom))
    return slope / exposure.std(), t, p


class _Fit(NamedTuple):
    """The usual test, and for each feature and sample: its weight in the first term, and 1 − its leverage."""

    tested: Tested
    influence: Floats
    freedoms: Floats
    residuals: Floats


def _least_squares(values: Floats, own: Floats, covariates: Floats, blocks: Ints) -> _Fit:
    """Test the ``own`` terms for each feature, within blocks and on the samples that it has."""
    present = ~np.isnan(values.T)[:, :, None]
    shared = np.hstack([own, covariates])
    table = np.dstack([np.broadcast_to(shared, (len(present), *shared.shape)), np.nan_to_num(values.T)])
    table = table * present
    order = np.argsort(blocks, kind="stable")
    _, starts, block = np.unique(blocks[order], return_index=True, return_inverse=True)
    table, present = table[:, order], present[:, order]
    counts = np.add.reduceat(present, starts, axis=1)
    table = (table - (np.add.reduceat(table, starts, axis=1) / np.maximum(counts, 1))[:, block]) * present
    y, terms = table[:, :, -1:], own.shape[1]

    def fit(x: Floats) -> tuple[Floats, Floats, Ints]:
        """The matrix that turns values into coefficients, the residuals, and the rank."""
        scales, axes = np.linalg.eigh(x.transpose(0, 2, 1) @ x)
        inverse = (axes * np.where(scales > 1e-9, 1 / scales, 0)[:, None]) @ axes.transpose(0, 2, 1)
        solver = inverse @ x.transpose(0, 2, 1)
        return solver, (y - x @ (solver @ y))[:, :, 0], (scales > 1e-9).sum(axis=1)

    (solver, residuals, rank), (_, others, rank_without) = map(fit, (table[:, :, :-1], table[:, :, terms:-1]))
    beta, residual, without = (
        (solver @ y)[:, :, 0],
        np.square(residuals).sum(axis=1),
        np.square(others).sum(axis=1),
    )
    tested, freedom = rank - rank_without, np.maximum(counts - 1, 0).sum(axis=(1, 2)) - rank
    f = np.maximum(without - residual, 0) / tested / (residual / freedom)
    f = np.where((tested > 0) & (freedom > 0) & (residual > 1e-20 * np.square(y).sum(axis=(1, 2))), f, np.nan)
    p = fdtrc(tested, freedom, f)
    usual = np.where(tested > 0, beta[:, 0], np.nan), np.sign(beta[:, 0]) * np.sqrt(f), p
    if terms > 1:
        usual = np.ptp(np.pad(beta[:, :terms], ((0, 0), (0, 1))), axis=1), f, p
    leverage = np.einsum("fsk,fks->fs", table[:, :, :-1], solver) + 1 / np.maximum(counts, 1)[:, block, 0]
    back = np.argsort(order)
    return _Fit(usual, solver[:, 0, back], ((1 - leverage) * present[:, :, 0])[:, back], residuals[:, back])


@np.errstate(invalid="ignore", divide="ignore")
def regression_test(
    values: Floats, likelihood: Likelihood, others: Floats, *, centre: bool = True, cautious: bool = False
) -> Tested:
    """Wald's test of a feature's coefficient, beside the terms ``others``.

    Where the coefficient is infinite, as for a feature that separates the groups, Wald's p-value would be
    near 1. The likelihood ratio test takes its place, and the effect is NaN. With ``cautious``, it also
    does wherever its p-value is the larger.
    """
    count, mean, _ = _moments(values)
    centred = values - mean * centre
    scale = np.sqrt(np.nansum(centred**2, axis=0) / count)
    present = ~np.isnan(values.T)
    x = np.dstack([np.broadcast_to(others, (len(present), *others.shape)), np.nan_to_num(centred / scale).T])
    fit = maximise(likelihood, x, present)
    beta, runaway = fit.coefficients[:, -1], ~fit.finite[:, -1]
    z = beta / fit.standard_errors[:, -1]
    if (checked := runaway | cautious).any():
        without = maximise(likelihood, x[checked, :, :-1], present[checked])
        gain = (fit.log_likelihood[checked] - without.log_likelihood).clip(min=0)
        ratio, wald = np.sqrt(2 * gain), np.abs(z[checked])
        size = np.where(runaway[checked], np.where(gain > 1e-6, ratio, np.nan), np.minimum(ratio, wald))
        z[checked] = np.sign(beta[checked]) * size
    return np.where(runaway, np.nan, beta / scale), z, 2 * ndtr(-np.abs(z))
