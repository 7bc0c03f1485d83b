"""What is kept of permutations: whole-number counts, which add up to the same in any grouping."""

from dataclasses import dataclass

import numpy as np

from netmarker.arrays import Floats, Ints
from netmarker.indeed.networks import Network

_TIE = 1e-9
_BINS_PER_DOUBLING = 2048


@dataclass(frozen=True, eq=False)
class Tally:
    """Counts over some permutations, for the pairs ``keys`` that have an observed edge.

    ``above`` and ``below`` count a pair's own permuted deltas at or past its observed one. ``pooled``
    counts those of any pair that are as large. ``exceeded`` counts sums of squared deltas at or above
    the observed sum, and ``sums`` is their histogram, on a fixed and fine logarithmic grid.
    """

    permutations: int
    keys: Ints
    above: Ints
    below: Ints
    pooled: Ints
    exceeded: int
    sums: dict[str, int]

    @classmethod
    def empty(cls, keys: Ints) -> "Tally":
        none = np.zeros(len(keys), dtype=np.int64)
        return cls(0, keys, none, none, none, 0, {})

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.permutations + other.permutations,
            self.keys,
            self.above + other.above,
            self.below + other.below,
            self.pooled + other.pooled,
            self.exceeded + other.exceeded,
            self.sums | {name: self.sums.get(name, 0) + count for name, count in other.sums.items()},
        )

    def on(self, keys: Ints, pairs: int) -> "Tally":
        """The counts for other keys, among ``pairs`` pairs in all.

        A machine that differs in its last bits may have missed an edge of almost no weight. Every
        permutation then counts as a tie with it, which can only raise its p-value.
        """
        known = np.isin(keys, self.keys)
        place = np.searchsorted(self.keys, keys[known])
        counts = np.full((3, len(keys)), self.permutations) * np.array([[1], [1], [pairs]])
        counts[:, known] = self.above[place], self.below[place], self.pooled[place]
        return Tally(self.permutations, keys, counts[0], counts[1], counts[2], self.exceeded, self.sums)

    def null_sums(self) -> Floats:
        """The permutations' sums of squared deltas, to 3 parts in 10,000, in rising order."""
        bins = np.repeat([float(name) for name in self.sums], list(self.sums.values()))
        return np.asarray(np.sort(np.exp2(bins / _BINS_PER_DOUBLING)).round(9))


class Observed:
    """The observed differences, arranged for counting one permutation after another against them."""

    def __init__(self, delta: Network) -> None:
        self.delta = delta
        self.sum = float(np.square(delta.weights).sum())
        self._order = np.argsort(np.abs(delta.weights), kind="stable")
        self._sizes = np.abs(delta.weights)[self._order] - _TIE

    def as_large(self, weights: Floats) -> Ints:
        """For each observed pair, how many of these weights are at least as large."""
        counts = np.empty(len(self._order), dtype=np.int64)
        counts[self._order] = len(weights) - np.searchsorted(np.sort(np.abs(weights)), self._sizes)
        return counts

    def count(self, permuted: Network) -> Tally:
        excess = permuted.at(self.delta.keys) - self.delta.weights
        total = float(np.square(permuted.weights).sum())
        return Tally(
            permutations=1,
            keys=self.delta.keys,
            above=(excess >= -_TIE).astype(np.int64),
            below=(excess <= _TIE).astype(np.int64),
            pooled=self.as_large(permuted.weights),
            exceeded=int(total >= self.sum * (1 - _TIE)),
            sums={str(round(np.log2(max(total, 1e-12)) * _BINS_PER_DOUBLING)): 1},
        )
