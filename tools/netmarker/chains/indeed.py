"""INDEED from a study to a validated ranking."""

from dataclasses import dataclass, field, replace
from functools import partial

from netmarker.chains.forecast import plan_networks
from netmarker.chains.inputs import Inputs
from netmarker.chains.repeats import baseline_score, beside_repeats, check_repeats, repeat_chain
from netmarker.chains.replication import replicate
from netmarker.errors import InputError
from netmarker.indeed.activity import Ranking, rank_features
from netmarker.indeed.expression import ExpressionResult, differential_expression
from netmarker.indeed.networks import fit_networks
from netmarker.indeed.penalty import PenaltyChoice, choose_penalty
from netmarker.indeed.permutation import DifferentialNetwork, PermutationTest
from netmarker.indeed.standardise import NetworkData, network_data
from netmarker.parallel import SERIAL, Workers
from netmarker.results.expression import expression_result, expression_table
from netmarker.results.networks import diffnet_result, fit_result
from netmarker.results.ranking import ranking_result
from netmarker.results.record import Provenance, Result, chain_record
from netmarker.results.repeats import Scores
from netmarker.results.signature import signature_result
from netmarker.results.study import dropped_file, dropped_rows
from netmarker.settings import Activity, Design, Expression, Penalty, Permutation, Repeats, Validation
from netmarker.study.design import Contrast, FollowUp, contrast, follow_up
from netmarker.study.prepare import PreparedStudy
from netmarker.study.study import Study
from netmarker.validation.classes import class_truth
from netmarker.validation.cohorts import TrainAndTest
from netmarker.validation.linear import penalty_folds, with_folds
from netmarker.validation.signature import Validated, validate
from netmarker.validation.survival import survival_truth

MIN_SELECTED = 100


@dataclass(frozen=True)
class IndeedSettings:
    expression: Expression = field(default_factory=Expression)
    penalty: Penalty = field(default_factory=Penalty)
    permutation: Permutation = field(default_factory=Permutation)
    activity: Activity = field(default_factory=Activity)
    validation: Validation = field(default_factory=Validation)
    repeats: Repeats = field(default_factory=Repeats)

    def for_design(self, design: Design) -> "IndeedSettings":
        if not design.time or self.expression.min_selected is not None:
            return self
        return replace(self, expression=replace(self.expression, min_selected=MIN_SELECTED))


@dataclass(frozen=True, eq=False)
class Discovery:
    """Each step's result, up to the ranking."""

    expression: ExpressionResult
    data: NetworkData
    penalty: PenaltyChoice
    network: DifferentialNetwork
    ranking: Ranking


def discover(study: Study, design: Design, settings: IndeedSettings, workers: Workers = SERIAL) -> Discovery:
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
    settings = settings.for_design(design)
    expression = differential_expression(study, design, settings.expression, workers)
    if design.time:
        study = study.take_features(study.features.index.isin(expression.selected))
    groups, partial_correlations = contrast(study, design), settings.permutation.association == "partial"
    lambdas = settings.penalty.lambdas if partial_correlations else None
    workers = plan_networks(groups, lambdas, 2 * settings.permutation.permutations, workers)
    data = network_data(groups, as_published=settings.permutation.as_published)
    penalty = (
        choose_penalty(data, settings.penalty, workers) if partial_correlations else PenaltyChoice({}, {})
    )
    network = PermutationTest(data, penalty.lambdas, settings.permutation, workers).run()
    ranking = rank_features(data.features, network.edges, expression.table, settings.activity, data.left_out)
    return Discovery(expression, data, penalty, network, ranking)


def _cohorts(
    inputs: Inputs, test_scale: str | None
) -> tuple[PreparedStudy, Contrast | FollowUp, TrainAndTest]:
    return inputs.aligned(follow_up if inputs.design.time or inputs.design.event else contrast, test_scale)


def _scores(validated: Validated) -> Scores:
    metric = "concordance" if validated.signature.survival else "auc"
    if validated.comparison is None or validated.judged.figures is None:
        raise InputError(
            f"The held-out fold cannot be scored, as {validated.judged.obstacle}. Use fewer folds."
        )
    means = validated.comparison.groupby("ranking", sort=False)[metric].mean().to_dict()
    return {metric: means.pop("activity"), **means, **baseline_score(validated.judged)}


def _score_chain(settings: IndeedSettings, inputs: Inputs, workers: Workers) -> Scores:
    validation = settings.validation
    prepared, cohort, cohorts = _cohorts(inputs, validation.test_scale or "training")
    ranking = discover(prepared.study, inputs.design, settings, workers).ranking
    return _scores(validate(cohort, cohorts, ranking.table, validation, workers))


def run_indeed(inputs: Inputs, settings: IndeedSettings, workers: Workers = SERIAL) -> list[Result]:
    """Every step's files. Whatever can be found wrong with the input is found before the long work."""
    design, validation, settings = inputs.design, settings.validation, settings.for_design(inputs.design)
    if design.time and design.horizon is None and design.case is None:
        raise InputError("A survival study needs two groups for its networks: give --horizon, such as 5.")
    prepared, cohort, cohorts = _cohorts(inputs, validation.test_scale)
    truth_of = survival_truth if design.time else class_truth
    truth = cohorts.test and truth_of(cohorts.test, cohorts.intake.design).comparable
    check_repeats(inputs, cohort, settings.repeats, test_outcomes=bool(truth))
    validation = with_folds(cohort, validation)
    penalty_folds(cohort, validation)
    again = replicate(inputs.test, cohorts, settings.expression, workers) if inputs.test and truth else None
    replica = again if isinstance(again, ExpressionResult) else None

    found = discover(prepared.study, design, settings, workers.repeating(settings.repeats.runs))
    validated = validate(cohort, cohorts, found.ranking.table, validation, workers)
    results = _discovery_results(inputs, prepared, found, replica, settings, workers)
    ranking = next(result.files["ranking.tsv"] for result in results if "ranking.tsv" in result.files)
    provenance = inputs.with_test.using(validation, ranking=ranking).noting([*prepared.notes, *cohorts.notes])
    model = beside_repeats(signature_result(cohort, validated, provenance), settings.repeats)
    on_test = _scores(validated) if truth else None
    whole = inputs.with_test.using(*vars(settings).values(), validation)
    chain = partial(_score_chain, settings)
    repeats = repeat_chain(
        chain, replace(inputs, with_test=whole), cohort, on_test, settings.repeats, workers
    )
    files = dropped_file(dropped_rows(prepared)) | (
        {"test-de.tsv": expression_table(replica)} if replica else {}
    )
    steps = [*results, model, *repeats]
    return [*steps, chain_record("indeed", whole, steps, files)]


def _discovery_results(
    inputs: Inputs,
    prepared: PreparedStudy,
    found: Discovery,
    replica: ExpressionResult | None,
    settings: IndeedSettings,
    workers: Workers,
) -> list[Result]:
    provenance, lambdas = inputs.provenance.noting(prepared.notes), found.penalty.lambdas
    results = [expression_result(found.expression, settings.expression, provenance)]
    if lambdas:
        edges = fit_networks(found.data, lambdas, workers)
        results.append(fit_result(found.data, found.penalty, edges, provenance.using(settings.penalty)))
    given = {"lambda": lambdas, "max_edge_p": settings.activity.max_edge_p}
    diffnet = diffnet_result(
        found.data, lambdas, found.network, provenance.using(settings.permutation, given)
    )
    test_table = expression_table(replica) if replica else None
    sources = Provenance().using(
        edges=diffnet.files["edges.tsv"], pvalues=results[0].files["de.tsv"], test_pvalues=test_table
    )
    test = replica.table if replica else None
    ranking = ranking_result(found.ranking, found.network.global_p, test, settings.activity, sources)
    return [*results, diffnet, ranking]
