"""What a method will cost on a study, before it starts: the threads that fit in memory, and the time."""

import math
from dataclasses import replace
from time import thread_time

import numpy as np

from netmarker.arrays import Ints
from netmarker.errors import InputError
from netmarker.indeed.networks import fit_network
from netmarker.indeed.permutation import MAX_DENSE_FEATURES
from netmarker.indeed.standardise import MAX_FEATURES, require_network_size
from netmarker.jdinac.densities import MOST_EXACT
from netmarker.jdinac.screening import TILE
from netmarker.jdinac.splits import make_split
from netmarker.parallel import Workers, serial_blas
from netmarker.resources import MB, free_memory
from netmarker.settings import Kernel
from netmarker.study.design import Contrast

# Measured bytes for each cell of a features x features matrix: the least in all, and for each more thread.
_BYTES = {"given": (18, 28), "cross-validated": (26, 32), "dense": (300, 100)}
_PROBED_FEATURES = 600
_PROBED_SAMPLES = 200
_TYPICAL_PENALTY = 0.3
_GROWTH = 2.7
_PENALTY_FITS = 150


def plan_networks(
    groups: Contrast, lambdas: tuple[float, ...] | None, fits: int, workers: Workers, most: int | None = None
) -> Workers:
    """The workers that fit in memory, once they have announced the time of this many fits.

    ``lambdas`` is empty if they are yet to be chosen, and None for plain correlations. The time is that of
    one fit on a few hundred of the features, scaled up.
    """
    samples, features = groups.study.values.shape
    features, dense = most or features, lambdas is None
    require_network_size(features, MAX_DENSE_FEATURES if dense else MAX_FEATURES)
    least, each = _BYTES["dense" if dense else "given" if lambdas else "cross-validated"]
    if least * features**2 > (free := max(free_memory(), 0)):
        raise InputError(
            f"Networks of {features:,} features need at least {least * features**2 / 2**30:.1f} GB of "
            f"memory, and {free / 2**30:.1f} GB is free here. Give more memory, or --top-variable "
            f"{math.isqrt(free // (least + each))} or fewer. A few hundred to 2,000 features is usual."
        )
    workers = workers.within(each * features**2 + 40 * samples * features, least * features**2)
    if workers.announce and features > _PROBED_FEATURES:
        values = groups.study.values[groups.group == 0][:, _spread(features, _PROBED_FEATURES)]
        present = ~np.isnan(values)
        centred = np.nan_to_num(values - np.nansum(values, axis=0) / present.sum(axis=0).clip(min=1))
        start = thread_time()
        with serial_blas():
            fit_network(centred, min(lambdas or [_TYPICAL_PENALTY]), "pearson" if dense else "partial")
        one = (thread_time() - start) * (features / _PROBED_FEATURES) ** (2 if dense else _GROWTH)
        fits += _PENALTY_FITS if lambdas == () else 0
        workers.announce(f"Networks of {features:,} features", one * fits / workers.threads)
    return workers


def plan_scan(groups: Contrast, workers: Workers) -> Workers:
    """The workers that fit in memory, for a scan or for sets. Each holds a few copies of the values."""
    samples, features = groups.study.values.shape
    each = 12 * samples * features + 8 * min(samples, features) ** 2
    if (least := 40 * samples * features + 2 * each + 4000 * features) > (free := max(free_memory(), 0)):
        raise InputError(
            f"Permuting {features:,} features in {samples:,} samples needs at least {least / 2**30:.1f} GB "
            f"of memory, and {free / 2**30:.1f} GB is free here. Give more memory, or use --top-variable."
        )
    return workers.within(each, least)


def plan_pairs(groups: Contrast, kernel: Kernel, listed: int | None, workers: Workers) -> Workers:
    """The same for JDINAC, on all pairs or on a number of ``listed`` ones. One tile of one split is timed."""
    samples, features = groups.study.values.shape
    pairs = math.comb(features, 2) if listed is None else listed
    workers = workers.within(24 * MB + 32 * samples * (features + 2 * min(kernel.max_pairs, pairs)))
    if workers.announce and listed is None and pairs * samples * min(samples, 2 * MOST_EXACT) > 1e10:
        rows, columns = _spread(samples, _PROBED_SAMPLES), _spread(features, TILE)
        part = groups.without(~np.isin(np.arange(samples), rows), "")
        part = replace(part, study=part.study.take_features(columns))
        start = thread_time()
        with serial_blas():
            make_split(part, replace(kernel, max_pairs=1), 0)
        tiles = features / len(columns)
        # Past the size at which densities come from a grid, time only keeps pace with the samples.
        exact = min(samples, 2 * MOST_EXACT)
        growth = (exact / len(rows)) ** 1.5 * samples / exact
        one = (thread_time() - start) * tiles * (tiles + 1) / 2 * growth
        seconds = one * math.ceil(kernel.splits / workers.threads)
        workers.announce(f"The {pairs:,} pairs of {features:,} features in {samples:,} samples", seconds)
    return workers


def _spread(count: int, most: int) -> Ints:
    return np.linspace(0, count - 1, min(count, most)).astype(np.int64)
