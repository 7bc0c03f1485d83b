"""The permutation test of sets of features: pathways, regulators with their targets, and modules."""

import operator
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from netmarker.arrays import Floats, Ints
from netmarker.indeed.engine import Permuter
from netmarker.indeed.networks import edge_table, fit_together
from netmarker.indeed.scores import NullScores, against_permutations
from netmarker.indeed.standardise import NetworkData
from netmarker.parallel import ALL_SHARDS, SERIAL, Shard, Workers, serial_blas, stream
from netmarker.rewiring.relative import against_random_sets, excess
from netmarker.rewiring.set_networks import FeatureSet, SetNetworks, usual_penalty
from netmarker.settings import SIGNIFICANT_Q, Permutation
from netmarker.study.detection import benjamini_hochberg

RANDOM_EACH, RANDOM_LEAST, RANDOM_MOST_EACH = 20, 1000, 200
RANDOM_PERMUTATIONS = 10
LEADING, LISTED_EDGES = 10, 2000
MEASURES = {"partial": "partial", "plain": "pearson"}


@dataclass(frozen=True, eq=False)
class _Sums:
    """``scores`` has the sets' partial and then their plain scores. ``squares`` sums each member's share."""

    scores: NullScores
    squares: Floats

    def __add__(self, other: "_Sums") -> "_Sums":
        return _Sums(self.scores + other.scores, self.squares + other.squares)


@dataclass(frozen=True, eq=False)
class _RandomScores:
    """The random sets' scores under each labelling, the observed one first."""

    rows: list[Floats]


@dataclass(frozen=True, eq=False)
class SetTally:
    """All that the permutations say of one shard's sets, which are those at ``places``.

    ``carried`` is each member's observed sum of squares less its mean in the permutations. ``random`` has the
    excess of each set's random sets. Both have a row for each of the ``MEASURES``.
    """

    places: Ints
    observed: Floats
    null: NullScores
    carried: list[Floats]
    random: list[Floats]


class SetTest:
    """Sets of a contrast's features, ready to be tested. Sets with the same members are tested once.

    A set's score is the root of the sum of squared deltas between its own two networks. With no
    ``lambdas``, the penalty follows from the set's size and the smaller group's. Partial correlations miss a
    change that all members share, so plain ones are scored too, and the test is of the larger z.
    """

    def __init__(
        self,
        data: NetworkData,
        sets: Sequence[FeatureSet],
        lambdas: tuple[float, ...],
        settings: Permutation,
        workers: Workers = SERIAL,
    ) -> None:
        self.data, self.sets, self._lambdas, self._seed, self._workers = (
            data,
            sets,
            lambdas,
            settings.seed,
            workers,
        )
        self.permuter = Permuter(data, settings, workers, np.float32)
        # In order of size, so that shards get equal work.
        keys = [(each.size, each.kind, *each.members.tolist()) for each in sets]
        distinct = dict(sorted(zip(keys, sets, strict=True), key=operator.itemgetter(0)))
        place = {key: index for index, key in enumerate(distinct)}
        self._distinct, self._place_of = list(distinct.values()), [place[key] for key in keys]
        self._family_sizes = Counter(each.kind for each in self._distinct)
        self._listings = {kind: np.zeros(len(data.features)) for kind in self._family_sizes}
        for each in self._distinct:
            self._listings[each.kind][each.members] += 1

    def penalties(self, features: int) -> Floats:
        groups = self.permuter.observed
        return np.full(len(groups), self._lambdas or usual_penalty(features, min(map(len, groups))))

    def _networks(self, sets: Sequence[FeatureSet]) -> SetNetworks:
        penalties = {size: self.penalties(size) for size in {len(each.members) for each in sets}}
        table = np.array([penalties[len(each.members)] for each in sets])
        return SetNetworks(sets, table.reshape(-1, len(self.permuter.observed)))

    def tally(self, shard: Shard = ALL_SHARDS, *, again: bool = False) -> SetTally:
        """Do all the permutations of one shard's sets. Sets that are tested ``again`` need no random ones."""
        places = np.arange(shard[0] - 1, len(self._distinct), shard[1])
        if not len(places):
            return SetTally(places, np.empty(0), NullScores.empty(0), [], [])
        networks = self._networks([self._distinct[place] for place in places])
        with serial_blas():
            squares = networks.squares(self.permuter.observed, self.permuter.weights)
        observed = networks.scores(squares).ravel()

        def count(index: int, groups: list[Floats]) -> _Sums:
            permuted = networks.squares(groups, self.permuter.weights)
            return _Sums(NullScores.of(index, networks.scores(permuted).ravel(), observed), permuted)

        empty = _Sums(NullScores.empty(len(observed)), np.zeros_like(squares))
        sums = self.permuter.tally(count, empty, "Testing the sets again" if again else "Permuting the sets")
        carried = np.hsplit(squares - sums.squares / self.permuter.count, networks.starts[1:-1])
        return SetTally(places, observed, sums.scores, carried, [] if again else self._random(places))

    def _random_sets(self, place: int) -> list[FeatureSet]:
        """A feature is drawn about as often as sets list it, since well-studied genes are not typical ones.

        Every feature has some weight, so that a few sets are not compared with their own members alone.
        """
        like, rng = self._distinct[place], stream(self._seed, "random sets", place)
        count = np.clip(-(-RANDOM_LEAST // self._family_sizes[like.kind]), RANDOM_EACH, RANDOM_MOST_EACH)
        features, size = len(self.data.features), len(like.members)
        weights = self._listings[like.kind] + RANDOM_EACH * size / features
        weights /= weights.sum()
        return [FeatureSet("", like.kind, rng.choice(features, size, False, weights)) for _ in range(count)]

    def _random(self, places: Ints) -> list[Floats]:
        drawn = [self._random_sets(place) for place in places]
        networks, permuter = self._networks([each for sets in drawn for each in sets]), self.permuter

        def scores(index: int) -> Floats:
            groups = permuter.observed if index < 0 else permuter.draw(index)
            return networks.scores(networks.squares(groups, self.permuter.weights))

        observed, *permuted = self._workers.accumulate(
            scores,
            range(-1, min(RANDOM_PERMUTATIONS, permuter.count)),
            lambda so_far, row: _RandomScores([*so_far.rows, row]),
            _RandomScores([]),
            "Random sets",
        ).rows
        return np.hsplit(excess(observed, np.array(permuted)), np.cumsum(list(map(len, drawn)))[:-1])

    def table(self, tallies: Iterable[SetTally]) -> pd.DataFrame:
        """A row for each set, in the order given. Each kind of set is a family of tests of its own."""
        parts = [each for each in tallies if len(each.places)]
        order = np.argsort(np.concatenate([each.places for each in parts]))
        observed = np.concatenate([each.observed for each in parts])
        null = NullScores.side_by_side([each.null for each in parts])
        is_plain = np.concatenate([np.repeat([False, True], len(each.places)) for each in parts])
        columns = np.array([np.flatnonzero(~is_plain), np.flatnonzero(is_plain)])[:, order]
        carried = [each for part in parts for each in part.carried]
        random = [each for part in parts for each in part.random]
        families = []
        for kind in self._family_sizes:
            places = np.flatnonzero([each.kind == kind for each in self._distinct])
            among, sizes = columns[:, places], np.array([self._distinct[place].size for place in places])
            family = against_permutations(observed, null, among).assign(size=sizes, kind=kind)
            above = excess(observed[among], null.values(among, RANDOM_PERMUTATIONS))
            family["relative_z"], beyond = against_random_sets(
                sizes, above, [random[each] for each in order[places]]
            )
            family["relative_p_value"] = np.maximum(beyond, family.pop("pooled_p"))
            family["relative_q_value"] = benjamini_hochberg(family.relative_p_value.to_numpy())
            for name, own in zip(MEASURES, among, strict=True):
                alone = against_permutations(observed, null, own).drop(columns="pooled_p")
                family = family.join(alone.assign(rewiring=observed[own]).add_prefix(f"{name}_"))
            # Direct ties say more of what changed, so they describe a set wherever they show a change.
            by_plain = (family.partial_q_value > SIGNIFICANT_Q) & (family.plain_z > family.partial_z)
            family["measure"] = np.where(by_plain, "plain", "partial")
            family["leading"] = [
                self._leading(self._distinct[place], carried[order[place]][row])
                for place, row in zip(places, by_plain.astype(int), strict=True)
            ]
            families.append(family.set_axis(places))
        networks = self._networks(self._distinct)

        def squares(groups: list[Floats]) -> Callable[[Floats], Floats]:
            return lambda weights: np.square(networks.scores(networks.squares(groups, weights))).ravel()

        table = pd.concat(families).sort_index()
        if len(apart := self.permuter.standing_apart(squares)):
            table = table.join(
                apart.iloc[table.index + len(table) * (table.measure == "plain")].set_axis(table.index)
            )
        table = table.loc[self._place_of].reset_index(drop=True)
        table.insert(0, "set", np.array([each.name for each in self.sets], dtype=object))
        return table

    def retest(self) -> pd.DataFrame:
        """z, p_value and q_value of sets that other samples showed to be rewired, as one family."""
        tally = self.tally(again=True)
        tested = against_permutations(
            tally.observed, tally.null, np.arange(len(tally.observed)).reshape(2, -1)
        )
        return tested.drop(columns="pooled_p").iloc[self._place_of].reset_index(drop=True)

    def edges(self, own: FeatureSet, measure: str) -> pd.DataFrame:
        """The most changed of the observed edges that a set's score sums."""
        groups = [rows[:, own.members] for rows in self.permuter.observed]
        with serial_blas():
            networks = fit_together(groups, self.penalties(len(own.members)), MEASURES[measure])
        edges = edge_table(networks, self.data, [self.data.features[member] for member in own.members])
        edges = pd.DataFrame({"set": own.name, "kind": own.kind, "measure": measure}, edges.index).join(edges)
        edges = edges[(networks.keys < len(own.members)) | (not own.has_hub)]
        return edges.sort_values("delta", key=abs, ascending=False, kind="stable")[:LISTED_EDGES]

    def _leading(self, own: FeatureSet, carried: Floats) -> list[str]:
        """The fewest members that carry half of the change beyond chance."""
        order = np.argsort(-carried, kind="stable")[: np.count_nonzero(carried > 0)]
        running = carried[order].cumsum()
        enough = np.searchsorted(running, running[-1] / 2) + 1 if len(order) else 0
        # An edge has two ends, which carry it equally.
        count = min(max(enough, 2 - own.has_hub), LEADING)
        return [self.data.features[member] for member in own.members[order[:count]]]
