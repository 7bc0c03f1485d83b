"""A set's rewiring beside that of random sets of its size.

Where the groups differ widely, nearly every set is rewired, and the larger a set is, the surer that is. What
then tells sets apart is whether one is more rewired than any features would be.
"""

import numpy as np

from netmarker.arrays import Floats, Ints
from netmarker.indeed.scores import count_reaching

_SMALL_SCORE = 0.05
_BANDWIDTH = 0.2


def excess(observed: Floats, permuted: Floats) -> Floats:
    """The log ratio of each score to its root mean square in some permutations.

    A pathway's members are more correlated than random features are, so it has more edges, and a larger
    score by chance too. The ratio allows for that. A small constant steadies it for nearly empty networks.
    """
    by_chance = np.sqrt(np.square(permuted).mean(axis=0))
    return np.asarray(np.log((observed + _SMALL_SCORE) / (by_chance + _SMALL_SCORE)))


def against_random_sets(sizes: Ints, excesses: Floats, random: list[Floats]) -> tuple[Floats, Floats]:
    """Each set's z among random sets of about its size, and the share of all random sets' z that reach it.

    ``random`` has the excesses of the random sets that were drawn for each set. Excesses have a row for each
    measure, and the larger z counts. The mean and deviation at a size come from a local linear fit in the
    logarithm of size.
    """
    distinct, place = np.unique(sizes, return_inverse=True)
    at = np.repeat(place, [each.shape[1] for each in random])
    counts, apart = np.bincount(at), np.subtract.outer(np.log(distinct), np.log(distinct))
    weights = np.exp(-0.5 * (apart / _BANDWIDTH) ** 2) * counts
    weights = weights / weights.sum(axis=1, keepdims=True)
    centre = (weights * apart).sum(axis=1, keepdims=True)
    spread = (weights * (apart - centre) ** 2).sum(axis=1, keepdims=True) + (_BANDWIDTH / 10) ** 2
    linear = weights * (1 - centre * (apart - centre) / spread)
    ours, theirs = [], []
    for own, values in zip(excesses, np.hstack(random), strict=True):
        mean = (linear * (np.bincount(at, values) / counts)).sum(axis=1)
        variance = (weights * (np.bincount(at, (values - mean[at]) ** 2) / counts)).sum(axis=1)
        deviation = np.sqrt(variance).clip(min=1e-3)
        ours.append((own - mean[place]) / deviation[place])
        theirs.append((values - mean[at]) / deviation[at])
    z = np.max(ours, axis=0)
    return z.round(4) + 0.0, (count_reaching(np.max(theirs, axis=0), z) + 1) / (len(at) + 1)
