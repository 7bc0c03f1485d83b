"""The perm-diffnet command."""

from netmarker.cli import jobs, options
from netmarker.cli.executable import FILE, executable
from netmarker.cli.invocation import Invocation
from netmarker.errors import InputError
from netmarker.settings import CANDIDATE_P, Activity, Penalty, Permutation

FIT = options.option("--fit", "glasso-fit.json, for its penalties.", type=FILE)
MAX_P = options.option(
    "--max-edge-p", f"Count edges with a p-value under this as candidates. Default: {CANDIDATE_P}."
)


@executable(
    "perm-diffnet",
    jobs.perm_diffnet,
    {
        "Study": options.STUDY,
        "Test": [FIT, options.LAMBDA, *options.PERMUTATION, MAX_P, options.AS_PUBLISHED, options.SEED_OPTION],
        "Shards": options.SHARDS,
        "Survival": options.SURVIVAL,
        **options.READING,
    },
)
def command(run: Invocation) -> None:
    """Test by permutation which edges differ between two groups, and whether the networks differ at all.

    Writes edges.tsv, and global_p in perm-diffnet.json.
    """
    from netmarker.chains.forecast import plan_networks
    from netmarker.indeed.penalty import choose_penalty
    from netmarker.indeed.permutation import PermutationTest
    from netmarker.indeed.standardise import network_data
    from netmarker.indeed.tally import Tally
    from netmarker.results.networks import diffnet_result, read_lambdas
    from netmarker.results.record import read_record
    from netmarker.results.shards import read_shards, shard_result
    from netmarker.study.design import contrast

    run.at_most_one("fit", "lambdas")
    run.at_most_one("shard", "merge")
    settings = run.settings(Permutation)
    if settings.association == "partial" and not (run["fit"] or run["lambdas"]):
        raise InputError("The networks need a penalty: give --fit glasso-fit.json, or --lambda.")
    inputs = run.inputs()
    prepared = inputs.prepared()
    groups, given = contrast(prepared.study, inputs.design), run["lambdas"]
    if run["fit"]:
        given = tuple(read_record(run["fit"], "glasso-fit")["lambda"].values())
    permutations = 0 if run["merge"] else settings.permutations // (run["shard"] or (1, 1))[1]
    workers = plan_networks(
        groups, given if settings.association == "partial" else None, 2 + 2 * permutations, run.workers()
    )
    data = network_data(groups, as_published=settings.as_published)
    lambdas = {}
    if settings.association == "partial" and run["fit"]:
        lambdas = read_lambdas(run["fit"], data, inputs.provenance)
    elif settings.association == "partial":
        lambdas = choose_penalty(data, run.settings(Penalty)).lambdas
    provenance = inputs.provenance.using(settings, {"lambda": lambdas}, fit=run["fit"]).noting(prepared.notes)
    shards = read_shards(run["merge"], "perm-diffnet", provenance, Tally) if run["merge"] else None
    test = PermutationTest(data, lambdas, settings, workers)
    if run["shard"]:
        run.deliver(shard_result("perm-diffnet", provenance, run["shard"], test.tally(*run["shard"])))
    else:
        provenance = provenance.using({"max_edge_p": run.settings(Activity).max_edge_p})
        run.deliver(diffnet_result(data, lambdas, test.join(shards) if shards else test.run(), provenance))
