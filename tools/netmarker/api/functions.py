"""A function for each command, and those that read a study and load results."""

import textwrap
from collections.abc import Callable
from dataclasses import replace
from inspect import Parameter, Signature
from pathlib import Path
from typing import Any

from netmarker.api.analysis import Analysis
from netmarker.api.options import call_of
from netmarker.commands import Command, takes
from netmarker.keywords import with_keywords
from netmarker.settings import OPTIONS, Layout
from netmarker.steps.inputs import study_digests
from netmarker.steps.loading import read_folder
from netmarker.study.study import Origin, RawStudy

_READ = Command("read", "", takes("matrix samples", Layout, without="out threads force quiet"), [])


def read(matrix: Any, samples: Any = None, **layout: Any) -> RawStudy:
    """Read a study, with its samples in the order of the matrix.

    Parameters
    ----------
    matrix
        The path of any file that the commands read, a DataFrame, an AnnData or a biom.Table. A frame has
        its samples in rows unless the sheet shows otherwise, and its columns of text annotate them.
    samples
        The sample sheet, as a path or a DataFrame.
    **layout
        The options for a file that can be read in more than one way, such as ``layer`` or ``samples_in``.
    """
    source = call_of(_READ, {"matrix": matrix, "samples": samples, **layout}).source()
    raw = source.read([OPTIONS["group"].default])
    digests = study_digests(source, raw) if isinstance(source.matrix, Path) else {}
    return replace(raw, origin=Origin(digests, source.layout, raw.samples.copy(), raw.features.index))


def load(*folders: str | Path) -> Analysis:
    """The results that `Analysis.save` or any command wrote into these folders."""
    paths = [OPTIONS["results"].checked(folder) for folder in folders]
    return Analysis(tuple(result for path in paths for result in read_folder(path, whole=True)))


def function_of(name: str, command: Command) -> Callable[..., Analysis | dict[str, Analysis]]:
    """Its required inputs, and a study's sample sheet, may be given by position."""
    options = list(command.options.values())
    leading = [option for option in options if option.required]
    leading += [OPTIONS["samples"]] if leading and leading[0].name == "matrix" else []
    leading_names = [option.keyword for option in leading]

    def function(*inputs: Any, **keywords: Any) -> Analysis | dict[str, Analysis]:
        if len(inputs) > len(leading) or keywords.keys() & set(leading_names[: len(inputs)]):
            raise TypeError(
                f"{name} takes only {', '.join(leading_names) or 'nothing'} by position, each once."
            )
        call = call_of(command, dict(zip(leading_names, inputs, strict=False)) | keywords)
        call.execute()
        parts = {name: Analysis(tuple(part.results), part) for name, part in call.parts.items()}
        return parts or Analysis(tuple(call.results), call)

    parameters = [
        Parameter(
            option.keyword,
            Parameter.POSITIONAL_OR_KEYWORD if option in leading else Parameter.KEYWORD_ONLY,
            default=Parameter.empty if option.required else option.default,
        )
        for option in [*leading, *(option for option in options if option not in leading)]
    ]
    described = [
        f"{option.keyword}\n{textwrap.indent(textwrap.fill(option.help, 90), '    ')}" for option in options
    ]
    returns = "It returns an `Analysis`. With --out, it also writes the files that the command writes."
    function.__doc__ = with_keywords(
        "\n".join([command.help, "", returns, "", "Parameters", "-" * 10, *described])
    )
    function.__name__ = function.__qualname__ = name
    function.__module__, function.__signature__ = "netmarker", Signature(parameters)  # type: ignore[attr-defined]
    return function
