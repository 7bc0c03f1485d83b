"""The permutation engine, which draws a study's groups anew for a statistic of any level."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from netmarker.arrays import Floats
from netmarker.errors import InputError
from netmarker.indeed.null import LabelNull
from netmarker.indeed.standardise import NetworkData
from netmarker.parallel import State, Workers, serial_blas, stream
from netmarker.settings import Permutation

ALL_SHARDS = (1, 1)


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
        self.observed = [data.of_group(index) for index in range(len(data.used.levels))]
        self._seed, self._workers = settings.seed, workers
        with serial_blas():
            self._null = LabelNull(data, precision) if settings.null == "labels" else None
        self._listed, self.count = None, settings.permutations
        if self._null and self._null.relabelling.count <= settings.permutations:
            self._listed = self._null.relabelling.others()
            self.count = len(self._listed)
        self.exact = self._listed is not None
        if not self.count:
            raise InputError(
                f"{data.contrast.study.sheet}: no label can be exchanged, as too few subjects of the two "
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
        shard: tuple[int, int] = ALL_SHARDS,
    ) -> State:
        """Add up what ``count`` makes of each of a shard's permutations, given its index and its groups."""
        indices = range(shard[0] - 1, self.count, shard[1])
        return self._workers.accumulate(
            lambda index: count(index, self.draw(index)), indices, operator.add, empty, label
        )
