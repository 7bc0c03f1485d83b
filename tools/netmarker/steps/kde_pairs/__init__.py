"""kde-pairs: the densities of feature pairs on random halves, and the pairs' scores."""

import math
from functools import partial

import numpy as np
import pandas as pd
from msgspec import field

from netmarker.arrays import Floats, Ints
from netmarker.errors import InputError, listing
from netmarker.jdinac.pairs import listed_pairs, mean_log_ratios, name_pairs, score_table
from netmarker.jdinac.splits import Densities, estimate_densities, require_halves
from netmarker.parallel import ALL_SHARDS, Shard, Workers
from netmarker.settings import Kernel
from netmarker.steps.call import Call
from netmarker.steps.forecast import plan_pairs
from netmarker.steps.inputs import ModelData
from netmarker.steps.kde_pairs.stored import StoredDensities
from netmarker.steps.result import Content, Result, ShardResult, StudySize, TableFile
from netmarker.storage.archive import pack
from netmarker.storage.record import Source
from netmarker.storage.shards import read_shards
from netmarker.storage.tables import text_table
from netmarker.validation.outcomes.groups import Groups


class KdePairsResult(Result):
    executable, method = "kde-pairs", "JDINAC"
    study: StudySize
    splits: int
    feature_count: int = field(name="features")
    candidates: int
    screened: bool
    pair_count: int = field(name="pairs")
    pairs = TableFile("pairs.tsv")

    @property
    def finding(self) -> str:
        kept = f"the best {self.used(Kernel).max_pairs:,} of" if self.screened else "all"
        return f"Each of {self.splits} splits kept {kept} {self.candidates:,} pairs."

    def summary(self) -> list[str]:
        return [self.study.sentence, self.finding]


def run(call: Call) -> None:
    writes_features = bool(call["write_features"])
    data = call.inputs.for_model(Groups, call["test_scale"] or (None if writes_features else "training"))
    step = PairStep(data, call.settings(Kernel), call["pairs"], writes_features, call.workers)
    if shard := call["shard"]:
        call.deliver(ShardResult.of("kde-pairs", step.provenance, shard, step.estimate(shard)))
    elif call["merge"]:
        parts = read_shards(call["merge"], "kde-pairs", step.provenance, Densities)
        call.deliver(
            step.result(Densities(step.kernel, tuple(each for part in parts for each in part.splits)))
        )
    else:
        call.deliver(step.result(step.estimate()))


class PairStep:
    """The pairs of one study: all of them, or those that the file ``known`` lists."""

    def __init__(
        self, data: ModelData, kernel: Kernel, known: Source | None, write_features: bool, workers: Workers
    ) -> None:
        self._data, self.kernel, self._write_features = data, kernel, write_features
        among, notes = _read_pairs(known, data.cohorts.train.feature_ids) if known else (None, [])
        require_halves(data.groups, kernel, among)
        self._among, self._workers = (
            among,
            plan_pairs(data.groups, kernel, None if among is None else len(among), workers),
        )
        provenance = data.provenance if write_features else data.training_provenance
        self.provenance = provenance.using(kernel, pairs=known).noting(notes)

    def estimate(self, shard: Shard = ALL_SHARDS) -> Densities:
        return estimate_densities(self._data.groups, self.kernel, self._among, self._workers, shard)

    def result(self, densities: Densities) -> KdePairsResult:
        groups, study, test = self._data.groups, self._data.cohorts.train, self._data.cohorts.test
        kernel, among, workers, provenance = self.kernel, self._among, self._workers, self.provenance
        pairs = listed_pairs(densities, len(study.features), among)
        stored = StoredDensities(
            tuple(study.sample_ids), groups.is_case, groups.subjects, tuple(study.feature_ids), densities
        )
        order = "dependence_score" if kernel.dependence_only else "score"
        content: dict[str, Content] = {
            "densities.npz": pack("kde-pairs", provenance, stored),
            "pairs.tsv": lambda: score_table(groups, kernel, pairs, workers).sort_values(
                order, ascending=False, kind="stable"
            ),
        }
        if self._write_features:
            names = name_pairs(study.feature_ids, pairs)
            ratios = partial(mean_log_ratios, groups, densities, pairs)
            content["pair-features.tsv"] = _matrix(names, study.sample_ids, ratios(None, workers))
            if test:
                content["test-pair-features.tsv"] = _matrix(
                    names, test.study.sample_ids, ratios(test.study.values, workers)
                )
        candidates = math.comb(len(study.features), 2) if among is None else len(among)
        result = KdePairsResult(
            StudySize.of(groups),
            kernel.splits,
            len(study.features),
            candidates,
            candidates > kernel.max_pairs,
            len(pairs),
        )
        return result.recorded(provenance, content)


def _read_pairs(path: Source, features: list[str]) -> tuple[Ints, list[str]]:
    """The pairs under feature_a and feature_b, or in the first two columns, as numbers; and notes."""
    table = text_table(path)
    if {"feature_a", "feature_b"} <= set(table.columns):
        ids = table[["feature_a", "feature_b"]].to_numpy()
    elif table.shape[1] >= 2:
        # With no header line, the first pair has been read as the columns' names.
        first = [list(table.columns[:2])] if table.columns[:2].isin(features).any() else []
        ids = np.array([*first, *table.iloc[:, :2].to_numpy()], dtype=object)
    else:
        raise InputError(f"{path.name} has one column. --pairs needs two feature ids on each line.")
    columns = pd.Index(features).get_indexer(ids.ravel()).reshape(-1, 2)
    usable = (columns >= 0).all(axis=1) & (columns[:, 0] != columns[:, 1])
    if not usable.any():
        raise InputError(
            f"{path.name}: no pair matches two features of the study. It names {listing(ids.ravel(), 4)}, "
            f"and the study has {listing(features, 3)}. Use the same kind of id in both."
        )
    lost = int((~usable).sum())
    notes = [f"{lost:,} of the {len(ids):,} listed pairs do not join two usable features."] if lost else []
    return np.unique(np.sort(columns[usable], axis=1), axis=0).astype(np.int64), notes


def _matrix(names: pd.DataFrame, samples: list[str], ratios: Floats) -> pd.DataFrame:
    """Log ratios laid out like matrix.tsv, a pair to a row."""
    matrix = pd.DataFrame(ratios.T.round(6), columns=samples)
    matrix.insert(0, "feature", (names.feature_a + " × " + names.feature_b).to_numpy(), allow_duplicates=True)
    return matrix
