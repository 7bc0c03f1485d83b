"""Whether another cohort's pattern of rewiring recurs in this one.

The score is the sum of the products of the two cohorts' deltas. The other cohort's are fixed numbers here, so
this cohort's permutations give an exact test, however noisy each single edge is.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from netmarker.arrays import Bools, Floats, Ints
from netmarker.errors import InputError, listing
from netmarker.indeed.networks import CURVED_PARTS, Network, delta_of, differences, pair_ids, value_columns
from netmarker.indeed.scores import NullScores, against_permutations, count_reaching, pooled_q
from netmarker.indeed.standardise import NetworkData
from netmarker.settings import SIGNIFICANT_Q


@dataclass(frozen=True, eq=False)
class Expectation:
    """Another cohort's edges.tsv, and its features' q-values of rewiring if they are known."""

    name: str
    edges: pd.DataFrame
    rewiring: pd.Series | None = None


@dataclass(frozen=True, eq=False)
class RecurrenceTally:
    """For each expected edge, its own permutations that ``reached`` it, and those of its family, ``pooled``.

    ``scores`` has each feature's part of the score, and last the whole.
    """

    reached: Ints
    pooled: Ints
    scores: NullScores

    def __add__(self, other: "RecurrenceTally") -> "RecurrenceTally":
        return RecurrenceTally(
            self.reached + other.reached, self.pooled + other.pooled, self.scores + other.scores
        )


@dataclass(frozen=True, eq=False)
class Recurrence:
    """``same_sign`` is the share of the edges that changed in both cohorts which changed the same way."""

    z: float
    p_value: float
    same_sign: float
    null: Floats
    score: float
    edges: pd.DataFrame
    features: pd.DataFrame


class RecurrenceTest:
    """Edges and features that were significant in the other cohort are a family of tests of their own."""

    def __init__(self, expected: Expectation, data: NetworkData, observed: Network) -> None:
        """``observed`` has the signed parts of this cohort's changes."""
        self._expected, self._features = expected, data.features
        ids, edges = pd.Index(data.features), expected.edges
        first, second = ids.get_indexer(edges.feature_a), ids.get_indexer(edges.feature_b)
        parts = _parts(expected, data, first > second, len(observed.weights))
        usable = (first >= 0) & (second >= 0) & (first != second) & np.nan_to_num(parts).any(axis=0)
        if not usable.any():
            raise InputError(
                f"{expected.name}: no edge joins two features of this study's networks. It names "
                f"{listing(edges.feature_a.unique(), 3) or 'none'}, and the study has {listing(ids, 3)}."
            )
        keys = np.minimum(first, second) * len(ids) + np.maximum(first, second)
        self._keys, rows = np.unique(keys[usable], return_index=True)
        rows = np.flatnonzero(usable)[rows]
        self._parts, self._q = (
            np.nan_to_num(parts[:, rows]),
            edges.reindex(columns=["q_value"]).q_value.to_numpy()[rows],
        )
        self._sizes, self._ends = np.linalg.norm(self._parts, axis=0), np.divmod(self._keys, len(ids))
        self._aligned, self._scores = self._measure(observed)
        self._families = [
            np.flatnonzero(each) for each in (self._q <= SIGNIFICANT_Q, ~(self._q <= SIGNIFICANT_Q))
        ]
        self._families = [
            family[np.argsort(self._aligned[family], kind="stable")] for family in self._families
        ]
        if len(self._keys) > 4 and np.allclose(self._aligned, self._sizes, rtol=0, atol=2e-3):
            raise InputError(f"{expected.name} has this study's own deltas. Give another cohort's edges.")
        none = np.zeros(len(self._keys), dtype=np.int64)
        self.empty = RecurrenceTally(none, none, NullScores.empty(len(self._scores)))

    def _measure(self, parts: Network) -> tuple[Floats, Floats]:
        """How far each edge changed in the expected direction, and the scores."""
        products = (self._parts * parts.at(self._keys)).sum(axis=0)
        by_feature = sum(np.bincount(ends, products, len(self._features)) for ends in self._ends)
        return products / self._sizes, np.append(by_feature, products.sum())

    def count(self, index: int, parts: Network) -> RecurrenceTally:
        (aligned, scores), pooled = self._measure(parts), np.empty(len(self._keys), dtype=np.int64)
        for family in self._families:
            pooled[family] = count_reaching(aligned[family], self._aligned[family])
        reached = (aligned >= self._aligned - 1e-6).astype(np.int64)
        return RecurrenceTally(reached, pooled, NullScores.of(index, scores, self._scores))

    def judge(self, total: RecurrenceTally) -> Recurrence:
        count, whole, q = (
            total.scores.permutations,
            np.array([len(self._features)]),
            np.empty(len(self._keys)),
        )
        for family in self._families:
            q[family] = pooled_q(self._aligned[family], total.pooled[family], count)
        expected = delta_of(Network(self._keys, self._parts)).weights
        columns = {
            **pair_ids(self._keys, self._features),
            "expected_delta": expected,
            # A change with several parts counts only as far as it goes the expected way.
            "delta": self._aligned * np.sign(expected) + 0.0,
            "p_value": (total.reached + 1) / (count + 1),
            "q_value": q,
            "expected_q_value": self._q,
        }
        edges = pd.DataFrame(columns).iloc[np.lexsort((-self._aligned, q, ~(self._q <= SIGNIFICANT_Q)))]
        overall, changed = against_permutations(self._scores, total.scores, whole).iloc[0], self._aligned != 0
        same_sign = float((self._aligned[changed] > 0).mean()) if changed.any() else np.nan
        null = total.scores.values(whole).ravel().round(6)
        return Recurrence(
            overall.z, overall.p_value, same_sign, null, self._scores[-1], edges, self._by_feature(total)
        )

    def _by_feature(self, total: RecurrenceTally) -> pd.DataFrame:
        known = self._expected.rewiring
        expected = (
            np.full(len(self._features), np.nan)
            if known is None
            else known.reindex(self._features).to_numpy()
        )
        listed, tables = np.unique(self._ends), []
        for family in (
            listed[expected[listed] <= SIGNIFICANT_Q],
            listed[~(expected[listed] <= SIGNIFICANT_Q)],
        ):
            if len(family):
                table = against_permutations(self._scores, total.scores, family).drop(columns="pooled_p")
                table.insert(0, "feature", np.array(self._features, dtype=object)[family])
                tables.append(
                    table.assign(expected_q_value=expected[family]).sort_values(
                        "z", ascending=False, kind="stable"
                    )
                )
        return pd.concat(tables)


def _parts(expected: Expectation, data: NetworkData, turned: Bools, count: int) -> Floats:
    """The signed parts of the expected changes. ``turned`` pairs are listed the other way round."""
    edges, values = expected.edges, list(value_columns(data.levels).values())
    several, curved = len(values) > 2, count > (len(values) if len(values) > 2 else 1)
    if several and curved:
        raise InputError("The recurrence of shapes can be tested only between two groups.")
    needed = values if several else [*values, *CURVED_PARTS] if curved else ["delta"]
    unlike = [
        name for name in ("apart", CURVED_PARTS[0]) if name in edges and not (several or name in needed)
    ]
    if (
        (absent := [name for name in needed if name not in edges])
        or unlike
        or sum(name.startswith("pcor_") for name in edges) > len(values)
    ):
        fault = f"no column {listing(absent)}" if absent else "it is from another kind of comparison"
        raise InputError(
            f"{expected.name}: {fault}. Give edges that were made with the same groups and --association."
        )
    table = edges[needed].to_numpy(dtype=np.float64).T
    if several:
        return differences(Network(np.arange(len(edges)), table[:, None]), data.weights).weights
    if curved:
        return np.array([table[0] - table[1], *np.where(turned, table[[3, 2]], table[[2, 3]]), table[4]])
    return np.asarray(table)
