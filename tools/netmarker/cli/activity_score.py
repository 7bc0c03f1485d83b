"""The activity-score command."""

from netmarker.cli import jobs, options
from netmarker.cli.executable import FILE, executable
from netmarker.cli.invocation import Invocation
from netmarker.settings import Activity

INPUTS = [
    options.option("--edges", "edges.tsv from perm-diffnet.", type=FILE, required=True),
    options.option(
        "--pvalues", "de.tsv from de-test, or a DESeq2, limma or edgeR table.", type=FILE, required=True
    ),
    options.option(
        "--diffnet",
        "perm-diffnet.json, for global_p and the features with no edge. Default: the one beside --edges.",
        type=FILE,
    ),
    options.option("--test-pvalues", "The same kind of table from an independent cohort.", type=FILE),
    options.option(
        "--p-column",
        "The column of p-values, if its name is unusual; with no header, its number.",
        metavar="COLUMN",
    ),
]


@executable(
    "activity-score",
    jobs.activity_score,
    {"Inputs": INPUTS, "Ranking": [*options.NEIGHBOURS, options.TOP, options.AS_PUBLISHED]},
)
def command(run: Invocation) -> None:
    """Rank features by their own evidence plus that of their neighbours in the differential network.

    Writes ranking.tsv and network.graphml, and with --test-pvalues replication.tsv.
    """
    from netmarker.indeed.activity import rank_features
    from netmarker.results.expression import read_pvalues
    from netmarker.results.networks import read_network
    from netmarker.results.ranking import ranking_result
    from netmarker.results.record import Provenance

    settings = run.settings(Activity)
    network = read_network(run["edges"], run["diffnet"], settings)
    features = [*network.features, *network.left_out]
    expression = read_pvalues(run["pvalues"], features, run["p_column"])
    ranking = rank_features(network.features, network.edges, expression, settings, network.left_out)
    test = read_pvalues(run["test_pvalues"], features, run["p_column"]) if run["test_pvalues"] else None
    files = {name: run[name] for name in ("edges", "pvalues", "test_pvalues")}
    provenance = Provenance(notes=network.notes).using({"p_column": run["p_column"]}, **files)
    run.deliver(ranking_result(ranking, network.global_p, test, settings, provenance))
