"""The de-test command."""

from netmarker.cli import jobs, options
from netmarker.cli.executable import executable
from netmarker.cli.invocation import Invocation
from netmarker.settings import Expression


@executable(
    "de-test",
    jobs.de_test,
    {
        "Study": options.STUDY,
        "Test": [*options.EXPRESSION, options.AS_PUBLISHED],
        "Test cohort": options.TEST_COHORT,
        "Survival": options.SURVIVAL,
        **options.READING,
    },
)
def command(run: Invocation) -> None:
    """Test each feature on its own, for a difference between groups or an effect on survival.

    Writes de.tsv and selected.txt; with a test cohort, test-de.tsv for activity-score --test-pvalues.
    """
    from netmarker.chains.replication import run_expression

    run.deliver(run_expression(run.inputs(), run.settings(Expression), run["test_scale"], run.workers()))
