"""perm-diffnet: which edges and features are rewired, and whether the networks differ at all."""

from msgspec import field

from netmarker.errors import InputError
from netmarker.indeed.penalty import choose_penalty
from netmarker.indeed.permutation import DifferentialNetwork, PermutationTest
from netmarker.indeed.standardise import network_data
from netmarker.indeed.tally import Tally
from netmarker.rules import ASSOCIATIONS
from netmarker.settings import SIGNIFICANT_Q, Activity, Penalty, Permutation
from netmarker.steps.call import Call
from netmarker.steps.circular import CIRCULAR, chosen_by_scan
from netmarker.steps.forecast import plan_networks
from netmarker.steps.glasso_fit import GlassoFitResult, NetworkResult, network_keys, network_limit
from netmarker.steps.loading import read_record
from netmarker.steps.result import ShardResult, TableFile
from netmarker.storage.record import Provenance
from netmarker.storage.shards import read_shards
from netmarker.study.design import contrast

PAPERS_NULL = (
    "The paper's null is 'no edge in either group', so its p-values do not show that the networks differ."
)


class PermDiffnetResult(NetworkResult, kw_only=True):
    """``circular`` says that its features are a scan's top. Version 0.1.0 had no ``rewiring``.

    A test of shapes has a role of its own, so that a report can show it beside another test.
    """

    executable, vital_settings = "perm-diffnet", ("null", "association")
    roles = ("perm-diffnet", "shape-test")
    global_p: float
    case: str
    control: str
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
    edges, rewiring = TableFile("edges.tsv"), TableFile("rewiring.tsv")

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
            global_verdict(self.global_p) if self.tests_change else unproven,
            f"Of {self.edge_count:,} edges in either group, {self.significant_edges:,} "
            f"{'is' if self.significant_edges == 1 else 'are'} significant (q <= {SIGNIFICANT_Q}) and "
            f"{self.candidate_edges:,} are candidates (p < {self.used(Activity).candidate_p:g}){expected}.",
            *([CIRCULAR] if self.circular else []),
        ]

    def summary(self) -> list[str]:
        lines = [self.study.sentence, *self.findings]
        if self.rewired_features is not None and self.tests_change:
            label = ASSOCIATIONS[self.used(Permutation).association].label
            lines.append(rewired_sentence(self.rewired_features, len(self.features), label))
        return lines


def shape_sentence(significant: int, pairs: int, global_p: float) -> str:
    return (
        f"In a test of dependence of any shape, {significant:,} of {pairs:,} pairs changed "
        f"(q <= {SIGNIFICANT_Q}; global p = {global_p:.2g})."
    )


def rewired_sentence(rewired: int, features: int, label: str) -> str:
    verb = "is" if rewired == 1 else "are"
    return f"By {label}, {rewired:,} of {features:,} features {verb} rewired (q <= {SIGNIFICANT_Q})."


def global_verdict(global_p: float) -> str:
    if global_p <= 0.05:
        return f"The networks differ between the groups (global p = {global_p:.2g})."
    return (
        f"There is no evidence that the networks differ between the groups (global p = {global_p:.2g}), so "
        "the candidate edges, and any ranking that rests on them, may be chance."
    )


def run(call: Call) -> None:
    settings, penalty, shard = call.settings(Permutation), call.settings(Penalty), call["shard"]
    sparse = ASSOCIATIONS[settings.association].sparse
    if sparse and not (call["fit"] or penalty.lambdas):
        raise InputError("The networks need a penalty: give the result of glasso-fit as --fit, or --lambda.")
    groups = contrast(call.inputs.prepared.study, call.inputs.design)
    fit = read_record(call["fit"], GlassoFitResult) if call["fit"] else None
    given = tuple(fit.lambdas.values()) if fit else penalty.lambdas
    permutations = 0 if call["merge"] else settings.permutations // (shard[1] if shard else 1)
    most = network_limit(call)
    workers = plan_networks(groups, given if sparse else None, 2 + 2 * permutations, call.workers, most)
    data = network_data(
        groups,
        as_published=settings.as_published,
        most=most,
        plain=ASSOCIATIONS[settings.association].is_plain,
    )
    provenance = call.inputs.noted
    lambdas = {}
    if sparse:
        lambdas = fit.lambdas_for(data, provenance) if fit else choose_penalty(data, penalty).lambdas
    provenance = provenance.using(settings, {"lambda": lambdas}, fit=call["fit"])
    of_shards = provenance.using({"network_features": most})
    shards = read_shards(call["merge"], "perm-diffnet", of_shards, Tally) if call["merge"] else None
    test = PermutationTest(data, lambdas, settings, workers)
    if shard:
        call.deliver(ShardResult.of("perm-diffnet", of_shards, shard, test.tally(*shard)))
    else:
        network = test.join(shards) if shards else test.run()
        circular = chosen_by_scan(call.inputs, workers)
        call.deliver(edge_result(test, network, call.settings(Activity), provenance, circular=circular))


def edge_result(
    test: PermutationTest,
    network: DifferentialNetwork,
    limits: Activity,
    provenance: Provenance,
    *,
    circular: bool,
) -> PermDiffnetResult:
    edges, count, max_p = network.edges, len(network.null), limits.candidate_p
    result = PermDiffnetResult(
        **network_keys(test.data, test.lambdas),
        global_p=network.global_p,
        case=test.data.contrast.levels[0],
        control=test.data.contrast.levels[1],
        permutations=count,
        exact=network.exact,
        edge_count=len(edges),
        candidate_edges=(edges.p_value < max_p).sum(),
        candidate_edges_by_chance=round(network.by_chance(max_p)),
        significant_edges=(edges.q_value <= SIGNIFICANT_Q).sum(),
        global_statistic=network.statistic,
        global_null=network.null.tolist(),
        rewired_features=(network.rewiring.q_value <= SIGNIFICANT_Q).sum(),
        circular=circular,
    )
    notes = [*test.data.notes, *test.permuter.notes, *([CIRCULAR] if circular else [])]
    if test.tails / (count + 1) >= max_p:
        notes.append(f"With {count} permutations no edge can reach p < {max_p:g}.")
    if edges.empty:
        notes.append("Both networks are empty at this penalty.")
    provenance = provenance.using(test.settings, {"lambda": test.lambdas, "max_edge_p": limits.max_edge_p})
    content, role = {"edges.tsv": edges, "rewiring.tsv": network.rewiring}, result.roles[test.of_shape]
    return result.recorded(provenance.noting(notes), content, role)
