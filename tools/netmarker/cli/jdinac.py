"""The netmarker jdinac command."""

from netmarker.cli import jobs, options, pair_options
from netmarker.cli.diffnet_report import IN_A_CHAIN, with_report
from netmarker.cli.executable import executable
from netmarker.cli.invocation import Invocation
from netmarker.settings import Kernel, Repeats, Selection, Verdict


@executable(
    "jdinac",
    jobs.jdinac,
    {
        "Study": [*options.STUDY, options.AS_PUBLISHED],
        "Validation": [*options.TEST_COHORT, *options.REPEATS],
        "Survival": options.SURVIVAL,
        "Densities": [*pair_options.DENSITIES, options.SEED_OPTION],
        "Model": [*pair_options.ENSEMBLE, *pair_options.PENALTY_CHOICE, options.CUTOFF],
        "Report": IN_A_CHAIN,
        **options.READING,
    },
)
def command(run: Invocation) -> None:
    """Run all of JDINAC: pair densities, the ensemble of classifiers, the network and the report.

    Give --case for two groups, or --time, --event and --horizon for two risk groups. An interrupted run
    goes on from its finished parts when it is started again with the same options.
    """
    from netmarker.chains.jdinac import JdinacSettings, run_jdinac

    inputs = run.inputs()
    deliver = with_report(run, inputs)
    settings = JdinacSettings(
        run.settings(Kernel),
        run.settings(Selection),
        run.settings(Verdict),
        run.settings(Repeats),
        run["pairs"],
        run["write_features"],
    )
    with run.resuming(settings.provenance(inputs)) as workers:
        deliver(run_jdinac(inputs, settings, workers))
