"""Whether a feature is detected more often in one group than in another."""

import numpy as np
from scipy.special import gammaln

from netmarker.arrays import Bools, Floats

MIN_EACH = 3


def sometimes_detected(detected: Bools) -> Bools:
    """The features with enough values, and enough gaps, for their detection to say anything."""
    return np.asarray(np.minimum(detected.sum(axis=0), (~detected).sum(axis=0)) >= MIN_EACH)


def fisher_p(detected: Bools, inside: Bools) -> Floats:
    """Fisher's exact two-sided p-value for each feature, between the samples ``inside`` and the rest.

    Features detected equally often share one hypergeometric distribution, which makes thousands quick.

    >>> detected = np.array([[True], [True], [True], [False], [False], [False]])
    >>> fisher_p(detected, detected[:, 0]).round(6).tolist()
    [0.1]
    """
    size, others = int(inside.sum()), int((~inside).sum())
    totals, seen = detected.sum(axis=0), detected[inside].sum(axis=0)
    p = np.empty(len(totals))
    for total in np.unique(totals):
        k = np.arange(max(0, total - others), min(size, total) + 1)
        logs = -gammaln([k + 1, size - k + 1, total - k + 1, others - total + k + 1]).sum(axis=0)
        chances = np.exp(logs - logs.max())
        rising, observed = np.sort(chances), chances[seen[totals == total] - k[0]]
        as_rare = np.searchsorted(rising, observed * (1 + 1e-7), side="right") - 1
        p[totals == total] = rising.cumsum()[as_rare] / rising.sum()
    return p.clip(max=1)


def benjamini_hochberg(p: Floats) -> Floats:
    """Each p-value's q-value, among those that are not NaN."""
    order = np.argsort(p, kind="stable")[: np.count_nonzero(~np.isnan(p))]
    q = np.full(len(p), np.nan)
    q[order] = np.minimum.accumulate((p[order] * (len(order) / np.arange(1, len(order) + 1)))[::-1])[::-1]
    return q
