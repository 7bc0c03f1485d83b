"""--params: any of a command's options, from a JSON file."""

import json
from pathlib import Path

import click

from netmarker.errors import suggestion
from netmarker.option import FILE, CommaList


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
        takes_list = option.multiple or isinstance(option.type, CommaList)
        if isinstance(value, dict) or (isinstance(value, list) and not takes_list):
            raise click.BadParameter(f"{path.name}: '{key}' takes a single value.")
        if value not in (None, ""):
            value = json.dumps(value) if isinstance(value, bool) else value
            defaults[str(option.name)] = [value] if option.multiple and isinstance(value, str) else value
    context.default_map = defaults


PARAMS = click.Option(
    ["--params"],
    type=FILE,
    is_eager=True,
    expose_value=False,
    callback=_load_params,
    help="Read options from a JSON file. The command line overrides them.",
)
