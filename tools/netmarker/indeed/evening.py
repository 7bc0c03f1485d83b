"""Evening out what would read as rewiring when it is not: outliers, unequal sampling, floors and gaps."""

import numpy as np
import pandas as pd

from netmarker.arrays import Bools, Floats, Ints
from netmarker.parallel import stream
from netmarker.study.transforms import MAD_OF_NORMAL, robust_deviations

OUTLYING = 3.0
MIN_DETECTED, MOST_NEEDED = 3, 8


def distances(values: Floats) -> Floats:
    """Each sample's mean absolute z-score, from medians and median absolute deviations.

    Each z-score is capped, so that no single feature decides.
    """
    deviation, spread = robust_deviations(values)
    z = (deviation[:, spread > 0] / spread[spread > 0]).clip(max=4 * OUTLYING)
    return np.asarray(np.nansum(z, axis=1) / np.maximum((~np.isnan(z)).sum(axis=1), 1))


def gross_outliers(values: Floats) -> Bools:
    """The samples of one group that lie far from the rest, over the features as a whole."""
    return is_gross(distances(values))


def is_gross(distance: Floats) -> Bools:
    """Which of one group's distances are over ``OUTLYING``, and as many times the median sample's."""
    return np.asarray(distance > OUTLYING * max(np.median(distance), MAD_OF_NORMAL))


def surplus_samples(group: Ints, subjects: Ints) -> Bools:
    """The samples to leave out where one group's subjects have clearly more samples each than another's.

    That group's network would be the less noisy, which no permuted group could mimic. Each subject keeps
    as many samples, chosen at random, as the subject at the same quantile of the leanest group has.
    """
    units, unit, sizes = np.unique(
        np.column_stack([group, subjects]), axis=0, return_inverse=True, return_counts=True
    )
    by_group = pd.Series(np.log(sizes)).groupby(units[:, 0])
    between = (by_group.size() * (by_group.mean() - np.log(sizes).mean()) ** 2).sum()
    if sizes.min() == sizes.max() or between <= 3 * np.log(sizes).var() * (by_group.ngroups - 1):
        return np.zeros(len(group), dtype=bool)
    quantile = (by_group.rank(method="first") - 0.5) / by_group.transform("size")
    allowed = np.min([np.quantile(np.exp(each), quantile) for _, each in by_group], axis=0).round()
    place = pd.Series(stream(0, "surplus").random(len(group))).groupby(unit).rank()
    return np.asarray(place > allowed[unit])


def at_floor(values: Floats, zeros: Bools, groups: list[Bools]) -> Bools:
    """The cells that were zero or, in a feature that has none, are tied at a group's or the study's least."""
    tied = np.zeros_like(zeros)
    for rows in (*groups, np.ones(len(values), dtype=bool)):
        least = values[rows] == np.fmin.reduce(values[rows])
        tied[rows] |= least & (least.sum(axis=0) > 1)
    return np.where(zeros.any(axis=0), zeros, tied)


def rarely_detected(values: Floats, floor: Bools, groups: list[Bools], spent: int = 0) -> Bools:
    """The features of which the smallest group would, by chance, have too few values above the floor.

    Whether such a feature varies in both groups is luck. The real groups would be chosen for that luck, and
    permuted ones would not have it, so this rule does not look at the labels. The more features there
    are, the narrower the null, and the smaller the bias that it shows. So the bar rises with their number,
    and by the values that are ``spent`` on a trend.
    """
    share = (~floor & ~np.isnan(values)).mean(axis=0)
    smallest = min(len(values) // 2, *(rows.sum() for rows in groups))  # a lone band has two halves
    needed = max(MIN_DETECTED, min(MIN_DETECTED * np.sqrt(len(share) / 100), smallest / 2, MOST_NEEDED))
    return np.asarray(floor.any(axis=0) & (share * smallest < needed + spent))


def beyond_chance(values: Floats, floor: Bools, groups: list[Bools]) -> Floats:
    """How much of the difference between the groups' shares of floor values is real, from 0 to 1."""
    counts, sizes = (
        np.array([each[rows].sum(axis=0) for rows in groups]) for each in (floor, ~np.isnan(values))
    )
    share = counts.sum(axis=0) / sizes.sum(axis=0).clip(min=1)
    variance = np.maximum(sizes * share * (1 - share), 1e-9)
    squares = (np.square(counts - sizes * share) / variance).sum(axis=0)
    return real_share(squares, len(groups), (share > 0) & (share < 1))


def real_share(squares: Floats, groups: int, among: Bools) -> Floats:
    """Each chi-squared statistic's part beyond chance, or that of the mean ``among`` them if it is larger."""
    freedom = max(groups - 1, 1)
    overall = 1 - freedom / max(squares[among].mean(), freedom) if among.any() else 0
    return np.asarray(np.maximum(overall, 1 - (freedom + 5) / np.maximum(squares, 1)))


def even_floor(values: Floats, floor: Bools, groups: list[Bools], extent: float = 1) -> None:
    """Censor one feature, in place, to this ``extent`` of the way to the largest share of floor values."""
    present = ~np.isnan(values)
    shares = [floor[rows & present].mean() for rows in groups]
    worst = groups[int(np.argmax(shares))] & present
    # The step from the floor up to the lowest measured value is part of the feature's shape.
    step = max(values[worst & ~floor].min(initial=np.inf) - values[worst & floor].mean(), 0)
    if not np.isfinite(step):
        values[:] = 0
        return
    for rows, share in zip(groups, shares, strict=True):
        lowest_first = np.where(floor, -np.inf, values)[rows & present]
        count = min(
            round((max(shares) - (1 - extent) * (max(shares) - share)) * len(lowest_first)),
            len(lowest_first) - 1,
        )
        limit = np.partition(lowest_first, count)[count]
        values[rows & present] = np.where(lowest_first < limit, limit - step, lowest_first)


def even_gaps(values: Floats, groups: list[Bools], index: int) -> None:
    """Blank values of one feature at random, in place, until all groups miss the same share."""
    missing = np.isnan(values)
    if missing.any():
        share = max(missing[rows].mean() for rows in groups)
        luck = stream(0, "gaps", index).random(len(values))
        for rows in groups:
            candidates = np.flatnonzero(rows & ~missing)
            more = round(share * rows.sum()) - missing[rows].sum()
            values[candidates[np.argsort(luck[candidates])[:more]]] = np.nan
