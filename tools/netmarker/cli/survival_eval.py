"""The survival-eval command."""

from netmarker.cli import jobs, options
from netmarker.cli.executable import executable
from netmarker.cli.invocation import Invocation
from netmarker.settings import Validation


@executable(
    "survival-eval",
    jobs.survival_eval,
    {
        "Study": [options.MATRIX, options.SAMPLES, *options.OUTCOME, *options.ADJUSTMENT],
        "Model": [
            options.RANKING,
            options.TOP,
            *options.MODEL,
            *options.LINEAR_MODEL,
            options.AS_PUBLISHED,
            options.SEED_OPTION,
        ],
        "Test cohort": options.TEST_COHORT,
        **options.READING,
    },
)
def command(run: Invocation) -> None:
    """Fit an L1 Cox model and judge its risk groups on an independent cohort, or apply a saved one.

    Writes cox-model.npz, cox.tsv and risk.tsv; with a ranking and a test cohort, survival-comparison.tsv.
    """
    from netmarker.chains.models import fit_model

    run.at_most_one("model", "ranking")
    if run["model"]:
        run.deliver(run.apply_model("survival-eval"))
    else:
        run.deliver(
            fit_model(run.inputs(), run["ranking"], run.settings(Validation), run.workers(), survival=True)
        )
