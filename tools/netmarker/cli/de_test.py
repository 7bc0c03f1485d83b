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
        "Survival": options.SURVIVAL,
        **options.READING,
    },
)
def command(run: Invocation) -> None:
    """Test each feature on its own, for a difference between groups or an effect on survival.

    Writes de.tsv and selected.txt.
    """
    from netmarker.indeed.expression import differential_expression
    from netmarker.results.expression import expression_result

    inputs, settings = run.inputs(), run.settings(Expression)
    prepared = inputs.prepared()
    tested = differential_expression(prepared.study, inputs.design, settings, run.workers())
    run.deliver(expression_result(tested, settings, inputs.provenance.noting(prepared.notes)))
