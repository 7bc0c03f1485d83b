"""The permutation test: which edges differ between the groups, and whether the networks differ at all."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from netmarker.arrays import Floats
from netmarker.indeed.engine import Permuter
from netmarker.indeed.networks import Network, fit_network, pair_ids, shape_change
from netmarker.indeed.scores import rewiring_table
from netmarker.indeed.standardise import MAX_FEATURES, NetworkData, require_network_size
from netmarker.indeed.tally import Observed, Tally
from netmarker.parallel import SERIAL, Workers, serial_blas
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


class PermutationTest:
    """The observed networks of a contrast, ready to be set against permuted ones.

    Each group keeps its size and its λ. A change of shape has no sign, so its p-value is one-sided, and the
    groups' values beside it are Spearman's correlations.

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
        self, data: NetworkData, lambdas: dict[str, float], settings: Permutation, workers: Workers = SERIAL
    ) -> None:
        statistic = ASSOCIATIONS[settings.association]
        require_network_size(len(data.features), MAX_FEATURES if statistic.sparse else MAX_DENSE_FEATURES)
        data = data.ranked(statistic.degree) if statistic.degree else data
        self.data, self.settings, self.lambdas, self.of_shape = data, settings, lambdas, statistic.degree > 1
        self.tails = 1 if self.of_shape else 2
        self._lambdas = [lambdas.get(level, 0.0) for level in data.contrast.levels]
        self.permuter = Permuter(data, settings, workers, np.float32 if self.of_shape else np.float64)
        groups, size = self.permuter.observed, len(data.features)
        self._case, self._control = workers.map(
            lambda index: fit_network(groups[index][:, :size], self._lambdas[index], settings.association),
            (0, 1),
        )
        with serial_blas():
            delta = self._change(groups) if self.of_shape else self._case - self._control
        self._observed = Observed(delta, size)

    def run(self) -> DifferentialNetwork:
        return self.join([self.tally()])

    def tally(self, shard: int = 1, shards: int = 1) -> Tally:
        """Do one shard's part of the permutations."""
        return self.permuter.tally(
            lambda index, groups: self._observed.count(index, self._change(groups)),
            Tally.empty(self._observed.delta.keys, len(self.data.features)),
            "Permutations",
            (shard, shards),
        )

    def _change(self, groups: list[Floats]) -> Network:
        if self.of_shape:
            return shape_change(groups, self.settings.association)
        case, control = (
            fit_network(values, penalty, self.settings.association)
            for values, penalty in zip(groups, self._lambdas, strict=True)
        )
        return case - control

    def join(self, tallies: Iterable[Tally]) -> DifferentialNetwork:
        """The result from all shards' counts."""
        keys, delta = self._observed.delta.keys, self._observed.delta.weights
        features = self.data.features
        pairs = math.comb(len(features), 2)
        total = sum((tally.on(keys, pairs) for tally in tallies), Tally.empty(keys, len(features)))
        case, control = self._case.at(keys), self._control.at(keys)
        # Expected false discoveries over discoveries at each |delta|, then the least at any lower threshold.
        rate = (total.pooled + 1) / total.permutations / self._observed.as_large(delta)
        rising = np.argsort(np.abs(delta), kind="stable")
        q = np.empty(len(keys))
        q[rising] = np.minimum.accumulate(rate[rising]).clip(max=1)
        kinds = {
            "shape": np.square(case - control) < np.square(delta) / 2,
            "gained": control == 0,
            "lost": case == 0,
            "flipped": case * control < 0,
            "stronger": np.abs(case) > np.abs(control),
        }
        beyond = total.above if self.of_shape else np.minimum(total.above, total.below)
        edges = pd.DataFrame(
            {
                **pair_ids(keys, features),
                "pcor_case": case,
                "pcor_control": control,
                "delta": delta,
                "change": np.select(list(kinds.values()), list(kinds), "weaker"),
                "p_value": (self.tails * (beyond + 1) / (total.permutations + 1)).clip(max=1),
                "q_value": q,
            }
        )
        return DifferentialNetwork(
            edges.iloc[np.lexsort((-np.abs(delta), edges.p_value))].reset_index(drop=True),
            rewiring_table(features, self._observed.rewiring, total.features).drop(columns="pooled_p"),
            global_p=(total.exceeded + 1) / (total.permutations + 1),
            statistic=self._observed.sum,
            null=total.null_sums(),
            exact=self.permuter.exact,
            by_chance=partial(self._observed.by_chance, total, self.tails),
        )
