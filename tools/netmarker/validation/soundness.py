"""Whether one new sample is on the scale that a model expects, whatever the rest of its file is on."""

import numpy as np
import pandas as pd

from netmarker.arrays import Bools, Floats
from netmarker.study.transforms import robust_deviations
from netmarker.validation.standardiser import MIN_COHORT

FAR = 3.0
MIN_FEATURES = 10


def off_scale(beyond: Floats) -> Bools:
    """The samples with over a quarter of their values far out of range, or nearly all of them out of it.

    ``beyond`` is each value's distance from its feature's range in standard deviations, and NaN for a gap.

    >>> off_scale(np.array([[0, 0, 1, np.nan], [0, 0, 900, np.nan]])).tolist()
    [False, True]
    """
    present = (~np.isnan(beyond)).sum(axis=1)
    nearly_all = ((beyond > 0).sum(axis=1) > 0.9 * present) & (present >= MIN_FEATURES)
    return np.asarray(((beyond > FAR).sum(axis=1) > present / 4) | nearly_all)


def loosened(beyond: Floats) -> Floats:
    """Distances from a range that is only roughly known."""
    return np.asarray((beyond - 5).clip(min=0) / 3)


def beyond_own_cohort(values: Floats, batches: pd.Series) -> Floats:
    """Each value's distance from the usual range of its own batch, in median absolute deviations."""
    beyond = np.zeros_like(values)
    for rows in batches.groupby(batches.to_numpy()).indices.values():
        if len(rows) >= MIN_COHORT:
            deviation, spread = robust_deviations(values[rows])
            beyond[rows] = loosened(deviation / np.where(spread > 0, spread, np.inf))
    return beyond


def all_alike(values: Floats) -> Bools:
    """The samples whose many values are one and the same, as in a column that was filled with zeros."""
    same = np.fmax.reduce(values, axis=1) == np.fmin.reduce(values, axis=1)
    return np.asarray(same & ((~np.isnan(values)).sum(axis=1) >= MIN_FEATURES))
