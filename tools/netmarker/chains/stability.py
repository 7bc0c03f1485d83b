"""How often a chain's candidates come back on subsamples of the subjects.

A subsample is half of them. A statistic then varies among subsamples about as much as it would among new
studies of the full size, whereas larger subsamples overlap so much that even noise looks stable.
"""

import operator
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from netmarker.arrays import Bools, Ints
from netmarker.chains.chain import Picks
from netmarker.errors import InputError
from netmarker.parallel import Shard, Workers, share_of, stream
from netmarker.settings import Repeats
from netmarker.study.folds import assign_folds
from netmarker.validation.outcomes.base import Outcome

FEWEST_KEPT = 6
_RANK_CELLS = 4_000_000
_QUANTILES = {"rank_median": 0.5, "rank_low": 0.05, "rank_high": 0.95}


@dataclass(frozen=True, eq=False)
class Counts:
    """``ranks`` is a histogram for each feature, so that memory does not grow with the subsamples."""

    ranks: NDArray[np.int32]
    features: Ints
    edges: Ints
    sets: Ints

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(*map(operator.add, vars(self).values(), vars(other).values()))


class Subsamples:
    """Each leaves out one of a few balanced folds: one of two, unless a group would then be too small."""

    def __init__(self, outcome: Outcome, settings: Repeats) -> None:
        outcome.require(FEWEST_KEPT + 1, "for --resamples")
        self._outcome, self._settings, fewest = outcome, settings, outcome.fewest_subjects
        self._folds = max(2, -(-fewest // (fewest - FEWEST_KEPT)))
        self.share = round(1 - 1 / self._folds, 2)

    def samples(self, index: int) -> Bools:
        outcome, (draw, fold) = self._outcome, divmod(index, self._folds)
        rng = stream(self._settings.seed, "subsamples", draw)
        return np.asarray(assign_folds(outcome.strata, outcome.cohort.subjects, self._folds, rng) != fold)

    def counts(self, whole: Picks, picks: Callable[[Bools], Picks], workers: Workers, shard: Shard) -> Counts:
        """How often one shard's subsamples have each of the whole study's candidates."""
        ids, total, tops, sets = whole.ranks.index, self._settings.resamples, _rank_bins(whole), _sets(whole)

        def count(own: Picks) -> Counts:
            ranks = np.zeros((len(ids), len(tops)), dtype=np.int32)
            ranks[
                np.arange(len(ids)),
                np.searchsorted(tops, own.ranks.reindex(ids).fillna(len(ids)).clip(upper=len(ids))),
            ] = 1
            features = np.array([ids.isin(own.features[name]) for name in whole.features], dtype=np.int64)
            return Counts(ranks, features, _among(whole.edges, own.edges), _among(sets, own.sets))

        def resampled(index: int) -> Counts:
            try:
                return count(picks(self.samples(index)))
            except InputError as error:
                raise InputError(
                    f"In subsample {index + 1} of --resamples {total}: {error.message}"
                ) from None

        empty = Counts(*map(np.zeros_like, vars(count(whole)).values()))
        return replace(workers, threads=1).accumulate(
            resampled, share_of(total, shard), operator.add, empty, "Subsamples"
        )

    def tables(self, whole: Picks, counts: Counts) -> dict[str, pd.DataFrame]:
        """The whole study's candidates, each with the share of subsamples that have it too."""
        ids, total, tops, sets = whole.ranks.index, self._settings.resamples, _rank_bins(whole), _sets(whole)
        running = counts.ranks.cumsum(axis=1)
        columns = {
            name: tops[(running < share * total - 1e-9).sum(axis=1)] for name, share in _QUANTILES.items()
        }
        columns |= {
            f"{name}_share": own / total for name, own in zip(whole.features, counts.features, strict=True)
        }
        tables = {
            "stability.tsv": pd.DataFrame({"feature": ids, **columns, "rank": whole.ranks.to_numpy()}),
            "edge-stability.tsv": whole.edges[["feature_a", "feature_b"]].assign(
                selected_share=counts.edges / total
            ),
        }
        return tables | (
            {"set-stability.tsv": sets.assign(selected_share=counts.sets / total)} if len(sets) else {}
        )


def _rank_bins(whole: Picks) -> Ints:
    """Every rank has a bin of its own up to some 700 features. Past that, the later bins grow wider."""
    count = len(whole.ranks)
    return np.unique(np.geomspace(1, count, max(_RANK_CELLS // count, 100)).round().astype(np.int64))


def _sets(whole: Picks) -> pd.DataFrame:
    return pd.DataFrame(columns=["set", "kind"]) if whole.sets is None else whole.sets[["set", "kind"]]


def _among(rows: pd.DataFrame, others: pd.DataFrame | None) -> Ints:
    if others is None or rows.empty or others.empty:
        return np.zeros(len(rows), dtype=np.int64)
    return np.asarray(
        pd.MultiIndex.from_frame(rows).isin(pd.MultiIndex.from_frame(others[rows.columns])), dtype=np.int64
    )
