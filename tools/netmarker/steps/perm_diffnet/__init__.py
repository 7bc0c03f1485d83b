"""perm-diffnet: which edges and features are rewired, and whether the networks differ at all."""

from msgspec import field

from netmarker.errors import InputError
from netmarker.indeed.networks import value_columns
from netmarker.indeed.penalty import choose_penalty
from netmarker.indeed.permutation import DifferentialNetwork, PermutationTest
from netmarker.indeed.standardise import network_data
from netmarker.indeed.tally import Tally
from netmarker.parallel import Workers
from netmarker.rules import ASSOCIATIONS
from netmarker.settings import SIGNIFICANT_Q, Activity, Design, Penalty, Permutation
from netmarker.steps.call import Call
from netmarker.steps.circular import CIRCULAR, chosen_by_scan
from netmarker.steps.comparable import with_groups
from netmarker.steps.forecast import plan_networks
from netmarker.steps.glasso_fit import GlassoFitResult, NetworkResult, network_keys, network_limit
from netmarker.steps.inputs import Background
from netmarker.steps.loading import read_record
from netmarker.steps.perm_diffnet.recurring import (
    Recurring,
    in_test_cohort,
    read_expectation,
    replication_tables,
)
from netmarker.steps.result import ShardResult, TableFile
from netmarker.storage.shards import read_shards
from netmarker.study.design import contrast

PAPERS_NULL = (
    "The paper's null is 'no edge in either group', so its p-values do not show that the networks differ."
)


class PermDiffnetResult(NetworkResult, kw_only=True):
    """``circular`` says that its features are a scan's top. Version 0.1.0 had no ``rewiring``.

    A test of shapes has a role of its own, so that a report can show it beside another test. Three or more
    groups have no ``case``, and ``apart`` gives each one's share of the difference beyond chance.
    """

    executable, vital_settings = "perm-diffnet", ("null", "association")
    roles, names_patients = ("perm-diffnet", "shape-test"), True
    global_p: float
    case: str | None
    control: str | None
    permutations: int
    exact: bool
    edge_count: int = field(name="edges")
    candidate_edges: int
    candidate_edges_by_chance: int | None = None
    significant_edges: int
    global_statistic: float
    global_null: list[float]
    rewired_features: int | None = None
    circular: bool = False
    apart: dict[str, float] | None = None
    recurrence: Recurring | None = None
    edges, rewiring = TableFile("edges.tsv"), TableFile("rewiring.tsv")
    edges_again, features_again = TableFile("edge-replication.tsv"), TableFile("feature-replication.tsv")

    @property
    def value_columns(self) -> dict[str, str]:
        return value_columns(self.study.groups or ())

    @property
    def of_shape(self) -> bool:
        return self.role == "shape-test"

    @property
    def method(self) -> str:  # type: ignore[override]
        return "JDINAC" if self.of_shape else "INDEED"

    @property
    def tests_change(self) -> bool:
        """Whether its null is one under which a small p-value shows a difference."""
        return self.used(Permutation).null == "labels"

    @property
    def differs(self) -> bool:
        return self.tests_change and self.global_p <= 0.05

    @property
    def findings(self) -> list[str]:
        chance = self.candidate_edges_by_chance
        expected = "" if chance is None else f", where chance alone would give about {chance:,}"
        unproven = f"Global p = {self.global_p:.2g}. {PAPERS_NULL}"
        if self.of_shape and self.tests_change:
            counts = shape_sentence(self.significant_edges, self.edge_count, self.global_p)
            return [counts, *([CIRCULAR] if self.circular else [])]
        return [
            global_verdict(self.global_p, self.used(Design).exposure) if self.tests_change else unproven,
            f"Of {self.edge_count:,} edges in {'either' if self.case else 'any'} group, "
            f"{self.significant_edges:,} {'is' if self.significant_edges == 1 else 'are'} significant (q <= "
            f"{SIGNIFICANT_Q}) and {self.candidate_edges:,} are candidates (p < "
            f"{self.used(Activity).candidate_p:g}){expected}.",
            *self._standing_apart,
            *([CIRCULAR] if self.circular else []),
        ]

    @property
    def _standing_apart(self) -> list[str]:
        if not (self.apart and self.differs):
            return []
        shares = ", ".join(
            f"{level} {self.apart[level]:.0%}"
            for level in sorted(self.apart, key=self.apart.__getitem__)[::-1]
        )
        return [f"Each group's share of the difference: {shares}."]

    def summary(self) -> list[str]:
        lines = [self.study.sentence, *self.findings]
        if self.rewired_features is not None and self.tests_change:
            label = ASSOCIATIONS[self.used(Permutation).association].label
            lines.append(rewired_sentence(self.rewired_features, len(self.features), label))
        return lines + (self.recurrence.findings if self.recurrence else [])


def shape_sentence(significant: int, pairs: int, global_p: float) -> str:
    return (
        f"In a test of dependence of any shape, {significant:,} of {pairs:,} pairs changed "
        f"(q <= {SIGNIFICANT_Q}; global p = {global_p:.2g})."
    )


def rewired_sentence(rewired: int, features: int, label: str) -> str:
    verb = "is" if rewired == 1 else "are"
    return f"By {label}, {rewired:,} of {features:,} features {verb} rewired (q <= {SIGNIFICANT_Q})."


def global_verdict(global_p: float, exposure: str | None = None) -> str:
    where = f"along {exposure}" if exposure else "between the groups"
    if global_p <= 0.05:
        return f"The networks differ {where} (global p = {global_p:.2g})."
    return (
        f"There is no evidence that the networks differ {where} (global p = {global_p:.2g}), so "
        "the candidate edges, and any ranking that rests on them, may be chance."
    )


def run(call: Call) -> None:
    settings, penalty, shard = call.settings(Permutation), call.settings(Penalty), call["shard"]
    sparse = ASSOCIATIONS[settings.association].sparse
    if sparse and not (call["fit"] or penalty.lambdas):
        raise InputError("The networks need a penalty: give the result of glasso-fit as --fit, or --lambda.")
    if call["expect"] and settings.null != "labels":
        raise InputError("--expect tests for a change, which the paper's null cannot. Give --null labels.")
    groups, cohorts = (
        contrast(call.inputs.prepared.study, call.inputs.design),
        None if shard else call.cohorts,
    )
    fit = read_record(call["fit"], GlassoFitResult) if call["fit"] else None
    given = tuple(fit.lambdas.values()) if fit else penalty.lambdas
    permutations = 0 if call["merge"] else settings.permutations // (shard[1] if shard else 1)
    most, provenance = network_limit(call), call.inputs.noted.using(settings)
    expected = call["expect"] and read_expectation(call["expect"], with_groups(provenance, groups.levels))
    fits = len(groups.levels) * (1 + permutations)
    workers = plan_networks(groups, given if sparse else None, fits, call.workers, most)
    plain = ASSOCIATIONS[settings.association].is_plain
    data = network_data(groups, as_published=settings.as_published, most=most, plain=plain)
    lambdas = {}
    if sparse:
        lambdas = fit.lambdas_for(data, provenance) if fit else choose_penalty(data, penalty).lambdas
    provenance = provenance.using({"lambda": lambdas}, fit=call["fit"], expect=call["expect"])
    of_shards = provenance.using({"network_features": most})
    shards = read_shards(call["merge"], "perm-diffnet", of_shards, Tally) if call["merge"] else None
    test = PermutationTest(data, lambdas, settings, workers, expected)
    if shard:
        call.deliver(ShardResult.of("perm-diffnet", of_shards, shard, test.tally(*shard)))
        return
    known = Background(provenance, cohorts, circular=chosen_by_scan(call.inputs, workers))
    network = test.join(shards) if shards else test.run()
    penalty = fit.used(Penalty) if fit else penalty
    call.deliver(edge_result(test, network, call.settings(Activity), known, penalty, workers))


def edge_result(
    test: PermutationTest,
    network: DifferentialNetwork,
    limits: Activity,
    known: Background,
    penalty: Penalty,
    workers: Workers,
) -> PermDiffnetResult:
    """Where a test cohort is ``known``, the rewiring is tested in it too, with a ``penalty`` of its own."""
    edges, count, max_p, levels = network.edges, len(network.null), limits.candidate_p, test.data.levels
    notes = [*test.data.notes, *test.permuter.notes, *([CIRCULAR] if known.circular else [])]
    if test.tails / (count + 1) >= max_p:
        notes.append(f"With {count} permutations no edge can reach p < {max_p:g}.")
    if edges.empty:
        notes.append(f"{'Both' if len(levels) == 2 else 'All'} networks are empty at this penalty.")
    elif known.cohorts:
        network, more = in_test_cohort(known.cohorts, test, network, penalty, workers)
        notes += more
    excess = network.rewiring.filter(regex="^excess_").sum().clip(lower=0).to_numpy()
    result = PermDiffnetResult(
        **network_keys(test.data, test.lambdas),
        global_p=network.global_p,
        case=levels[0] if len(levels) == 2 else None,
        control=levels[1] if len(levels) == 2 else None,
        permutations=count,
        exact=network.exact,
        edge_count=len(edges),
        candidate_edges=(edges.p_value < max_p).sum(),
        candidate_edges_by_chance=round(network.by_chance(max_p)),
        significant_edges=(edges.q_value <= SIGNIFICANT_Q).sum(),
        global_statistic=network.statistic,
        global_null=network.null.tolist(),
        rewired_features=(network.rewiring.q_value <= SIGNIFICANT_Q).sum(),
        circular=known.circular,
        apart=dict(zip(levels, (excess / excess.sum()).round(3), strict=True)) if excess.any() else None,
        recurrence=Recurring.of(network.recurrence) if network.recurrence else None,
    )
    provenance = known.with_test.using(
        test.settings, {"lambda": test.lambdas, "max_edge_p": limits.max_edge_p}
    )
    content = {"edges.tsv": edges, "rewiring.tsv": network.rewiring, **replication_tables(network.recurrence)}
    return result.recorded(provenance.noting(notes), content, result.roles[test.of_shape])
