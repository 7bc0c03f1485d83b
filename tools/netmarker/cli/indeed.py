"""The netmarker indeed command."""

from netmarker.cli import jobs, options
from netmarker.cli.diffnet_report import IN_A_CHAIN, with_report
from netmarker.cli.executable import executable
from netmarker.cli.invocation import Invocation
from netmarker.settings import Activity, Expression, Penalty, Permutation, Repeats, Validation


@executable(
    "indeed",
    jobs.indeed,
    {
        "Study": [*options.STUDY, options.AS_PUBLISHED],
        "Validation": [*options.TEST_COHORT, *options.REPEATS],
        "Survival": options.SURVIVAL,
        "Networks": [*options.PENALTY, *options.PERMUTATION, options.SEED_OPTION],
        "Ranking": [*options.EXPRESSION, *options.NEIGHBOURS],
        "Model": [options.TOP, *options.LINEAR_MODEL, options.CUTOFF],
        "Report": IN_A_CHAIN,
        **options.READING,
    },
)
def command(run: Invocation) -> None:
    """Run all of INDEED: tests, networks, permutations, ranking, validation and the report.

    Give --case for two groups, or --time, --event and --horizon for survival. An interrupted run goes on
    from its finished parts when it is started again with the same options.
    """
    from netmarker.chains.indeed import IndeedSettings, run_indeed

    inputs = run.inputs()
    deliver = with_report(run, inputs)
    settings = IndeedSettings(
        run.settings(Expression),
        run.settings(Penalty),
        run.settings(Permutation),
        run.settings(Activity),
        run.settings(Validation),
        run.settings(Repeats),
    )
    with run.resuming(inputs.with_test.using(*vars(settings).values())) as workers:
        deliver(run_indeed(inputs, settings, workers))
