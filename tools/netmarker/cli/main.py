"""netmarker: both whole analyses, and every executable as a subcommand."""

from types import SimpleNamespace

import click

from netmarker import __version__
from netmarker.cli.executable import CONTEXT, Executable
from netmarker.commands import COMMANDS

executables = SimpleNamespace(**{command.identifier: Executable(command) for command in COMMANDS.values()})


class _InOrderOfUse(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(cls=_InOrderOfUse, commands=list(vars(executables).values()), context_settings=CONTEXT)
@click.version_option(__version__, prog_name="netmarker", message="%(prog)s %(version)s")
def netmarker() -> None:
    """Find biomarkers from how molecular networks are rewired between two groups of samples.

    Start with indeed or jdinac, which run a whole analysis. The others are their steps, each also a
    program of its own.
    """
