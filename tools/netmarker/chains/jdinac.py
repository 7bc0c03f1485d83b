"""JDINAC from a study to a network and a validated classifier."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from netmarker.chains.chain import Chain, Picks
from netmarker.chains.running import run_chain
from netmarker.jdinac.combined import combine
from netmarker.jdinac.ensemble import fit_ensemble
from netmarker.jdinac.network import least_weight
from netmarker.jdinac.splits import LEAST_SUBJECTS, require_halves
from netmarker.parallel import Workers
from netmarker.settings import Clinic, Kernel, Repeats, Selection, Shape, Verdict
from netmarker.steps.call import Call
from netmarker.steps.ensemble import EnsembleResult, judge_ensemble
from netmarker.steps.forecast import plan_pairs
from netmarker.steps.inputs import ModelData
from netmarker.steps.kde_pairs import PairStep
from netmarker.steps.models import ModelResult
from netmarker.steps.perm_diffnet import PermDiffnetResult
from netmarker.steps.repeats import ChainRecord, Scores
from netmarker.steps.result import Content, Result
from netmarker.steps.shapes import shape_test
from netmarker.validation.outcomes.groups import Groups


class JdinacRecord(ChainRecord):
    executable = "jdinac"


class Jdinac(Chain):
    record, outcome = JdinacRecord, Groups

    def __init__(self, call: Call) -> None:
        super().__init__(call)
        self.kernel, self.selection = call.settings(Kernel), call.settings(Selection)
        self.verdict, self.repeats = call.settings(Verdict), call.settings(Repeats)
        self.shape, self.clinic = call.settings(Shape), call.settings(Clinic)
        least_weight(self.verdict.min_weight, self.kernel.splits)
        settings = self.kernel, self.selection, self.verdict, self.shape, self.repeats, self.clinic
        self.provenance = call.inputs.with_test.using(*settings, pairs=call["pairs"])
        self._weights = [f"edges_at_weight_{weight + 1}" for weight in range(self.kernel.splits)]

    def check(self, data: ModelData) -> None:
        if folds := self.repeats.cv:
            least = math.ceil(LEAST_SUBJECTS * folds / (folds - 1))
            data.groups.require(least, f"to halve it inside each fold of --cv {folds}")
        require_halves(data.groups, replace(self.kernel, max_pairs=1))

    def completed(self, data: ModelData, finished: list[Result], workers: Workers) -> list[Result]:
        test = [] if self.call["shard"] else self._shape_test(data, workers)
        return finished if isinstance(test, list) else [*finished[:-1], test, finished[-1]]

    def _shape_test(self, data: ModelData, workers: Workers) -> PermDiffnetResult | list[str]:
        cohorts = data if data.has_test_outcomes else None
        return shape_test(
            data.inputs, self.shape, replace(workers, announce=self.call.workers.announce), cohorts
        )

    def steps(self, data: ModelData, workers: Workers, *, repeat: bool) -> tuple[list[Result], ModelResult]:
        groups, writes = data.groups, self.call["write_features"] and not repeat
        if not repeat:
            self.check(data)
        step = PairStep(data, self.kernel, self.call["pairs"], bool(writes), workers)
        pairs = step.result(densities := step.estimate())
        workers = plan_pairs(groups, self.kernel, len(densities.splits[0].pairs), workers)
        ensemble = fit_ensemble(groups, densities, self.selection, workers)
        data = data.using(self.selection, self.shape, densities=pairs.file("densities.npz"))
        test = [] if repeat else self._shape_test(data, workers)
        earlier: list[Result] = [pairs] if isinstance(test, list) else [pairs, test]
        combined = combine(
            groups, data.outcome, data.cohorts, densities, ensemble, self.selection, self.verdict, workers
        )
        clinic = None if repeat else self.clinic
        return earlier, judge_ensemble(data, groups, ensemble, combined, self.verdict, clinic, test, workers)

    def picks(self, results: Sequence[Result]) -> Picks:
        """Features rank by the total weight of their pairs, and those that tie all take the last place."""
        model, ends = (
            next(each for each in results if isinstance(each, EnsembleResult)),
            ["feature_a", "feature_b"],
        )
        weights = (
            model.selected_pairs.melt("weight", ends, value_name="feature").groupby("feature").weight.sum()
        )
        ranks = weights.reindex(self.call.inputs.prepared.study.feature_ids, fill_value=0).rank(
            method="max", ascending=False
        )
        ranks = ranks.astype(int).sort_values(kind="stable")
        features = {"selected": model.edges[ends].stack(), "top_ten": ranks.index[ranks <= 10]}
        return Picks(ranks, features, model.edges[ends])

    def picks_again(self, data: ModelData, whole: Picks, workers: Workers) -> Picks:
        return self.picks([self.steps(data, workers, repeat=True)[1]])

    def other_scores(self, model: ModelResult) -> Scores:
        assert isinstance(model, EnsembleResult) and model.test
        counts = dict(zip(self._weights, model.edges_by_weight, strict=True))
        single = {} if model.single_auc is None else {"single": model.single_auc}
        return {"accuracy": model.test.accuracy, **single, **(counts if self.repeats.y_randomise else {})}

    def chance_files(self, observed: Scores, shuffled: list[Scores]) -> dict[str, Content]:
        """How many edges reach each weight, on the real outcomes and on shuffled ones."""
        counts = np.array([[scores[name] for name in self._weights] for scores in shuffled])
        columns = {
            "weight": np.arange(len(self._weights)) + 1,
            "edges": [observed[name] for name in self._weights],
            "shuffled_mean": counts.mean(axis=0),
            "shuffled_max": counts.max(axis=0),
        }
        return {"chance-edges.tsv": pd.DataFrame(columns).round(3)}


def run(call: Call) -> None:
    run_chain(Jdinac, call)
