"""What every executable shares: --params, sectioned help, writing results, and the one error boundary."""

import atexit
import gc
import json
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from netmarker import __version__
from netmarker.allowed import ALLOWED
from netmarker.cli.invocation import Invocation
from netmarker.errors import ConvergenceError, InputError, suggestion
from netmarker.results.job import Job

Sections = dict[str, Sequence[click.Option]]
Writes = Callable[[Invocation], Job]


class _File(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if Path(value).is_dir():
            from netmarker.study.readers.files import refuse_zarr

            try:
                refuse_zarr(Path(value))
            except InputError as error:
                self.fail(str(error), param, ctx)
        return super().convert(value, param, ctx)


FILE = _File(exists=True, dir_okay=False, path_type=Path)


def _load_params(context: click.Context, _: click.Parameter, path: Path | None) -> None:
    if path is None:
        return
    try:
        # Numbers stay as typed, since a level such as 1.50 is text.
        given = json.loads(path.read_bytes(), parse_float=str, parse_int=str)
    except ValueError as error:
        raise click.BadParameter(f"{path.name} is not valid JSON: {error}.") from None
    if not isinstance(given, dict):
        raise click.BadParameter(f'{path.name} must hold one object, such as {{"case": "tumour"}}.')
    options = {option.opts[0].removeprefix("--"): option for option in context.command.params}
    defaults = {}
    for key, value in given.items():
        option = options.get(key.removeprefix("--").replace("_", "-"))
        if option is None:
            raise click.BadParameter(f"{path.name}: no option '{key}'.{suggestion('the key', key, options)}")
        takes_list = option.multiple or option.type.name == "list"
        if isinstance(value, dict) or (isinstance(value, list) and not takes_list):
            raise click.BadParameter(f"{path.name}: '{key}' takes a single value.")
        if value not in (None, ""):
            value = json.dumps(value) if isinstance(value, bool) else value
            defaults[str(option.name)] = [value] if option.multiple and isinstance(value, str) else value
    context.default_map = defaults


def _check_out(_: click.Context, __: click.Parameter, out: Path) -> Path:
    existing = next(path for path in (out, *out.absolute().parents) if path.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        raise click.BadParameter(f"{existing} is not a folder that this user can write in.")
    return out


_RUN = [
    click.Option(
        ["--out"],
        type=click.Path(file_okay=False, path_type=Path),
        metavar="DIR",
        required=True,
        callback=_check_out,
        help="The folder for the results. It is made if need be.",
    ),
    click.Option(
        ["--params"],
        type=FILE,
        is_eager=True,
        callback=_load_params,
        help="Any of these options, from a JSON object. The command line wins.",
    ),
    click.Option(
        ["--threads"],
        type=ALLOWED["threads"],
        metavar="N",
        help="The most threads to use, memory allowing. Default: the cores that this process may use.",
    ),
    click.Option(["--force"], is_flag=True, help="Replace files in --out that this command did not write."),
    click.Option(["--quiet"], is_flag=True, help="Print nothing but errors."),
]


class Executable(click.Command):
    """A command whose options stand in titled sections."""

    def __init__(
        self, name: str, sections: Sections, job: Writes, work: Callable[[Invocation], None]
    ) -> None:
        self.sections, self._job, self._work = {**sections, "Running": _RUN}, job, work
        options: list[click.Parameter] = [option for each in self.sections.values() for option in each]
        if all(option.name != "seed" for option in options):
            # A script may give every step the same seed, though this one draws nothing at random.
            options.append(click.Option(["--seed"], type=ALLOWED["seed"], hidden=True))
        context = {"help_option_names": ["-h", "--help"], "max_content_width": 110, "show_default": True}
        super().__init__(name, context, params=options, help=work.__doc__, no_args_is_help=True)
        click.version_option(__version__, prog_name="netmarker", message="%(prog)s %(version)s")(self)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        listed = [option for each in self.sections.values() for option in each]
        rest = [option for option in self.get_params(ctx) if option not in listed]
        for title, options in {**self.sections, "Running": [*_RUN, *rest]}.items():
            with formatter.section(title):
                formatter.write_dl([row for option in options if (row := option.get_help_record(ctx))])

    def invoke(self, ctx: click.Context) -> Any:
        # BLAS is only ever used on one thread, so it need not start others.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        # The libraries' imports make many objects that live to the end. Searching them for garbage, then
        # and at exit, takes a good part of a short run.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
        try:
            run = Invocation(ctx.params, self._job)
            run.folder.check()
            self._work(run)
        except (InputError, ConvergenceError, OSError) as error:
            click.echo(f"Error: {error}", err=True)
            ctx.exit(2 if isinstance(error, InputError) else 1)
        except MemoryError:
            threads = "" if ctx.params["threads"] == 1 else ", or fewer --threads"
            click.echo(f"Error: out of memory. Use fewer features (--top-variable){threads}.", err=True)
            ctx.exit(1)
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            ctx.exit(130)


def executable(
    name: str, job: Writes, sections: Sections
) -> Callable[[Callable[[Invocation], None]], Executable]:
    """Make a function, whose docstring is the help, into an executable."""
    return lambda work: Executable(name, sections, job, work)
