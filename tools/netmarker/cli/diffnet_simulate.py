"""The diffnet-simulate command."""

import click

from netmarker.cli import jobs, options
from netmarker.cli.executable import executable
from netmarker.cli.invocation import Invocation

SCENARIOS = (
    "rewired null jdinac-1 jdinac-2 jdinac-3 jdinac-4 jdinac-exponential jdinac-variance jdinac-outliers "
    "jdinac-unbalanced"
)
SIMULATION = [
    options.option(
        "--scenario",
        "What differs between the groups.",
        type=click.Choice(SCENARIOS.split()),
        default="rewired",
    ),
    options.option("--n-features", "How many features to draw.", type=click.IntRange(min=5), default=100),
    options.option(
        "--n-per-group",
        "How many samples to draw for each group of each cohort.",
        type=click.IntRange(min=2),
        default=100,
    ),
    options.SEED_OPTION,
]


@executable("diffnet-simulate", jobs.diffnet_simulate, {"Simulation": SIMULATION})
def command(run: Invocation) -> None:
    """Draw a training and a test cohort with a known truth.

    Writes matrix.tsv, samples.tsv, test-matrix.tsv, test-samples.tsv, and in truth.tsv the pairs that differ.
    """
    from netmarker.results.record import Provenance
    from netmarker.results.study import simulation_result
    from netmarker.simulate.scenarios import simulate

    settings = {name: run[name] for name in ("scenario", "n_features", "n_per_group", "seed")}
    run.deliver(simulation_result(simulate(**settings), Provenance(settings)))
