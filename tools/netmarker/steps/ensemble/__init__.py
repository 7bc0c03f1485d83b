"""l1-classify --densities: JDINAC's ensemble, and the network of the pairs that it selected."""

from dataclasses import replace
from functools import partial
from typing import Any

import msgspec
import numpy as np
import pandas as pd
from msgspec import field

from netmarker.errors import counted
from netmarker.jdinac.combined import Combined, combine
from netmarker.jdinac.ensemble import Ensemble, SplitModels, fit_splits, join_splits
from netmarker.jdinac.network import HUB_DEGREE, edges_by_weight, least_weight, pair_network
from netmarker.parallel import Workers
from netmarker.settings import Clinic, Selection, Shape, Verdict
from netmarker.steps.call import Call
from netmarker.steps.forecast import plan_pairs
from netmarker.steps.inputs import ModelData
from netmarker.steps.kde_pairs.stored import StoredDensities, match_densities
from netmarker.steps.models import ClassifierResult
from netmarker.steps.models.metrics import Lead, pairs_sentences
from netmarker.steps.perm_diffnet import PermDiffnetResult, shape_sentence
from netmarker.steps.result import Result, ShardResult, StudySize, TableFile
from netmarker.steps.shapes import LEVELS, RELATION, shape_test, with_evidence
from netmarker.storage.archive import read_archive
from netmarker.storage.graphml import graphml
from netmarker.storage.shards import read_shards
from netmarker.study.design import Contrast
from netmarker.validation.concordance import added_value
from netmarker.validation.outcomes.base import Evaluation
from netmarker.validation.outcomes.groups import Groups


class ShapeCounts(msgspec.Struct):
    """The test of all pairs, and how many of the network's edges it ``confirmed``."""

    global_p: float
    features: int
    pairs: int
    significant: int
    confirmed: int


class EnsembleResult(ClassifierResult, kw_only=True):
    roles, method = ("jdinac-model",), "JDINAC"
    splits: int
    dependence_only: bool
    min_weight: int
    edge_count: int = field(name="edges")
    marginal_edges: int
    hub_count: int = field(name="hubs")
    edges_by_weight: list[int]
    shape: ShapeCounts | None = None
    single_features: int | None = None
    single_auc: float | None = None
    pairs_added: Lead | None = None
    selected_pairs, hubs = TableFile("pair-edges.tsv"), TableFile("hubs.tsv")

    @property
    def edges(self) -> pd.DataFrame:
        return self.selected_pairs[: self.edge_count]

    @property
    def findings(self) -> list[str]:
        lines = [
            f"Pairs ever selected: {len(self.selected_pairs):,}. Edges (selected in at least "
            f"{self.min_weight} of {self.splits} splits): {self.edge_count:,}. Hubs: {self.hub_count:,}."
        ]
        if shape := self.shape:
            lines.append(shape_sentence(shape.significant, shape.pairs, shape.global_p))
        if shape and self.edge_count:
            lines.append(
                f"That test shows a changed relation in {shape.confirmed:,} of the edges. In "
                f"{self.marginal_edges:,} of the others, most of the score comes from features that differ "
                "on their own."
            )
        elif self.marginal_edges:
            caution = "--dependence-only sets that part aside."
            if self.dependence_only:
                caution = (
                    "Even with --dependence-only, two related features that shift together can make an edge."
                )
            lines.append(
                f"In {self.marginal_edges:,} of the edges, most of the score comes from features that "
                f"differ on their own, not from a changed relation. {caution}"
            )
        return lines

    def performance(self, *, in_folds: bool = False) -> list[str]:
        added = pairs_sentences("Test cohort:", self.single_auc, self.pairs_added)
        return [*super().performance(in_folds=in_folds), *added]

    @property
    def single_sentences(self) -> list[str]:
        count = self.single_features
        return (
            []
            if count is None
            else [f"Beside the pairs, the classifier uses {counted(count, 'single feature')}."]
        )

    @property
    def fit_sentences(self) -> list[str]:
        counts, *rest = self.findings
        heaviest = ", ".join(
            f"{row.feature_a} × {row.feature_b} ({row.weight})" for row in self.edges[:5].itertuples()
        )
        return [
            counts,
            *([f"Heaviest edges: {heaviest}."] if heaviest else []),
            *rest,
            *self.single_sentences,
        ]


def fit_from_densities(call: Call) -> Result:
    """Fit the ensemble, or one shard of it, or join the shards."""
    source, selection, verdict = call["densities"], call.settings(Selection), call.settings(Verdict)
    data = call.inputs.for_model(Groups, verdict.test_scale)
    stored = read_archive(source, "kde-pairs").content("a set of densities", StoredDensities)
    groups, densities = match_densities(
        stored, data.groups, call.inputs.prepared.study.features.index, source.name
    )
    least_weight(verdict.min_weight, densities.kernel.splits)
    workers = plan_pairs(groups, densities.kernel, len(densities.splits[0].pairs), call.workers)
    provenance = data.training_provenance.using(selection, densities=source)
    if shard := call["shard"]:
        return ShardResult.of(
            "l1-classify", provenance, shard, fit_splits(groups, densities, selection, workers, shard)
        )
    if call["merge"]:
        parts = list(read_shards(call["merge"], "l1-classify", provenance, SplitModels))
    else:
        parts = [fit_splits(groups, densities, selection, workers)]
    ensemble = join_splits(groups, densities.kernel, parts)
    data = data.using(selection, shape := call.settings(Shape), densities=source)
    combined = combine(groups, data.outcome, data.cohorts, densities, ensemble, selection, verdict, workers)
    test = shape_test(call.inputs, shape, workers)
    return judge_ensemble(data, groups, ensemble, combined, verdict, call.settings(Clinic), test, workers)


def judge_ensemble(
    data: ModelData,
    groups: Contrast,
    ensemble: Ensemble,
    combined: Combined,
    verdict: Verdict,
    clinic: Clinic | None,
    test: PermDiffnetResult | list[str],
    workers: Workers,
) -> EnsembleResult:
    """``groups`` has the features by which the ensemble numbers its pairs. ``test`` may be notes instead."""
    model, kernel = (
        combined.model.settled(data.outcome, combined.held_out, verdict.cutoff, clinic),
        ensemble.kernel,
    )
    # Every model has seen every training sample, in one half or the other, so none gets a probability.
    train = data.outcome.training_rows(np.full(len(groups.subjects), np.nan))
    network = pair_network(groups, ensemble, least_weight(verdict.min_weight, kernel.splits), workers)
    marginal, shape = network.edges.marginal_score > network.edges.dependence_score, None
    if isinstance(test, PermDiffnetResult):
        network = replace(network, selected=with_evidence(network.selected, test))
        marginal, confirmed = (network.edges.basis == basis for basis in (LEVELS, RELATION))
        shape = ShapeCounts(
            test.global_p, len(test.features), test.edge_count, test.significant_edges, confirmed.sum()
        )
    edges, nodes = network.edges, network.nodes()
    is_hub = nodes.degree >= HUB_DEGREE
    drawn = partial(
        graphml, nodes.drop(columns="neighbours").assign(hub=is_hub), edges, "differential network"
    )
    judged = model.evaluate(data.cohorts.test, train, workers, clinic)
    return EnsembleResult.of(
        model,
        judged,
        data.provenance.using(verdict, clinic or Clinic()).noting(test if isinstance(test, list) else []),
        {"pair-edges.tsv": network.selected, "hubs.tsv": nodes[is_hub], "pair-network.graphml": drawn},
        study=StudySize.of(groups),
        splits=kernel.splits,
        dependence_only=kernel.dependence_only,
        min_weight=network.min_weight,
        edge_count=len(edges),
        marginal_edges=marginal.sum(),
        shape=shape,
        hub_count=is_hub.sum(),
        edges_by_weight=edges_by_weight(ensemble),
        **_beside_singles(data, combined, judged),
    )


def _beside_singles(data: ModelData, combined: Combined, judged: Evaluation) -> dict[str, Any]:
    """The single features' own model, and what the pairs add to it in the test cohort."""
    if (single := combined.single) is None:
        return {}
    keys: dict[str, Any] = {"single_features": len(single.features)}
    if data.cohorts.test and judged.figures:
        new = data.cohorts.test.for_model(combined.model.features)
        truth, alone = (
            Groups.known(new, data.cohorts.intake.design)[1],
            single.predict(new.study, new.covariates),
        )
        both = judged.table.set_index("sample").probability[new.study.sample_ids].to_numpy()
        found = added_value(truth, both, alone)
        keys |= {"single_auc": found["baseline"], "pairs_added": found["added"]}
        keys["rival_curves"] = {"single": Groups.curves(truth, alone, 0.5)}
    return keys
