"""The l1-classify command."""

from netmarker.cli import options
from netmarker.cli.executable import executable
from netmarker.cli.invocation import Invocation
from netmarker.settings import Validation


@executable(
    "l1-classify",
    {
        "Study": options.STUDY,
        "Model": [
            options.RANKING,
            options.TOP,
            options.MODEL,
            *options.LINEAR_MODEL,
            options.CUTOFF,
            options.SEED_OPTION,
        ],
        "Test cohort": options.TEST_COHORT,
        "Survival": options.SURVIVAL,
        **options.READING,
    },
)
def command(run: Invocation) -> None:
    """Fit an L1 logistic classifier and judge it on an independent cohort, or apply a saved one.

    Writes classifier.npz, coefficients.tsv and predictions.tsv; with a ranking and a test cohort,
    classifier-comparison.tsv.
    """
    from netmarker.chains.models import fit_model

    run.at_most_one("model", "ranking")
    if run["model"]:
        run.deliver(run.apply_signature("l1-classify"))
    else:
        run.deliver(
            fit_model(run.inputs(), run["ranking"], run.settings(Validation), run.workers(), survival=False)
        )
