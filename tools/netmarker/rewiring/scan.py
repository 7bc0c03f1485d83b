"""Each feature's change in plain correlation with all the others, with no features x features matrix."""

from functools import partial, reduce

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from netmarker.arrays import Floats, Ints
from netmarker.indeed.engine import Permuter
from netmarker.indeed.networks import Network, contrasts, delta_of
from netmarker.indeed.scores import NullScores, rewiring_table
from netmarker.indeed.standardise import NetworkData
from netmarker.parallel import ALL_SHARDS, SERIAL, Shard, Workers, serial_blas
from netmarker.settings import Permutation
from netmarker.solvers.glasso import unit_columns
from netmarker.study.detection import benjamini_hochberg

PARTNERS = 10
_COLUMNS_AT_ONCE, _BAND = 1024, 48
_PARTNER_ROWS, _BINS = 256, 256


def squared_changes(groups: list[Floats], weights: Floats) -> Floats:
    """Each feature's sum of squared differences between the groups' correlations with it.

    Let U hold both groups' rows, with columns of unit length within each group, and V the same with the
    control rows negated. The differences are VᵀU, so feature i's sum is V[:, i]ᵀ (U Uᵀ) V[:, i]. That takes
    time in proportion to the features. With more samples than features, VᵀU itself is the cheaper. More
    groups change only the factors of the blocks of U Uᵀ, which follow from their ``weights``.

    >>> rows = np.array([[1.0, 1.0], [-1.0, -1.0]])
    >>> squared_changes([rows, rows * [1, -1]], np.full(2, 2.0)).round(6).tolist()
    [4.0, 4.0]
    """
    samples, features = sum(map(len, groups)), groups[0].shape[1]
    factors = contrasts(weights).astype(groups[0].dtype)
    if features < 2 * samples:
        parts = np.tensordot(factors, [unit.T @ unit for unit in map(unit_columns, groups)], 1)
        return np.asarray(np.einsum("cij,cij->i", parts, parts), dtype=np.float64)
    rows, ends = np.empty((samples, features), dtype=groups[0].dtype), np.cumsum(list(map(len, groups)))
    for own, place in zip(groups, np.split(rows, ends[:-1]), strict=True):
        unit_columns(own, place)
    of_rows = np.repeat(factors, list(map(len, groups)), axis=1)
    gram = (rows @ rows.T) * (of_rows.T @ of_rows)
    # The form is symmetric, so its lower triangle, doubled, gives the same for about half of the work.
    gram = np.tril(gram) + np.tril(gram, -1)
    sums, bands = np.zeros(features), [(start, start + _BAND) for start in range(0, samples, _BAND)]
    for first in range(0, features, _COLUMNS_AT_ONCE):
        block = rows[:, (columns := slice(first, first + _COLUMNS_AT_ONCE))]
        for start, end in bands:
            sums[columns] += np.einsum("ij,ij->j", gram[start:end, :end] @ block[:end], block[start:end])
    return sums.clip(min=0)


class Scan:
    """A contrast's features, ready to be set against permutations.

    Examples
    --------
    >>> from netmarker.indeed.standardise import network_data
    >>> from netmarker.settings import Design
    >>> from netmarker.simulate.scenarios import simulate
    >>> from netmarker.study.design import contrast
    >>> data = network_data(contrast(simulate("jdinac-2", 30, 50).train, Design(case="case")))
    >>> scan = Scan(data, Permutation(99))
    >>> min(scan.judge(scan.tally())[0].feature[:20])  # F11 to F30 are rewired
    'F11'
    """

    def __init__(self, data: NetworkData, settings: Permutation, workers: Workers = SERIAL) -> None:
        self.data, self._workers = data, workers
        self.permuter = Permuter(data, settings, workers, np.float32)
        with serial_blas():
            self._rewiring = self._scores(self.permuter.observed)
        self.empty = NullScores.empty(len(self._rewiring))

    def _scores(self, groups: list[Floats]) -> Floats:
        return np.sqrt(squared_changes(groups, self.permuter.weights))

    def tally(self, shard: Shard = ALL_SHARDS) -> NullScores:
        return self.permuter.tally(
            lambda index, groups: NullScores.of(index, self._scores(groups), self._rewiring),
            self.empty,
            "Scanning",
            shard,
        )

    def judge(self, total: NullScores) -> tuple[pd.DataFrame, float]:
        """The features' table, and the p-value of Simes's test that none of them is rewired.

        The sum over all pairs would make a worse global test. It misses a few features among thousands, and
        its null is so narrow that skewed values alone can pass it.
        """
        table = rewiring_table(self.data.features, self._rewiring, total)
        simes = benjamini_hochberg(table.pop("pooled_p").to_numpy()).min()
        table = table.join(self.permuter.standing_apart(lambda groups: partial(squared_changes, groups)))
        return table, max(float(simes), 1 / (total.permutations + 1))

    def partners(self) -> tuple[Ints, Floats]:
        """For each feature, the others whose correlation with it changed most, and those changes."""
        units = [unit_columns(rows).astype(np.float32) for rows in self.permuter.observed]
        size, factors = units[0].shape[1], contrasts(self.permuter.weights).astype(np.float32)
        padded = np.pad(np.vstack(units), ((0, 0), (0, -size % _BINS)))
        of_rows = np.repeat(factors, list(map(len, units)), axis=1)

        def block(start: int) -> tuple[Ints, Floats]:
            own = padded[:, start : min(start + _PARTNER_ROWS, size)].T
            parts = [(own * each) @ padded for each in of_rows]
            changes, rows = reduce(np.add, map(np.square, parts)), np.arange(len(own))
            changes[:, size:] = changes[rows, start + rows] = -1
            best = _largest(changes, min(PARTNERS, size - 1))
            chosen = np.array([np.take_along_axis(each, best, axis=1).ravel() for each in parts])
            return best, delta_of(Network(best.ravel(), chosen)).weights.reshape(best.shape)

        places, deltas = zip(
            *self._workers.map(block, range(0, size, _PARTNER_ROWS), "Partners"), strict=True
        )
        return np.vstack(places), np.vstack(deltas)


def _largest(values: NDArray[np.floating], count: int) -> Ints:
    """The places of each row's largest values, in falling order.

    They lie in the ``count`` bins with the largest maxima, so only those bins are searched.
    """
    bins = np.argpartition(-values.reshape(len(values), -1, _BINS).max(axis=1), count, axis=1)[:, :count]
    places = (np.sort(bins)[:, None] + np.arange(0, values.shape[1], _BINS)[:, None]).reshape(len(values), -1)
    kept = np.argpartition(-np.take_along_axis(values, places, axis=1), count - 1, axis=1)[:, :count]
    places = np.take_along_axis(places, np.sort(kept), axis=1)
    order = np.argsort(-np.take_along_axis(values, places, axis=1), axis=1, kind="stable")
    return np.take_along_axis(places, order, axis=1)
