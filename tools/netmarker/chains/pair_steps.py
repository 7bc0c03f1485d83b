"""The work of kde-pairs, and of l1-classify on pairs, from a run's files."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy.special import expit

from netmarker.arrays import Ints
from netmarker.chains.forecast import plan_pairs
from netmarker.chains.inputs import Inputs
from netmarker.jdinac.classifier import DensityClassifier, density_classifier, fit_products
from netmarker.jdinac.ensemble import Ensemble, Fitted, fit_splits, join_splits
from netmarker.jdinac.network import least_weight, pair_network
from netmarker.jdinac.pairs import listed_pairs, mean_log_ratios, score_table
from netmarker.jdinac.splits import Densities, estimate_densities, require_halves
from netmarker.parallel import Workers
from netmarker.results.densities import (
    densities_result,
    feature_matrix,
    match_densities,
    read_densities,
    read_pairs,
)
from netmarker.results.pair_models import ensemble_result, products_result
from netmarker.results.record import Provenance, Result
from netmarker.results.shards import read_shards, shard_result
from netmarker.settings import Kernel, Selection, Validation, Verdict
from netmarker.study.design import Contrast, contrast
from netmarker.study.prepare import PreparedStudy
from netmarker.validation.classes import Evaluation
from netmarker.validation.cohorts import TrainAndTest
from netmarker.validation.linear import with_folds


@dataclass(frozen=True, eq=False)
class Aligned:
    """A run's cohorts. ``groups`` holds the standardised training values of the usable features."""

    inputs: Inputs
    prepared: PreparedStudy
    groups: Contrast
    cohorts: TrainAndTest

    def training_provenance(self, with_test: bool = False) -> Provenance:
        """A test cohort has no part in a fit, unless it lacks features."""
        inputs, test = self.inputs, self.cohorts.test
        lacks = inputs.test and not self.prepared.study.features.index.isin(inputs.test.features.index).all()
        notes = [note for note in self.cohorts.notes if with_test or not (test and note in test.notes)]
        return (inputs.with_test if with_test or lacks else inputs.provenance).noting(
            [*self.prepared.notes, *notes]
        )

    def known_pairs(self, path: Path | None) -> tuple[Ints | None, list[str]]:
        return read_pairs(path, self.groups.study.feature_ids) if path else (None, [])

    def planned(self, kernel: Kernel, known: Path | None, workers: Workers) -> Workers:
        """The workers for these densities, or a refusal of what cannot be done."""
        among, _ = self.known_pairs(known)
        require_halves(self.groups, kernel, among)
        return plan_pairs(self.groups, kernel, None if among is None else len(among), workers)


def align(inputs: Inputs, test_scale: str | None) -> Aligned:
    prepared, groups, cohorts = inputs.aligned(contrast, test_scale)
    return Aligned(inputs, prepared, replace(groups, study=cohorts.train), cohorts)


def density_step(
    aligned: Aligned, kernel: Kernel, known: Path | None, write_features: bool, workers: Workers
) -> tuple[Densities, Result]:
    groups, test = aligned.groups, aligned.cohorts.test
    among, notes = aligned.known_pairs(known)
    densities = estimate_densities(groups, kernel, among, workers)
    features = len(groups.study.features)
    pairs = listed_pairs(densities, features, among)
    scores, matrices = score_table(groups, kernel, pairs, workers), {}
    provenance = aligned.training_provenance(write_features).using(kernel, pairs=known).noting(notes)
    if write_features:
        ratios = mean_log_ratios(groups, densities, pairs, None, workers)
        matrices["pair-features.tsv"] = feature_matrix(scores, groups.study.sample_ids, ratios)
    if write_features and test:
        ratios = mean_log_ratios(groups, densities, pairs, test.study.values, workers)
        matrices["test-pair-features.tsv"] = feature_matrix(scores, test.study.sample_ids, ratios)
    candidates = math.comb(features, 2) if among is None else len(among)
    return densities, densities_result(groups, densities, candidates, scores, matrices, provenance)


def judge_ensemble(
    aligned: Aligned, ensemble: Ensemble, cutoff: str, workers: Workers
) -> tuple[DensityClassifier, Evaluation]:
    groups, intake, new = aligned.groups, aligned.cohorts.intake, aligned.cohorts.test
    classifier = density_classifier(groups, intake, ensemble, cutoff)
    # Every model has seen every training sample, in one half or the other, so none gets a probability.
    train = groups, np.full(len(groups.subjects), np.nan)
    return classifier, classifier.judge(train, new, workers)


def ensemble_step(
    aligned: Aligned,
    ensemble: Ensemble,
    densities: Path | bytes,
    selection: Selection,
    verdict: Verdict,
    workers: Workers,
) -> tuple[Evaluation, Result]:
    classifier, judged = judge_ensemble(aligned, ensemble, verdict.cutoff, workers)
    min_weight = least_weight(verdict.min_weight, ensemble.kernel.splits)
    network = pair_network(aligned.groups, ensemble, min_weight, workers)
    provenance = aligned.training_provenance(with_test=True).using(selection, verdict, densities=densities)
    return judged, ensemble_result(aligned.groups, classifier, network, judged, provenance)


def classify_densities(
    inputs: Inputs,
    path: Path,
    selection: Selection,
    verdict: Verdict,
    shard: tuple[int, int] | None,
    merge: Sequence[Path],
    workers: Workers,
) -> Result:
    """Fit the ensemble, or one shard of it, or join the shards."""
    stored, aligned = read_densities(path), align(inputs, verdict.test_scale)
    groups, densities = match_densities(
        stored, aligned.groups, aligned.prepared.study.features.index, path.name
    )
    aligned = replace(aligned, groups=groups)
    least_weight(verdict.min_weight, densities.kernel.splits)
    workers = plan_pairs(groups, densities.kernel, len(densities.splits[0].pairs), workers)
    provenance = aligned.training_provenance().using(selection, densities=path)
    if shard:
        return shard_result(
            "l1-classify", provenance, shard, fit_splits(groups, densities, selection, workers, shard)
        )
    parts = (
        read_shards(merge, "l1-classify", provenance, Fitted)
        if merge
        else [fit_splits(groups, densities, selection, workers)]
    )
    ensemble = join_splits(groups, densities.kernel, parts)
    return ensemble_step(aligned, ensemble, path, selection, verdict, workers)[1]


def classify_products(inputs: Inputs, settings: Validation) -> Result:
    aligned = align(inputs, settings.test_scale)
    groups, intake, new = aligned.groups, aligned.cohorts.intake, aligned.cohorts.test
    settings = with_folds(groups, settings)
    classifier, fit = fit_products(groups, intake, settings)
    judged = classifier.judge((groups, expit(fit.held_out)), new)
    provenance = aligned.training_provenance(with_test=True).using(settings, {"products": True})
    return products_result(groups, classifier, fit, judged, provenance)
