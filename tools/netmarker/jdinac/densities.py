"""Kernel densities of feature pairs in each class, and their log ratios.

With ``K[i, r] = exp(-((x_i - x_ri) / h_i)² / 2)`` between a query x and the reference samples r of a class,
``K Kᵀ / n`` gives that class's densities of all pairs at x. Only ratios matter, so densities are measured
in peaks of one kernel, whose bandwidths are the geometric means of the two classes'. That has no unit.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from netmarker.arrays import Bools, Floats, Ints, Singles
from netmarker.jdinac.grid import Grid, own_ranges

# Cells in a working array: enough to hide the interpreter, few enough to stay in the cache.
CELLS = 2**18
# Kernels stop falling at exp(-6²). Their products then stay normal in single precision, where
# subnormal numbers are many times slower, and the pseudo-count hides the difference.
REACH = 6.0
# BLAS on all pairs beats gathering the listed ones once they are this share of the square.
DENSE_SHARE = 0.03
# With more reference samples than this, a grid is quicker than exact kernels.
MOST_EXACT = 600


def spreads(values: Floats) -> Floats:
    """Each column's min(sd, IQR / 1.34), or 0 if it is constant.

    Ties can leave a varying feature with no interquartile range; its deviation then stands alone.

    >>> spreads(np.array([[0.0, 5.0], [0, 5], [0, 5], [0, 5], [4, 5]])).round(2)
    array([1.79, 0.  ])
    """
    peak = np.abs(values).max(axis=0)
    unit = values / np.where(peak > 0, peak, 1)  # Squares of the values themselves could overflow.
    deviation = unit.std(axis=0, ddof=1)
    low, high = np.quantile(unit, [0.25, 0.75], axis=0)
    rounding = 1e-12
    tied = high - low <= rounding * np.maximum(np.abs(low), np.abs(high))
    spread = np.where(tied, deviation, np.minimum(deviation, (high - low) / 1.34))
    return np.where(deviation > rounding, spread * peak, 0.0)


def bandwidths(values: Floats, is_case: Bools, factor: float) -> Floats:
    """``factor`` times Silverman's rule, 0.9 spread n^(-1/5): a row for cases and one for controls.

    n is the mean size of a class, so that classes of one distribution are smoothed alike. A class's spread
    stays within a factor of 2 of the pooled one, so that ties in one class cannot make a spike.
    """
    pooled = spreads(values)
    own = np.clip([spreads(values[is_case]), spreads(values[~is_case])], pooled / 2, pooled * 2)
    return np.asarray(factor * 0.9 * (len(values) / 2) ** -0.2 * own)


@dataclass(frozen=True, eq=False)
class Reference:
    """The samples whose kernels make up the two classes' densities.

    ``pseudo_count`` is how many samples' peak kernel mass is added to both densities. It draws a ratio
    towards 1 where neither class has samples, and bounds it everywhere.
    """

    values: Floats
    is_case: Bools
    bandwidths: Floats
    pseudo_count: float
    on_grid: bool = False

    @classmethod
    def of(cls, values: Floats, is_case: Bools, bandwidth: float, pseudo_count: float) -> Self:
        """With these samples' own bandwidths, and on a grid if they are many."""
        widths = bandwidths(values, is_case, bandwidth)
        return cls(values, is_case, widths, pseudo_count, on_grid=len(values) > MOST_EXACT)

    @property
    def floor(self) -> float:
        return 2 * self.pseudo_count / len(self.values)

    @property
    def members(self) -> tuple[Bools, Bools]:
        return self.is_case, ~self.is_case

    @cached_property
    def _centre(self) -> Floats:
        return np.asarray(np.median(self.values, axis=0))

    @cached_property
    def _widths(self) -> Floats:
        return np.asarray((self.bandwidths + (self.bandwidths[0] == 0)) * np.sqrt(2))

    @property
    def log_peaks(self) -> Floats:
        return np.asarray(np.log(self._widths[::-1] / self._widths) / 2)

    def positions(self, values: Floats, side: int) -> Floats:
        """In √2 bandwidths of the cases or the controls. A constant feature gets a flat kernel."""
        with np.errstate(over="ignore"):
            apart = np.where(self.bandwidths[0] == 0, 0, values - self._centre)
            return np.asarray(apart / self._widths[side]).clip(-1e30, 1e30)

    def take_features(self, columns: Ints | slice) -> Self:
        return replace(self, values=self.values[:, columns], bandwidths=self.bandwidths[:, columns])


@dataclass(frozen=True, eq=False)
class Kernels:
    """One class's kernels, queries x features x reference samples, and how many samples each query sees."""

    values: Singles
    counts: Singles

    def marginals(self) -> Singles:
        return np.asarray(self.values.sum(axis=2) / self.counts)

    def independent(self, pairs: Ints) -> Singles:
        marginals = self.marginals()
        return marginals.take(pairs[:, 0], axis=1) * marginals.take(pairs[:, 1], axis=1)

    def joint(self, pairs: Ints) -> Singles:
        queries, features, samples = self.values.shape
        first, second = pairs.T
        if len(pairs) >= DENSE_SHARE * features**2:
            square = self.values @ self.values.transpose(0, 2, 1)
            sums: Singles = square.reshape(queries, -1).take(first * features + second, axis=1)
        else:
            sums = np.empty((queries, len(pairs)), dtype=np.float32)
            for part in chunks(len(pairs), CELLS // (2 * queries * samples)):
                left, right = (self.values.take(side[part], axis=1) for side in (first, second))
                np.vecdot(left, right, out=sums[:, part])
        sums /= self.counts
        return sums


def chunks(total: int, size: int) -> Iterator[slice]:
    size = max(size, 1)
    return (slice(start, min(start + size, total)) for start in range(0, total, size))


def class_kernels(
    reference: Reference, queries: Floats, size: int, subjects: Ints | None = None
) -> Iterator[tuple[slice, Kernels, Kernels]]:
    """Yield ``size`` queries at a time: their rows, and their kernels with the cases and the controls.

    With ``subjects`` the queries are the reference samples, and none sees a sample of its own subject.
    """
    log_peaks, members, position = (
        reference.log_peaks.astype(np.float32),
        reference.members,
        reference.positions,
    )
    places = [np.ascontiguousarray(position(reference.values[members[side]], side).T) for side in (0, 1)]

    def kernels(rows: slice, side: int) -> Kernels:
        here = position(queries[rows], side)
        values = np.empty((len(here), *places[side].shape), dtype=np.float32)
        # Subtract in double precision: samples far from the centre can still be close to each other.
        np.subtract(here[:, :, None], places[side], out=values, casting="same_kind")
        np.square(np.clip(values, -REACH, REACH, out=values), out=values)
        np.exp(np.subtract(log_peaks[side][:, None], values, out=values), out=values)
        counts = np.full((len(here), 1), values.shape[2], dtype=np.float32)
        if subjects is not None:
            query, own = np.nonzero(subjects[rows, None] == subjects[members[side]])
            values[query, :, own] = 0
            counts[:, 0] -= np.bincount(query, minlength=len(here))
        return Kernels(values, counts)

    for rows in chunks(len(queries), size):
        yield rows, kernels(rows, 0), kernels(rows, 1)


def log_ratio(case: Singles, control: Singles, floor: float) -> Singles:
    """ln((case + floor) / (control + floor)), overwriting both."""
    case += floor
    control += floor
    case /= control
    return np.log(case, out=case)


def _grids(reference: Reference, queries: Floats, subjects: Ints | None) -> tuple[Ints | slice, Grid, Grid]:
    """The queries' order, and the two classes' grids."""
    order: Ints | slice = slice(None) if subjects is None else np.argsort(subjects, kind="stable")
    values, grids = reference.values[order], []
    for side, members in enumerate(each[order] for each in reference.members):
        own = (
            np.empty((0, 4), np.int64)
            if subjects is None
            else own_ranges(subjects[order], subjects[order][members])
        )
        sample_rows, query_rows = (
            np.ascontiguousarray(reference.positions(each, side).T)
            for each in (values[members], queries[order])
        )
        grids.append(Grid(sample_rows, query_rows, np.exp(reference.log_peaks[side]), own))
    return order, grids[0], grids[1]


def _blocks(
    reference: Reference, queries: Floats, pairs: Ints, subjects: Ints | None = None
) -> Iterator[tuple[Ints | slice, slice, Singles, Callable[[], Singles]]]:
    """Some queries, some pairs, their log ratios, and a function for those of independent features."""
    used, local = np.unique(pairs, return_inverse=True)
    reference, queries, pairs = (
        reference.take_features(used),
        queries[:, used],
        np.asfortranarray(local.reshape(-1, 2)),
    )

    def block(
        case: Kernels | Grid, control: Kernels | Grid, own: Ints
    ) -> tuple[Singles, Callable[[], Singles]]:
        joint = log_ratio(case.joint(own), control.joint(own), reference.floor)
        return joint, lambda: log_ratio(case.independent(own), control.independent(own), reference.floor)

    if reference.on_grid:
        order, cases, controls = _grids(reference, queries, subjects)
        for part in chunks(len(pairs), CELLS // max(len(queries), 1)):
            yield order, part, *block(cases, controls, pairs[part])
        return
    size = CELLS // max(len(used) * len(reference.values), 2 * len(pairs), 1)
    for rows, case, control in class_kernels(reference, queries, size, subjects):
        yield rows, slice(None), *block(case, control, pairs)


def log_ratios(reference: Reference, queries: Floats, pairs: Ints, dependence_only: bool = False) -> Floats:
    """Each query's log ratio of case to control density, for each pair.

    Parameters
    ----------
    reference : the samples that make up the densities.
    queries : samples in rows, with the reference's columns.
    pairs : two column numbers in each row.
    dependence_only : divide each joint density by the product of its marginals.

    Notes
    -----
    The ratio is ln((f_ij + ε) / (g_ij + ε)), with ε the reference's ``floor``. ``dependence_only`` takes
    ln((f_i f_j + ε) / (g_i g_j + ε)) from it.

    Examples
    --------
    >>> values = np.array([[1.0, 1], [-1, -1], [1, -1], [-1, 1]])
    >>> reference = Reference(values, np.array([True, True, False, False]), np.ones((2, 2)), 0.1)
    >>> log_ratios(reference, np.array([[1.0, 1], [1, -1], [99, 99]]), np.array([[0, 1]])).round(2).ravel()
    array([ 1.1, -1.1,  0. ])
    """
    ratios = np.empty((len(queries), len(pairs)))
    if not len(pairs):
        return ratios
    for rows, part, joint, marginal in _blocks(reference, queries, pairs):
        ratios[rows, part] = joint
        if dependence_only:
            ratios[rows, part] -= marginal()
    return ratios


def contrast_weights(is_case: Bools) -> Floats:
    """Weights that turn a sum over samples into the cases' mean less the controls'."""
    return np.asarray(np.where(is_case, 1 / is_case.sum(), -1 / (~is_case).sum()))


def pair_scores(reference: Reference, subjects: Ints, pairs: Ints) -> tuple[Floats, Floats]:
    """Each pair's score, and the part of it that the two marginals explain.

    The score is the cases' mean log ratio less the controls', with each sample's own subject left out of
    the densities. It estimates the Jeffreys divergence of the smoothed densities: 0 if they are the same.
    """
    weights = contrast_weights(reference.is_case)
    score, marginal = np.zeros((2, len(pairs)))
    if not len(pairs):
        return score, marginal
    for rows, part, joint, independent in _blocks(reference, reference.values, pairs, subjects):
        score[part] += weights[rows] @ joint
        marginal[part] += weights[rows] @ independent()
    return score, marginal
