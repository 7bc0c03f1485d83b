"""The permutation engine, which draws a study's groups anew for a statistic of any level."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from netmarker.arrays import Floats
from netmarker.errors import InputError
from netmarker.indeed.null import LabelNull, observed_groups
from netmarker.indeed.standardise import NetworkData
from netmarker.parallel import ALL_SHARDS, Shard, State, Workers, serial_blas, stream
from netmarker.settings import Permutation

_APART_PERMUTATIONS = 10
_MANY_RELABELLINGS = 10**6


class Permuter:
    """``observed`` has each group's rows. ``exact`` says that every other relabelling is among the ``count``.

    The null ``labels`` permutes the group labels of uncorrelated rows (see ``netmarker.indeed.null``): it
    tests "the same network in both groups". The null ``within-group`` is that of Zuo et al. (2016), Methods
    111, 12-20. It shuffles each feature on its own, and so tests "no edge in either group".

    ``precision`` is the type of the rows that are drawn.
    """

    def __init__(
        self, data: NetworkData, settings: Permutation, workers: Workers, precision: Any = np.float64
    ) -> None:
        self.observed = [rows for rows, _ in observed_groups(data)]
        self.levels, self.weights = data.levels, data.weights
        self._seed, self._workers = settings.seed, workers
        with serial_blas():
            self._null = LabelNull(data, precision) if settings.null == "labels" else None
        self._listed, self.count = None, settings.permutations
        if self._null and self._null.relabelling.count <= settings.permutations:
            self._listed = self._null.relabelling.others()
            self.count = len(self._listed)
        self.exact = self._listed is not None
        # With few relabellings some tie with the observed one, and a rough fit would break the tie.
        self.may_tie = bool(self._null and self._null.relabelling.count < _MANY_RELABELLINGS)
        if not self.count:
            raise InputError(
                f"{data.contrast.study.sheet}: no label can be exchanged, as too few subjects of different "
                "groups share a batch. Join small batches, or leave out --batch."
            )

    @property
    def notes(self) -> list[str]:
        note = f"There are only {self.count + 1:,} ways to relabel the samples, and all were tried."
        return [note] if self.exact else []

    def draw(self, index: int) -> list[Floats]:
        """Each group's rows in one permutation, the same for every statistic, thread and shard."""
        rng = stream(self._seed, "permutation", index)
        if self._null is None:
            return [rng.permuted(values, axis=0) for values in self.observed]
        return self._null.draw(self._listed[index] if self._listed else self._null.relabelling.draw(rng), rng)

    def tally(
        self,
        count: Callable[[int, list[Floats]], State],
        empty: State,
        label: str,
        shard: Shard = ALL_SHARDS,
    ) -> State:
        """Add up what ``count`` makes of each of a shard's permutations, given its index and its groups."""
        indices = range(shard[0] - 1, self.count, shard[1])
        return self._workers.accumulate(
            lambda index: count(index, self.draw(index)), indices, operator.add, empty, label
        )

    def standing_apart(self, squares: Callable[[list[Floats]], Callable[[Floats], Floats]]) -> pd.DataFrame:
        """For three or more groups, each one's part of each score beyond chance, and whose is largest.

        ``squares`` takes the groups and then their weights, and gives the scores' sums of squares. A group's
        part is what they lose without it. A small group's is large by chance, so the mean part in a few
        permutations is taken off.
        """
        if len(self.levels) == 2:
            return pd.DataFrame()

        def parts(index: int) -> Floats:
            of = squares(self.observed if index < 0 else self.draw(index))
            return np.asarray(
                of(self.weights) - [of(self.weights * kept) for kept in 1 - np.eye(len(self.levels))]
            )

        observed, *permuted = self._workers.map(parts, range(-1, min(_APART_PERMUTATIONS, self.count)))
        excess = (observed - np.mean(permuted, axis=0)).round(5) + 0.0
        table = pd.DataFrame(excess.T, columns=[f"excess_{level}" for level in self.levels])
        table.insert(0, "apart", np.array(self.levels, dtype=object)[excess.argmax(axis=0)])
        return table
