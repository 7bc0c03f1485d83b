"""INDEED from a study to a validated ranking."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from netmarker.chains.chain import Chain, Picks
from netmarker.chains.running import run_chain
from netmarker.errors import InputError
from netmarker.indeed.networks import group_edges
from netmarker.indeed.penalty import choose_penalty
from netmarker.indeed.permutation import PermutationTest
from netmarker.indeed.standardise import network_data
from netmarker.parallel import SERIAL, Workers
from netmarker.rewiring.scan import Scan
from netmarker.rules import ASSOCIATIONS
from netmarker.settings import (
    CANDIDATE_P,
    CANDIDATES,
    SIGNIFICANT_Q,
    Activity,
    Clinic,
    Design,
    Expression,
    Penalty,
    Permutation,
    Repeats,
    Scope,
    Sets,
    Validation,
)
from netmarker.steps.activity_score import ActivityScoreResult, rank
from netmarker.steps.activity_score.tables import EdgeList, read_rewiring
from netmarker.steps.call import Call
from netmarker.steps.circular import chosen_by_scan
from netmarker.steps.de_test import DeTestResult, replicate, screen_features
from netmarker.steps.forecast import plan_networks, plan_scan
from netmarker.steps.glasso_fit import GlassoFitResult, fit_result
from netmarker.steps.inputs import Background, Inputs, ModelData
from netmarker.steps.models import ModelResult
from netmarker.steps.models.fitting import fit_model
from netmarker.steps.perm_diffnet import PermDiffnetResult, edge_result
from netmarker.steps.repeats import ChainRecord, Scores
from netmarker.steps.result import Result
from netmarker.steps.rewire_scan import label_permutations, recorded_settings, scanned
from netmarker.steps.set_diffnet import SetStep, first_sets
from netmarker.steps.set_diffnet.matching import choose_sets
from netmarker.storage.record import InMemory, Provenance
from netmarker.study.design import contrast
from netmarker.study.study import Study
from netmarker.validation.outcomes import outcome_kind

MIN_SELECTED = 100
RESAMPLED_PERMUTATIONS = 200


@dataclass(frozen=True)
class IndeedSettings:
    expression: Expression = field(default_factory=Expression)
    penalty: Penalty = field(default_factory=Penalty)
    permutation: Permutation = field(default_factory=Permutation)
    activity: Activity = field(default_factory=Activity)
    validation: Validation = field(default_factory=Validation)
    repeats: Repeats = field(default_factory=Repeats)
    scope: Scope = field(default_factory=Scope)
    clinic: Clinic = field(default_factory=Clinic)

    def for_design(self, design: Design) -> "IndeedSettings":
        if not design.time or self.expression.min_selected is not None:
            return self
        return replace(self, expression=replace(self.expression, min_selected=MIN_SELECTED))


@dataclass(frozen=True, eq=False)
class Discovery:
    """Each step's result, up to the ranking. Plain correlations need no ``fit``."""

    expression: DeTestResult
    fit: GlassoFitResult | None
    network: PermDiffnetResult
    ranking: ActivityScoreResult


def discover(
    study: Study,
    design: Design,
    settings: IndeedSettings,
    workers: Workers = SERIAL,
    known: Background | None = None,
    test_table: pd.DataFrame | None = None,
) -> Discovery:
    """Test the features, fit and compare the networks, and rank.

    In a survival study only the features that the Cox test selects enter the networks, as in the paper.
    ``test_table`` is the test cohort's de.tsv.

    Examples
    --------
    >>> from netmarker.simulate.scenarios import simulate
    >>> settings = IndeedSettings(permutation=Permutation(permutations=200))
    >>> found = discover(simulate("rewired", 10, 100).train, Design(case="case"), settings)
    >>> found.ranking.table.feature[0]
    'F01'
    """
    settings, known = settings.for_design(design), known or Background()
    permutation, provenance = settings.permutation, known.provenance
    expression = screen_features(study, design, settings.expression, known.with_test, workers)
    if design.time:
        study = study.take_features(study.features.index.isin(expression.selected))
    groups, statistic = contrast(study, design), ASSOCIATIONS[permutation.association]
    lambdas = settings.penalty.lambdas if statistic.sparse else None
    most = settings.scope.limit(len(study.features), chosen=known.chosen or bool(design.time))
    workers = plan_networks(groups, lambdas, len(groups.levels) * permutation.permutations, workers, most)
    data = network_data(groups, as_published=permutation.as_published, most=most, plain=statistic.is_plain)
    choice = choose_penalty(data, settings.penalty, workers) if statistic.sparse else None
    test = PermutationTest(data, choice.lambdas if choice else {}, permutation, workers)
    fit = None
    if choice:
        fit = fit_result(data, choice, group_edges(test.networks, data), settings.penalty, provenance)
    network = edge_result(test, test.run(), settings.activity, known, settings.penalty, workers)
    rewiring = InMemory("rewiring.tsv", network.file("rewiring.tsv"))
    sources = Provenance().using(edges=network.file("edges.tsv"), pvalues=expression.file("de.tsv"))
    if (again := test_table) is not None:
        expression.content["test-de.tsv"] = again
        sources, again = (
            sources.using(test_pvalues=expression.file("test-de.tsv")),
            again.set_index("feature"),
        )
    edges, sources = read_rewiring(rewiring, EdgeList.of(network)), sources.using(rewiring=rewiring)
    ranking = rank(edges, expression.table.set_index("feature"), again, settings.activity, sources)
    return Discovery(expression, fit, network, ranking)


class IndeedRecord(ChainRecord):
    executable = "indeed"


class Indeed(Chain):
    record = IndeedRecord
    _sets: SetStep | None = None

    def __init__(self, call: Call) -> None:
        super().__init__(call)
        design = call.inputs.design
        if design.time and design.horizon is None and design.case is None:
            raise InputError("A survival study needs two groups for its networks: give --horizon, such as 5.")
        parts = {name: call.settings(type(default)) for name, default in vars(IndeedSettings()).items()}
        self.settings, self.outcome = IndeedSettings(**parts).for_design(design), outcome_kind(design)
        self.provenance = call.inputs.with_test.using(*vars(self.settings).values())

    @property
    def identity(self) -> Provenance:
        files = {name: self.call[name] for name in ("sets", "regulators", "annotations")}
        return self.provenance.using(self.call.settings(Sets), {"label": self.call["label"]}, **files)

    def steps(self, data: ModelData, workers: Workers, *, repeat: bool) -> tuple[list[Result], ModelResult]:
        if repeat:
            return self._to_model(data, self.settings, Background(data.inputs.noted), workers)
        call, inputs = self.call, data.inputs
        data.outcome.penalty_folds(self.settings.validation)
        cohorts = data if data.has_test_outcomes else None
        known = Background(inputs.noted, cohorts, circular=chosen_by_scan(inputs, workers))
        # The scan and the sets take every feature. A fault in either is found before the long work.
        groups = contrast(inputs.prepared.study, inputs.design)
        wide = workers if call["no_scan"] and call["no_sets"] else plan_scan(groups, workers)
        self._sets = None if call["no_sets"] else SetStep(call, network_data(groups), wide)
        results, model = self._to_model(data, self.settings, known, workers, self.settings.clinic)
        results += self._scan(inputs, label_permutations(call), wide, known.circular)
        return results + ([self._sets.result([self._sets.test.tally()], known)] if self._sets else []), model

    def check(self, data: ModelData) -> None:
        data.outcome.penalty_folds(self.settings.validation)
        if self.call["sets"] or self.call["regulators"]:
            choose_sets(self.call, network_data(contrast(data.inputs.prepared.study, data.inputs.design)))

    def completed(self, data: ModelData, finished: list[Result], workers: Workers) -> list[Result]:
        if self.settings.repeats.resamples and not self.call["no_sets"]:
            groups = contrast(data.inputs.prepared.study, data.inputs.design)
            self._sets = SetStep(self.call, network_data(groups), plan_scan(groups, workers))
        # de-test may have been run without the test cohort.
        if data.has_test_outcomes and (again := self._test_table(data, workers)) is not None:
            next(step for step in finished if isinstance(step, DeTestResult)).content["test-de.tsv"] = again
        return finished

    def _test_table(self, data: ModelData, workers: Workers) -> pd.DataFrame | None:
        table = replicate(data, self.settings.expression, workers)
        return table if isinstance(table, pd.DataFrame) else None

    def _to_model(
        self,
        data: ModelData,
        settings: IndeedSettings,
        known: Background,
        workers: Workers,
        clinic: Clinic | None = None,
    ) -> tuple[list[Result], ModelResult]:
        inputs, again = data.inputs, self._test_table(data, workers) if known.cohorts else None
        known = replace(known, chosen=inputs.has_chosen_features)
        found = discover(inputs.prepared.study, inputs.design, settings, workers, known, again)
        data = data.using(ranking=found.ranking.file("ranking.tsv"))
        model = fit_model(data, found.ranking.table, settings.validation, clinic, workers)
        return [step for step in vars(found).values() if step], model

    def shuffled_model(self, data: ModelData, workers: Workers) -> ModelResult:
        """The networks only order the features, so they are not needed if the model is offered them all."""
        inputs, settings = data.inputs, self.settings
        study, ids = inputs.prepared.study, inputs.prepared.study.feature_ids
        if inputs.design.time:
            ids = screen_features(study, inputs.design, settings.expression, Provenance(), workers).selected
        ranking = pd.DataFrame({"feature": ids, "rank": 1, "de_rank": 1})
        if len(ids) > (settings.validation.top or CANDIDATES):
            known = Background(chosen=inputs.has_chosen_features)
            ranking = discover(study, inputs.design, settings, workers, known).ranking.table
        return fit_model(data, ranking, settings.validation, None, workers, rivals=False)

    def _scan(self, inputs: Inputs, settings: Permutation, workers: Workers, circular: bool) -> list[Result]:
        if self.call["no_scan"]:
            return []
        scan = Scan(
            network_data(contrast(inputs.prepared.study, inputs.design), plain=True), settings, workers
        )
        return [
            scanned(scan, [scan.tally()], inputs.noted.using(recorded_settings(settings)), circular=circular)
        ]

    def picks(self, results: Sequence[Result]) -> Picks:
        tables = {name: step.frame(name) for step in results for name in step.shown() if name in step.content}
        ranking, edges = tables["ranking.tsv"].set_index("feature"), tables["edges.tsv"]
        terms = tables.get("coefficients.tsv", tables.get("cox.tsv", ranking))
        features = {"selected": terms.feature[terms.kind == "feature"], "top_ten": ranking.index[:10]}
        for name in ("rewiring", "scan"):
            if (table := tables.get(f"{name}.tsv")) is not None:
                features[name] = table.feature[table.p_value <= CANDIDATE_P]
        edges = edges[(edges.p_value < CANDIDATE_P) | (edges.q_value <= SIGNIFICANT_Q)]
        sets = (
            first_sets(tables["sets.tsv"]).query(f"q_value <= {SIGNIFICANT_Q}")
            if "sets.tsv" in tables
            else None
        )
        return Picks(
            ranking["rank"],
            features,
            edges[["feature_a", "feature_b"]].assign(sign=np.sign(edges.delta).astype(int)),
            sets,
        )

    def picks_again(self, data: ModelData, whole: Picks, workers: Workers) -> Picks:
        """A few permutations are enough to tell whether a p-value is small."""
        inputs, count = data.inputs, min(self.settings.permutation.permutations, RESAMPLED_PERMUTATIONS)
        settings = replace(self.settings, permutation=replace(self.settings.permutation, permutations=count))
        labels = replace(label_permutations(self.call), permutations=count)
        results, model = self._to_model(data, settings, Background(inputs.noted), workers)
        picks = self.picks([*results, model, *self._scan(inputs, labels, workers, False)])
        if self._sets is None or whole.sets is None:
            return picks
        again = self._sets.retest(whole.sets, inputs.prepared.study, inputs.design, labels, workers)
        return replace(picks, sets=again[again.p_value <= CANDIDATE_P])

    def other_scores(self, model: ModelResult) -> Scores:
        if (rivals := model.rankings) is None:
            return {}
        return dict(rivals.groupby("ranking", sort=False)[rivals.columns[1]].mean().items())


def run(call: Call) -> None:
    run_chain(Indeed, call)
