"""The permutation test: which edges differ between the groups, and whether the networks differ at all."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from netmarker.arrays import Floats
from netmarker.indeed.engine import Permuter
from netmarker.indeed.networks import Network, delta_of, differences, edge_table, fit_together
from netmarker.indeed.recurrence import Expectation, Recurrence, RecurrenceTest
from netmarker.indeed.scores import pooled_q, rewiring_table
from netmarker.indeed.standardise import MAX_FEATURES, NetworkData, require_network_size
from netmarker.indeed.tally import Observed, Tally
from netmarker.parallel import SERIAL, Workers
from netmarker.rules import ASSOCIATIONS
from netmarker.settings import Permutation

MAX_DENSE_FEATURES = 5_000


@dataclass(frozen=True, eq=False)
class DifferentialNetwork:
    """``edges`` has a row for every pair with an edge in either group, the likeliest change first.

    ``rewiring`` has a row for every feature, the most rewired first.

    ``statistic`` is the sum of squared deltas, and ``null`` its value in each permutation. ``exact``
    says that every possible relabelling was tried. ``by_chance`` gives the number of edges expected under a
    p-value if the networks do not differ.
    """

    edges: pd.DataFrame
    rewiring: pd.DataFrame
    global_p: float
    statistic: float
    null: Floats
    exact: bool
    by_chance: Callable[[float], float]
    recurrence: Recurrence | None


class PermutationTest:
    """The observed networks of a contrast, ready to be set against permuted ones.

    Each group keeps its size and its λ. A change of shape, or one among three or more groups, has no sign, so
    its p-value is one-sided. The groups' values beside a change of shape are Spearman's correlations.

    Examples
    --------
    >>> from netmarker.indeed.standardise import network_data
    >>> from netmarker.settings import Design
    >>> from netmarker.simulate.scenarios import simulate
    >>> from netmarker.study.design import contrast
    >>> data = network_data(contrast(simulate("rewired", 10, 100).train, Design(case="case")))
    >>> PermutationTest(data, {"case": 0.1, "control": 0.1}, Permutation(permutations=99)).run().global_p
    0.01
    """

    def __init__(
        self,
        data: NetworkData,
        lambdas: dict[str, float],
        settings: Permutation,
        workers: Workers = SERIAL,
        expected: Expectation | None = None,
    ) -> None:
        statistic = ASSOCIATIONS[settings.association]
        require_network_size(len(data.features), MAX_FEATURES if statistic.sparse else MAX_DENSE_FEATURES)
        # A sum over all edges would show the censoring of a group that has fewer zeros only by chance.
        self._apart = None
        if expected and data.strict:
            self._apart = PermutationTest(data.mildly_evened(), lambdas, settings, workers, expected)
            expected = None
        data = data.ranked(statistic.degree) if statistic.degree else data
        self.data, self.settings, self.lambdas, self.of_shape = data, settings, lambdas, statistic.degree > 1
        self.permuter = Permuter(data, settings, workers, np.float32 if self.of_shape else np.float64)
        self.networks = self._fit(self.permuter.observed, workers.map, rough=False)
        parts = differences(self.networks, self.permuter.weights)
        self.tails = 2 if len(parts.weights) == 1 else 1
        self._observed = Observed(delta_of(parts), len(data.features))
        self._recurrence: RecurrenceTest | None = self._apart._recurrence if self._apart else None
        if expected:
            self._recurrence = RecurrenceTest(expected, data, parts)
        self._empty = Tally.empty(
            parts.keys, len(data.features), self._recurrence.empty if self._recurrence else None
        )

    def run(self) -> DifferentialNetwork:
        return self.join([self.tally()])

    def tally(self, shard: int = 1, shards: int = 1) -> Tally:
        """Do one shard's part of the permutations."""
        label = "Permutations" + " beside the other cohort" * bool(self._recurrence and not self._apart)
        total = self.permuter.tally(self._count, self._empty, label, (shard, shards))
        return (
            replace(total, recurrence=self._apart.tally(shard, shards).recurrence) if self._apart else total
        )

    def _fit(self, groups: list[Floats], run: Any = map, *, rough: bool = True) -> Network:
        penalties = [self.lambdas.get(level, 0.0) for level in self.data.levels]
        return fit_together(
            groups, penalties, self.settings.association, run, rough=rough and not self.permuter.may_tie
        )

    def _count(self, index: int, groups: list[Floats]) -> Tally:
        parts = differences(self._fit(groups), self.permuter.weights)
        counted = self._observed.count(index, delta_of(parts))
        if self._recurrence and not self._apart:
            return replace(counted, recurrence=self._recurrence.count(index, parts))
        return counted

    def _squares(self, groups: list[Floats]) -> Callable[[Floats], Floats]:
        networks = self._fit(groups)
        return lambda weights: self._observed.by_feature(delta_of(differences(networks, weights)))

    def join(self, tallies: Iterable[Tally]) -> DifferentialNetwork:
        """The result from all shards' counts."""
        features, sizes = self.data.features, np.abs(self._observed.delta.weights)
        pairs = math.comb(len(features), 2)
        total = sum((tally.on(self._empty.keys, pairs) for tally in tallies), self._empty)
        beyond = total.above if self.tails == 1 else np.minimum(total.above, total.below)
        edges = edge_table(self.networks, self.data, features)
        place = edges.columns.get_loc("change") + 1
        edges.insert(place, "p_value", (self.tails * (beyond + 1) / (total.permutations + 1)).clip(max=1))
        edges.insert(place + 1, "q_value", pooled_q(sizes, total.pooled, total.permutations))
        rewiring = rewiring_table(features, self._observed.rewiring, total.features).drop(columns="pooled_p")
        return DifferentialNetwork(
            edges.iloc[np.lexsort((-sizes, edges.p_value))].reset_index(drop=True),
            rewiring.join(self.permuter.standing_apart(self._squares)),
            global_p=(total.exceeded + 1) / (total.permutations + 1),
            statistic=self._observed.sum,
            null=total.null_sums(),
            exact=self.permuter.exact,
            by_chance=partial(self._observed.by_chance, total, self.tails),
            recurrence=self._recurrence.judge(total.recurrence)
            if self._recurrence and total.recurrence
            else None,
        )
