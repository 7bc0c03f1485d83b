"""The l1-classify command."""

from typing import TYPE_CHECKING

from netmarker.cli import jobs, options, pair_options
from netmarker.cli.executable import FILE, executable
from netmarker.cli.invocation import Invocation
from netmarker.errors import InputError
from netmarker.settings import Selection, Validation, Verdict

if TYPE_CHECKING:
    from netmarker.results.record import Result

DENSITIES = options.option("--densities", "densities.npz from kde-pairs: fit JDINAC's ensemble.", type=FILE)
PRODUCTS = options.option("--products", "Fit on the products of every two features (cPLR).", is_flag=True)


@executable(
    "l1-classify",
    jobs.l1_classify,
    {
        "Study": options.STUDY,
        "Model": [
            options.RANKING,
            options.TOP,
            DENSITIES,
            PRODUCTS,
            *options.MODEL,
            *pair_options.PENALTY_CHOICE,
            *(each for each in options.LINEAR_MODEL if each.name in ("refit", "random_sets")),
            options.CUTOFF,
            options.AS_PUBLISHED,
            options.SEED_OPTION,
        ],
        "With --densities": [*pair_options.ENSEMBLE, *options.SHARDS],
        "Test cohort": options.TEST_COHORT,
        "Survival": options.SURVIVAL,
        **options.READING,
    },
)
def command(run: Invocation) -> None:
    """Fit an L1 logistic classifier and judge it on an independent cohort, or apply a saved one.

    Writes classifier.npz, coefficients.tsv and predictions.tsv; with a ranking and a test cohort,
    classifier-comparison.tsv; with densities, pair-edges.tsv, hubs.tsv and pair-network.graphml.
    """
    run.at_most_one("model", "ranking", "densities", "products")
    run.at_most_one("shard", "merge")
    run.at_most_one("densities", "refit")
    given = [name for name in ("shard", "merge", "min_weight") if run[name]]
    if run["ridge"] not in (None, Selection.ridge):
        given.append("ridge")
    if given and not run["densities"]:
        raise InputError(f"--{given[0].replace('_', '-')} is for JDINAC's ensemble, and needs --densities.")
    run.deliver(run.apply_model("l1-classify") if run["model"] else _fit(run))


def _fit(run: Invocation) -> "Result":
    from netmarker.chains.models import fit_model
    from netmarker.chains.pair_steps import classify_densities, classify_products

    inputs, workers = run.inputs(), run.workers()
    if run["densities"]:
        settings = run.settings(Selection), run.settings(Verdict)
        return classify_densities(inputs, run["densities"], *settings, run["shard"], run["merge"], workers)
    if run["products"]:
        return classify_products(inputs, run.settings(Validation))
    return fit_model(inputs, run["ranking"], run.settings(Validation), workers, survival=False)
