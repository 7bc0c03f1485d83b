"""What is kept of permutations: whole-number counts, which add up to the same in any grouping."""

import math
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from netmarker.arrays import Floats, Ints
from netmarker.indeed.networks import Network
from netmarker.indeed.recurrence import RecurrenceTally
from netmarker.indeed.scores import NullScores

_TIE = 1e-9
_BINS_PER_DOUBLING = 2048
_WATCHED_KEYS = 2**15


@dataclass(frozen=True, eq=False)
class Tally:
    """Counts over some permutations, for the pairs ``keys`` that have an observed edge.

    ``above`` and ``below`` count a pair's own permuted deltas at or past its observed one. ``pooled``
    counts those of any pair that are as large. ``exceeded`` counts sums of squared deltas at or above
    the observed sum, and ``sums`` is their histogram, on a fixed and fine logarithmic grid. ``signs``
    counts the positive and the negative deltas of an even sample of all pairs. ``features`` has each
    feature's rewiring.
    """

    permutations: int
    keys: Ints
    above: Ints
    below: Ints
    pooled: Ints
    exceeded: int
    sums: dict[str, int]
    signs: Ints
    features: NullScores
    recurrence: RecurrenceTally | None = None

    @classmethod
    def empty(cls, keys: Ints, features: int, recurrence: RecurrenceTally | None) -> "Tally":
        none = np.zeros(len(keys), dtype=np.int64)
        return cls(
            0,
            keys,
            none,
            none,
            none,
            0,
            {},
            np.zeros(1, dtype=np.int64),
            NullScores.empty(features),
            recurrence,
        )

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.permutations + other.permutations,
            self.keys,
            self.above + other.above,
            self.below + other.below,
            self.pooled + other.pooled,
            self.exceeded + other.exceeded,
            self.sums | {name: self.sums.get(name, 0) + count for name, count in other.sums.items()},
            self.signs + other.signs,
            self.features + other.features,
            self.recurrence and other.recurrence and self.recurrence + other.recurrence,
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
        return replace(self, keys=keys, above=counts[0], below=counts[1], pooled=counts[2])

    def null_sums(self) -> Floats:
        """The permutations' sums of squared deltas, to 3 parts in 10,000, in rising order."""
        bins = np.repeat([float(name) for name in self.sums], list(self.sums.values()))
        return np.asarray(np.sort(np.exp2(bins / _BINS_PER_DOUBLING)).round(9))


class Observed:
    """The observed differences, arranged for counting one permutation after another against them."""

    def __init__(self, delta: Network, features: int) -> None:
        self.delta, self._features = delta, features
        # A step that shares no factor with the number of features visits every feature equally often.
        steps = count(-(-(features**2) // _WATCHED_KEYS))
        self._step = next(step for step in steps if math.gcd(step, features) == 1)
        self._watched = features**2 // self._step + 1
        self.sum = float(np.square(delta.weights).sum())
        self._order = np.argsort(np.abs(delta.weights), kind="stable")
        self._sizes = np.abs(delta.weights)[self._order] - _TIE
        self._own_layout = self._layout(delta.keys)
        self.rewiring = np.sqrt(self.by_feature(delta))

    def _layout(self, keys: Ints) -> tuple[Ints, Ints, Ints]:
        """The pairs' first and second features, and the places of the watched pairs."""
        return *np.divmod(keys, self._features), np.flatnonzero(keys % self._step == 0)

    def by_feature(self, delta: Network, layout: tuple[Ints, Ints, Ints] | None = None) -> Floats:
        """Each feature's sum of squared deltas."""
        squares, (first, second, _) = np.square(delta.weights), layout or self._layout(delta.keys)
        sums = np.bincount(first, squares, self._features) + np.bincount(second, squares, self._features)
        return np.asarray(sums, dtype=np.float64)

    def _as_large(self, weights: Floats) -> Ints:
        """For each observed pair, how many of these weights are at least as large."""
        counts = np.empty(len(self._order), dtype=np.int64)
        counts[self._order] = len(weights) - np.searchsorted(np.sort(np.abs(weights)), self._sizes)
        return counts

    def by_chance(self, total: Tally, tails: int, max_p: float) -> float:
        """How many pairs a permutation has with p < ``max_p``, on average.

        A pair is in either tail of its own permutations equally often, but no more often than it has an edge.
        """
        tail = max(math.ceil(max_p * (total.permutations + 1) / tails - _TIE) - 1, 0)
        shares = np.minimum(total.signs / total.permutations, tail / (total.permutations + 1))
        return self._step * math.fsum(shares)

    def count(self, index: int, permuted: Network) -> Tally:
        excess = permuted.at(self.delta.keys) - self.delta.weights
        total = float(np.square(permuted.weights).sum())
        layout = self._own_layout if permuted.keys is self.delta.keys else self._layout(permuted.keys)
        watched = layout[2][permuted.weights[layout[2]] != 0]
        signs = 2 * (permuted.keys[watched] // self._step) + (permuted.weights[watched] > 0)
        return Tally(
            permutations=1,
            keys=self.delta.keys,
            above=(excess >= -_TIE).astype(np.int64),
            below=(excess <= _TIE).astype(np.int64),
            pooled=self._as_large(permuted.weights),
            exceeded=int(total >= self.sum * (1 - _TIE)),
            sums={str(round(np.log2(max(total, 1e-12)) * _BINS_PER_DOUBLING)): 1},
            signs=np.bincount(signs, minlength=2 * self._watched),
            features=NullScores.of(index, np.sqrt(self.by_feature(permuted, layout)), self.rewiring),
        )
