"""A command as a program: its options in titled sections, and the one error boundary."""

import atexit
import gc
import os
from dataclasses import replace
from typing import Any

import click
from click.core import ParameterSource

from netmarker import __version__
from netmarker.cli.params import PARAMS
from netmarker.commands import Command
from netmarker.errors import ConvergenceError, InputError
from netmarker.option import Number, Option
from netmarker.settings import OPTIONS

CONTEXT = {"help_option_names": ["-h", "--help"], "max_content_width": 110, "show_default": True}
_LAST = ["Report", "Preparation", "File layout", "Running"]
_PLACEHOLDERS = {click.IntRange: "N", Number: "X"}


def _click_option(option: Option, hidden: bool = False) -> click.Option:
    details: dict[str, Any] = {"is_flag": True}
    if option.kind is not click.BOOL:
        details = {"type": option.kind, "metavar": _PLACEHOLDERS.get(type(option.kind))}
        details |= {} if option.default in (None, ()) else {"default": option.default}
    details |= {"required": option.required, "multiple": option.multiple, "hidden": hidden}
    return click.Option([option.flag, option.name], help=option.help, **details)


class Executable(click.Command):
    def __init__(self, command: Command) -> None:
        self.spec = command
        self.sections: dict[str, list[click.Option]] = {}
        options = command.options | {"out": replace(OPTIONS["out"], required=True)}
        for option in sorted(
            options.values(), key=lambda o: _LAST.index(o.section) if o.section in _LAST else -1
        ):
            self.sections.setdefault(option.section, []).append(_click_option(option))
        self.sections["Running"].append(PARAMS)
        params: list[click.Parameter] = [option for each in self.sections.values() for option in each]
        if "seed" not in options:
            # A script may give every step the same seed, though this one draws nothing at random.
            params.append(_click_option(OPTIONS["seed"], hidden=True))
        super().__init__(command.name, CONTEXT, params=params, help=command.help, no_args_is_help=True)
        click.version_option(__version__, prog_name="netmarker", message="%(prog)s %(version)s")(self)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        if self.spec.layer == "steps" and self.spec.outputs:
            with formatter.section(f"Writes {self.name}.json and"):
                formatter.write_dl([(output.name, output.about) for output in self.spec.outputs])
        listed = [option for each in self.sections.values() for option in each]
        rest = [option for option in self.get_params(ctx) if option not in listed]
        for title, own in self.sections.items():
            options: list[click.Parameter] = [*own, *rest] if title == "Running" else [*own]
            with formatter.section(title):
                formatter.write_dl([row for option in options if (row := option.get_help_record(ctx))])

    def invoke(self, ctx: click.Context) -> Any:
        # BLAS is only ever used on one thread, so it need not start others.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        # The libraries' imports make many objects that live to the end. Searching them for garbage, then
        # and at exit, takes a good part of a short run.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
        given = {
            name: value
            for name, value in ctx.params.items()
            if name in self.spec.options and ctx.get_parameter_source(name) is not ParameterSource.DEFAULT
        }
        try:
            from netmarker.steps.call import Call

            Call(self.spec, given, prints_summary=True).execute()
        except (InputError, ConvergenceError, OSError) as error:
            click.echo(f"Error: {error.message if isinstance(error, InputError) else error}", err=True)
            ctx.exit(2 if isinstance(error, InputError) else 1)
        except MemoryError:
            threads = "" if ctx.params["threads"] == 1 else ", or fewer --threads"
            click.echo(f"Error: out of memory. Use fewer features (--top-variable){threads}.", err=True)
            ctx.exit(1)
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            ctx.exit(130)
