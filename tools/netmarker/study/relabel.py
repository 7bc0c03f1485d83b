"""The ways in which group labels can be exchanged without breaking up a subject."""

import itertools
import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from netmarker.arrays import Bools, Ints


@dataclass(frozen=True, eq=False)
class _Exchange:
    """Units of equally many samples, one unit to a row, of which any ``cases`` may be the cases."""

    units: Ints
    cases: int


class Relabelling:
    """Relabellings that keep each group's size.

    A subject seen in one group is moved whole, among subjects with as many samples. A subject seen in
    both swaps within itself: its two sets of samples whole if they are equally large, else singly.

    >>> Relabelling(np.array([True, False] * 3), subjects=np.array([0, 0, 1, 1, 2, 2])).count
    8
    """

    def __init__(self, is_case: Bools, subjects: Ints) -> None:
        self._is_case = is_case
        self._exchanges: list[_Exchange] = []
        whole = defaultdict(list)
        order = np.argsort(subjects, kind="stable")
        for rows in np.split(order, np.flatnonzero(np.diff(subjects[order])) + 1):
            cases, controls = rows[is_case[rows]], rows[~is_case[rows]]
            if len(cases) in (0, len(rows)):
                whole[len(rows)].append(rows)
            elif len(cases) == len(controls):
                self._exchanges.append(_Exchange(np.array([cases, controls]), 1))
            else:
                self._exchanges.append(_Exchange(rows[:, None], len(cases)))
        for units in map(np.array, whole.values()):
            self._exchanges.append(_Exchange(units, int(is_case[units[:, 0]].sum())))
        self.count = math.prod(math.comb(len(each.units), each.cases) for each in self._exchanges)
        # Flat views of the exchanges, so that a draw is a few array operations.
        sizes = [len(each.units) for each in self._exchanges]
        self._exchange_of_unit = np.repeat(np.arange(len(sizes)), sizes)
        self._slots = np.concatenate([np.arange(len(each.units)) < each.cases for each in self._exchanges])
        self._unit_of_sample = np.empty(len(is_case), dtype=np.int64)
        for unit, rows in enumerate(rows for each in self._exchanges for rows in each.units):
            self._unit_of_sample[rows] = unit

    def draw(self, rng: np.random.Generator) -> Bools:
        """Which samples are the cases, in one random relabelling."""
        shuffled = np.lexsort((rng.random(len(self._slots)), self._exchange_of_unit))
        return self._slots[shuffled][self._unit_of_sample]

    def others(self) -> list[Bools]:
        """Every relabelling but the observed one."""
        found = []
        choices = (itertools.combinations(each.units, each.cases) for each in self._exchanges)
        for chosen in itertools.product(*choices):
            is_case = np.zeros_like(self._is_case)
            is_case[list(itertools.chain(*itertools.chain(*chosen)))] = True
            if (is_case != self._is_case).any():
                found.append(is_case)
        return found
