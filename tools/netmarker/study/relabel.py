"""The ways in which group labels can be exchanged without breaking up a subject."""

import itertools
import math

import numpy as np

from netmarker.arrays import Bools, Ints


class Relabelling:
    """Relabellings that keep each group's number of subjects.

    A subject seen in one group is moved whole, among such subjects of its stratum. A subject seen in both
    swaps its two sets of samples.

    >>> Relabelling(np.array([True, False] * 3), subjects=np.array([0, 0, 1, 1, 2, 2])).count
    8
    """

    def __init__(self, is_case: Bools, subjects: Ints, strata: Ints | None = None) -> None:
        # A unit is one subject's samples in one group. Labels are exchanged among the units of a pool.
        _, first, self._unit_of_sample = np.unique(
            2 * subjects + is_case, return_index=True, return_inverse=True
        )
        subject, self._observed = subjects[first], is_case[first]
        stratum = 0 if strata is None else strata[first]
        in_both = np.bincount(subject)[subject] > 1
        self._pool = np.unique(np.where(in_both, subject, -1 - stratum), return_inverse=True)[1]
        self._by_pool = np.argsort(self._pool, kind="stable")
        self._cases = np.bincount(self._pool, self._observed).astype(int).tolist()
        self.count = math.prod(map(math.comb, np.bincount(self._pool).tolist(), self._cases))

    def _source_units(self, rng: np.random.Generator) -> Ints:
        source = np.empty_like(self._by_pool)
        source[self._by_pool] = np.lexsort((rng.random(len(source)), self._pool))
        return source[self._unit_of_sample]

    def draw(self, rng: np.random.Generator) -> Bools:
        """Which samples are the cases, in one random relabelling."""
        return self._observed[self._source_units(rng)]

    def sources(self, rng: np.random.Generator) -> Ints:
        """For each sample, the one whose label it takes in a random relabelling."""
        members, sizes = np.argsort(self._unit_of_sample, kind="stable"), np.bincount(self._unit_of_sample)
        starts, source = sizes.cumsum() - sizes, self._source_units(rng)
        place = np.argsort(members) - starts[self._unit_of_sample]
        return np.asarray(members[starts[source] + place % sizes[source]])

    def others(self) -> list[Bools]:
        """Every relabelling but the observed one."""
        found = []
        choices = (
            itertools.combinations(np.flatnonzero(self._pool == pool), cases)
            for pool, cases in enumerate(self._cases)
        )
        for chosen in itertools.product(*choices):
            is_case = np.zeros_like(self._observed)
            is_case[list(itertools.chain(*chosen))] = True
            if (is_case != self._observed).any():
                found.append(is_case[self._unit_of_sample])
        return found
