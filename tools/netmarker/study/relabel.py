"""The ways in which group labels can be exchanged without breaking up a subject."""

import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from netmarker.arrays import Ints

Labels = NDArray[Any]
"""Truth values or whole numbers, one for each sample."""


class Relabelling:
    """Relabellings that keep each group's number of subjects.

    A subject seen in one group is moved whole, among such subjects of its stratum. One that is seen in
    several exchanges the labels of its own samples.

    >>> Relabelling(np.array([True, False] * 3), subjects=np.array([0, 0, 1, 1, 2, 2])).count
    8
    """

    def __init__(self, labels: Labels, subjects: Ints, strata: Ints | None = None) -> None:
        # A unit is one subject's samples in one group. Labels are exchanged among the units of a pool.
        _, first, self._unit_of_sample = np.unique(
            (int(labels.max()) + 1) * subjects + labels, return_index=True, return_inverse=True
        )
        subject, self._observed = subjects[first], labels[first]
        stratum = 0 if strata is None else strata[first]
        in_several = np.bincount(subject)[subject] > 1
        self._pool = np.unique(np.where(in_several, subject, -1 - stratum), return_inverse=True)[1]
        self._by_pool = np.argsort(self._pool, kind="stable")
        alike = np.unique(np.column_stack([self._pool, self._observed]), axis=0, return_counts=True)[1]
        orders, repeats = (
            math.prod(map(math.factorial, each.tolist())) for each in (np.bincount(self._pool), alike)
        )
        self.count = orders // repeats

    def _source_units(self, rng: np.random.Generator) -> Ints:
        source = np.empty_like(self._by_pool)
        source[self._by_pool] = np.lexsort((rng.random(len(source)), self._pool))
        return source[self._unit_of_sample]

    def draw(self, rng: np.random.Generator) -> Labels:
        """The samples' labels in one random relabelling."""
        return self._observed[self._source_units(rng)]

    def sources(self, rng: np.random.Generator) -> Ints:
        """For each sample, the one whose label it takes in a random relabelling."""
        members, sizes = np.argsort(self._unit_of_sample, kind="stable"), np.bincount(self._unit_of_sample)
        starts, source = sizes.cumsum() - sizes, self._source_units(rng)
        place = np.argsort(members) - starts[self._unit_of_sample]
        return np.asarray(members[starts[source] + place % sizes[source]])

    def others(self) -> list[Labels]:
        """Every relabelling but the observed one."""
        pools = np.split(self._observed[self._by_pool], np.bincount(self._pool).cumsum()[:-1])
        found = []
        for chosen in itertools.product(*map(_arrangements, pools)):
            labels = np.empty_like(self._observed)
            labels[self._by_pool] = np.concatenate(chosen)
            if (labels != self._observed).any():
                found.append(labels[self._unit_of_sample])
        return found


def _arrangements(labels: Labels) -> Iterator[Labels]:
    """Each distinct order of some labels."""
    is_top = labels == labels.max()
    if is_top.all():
        yield labels
        return
    for places in itertools.combinations(range(len(labels)), is_top.sum()):
        for rest in _arrangements(labels[~is_top]):
            yield np.insert(rest, np.subtract(places, range(len(places))), labels.max())
