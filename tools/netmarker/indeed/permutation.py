"""The permutation test: which edges differ between the groups, and whether the networks differ at all."""

import math
import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from netmarker.arrays import Floats
from netmarker.errors import InputError
from netmarker.indeed.networks import fit_network, pair_ids
from netmarker.indeed.null import LabelNull
from netmarker.indeed.standardise import NetworkData, require_network_size
from netmarker.indeed.tally import Observed, Tally
from netmarker.parallel import SERIAL, Workers, serial_blas, stream
from netmarker.rules import ASSOCIATIONS
from netmarker.settings import Permutation

MAX_DENSE_FEATURES = 5_000


@dataclass(frozen=True, eq=False)
class DifferentialNetwork:
    """``edges`` has a row for every pair with an edge in either group, the likeliest change first.

    ``statistic`` is the sum of squared deltas, and ``null`` its value in each permutation. ``exact``
    says that every possible relabelling was tried. ``by_chance`` gives the number of edges expected under a
    p-value if the networks do not differ.
    """

    edges: pd.DataFrame
    global_p: float
    statistic: float
    null: Floats
    exact: bool
    by_chance: Callable[[float], float]


class PermutationTest:
    """The observed networks of a contrast, ready to be set against permuted ones.

    Notes
    -----
    The null ``labels`` permutes the group labels of uncorrelated rows (see ``netmarker.indeed.null``),
    keeping each group's size and λ: it tests "the same edge in both groups". The null ``within-group``
    is that of Zuo et al. (2016), Methods 111, 12-20. It shuffles each feature on its own, and so tests
    "no edge in either group".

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
        if not statistic.sparse:
            require_network_size(len(data.features), MAX_DENSE_FEATURES)
        if statistic.ranked:
            data = data.ranked()
        self.data, self.settings, self._workers = data, settings, workers
        self.lambdas = lambdas
        self._lambdas = [lambdas.get(level, 0.0) for level in data.contrast.levels]
        self._groups = [data.of_group(0), data.of_group(1)]
        with serial_blas():
            self._null = LabelNull(data) if settings.null == "labels" else None
        self._listed, self.permutations = None, settings.permutations
        if self._null and self._null.relabelling.count <= settings.permutations:
            self._listed = self._null.relabelling.others()
            self.permutations = len(self._listed)
        if not self.permutations:
            raise InputError(
                f"{data.contrast.study.sheet}: no label can be exchanged, as too few subjects of the two "
                "groups share a batch. Join small batches, or leave out --batch."
            )
        groups = zip(self._groups, self._lambdas, strict=True)
        self._case, self._control = workers.map(lambda each: fit_network(*each, settings.association), groups)
        self._observed = Observed(self._case - self._control, len(data.features))

    def run(self) -> DifferentialNetwork:
        return self.join([self.tally()])

    def tally(self, shard: int = 1, shards: int = 1) -> Tally:
        """Do one shard's part of the permutations."""
        indices = range(shard - 1, self.permutations, shards)
        empty = Tally.empty(self._observed.delta.keys)
        return self._workers.accumulate(self._permute, indices, operator.add, empty, "Permutations")

    def _permute(self, index: int) -> Tally:
        rng = stream(self.settings.seed, "permutation", index)
        if self._null:
            is_case = self._listed[index] if self._listed else self._null.relabelling.draw(rng)
            groups = self._null.draw(is_case, rng)
        else:
            groups = [rng.permuted(values, axis=0) for values in self._groups]
        case, control = (
            fit_network(values, penalty, self.settings.association)
            for values, penalty in zip(groups, self._lambdas, strict=True)
        )
        return self._observed.count(case - control)

    def join(self, tallies: Iterable[Tally]) -> DifferentialNetwork:
        """The result from all shards' counts."""
        keys, delta = self._observed.delta.keys, self._observed.delta.weights
        pairs = math.comb(len(self.data.features), 2)
        total = sum((tally.on(keys, pairs) for tally in tallies), Tally.empty(keys))
        case, control = self._case.at(keys), self._control.at(keys)
        # Expected false discoveries over discoveries at each |delta|, then the least at any lower threshold.
        rate = (total.pooled + 1) / total.permutations / self._observed.as_large(delta)
        rising = np.argsort(np.abs(delta), kind="stable")
        q = np.empty(len(keys))
        q[rising] = np.minimum.accumulate(rate[rising]).clip(max=1)
        kinds = [control == 0, case == 0, case * control < 0, np.abs(case) > np.abs(control)]
        edges = pd.DataFrame(
            {
                **pair_ids(keys, self.data.features),
                "pcor_case": case,
                "pcor_control": control,
                "delta": delta,
                "change": np.select(kinds, ["gained", "lost", "flipped", "stronger"], "weaker"),
                "p_value": (2 * (np.minimum(total.above, total.below) + 1) / (total.permutations + 1)).clip(
                    max=1
                ),
                "q_value": q,
            }
        )
        return DifferentialNetwork(
            edges.iloc[np.lexsort((-np.abs(delta), edges.p_value))].reset_index(drop=True),
            global_p=(total.exceeded + 1) / (total.permutations + 1),
            statistic=self._observed.sum,
            null=total.null_sums(),
            exact=self._listed is not None,
            by_chance=partial(self._observed.by_chance, total),
        )
