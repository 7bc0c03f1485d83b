"""perm-diffnet: which edges differ between two groups, and whether their networks differ at all."""

from msgspec import field

from netmarker.errors import InputError
from netmarker.indeed.penalty import choose_penalty
from netmarker.indeed.permutation import DifferentialNetwork, PermutationTest
from netmarker.indeed.standardise import network_data
from netmarker.indeed.tally import Tally
from netmarker.rules import ASSOCIATIONS
from netmarker.settings import SIGNIFICANT_Q, Activity, Penalty, Permutation
from netmarker.steps.call import Call
from netmarker.steps.forecast import plan_networks
from netmarker.steps.glasso_fit import GlassoFitResult, NetworkResult, network_keys
from netmarker.steps.loading import read_record
from netmarker.steps.result import ShardResult, TableFile
from netmarker.storage.record import Provenance
from netmarker.storage.shards import read_shards
from netmarker.study.design import contrast

PAPERS_NULL = (
    "The paper's null is 'no edge in either group', so its p-values do not show that the networks differ."
)


class PermDiffnetResult(NetworkResult, kw_only=True):
    executable, vital_settings = "perm-diffnet", ("null", "association")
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
    edges = TableFile("edges.tsv")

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
        return [
            global_verdict(self.global_p) if self.tests_change else unproven,
            f"Of {self.edge_count:,} edges in either group, {self.significant_edges:,} "
            f"{'is' if self.significant_edges == 1 else 'are'} significant (q <= {SIGNIFICANT_Q}) and "
            f"{self.candidate_edges:,} are candidates (p < {self.used(Activity).candidate_p:g}){expected}.",
        ]

    def summary(self) -> list[str]:
        return [self.study.sentence, *self.findings]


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
    workers = plan_networks(groups, given if sparse else None, 2 + 2 * permutations, call.workers)
    data = network_data(groups, as_published=settings.as_published)
    provenance = call.inputs.noted
    lambdas = {}
    if sparse:
        lambdas = fit.lambdas_for(data, provenance) if fit else choose_penalty(data, penalty).lambdas
    provenance = provenance.using(settings, {"lambda": lambdas}, fit=call["fit"])
    shards = read_shards(call["merge"], "perm-diffnet", provenance, Tally) if call["merge"] else None
    test = PermutationTest(data, lambdas, settings, workers)
    if shard:
        call.deliver(ShardResult.of("perm-diffnet", provenance, shard, test.tally(*shard)))
    else:
        network = test.join(shards) if shards else test.run()
        call.deliver(tested_edges(test, network, call.settings(Activity), provenance))


def tested_edges(
    test: PermutationTest, network: DifferentialNetwork, limits: Activity, provenance: Provenance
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
    )
    notes = [*test.data.notes]
    if network.exact:
        notes.append(f"There are only {count + 1:,} ways to relabel the samples, and all were tried.")
    if 2 / (count + 1) >= max_p:
        notes.append(f"With {count} permutations no edge can reach p < {max_p:g}.")
    if edges.empty:
        notes.append("Both networks are empty at this penalty.")
    provenance = provenance.using(test.settings, {"lambda": test.lambdas, "max_edge_p": limits.max_edge_p})
    return result.recorded(provenance.noting(notes), {"edges.tsv": edges})
