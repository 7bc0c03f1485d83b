"""netmarker: both whole analyses, and every executable as a subcommand."""

import click

from netmarker import __version__
from netmarker.cli import (
    activity_score,
    contrasts,
    de_test,
    diffnet_report,
    diffnet_simulate,
    glasso_fit,
    indeed,
    jdinac,
    kde_pairs,
    l1_classify,
    omics_prep,
    perm_diffnet,
    survival_eval,
)

_MODULES = (
    indeed,
    jdinac,
    omics_prep,
    de_test,
    glasso_fit,
    perm_diffnet,
    activity_score,
    kde_pairs,
    l1_classify,
    survival_eval,
    diffnet_report,
    diffnet_simulate,
    contrasts,
)


class _InOrderOfUse(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    cls=_InOrderOfUse,
    commands=[module.command for module in _MODULES],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(__version__, prog_name="netmarker", message="%(prog)s %(version)s")
def netmarker() -> None:
    """Find biomarkers from how molecular networks are rewired between two groups of samples.

    Start with indeed or jdinac, which run a whole analysis. The others are their steps, each also a
    program of its own.
    """
