"""Normalisations and transforms of a block of samples. Each sample's result depends on it alone."""

import numpy as np
import pandas as pd
import scipy  # which loads the slow scipy.stats only when it is used
from scipy.special import ndtri

from netmarker.arrays import Bools, Floats

MAD_OF_NORMAL = 0.6745


def nan_median(values: Floats, axis: int = 0) -> Floats:
    """The median of the values present; NaN, with no warning, where there are none."""
    filled = np.where(np.isnan(values).all(axis=axis, keepdims=True), np.inf, values)
    median = np.nanmedian(filled, axis=axis)
    return np.where(np.isinf(median), np.nan, median)


def robust_deviations(values: Floats) -> tuple[Floats, Floats]:
    """Each value's distance from its column's median, and the columns' standard deviations by their MAD."""
    deviation = np.abs(values - nan_median(values))
    return deviation, nan_median(deviation) / MAD_OF_NORMAL


def constant(values: Floats) -> Bools:
    """The columns whose present values are all alike, or that have none."""
    return np.asarray(~(np.fmax.reduce(values) > np.fmin.reduce(values)))


def mostly_missing(values: Floats) -> Bools:
    return np.asarray(np.isnan(values).mean(axis=0) > 0.5)


def positive(values: Floats) -> Floats:
    return np.where(values > 0, values, np.nan)


def unit_columns(values: Floats) -> Floats:
    """Columns of a scale near 1, centred and of length 1. A constant column becomes zeros."""
    centred = values - values.mean(axis=0)
    length = np.sqrt(np.einsum("ij,ij->j", centred, centred))
    centred *= np.divide(1, length, out=np.zeros_like(length), where=length > 1e-10)
    return np.asarray(centred)


def sample_sizes(block: Floats, method: str, profile: Floats) -> Floats:
    """What to divide each sample by. ``profile`` is the typical sample, for the probabilistic quotient.

    Medians are over positive values, as the median of a sparse sample is otherwise 0.
    """
    if method == "total":
        return np.asarray(np.nansum(block, axis=1))
    return nan_median(positive(block) / (profile if method == "pqn" else 1.0), axis=1)


def log_cpm(block: Floats) -> tuple[Floats, Floats]:
    """log2((count + 0.5) / (total + 1) * 1e6), as limma's voom has it, and what a zero becomes."""
    offset = np.log2(1e6 / (np.nansum(block, axis=1) + 1))
    return np.log2(block + 0.5) + offset[:, None], offset - 1


def clr(block: Floats) -> tuple[Floats, Floats]:
    """The centred log ratio, and what a zero becomes.

    A zero stands for half of its sample's smallest positive value, so counts and proportions agree.

    >>> counts = np.array([[0.0, 1, 3]])
    >>> bool(np.allclose(clr(counts)[0], clr(counts / 4)[0]))
    True
    """
    half = np.fmin.reduce(positive(block), axis=1) / 2
    logs = np.log(np.maximum(block, half[:, None]))
    centre = np.nanmean(logs, axis=1)
    return logs - centre[:, None], np.log(half) - centre


def normal_scores(values: Floats, reference: Floats) -> Floats:
    """Each value's normal quantile, Φ⁻¹((rank - 1/2) / n), interpolated among its feature's reference."""
    scores = np.full_like(values, np.nan)
    for feature, known in enumerate(reference.T):
        known = np.sort(known[~np.isnan(known)])
        if len(known):
            scores[:, feature] = np.interp(
                values[:, feature], known, ndtri((scipy.stats.rankdata(known) - 0.5) / len(known))
            )
    return np.where(np.isnan(values), np.nan, scores)


def unlogged_kind(values: Floats) -> str | None:
    """What plainly unlogged values look like, or None. Symmetric data pass in any units."""
    present = values[~np.isnan(values)]
    if not (present > 0).any():
        return None
    totals = np.nansum(values, axis=1)
    unsigned = present.min() >= 0
    if unsigned and any(np.isclose(totals, whole, rtol=1e-3).mean() > 0.9 for whole in (1, 100, 1e6)):
        return "proportions"
    frame = pd.DataFrame(positive(values) if unsigned else values)
    skews = frame.skew().dropna()
    # How far features lean right, less three standard errors.
    lean = skews.mean() - 3 * skews.sem() if len(skews) > 2 else 0.0
    top = np.quantile(present, 0.999)
    long_tail = top > 5 * max(np.median(present), -np.quantile(present, 0.001))
    if unsigned and (present == np.round(present)).all() and top >= 10 and (lean > 0 or long_tail):
        return "counts"
    large = top > 50 and long_tail and (lean > 0.05 or (present == 0).mean() > 0.3)
    many_fold = unsigned and lean > 0.7 and (frame.quantile(0.95) / frame.quantile(0.05)).median() > 5
    if large or many_fold:
        return "proportions" if top <= 1 else "intensities or counts"
    return None
