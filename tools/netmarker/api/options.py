"""A function's keywords as a call's options: checked, and with tables and results in place of files."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from fnmatch import fnmatch
from os import PathLike
from typing import Any

import pandas as pd

from netmarker.commands import Command
from netmarker.errors import InputError
from netmarker.option import Option
from netmarker.steps.call import Call
from netmarker.steps.result import Result
from netmarker.storage.record import InMemory
from netmarker.storage.tables import tsv

_STUDIES = ("matrix", "samples", "test_matrix", "test_samples")


def call_of(command: Command, keywords: Mapping[str, Any]) -> Call:
    # A setting's own name serves too, as lambdas does for lambda_.
    known = {name: option for option in command.options.values() for name in (option.name, option.keyword)}
    known |= {option.flag[2:]: option for option in command.options.values() if option.renamed}
    keywords = {name: value for name, value in keywords.items() if value is not None}
    for name in keywords.keys() - known.keys() - {"seed"}:
        close = "".join(f" Did you mean `{each}`?" for each in get_close_matches(name, known, n=1))
        raise InputError(f"{command.name} has no keyword `{name}`.{close}")
    # An analysis that is given for one file also has the file that goes with it.
    for name, other in (("edges", "diffnet"), ("matrix", "samples"), ("test_matrix", "test_samples")):
        if _steps_of(keywords.get(name)):
            keywords.setdefault(other, keywords[name])
    chosen = [(known[name], value) for name, value in keywords.items() if name in known]
    given = {option.name: _value(option, value) for option, value in chosen}
    if missing := [
        option.flag for name, option in command.options.items() if option.required and name not in given
    ]:
        raise InputError(f"{command.name} needs {' and '.join(missing)}.")
    return Call(command, given)


def _steps_of(value: Any) -> tuple[Result, ...]:
    """Those of an analysis, or a step's own result. A frame could have a column called steps."""
    if isinstance(value, Result):
        return (value,)
    return steps if isinstance(steps := getattr(value, "steps", None), tuple) else ()


def _value(option: Option, value: Any) -> Any:
    if not (option.multiple and option.is_path):
        return _one(option, value)
    values = [_one(option, each) for each in (value if isinstance(value, list | tuple) else [value])]
    return tuple(item for each in values for item in (each if isinstance(each, tuple) else [each]))


def _one(option: Option, value: Any) -> Any:
    if not option.is_path or isinstance(value, str | PathLike) or option.name == "out":
        return option.checked(value)
    if steps := _steps_of(value):
        return steps if option.name == "results" else _file_of(option, steps)
    if option.name in _STUDIES:
        return value
    if option.name == "features" and isinstance(value, Iterable) and not isinstance(value, pd.DataFrame):
        return InMemory("`features`", "".join(f"{name}\n" for name in value).encode())
    if isinstance(value, pd.DataFrame) and option.name not in ("features", "results"):
        numbered = pd.api.types.is_integer_dtype(value.index) and not value.index.name
        table = value if numbered else value.reset_index()
        return InMemory(f"The table `{option.keyword}`", tsv(table))
    raise InputError(f"{option.flag} cannot be of the type {type(value).__name__}. {option.help}")


def _file_of(option: Option, steps: tuple[Result, ...]) -> Any:
    wanted = option.made_as or f"{option.name.replace('_', '-')}.tsv"
    for pattern in wanted.split():
        for step in steps:
            for name in (
                name for name in [*step.content, f"{step.executable}.json"] if fnmatch(name, pattern)
            ):
                if option.name in _STUDIES:
                    table = step.frame(name)
                    table = table.set_index(table.columns[0])
                    return table.T if option.name.endswith("matrix") else table
                return InMemory(name, step.file(name) if name in step.content else step.record)
    raise InputError(f"{option.flag}: that result has no {wanted.split()[0]}.")
