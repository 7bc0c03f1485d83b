"""The kde-pairs command."""

from netmarker.cli import jobs, options, pair_options
from netmarker.cli.executable import executable
from netmarker.cli.invocation import Invocation
from netmarker.settings import Kernel


@executable(
    "kde-pairs",
    jobs.kde_pairs,
    {
        "Study": options.STUDY,
        "Densities": [*pair_options.DENSITIES, options.AS_PUBLISHED, options.SEED_OPTION],
        "Test cohort": options.TEST_COHORT,
        "Survival": options.SURVIVAL,
        **options.READING,
    },
)
def command(run: Invocation) -> None:
    """Estimate each group's joint density of feature pairs on random halves, and score the pairs.

    Writes pairs.tsv, and densities.npz for l1-classify --densities. A test cohort is optional: it limits the
    pairs to the features that it has, and gets log ratios of its own with --write-features.
    """
    from netmarker.chains.pair_steps import align, density_step

    aligned = align(run.inputs(), run["test_scale"] or (None if run["write_features"] else "training"))
    kernel = run.settings(Kernel)
    workers = aligned.planned(kernel, run["pairs"], run.workers())
    _, result = density_step(aligned, kernel, run["pairs"], run["write_features"], workers)
    run.deliver(result)
