"""INDEED from a study to a validated ranking."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import pandas as pd

from netmarker.chains.chain import Chain
from netmarker.chains.running import run_chain
from netmarker.errors import InputError
from netmarker.indeed.permutation import PermutationTest
from netmarker.indeed.standardise import network_data
from netmarker.parallel import SERIAL, Workers
from netmarker.rewiring.scan import Scan
from netmarker.rules import ASSOCIATIONS
from netmarker.settings import (
    Activity,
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
from netmarker.steps.glasso_fit import GlassoFitResult, fit_groups
from netmarker.steps.inputs import Inputs, ModelData
from netmarker.steps.models import ModelResult
from netmarker.steps.models.fitting import fit_model
from netmarker.steps.perm_diffnet import PermDiffnetResult, edge_result
from netmarker.steps.repeats import ChainRecord, Scores
from netmarker.steps.result import Result
from netmarker.steps.rewire_scan import label_permutations, recorded_settings, scanned
from netmarker.steps.set_diffnet import SetStep
from netmarker.storage.record import InMemory, Provenance
from netmarker.storage.tables import tsv
from netmarker.study.design import contrast
from netmarker.study.study import Study
from netmarker.validation.outcomes import outcome_kind

MIN_SELECTED = 100


@dataclass(frozen=True)
class IndeedSettings:
    expression: Expression = field(default_factory=Expression)
    penalty: Penalty = field(default_factory=Penalty)
    permutation: Permutation = field(default_factory=Permutation)
    activity: Activity = field(default_factory=Activity)
    validation: Validation = field(default_factory=Validation)
    repeats: Repeats = field(default_factory=Repeats)
    scope: Scope = field(default_factory=Scope)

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


@dataclass(frozen=True, eq=False)
class Background:
    """What a chain knows of a study besides: where it came from, and the test cohort's de.tsv.

    The user may have ``chosen`` its features. They are ``circular`` if they are the top of a scan.
    """

    provenance: Provenance = field(default_factory=Provenance)
    test_table: pd.DataFrame | None = None
    chosen: bool = False
    circular: bool = False


def discover(
    study: Study,
    design: Design,
    settings: IndeedSettings,
    workers: Workers = SERIAL,
    known: Background | None = None,
) -> Discovery:
    """Test the features, fit and compare the networks, and rank.

    In a survival study only the features that the Cox test selects enter the networks, as in the paper.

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
    expression = screen_features(study, design, settings.expression, provenance, workers)
    if design.time:
        study = study.take_features(study.features.index.isin(expression.selected))
    groups, statistic = contrast(study, design), ASSOCIATIONS[permutation.association]
    lambdas = settings.penalty.lambdas if statistic.sparse else None
    most = settings.scope.limit(len(study.features), chosen=known.chosen or bool(design.time))
    workers = plan_networks(groups, lambdas, 2 * permutation.permutations, workers, most)
    data = network_data(groups, as_published=permutation.as_published, most=most, plain=statistic.is_plain)
    fit = fit_groups(data, settings.penalty, provenance, workers) if statistic.sparse else None
    test = PermutationTest(data, fit.lambdas if fit else {}, permutation, workers)
    network = edge_result(test, test.run(), settings.activity, provenance, circular=known.circular)
    rewiring = InMemory("rewiring.tsv", network.file("rewiring.tsv"))
    sources = Provenance().using(edges=network.file("edges.tsv"), pvalues=expression.file("de.tsv"))
    if (again := known.test_table) is not None:
        sources, again = sources.using(test_pvalues=tsv(again)), again.set_index("feature")
    edges, sources = read_rewiring(rewiring, EdgeList.of(network)), sources.using(rewiring=rewiring)
    ranking = rank(edges, expression.table.set_index("feature"), again, settings.activity, sources)
    return Discovery(expression, fit, network, ranking)


class IndeedRecord(ChainRecord):
    executable = "indeed"


class Indeed(Chain):
    record = IndeedRecord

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
        inputs, settings = data.inputs, self.settings
        data.outcome.penalty_folds(settings.validation)
        circular = not repeat and chosen_by_scan(inputs, workers)
        wider = [] if repeat else self._wider_tests(inputs, workers, circular)
        known = Background(inputs.noted, chosen=inputs.has_chosen_features, circular=circular)
        if not repeat and data.has_test_outcomes:
            again = replicate(data, settings.expression, workers)
            if isinstance(again, pd.DataFrame):
                known, self.files["test-de.tsv"] = replace(known, test_table=again), again
        found = discover(inputs.prepared.study, inputs.design, settings, workers, known)
        data = data.using(ranking=found.ranking.file("ranking.tsv"))
        model = fit_model(data, found.ranking.table, settings.validation, workers)
        return [*(step for step in vars(found).values() if step), *(test() for test in wider)], model

    def _wider_tests(self, inputs: Inputs, workers: Workers, circular: bool) -> list[Callable[[], Result]]:
        """The scan and the set test, on every feature. They are checked now, and run when they are called."""
        call, tests = self.call, list[Callable[[], Result]]()
        if call["no_scan"] and call["no_sets"]:
            return tests
        groups, settings = contrast(inputs.prepared.study, inputs.design), label_permutations(call)
        workers = plan_scan(groups, workers)
        if not call["no_scan"]:
            scan, provenance = (
                Scan(network_data(groups, plain=True), settings, workers),
                inputs.noted.using(recorded_settings(settings)),
            )
            tests.append(lambda: scanned(scan, [scan.tally()], provenance, circular=circular))
        if not call["no_sets"]:
            sets = SetStep(call, network_data(groups), workers)
            tests.append(lambda: sets.result([sets.test.tally()], circular=circular))
        return tests

    def other_scores(self, model: ModelResult) -> Scores:
        rivals = model.rankings[model.rankings.ranking != "activity"]
        return dict(rivals.groupby("ranking", sort=False)[rivals.columns[1]].mean().items())


def run(call: Call) -> None:
    run_chain(Indeed(call))
