"""The glasso-fit command."""

from netmarker.cli import jobs, options
from netmarker.cli.executable import executable
from netmarker.cli.invocation import Invocation
from netmarker.errors import InputError
from netmarker.settings import Penalty


@executable(
    "glasso-fit",
    jobs.glasso_fit,
    {
        "Study": options.STUDY,
        "Penalty": [*options.PENALTY, options.AS_PUBLISHED, options.SEED_OPTION],
        "Survival": options.SURVIVAL,
        **options.READING,
    },
)
def command(run: Invocation) -> None:
    """Fit a sparse network of partial correlations to each group, or one if there are no groups.

    Without --lambda, the penalty is chosen by cross-validation. Writes networks.tsv, lambda-cv.tsv and
    glasso-fit.json, which perm-diffnet takes as --fit.
    """
    from netmarker.chains.forecast import plan_networks
    from netmarker.indeed.networks import fit_networks
    from netmarker.indeed.penalty import choose_penalty
    from netmarker.indeed.standardise import network_data
    from netmarker.results.networks import fit_result
    from netmarker.study.design import contrast

    settings = run.settings(Penalty)
    if len(settings.lambdas) > 1 and run["case"] is None and run["horizon"] is None:
        raise InputError("--lambda X,Y is for case and control in that order, so it needs --case.")
    inputs = run.inputs()
    prepared = inputs.prepared()
    groups = contrast(prepared.study, inputs.design, directed=False)
    workers = plan_networks(groups, settings.lambdas, len(groups.levels), run.workers())
    data = network_data(groups, as_published=settings.as_published)
    choice = choose_penalty(data, settings, workers)
    provenance = inputs.provenance.using(settings).noting(prepared.notes)
    run.deliver(fit_result(data, choice, fit_networks(data, choice.lambdas, workers), provenance))
