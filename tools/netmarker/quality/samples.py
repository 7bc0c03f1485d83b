"""Principal components, and the samples that are outlying, duplicated or failed."""

import numpy as np
import pandas as pd
from scipy.linalg import eigh

from netmarker.arrays import Bools, Floats, Ints
from netmarker.indeed.evening import distances, is_gross
from netmarker.study.study import RawStudy
from netmarker.study.transforms import constant, robust_deviations

MOST_FEATURES = 1000
MOST_COMPARED = 5000
"""Every two samples are compared up to this many. In a larger study only exact copies are found."""
_FAR, _NEIGHBOUR, _LEAST_GROUP, _TELLING = 5.0, 3, 5, 10


def standardised(values: Floats) -> Floats:
    """The most variable features as z-scores, with each gap at its feature's mean."""
    values = values[:, ~constant(values)]
    spread = np.nanstd(values, axis=0)
    kept = np.sort(np.argsort(-spread, kind="stable")[:MOST_FEATURES])
    z: Floats = (values[:, kept] - np.nanmean(values[:, kept], axis=0)) / spread[kept]
    return np.nan_to_num(z)


def components(z: Floats) -> tuple[Floats, Floats]:
    """The samples' first two principal components, and the share of the variance that each has."""
    z = np.pad(z, ((0, 0), (0, max(2 - z.shape[1], 0))))
    wide = z.shape[1] > len(z) > 1
    gram = z @ z.T if wide else z.T @ z
    variances, vectors = eigh(gram, subset_by_index=(len(gram) - 2, len(gram) - 1))
    scores = (vectors * np.sqrt(variances.clip(0)) if wide else z @ vectors)[:, ::-1]
    return scores * np.where((scores**3).sum(axis=0) < 0, -1, 1), variances[::-1] / max(np.trace(gram), 1)


def amounts(raw: RawStudy, *, unlogged: bool) -> pd.DataFrame:
    """Each sample's total and its shares of gaps and zeros, over all features as they were read.

    Only counts and intensities have a ``depth``: logarithms and proportions have none.
    """
    parts, counts, negative = [], True, False
    for rows in np.array_split(
        np.arange(len(raw.samples)), 1 + len(raw.samples) * len(raw.features) // 2**22
    ):
        values = raw.block(rows)
        counts, negative = (
            counts and not (np.floor(values) < values).any(),
            negative or bool((values < 0).any()),
        )
        parts.append(
            np.c_[np.nansum(values, axis=1), np.isnan(values).mean(axis=1), (values == 0).mean(axis=1)]
        )
    table = pd.DataFrame(np.vstack(parts), raw.samples.index, ["depth", "missing", "zeros"])
    closed = (
        table.depth.median() > 0 and (table.depth / table.depth.median()).between(0.99, 1.01).mean() > 0.9
    )
    return table if (unlogged or counts) and not (negative or closed) else table.assign(depth=np.nan)


def _far_above(logs: Floats, fold: float) -> Bools:
    """Values that exceed the median both by this fold and by several robust standard deviations."""
    return np.asarray(
        logs - np.median(logs) > max(np.log(fold), _FAR * robust_deviations(logs[:, None])[1][0])
    )


def failed(table: pd.DataFrame, features: int) -> Bools:
    """Samples with under a tenth of the usual depth, or under half of the usual number of features."""
    detected = (1 - table.missing - table.zeros).to_numpy()
    depth = table.depth.fillna(1).to_numpy()
    if np.median(detected) * features < _TELLING:
        return np.zeros(len(table), dtype=bool)
    return _far_above(-np.log(depth.clip(1e-300)), 10) | _far_above(-np.log(detected.clip(1e-9)), 2)


def outliers(values: Floats, group: Ints) -> tuple[Floats, Bools]:
    """Each sample's distance from its group's middle, with 1 for the median sample, and the outlying ones."""
    distance, gross = np.ones(len(values)), np.zeros(len(values), dtype=bool)
    for rows in (group == each for each in np.flatnonzero(np.bincount(group) >= _LEAST_GROUP)):
        own = distances(values[rows])
        gross[rows] = is_gross(own)
        distance[rows] = own / np.median(own) if np.median(own) else 1
    return distance, gross | _far_above(np.log(distance.clip(1e-9)), 2.5)


def duplicates(z: Floats, subjects: Ints) -> Ints:
    """The row that each sample seems to be a copy of, or -1. Samples of one subject must be exact copies.

    A copy is far nearer than the sample's fourth neighbour. How near a neighbour can come by chance depends
    on the dimension of the data, which is estimated from the ratios of further neighbours' distances.
    """
    count, rows = len(z), np.arange(len(z))
    # Samples with few features above their least value are alike by chance.
    twin, telling = np.full(count, -1), (z > z.min(axis=0)).sum(axis=1) >= min(_TELLING, z.shape[1] - 1)
    if _NEIGHBOUR + 2 < count <= MOST_COMPARED:
        near, nearest, sizes = np.empty((count, _NEIGHBOUR + 1)), rows.copy(), np.square(z).sum(axis=1)
        for part in np.array_split(rows, 1 + count // 500):
            squares = (sizes[part, None] + sizes - 2 * z[part] @ z.T).clip(0)
            squares[subjects[part, None] == subjects] = np.inf
            nearest[part] = squares.argmin(axis=1)
            near[part] = np.sqrt(np.sort(np.partition(squares, _NEIGHBOUR)[:, : _NEIGHBOUR + 1]))
        with np.errstate(all="ignore"):
            dimension = np.log(2) / (_NEIGHBOUR * np.median(np.log(near[:, -1] / near[:, -2])))
            ratio = near[:, 0] / near[:, -1]
            close = (
                telling
                & (ratio < 0.5)
                & (count * _NEIGHBOUR * ratio ** min(dimension, z.shape[1] / 2) < 0.002)
            )
        twin[nearest[close]] = rows[close]
        twin[close] = nearest[close]
    kind = pd.factorize(pd.util.hash_pandas_object(pd.DataFrame(z), index=False))[0]
    for alike in (
        np.flatnonzero(kind == each) for each in np.flatnonzero(np.bincount(kind) > 1)[:MOST_COMPARED]
    ):
        if telling[alike[0]] and z.shape[1] >= _TELLING:
            twin[alike] = np.roll(alike, 1)
    return twin
