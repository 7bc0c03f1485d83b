"""Scores that rise with rewiring, one for each feature or set, against their own permutations."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from netmarker.arrays import Floats, Ints
from netmarker.study.detection import benjamini_hochberg

KEPT_PERMUTATIONS = 1000
"""So many give the z-scores and q-values. Any more only refine the p-values, and take no memory."""
_TIE = 1e-6
_CHUNK_CELLS = 2**20
_LEAST_SPREAD = 0.5
_HIGH_Z = 1.0


@dataclass(frozen=True, eq=False)
class NullScores:
    """``reached`` counts the permutations with a score at or above the observed one.

    ``kept`` has the first permutations' scores under their indices, so they join in any grouping.
    """

    permutations: int
    reached: Ints
    kept: dict[str, NDArray[np.float32]]

    @classmethod
    def empty(cls, size: int) -> "NullScores":
        return cls(0, np.zeros(size, dtype=np.int64), {})

    @classmethod
    def of(cls, index: int, scores: Floats, observed: Floats) -> "NullScores":
        kept = {str(index): scores.astype(np.float32)} if index < KEPT_PERMUTATIONS else {}
        return cls(1, (scores >= observed - _TIE * np.abs(observed)).astype(np.int64), kept)

    @classmethod
    def side_by_side(cls, parts: list["NullScores"]) -> "NullScores":
        """Different scores of the same permutations, as one."""
        kept = {index: np.concatenate([each.kept[index] for each in parts]) for index in parts[0].kept}
        return cls(parts[0].permutations, np.concatenate([each.reached for each in parts]), kept)

    def __add__(self, other: "NullScores") -> "NullScores":
        return NullScores(
            self.permutations + other.permutations, self.reached + other.reached, self.kept | other.kept
        )

    @property
    def p_values(self) -> Floats:
        return (self.reached + 1) / (self.permutations + 1)

    def values(self, columns: Ints, most: int = KEPT_PERMUTATIONS) -> Floats:
        """Some of the kept scores, with a row for each permutation."""
        rows = [self.kept[str(index)][columns] for index in range(min(most, len(self.kept)))]
        return np.array(rows, dtype=np.float64)


def against_permutations(observed: Floats, null: NullScores, among: Ints | None = None) -> pd.DataFrame:
    """The z, p_value, q_value and pooled_p of all the scores, or of one family ``among`` them.

    If ``among`` has a row for each of several measures, each column is one test, on its largest z.

    Notes
    -----
    A score's own p-value cannot fall below 1 / (B + 1), which is too coarse for thousands of tests. So each
    labelling's score, observed or permuted, is standardised by the mean and deviation of the other
    labellings. ``pooled_p`` is the share of all these z-scores, of any column, that reach the observed one.

    The q-value is Benjamini and Hochberg's of that, times an upper bound on the share of true nulls: all but
    as many as the high z-scores outnumber those of 95% of labellings. Such a bound allows for any dependence
    among the scores (Meinshausen and Bühlmann 2005, Biometrika 92, 893-907).

    A feature that hardly ever has an edge would get a vast z from a single faint one, and such values would
    fill the pooled tail. So no deviation is taken as less than half of the median one.

    Examples
    --------
    >>> observed = np.array([9.0, 2.0])
    >>> draws = [NullScores.of(index, np.array([1.0, 1.0]) + index, observed) for index in range(3)]
    >>> against_permutations(observed, sum(draws, NullScores.empty(2))).round(2).to_dict("list")
    {'z': [7.0, 0.0], 'p_value': [0.25, 0.75], 'q_value': [0.29, 0.43], 'pooled_p': [0.14, 0.43]}
    """
    among = np.atleast_2d(np.arange(len(observed)) if among is None else among)
    labellings = len(null.kept) + 1
    chunks = np.array_split(among, 1 + among.size * labellings // _CHUNK_CELLS, axis=1)

    def centred(chunk: Ints) -> Floats:
        scores = np.concatenate([observed[chunk][None], null.values(chunk)])
        return np.asarray(scores - scores.mean(axis=0))

    spreads = np.hstack([centred(chunk).std(axis=0) for chunk in chunks])
    least = np.array([[_LEAST_SPREAD * np.median(row[row > 0]) if row.any() else 1.0] for row in spreads])

    def standardised(chunk: Ints) -> Floats:
        scores = centred(chunk)
        apart = scores * (labellings / (labellings - 1))
        variance = (np.square(scores).sum(axis=0) - scores * apart) / max(labellings - 2, 1)
        return np.asarray((apart / np.sqrt(np.maximum(variance, least**2))).max(axis=1))

    z = np.concatenate([standardised(chunk)[0].copy() for chunk in chunks])
    reaching, high, own = np.zeros(len(z)), np.zeros(labellings), []
    for scores in map(standardised, chunks):
        reaching += count_reaching(scores[1:].ravel(), z)
        high += (scores > _HIGH_Z).sum(axis=1)
        own.append((scores >= scores[0] - _TIE).mean(axis=0))
    p = len(among) * null.p_values[among].min(axis=0)
    if len(among) > 1:
        # Past the last kept permutation, Bonferroni's bound takes over.
        p = np.where((kept_p := np.concatenate(own)) < 1.5 / labellings, np.minimum(kept_p, p), kept_p)
    pooled = (reaching + 1) / (len(z) * (labellings - 1) + 1)
    unchanged = 1 - max(high[0] - np.quantile(high, 0.95, method="higher"), 0) / len(z)
    q = np.maximum(unchanged * benjamini_hochberg(pooled), pooled)
    return pd.DataFrame({"z": z.round(4) + 0.0, "p_value": p, "q_value": q, "pooled_p": pooled})


def count_reaching(values: Floats, limits: Floats) -> Ints:
    """How many of the values are at or above each limit."""
    return np.asarray(len(values) - np.searchsorted(np.sort(values), limits - _TIE))


def pooled_q(sizes: Floats, reaching: Ints, permutations: int) -> Floats:
    """q-values from how many permuted sizes, of any edge, reached each observed one.

    They are the expected false discoveries over the discoveries at each size, or the least at a lower one.
    """
    rising, q = np.argsort(sizes, kind="stable"), np.empty(len(sizes))
    rate = (reaching[rising] + 1) / permutations / count_reaching(sizes, sizes[rising])
    q[rising] = np.minimum.accumulate(rate).clip(max=1)
    return q


def rewiring_table(features: list[str], rewiring: Floats, null: NullScores) -> pd.DataFrame:
    """The features with their rewiring and its test, the most rewired first, indexed by place."""
    table = against_permutations(rewiring, null)
    table.insert(0, "feature", np.array(features, dtype=object))
    table.insert(1, "rewiring", rewiring)
    return table.sort_values("z", ascending=False, kind="stable")
