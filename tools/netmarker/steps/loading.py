"""Results read back from their files, and checked against their records."""

from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TypeVar

from netmarker.commands import COMMANDS
from netmarker.errors import InputError
from netmarker.jobs import RECORDS
from netmarker.steps.result import Result
from netmarker.storage.migration import adopt_test_table
from netmarker.storage.record import Header, Provenance, Source, digest, parse_record, stays_inside

Kind = TypeVar("Kind", bound=Result)


def read_record(source: Source, kind: type[Kind], place: str = "") -> Kind:
    """A result without its files."""
    content, place = source.read_bytes(), place or source.name
    header = parse_record(content, place, kind.executable, Header)
    result = parse_record(content, place, kind.executable, kind)
    if absent := [name for name in kind.vital_settings if name not in header.settings]:
        raise InputError(f"{place} is damaged: its settings lack '{absent[0]}'. Run that step again.")
    result.provenance = Provenance(header.settings, header.inputs, header.notes, header.patients)
    result.role, result.version, result.place, result.content = header.role, header.version, place, {}
    result.outputs, result.record = header.outputs, content
    return result


def read_folder(folder: Path, *, whole: bool = False) -> list[Result]:
    """The results in a folder, with their tables, or ``whole`` with every file.

    A shown table must be the one that its record describes. Any other file is left out if it has changed.
    """
    kinds = [kind for kind in dict.fromkeys(_kinds().values()) if kind.in_report or whole]
    present = [name for name in RECORDS if (folder / f"{name}.json").is_file()]
    for name in sorted({name for kind in kinds for name in kind.shown() if (folder / name).is_file()}):
        if not set(owners := [kind.executable for kind in kinds if name in kind.shown()]) & set(present):
            raise InputError(
                f"{folder / owners[0]}.json is missing, and {name} cannot be shown without it. Put the "
                "record beside the table."
            )
    if not (wanted := [name for name in present if name in {kind.executable for kind in kinds}]):
        raise InputError(f"{folder} holds no results. Give the --out folder of an analysis.")
    paths = [folder / f"{name}.json" for name in wanted]
    headers = {path.stem: parse_record(path.read_bytes(), str(path), path.stem, Header) for path in paths}
    adopt_test_table(headers)
    return [_read_result(path, headers[path.stem], whole) for path in paths]


def _read_result(path: Path, header: Header, whole: bool) -> Result:
    if header.role not in _kinds():
        raise InputError(f"{path} holds a '{header.role}', which needs a newer netmarker.")
    result = read_record(path, _kinds()[header.role], str(path))
    result.outputs = header.outputs  # a migration may have added to them
    return with_files(result, path.parent, whole=whole)


def is_result_table(name: str) -> bool:
    """Whether a file is a table of results, and not the study or its samples' features for other learners."""
    return name.endswith(".tsv") and not name.endswith(("matrix.tsv", "samples.tsv", "pair-features.tsv"))


def with_files(result: Kind, folder: Path, *, whole: bool = False) -> Kind:
    """A record's result, given the files that stand beside it."""
    shown, path = result.shown(), folder / f"{result.executable}.json"
    for name, expected in result.outputs.items():
        file = folder / name
        if name not in shown and not ((whole or is_result_table(name)) and stays_inside(name)):
            continue
        if file.is_file() and digest(content := file.read_bytes()) == expected:
            result.content[name] = content
        elif name in shown and file.is_file():
            raise InputError(
                f"{file} is not the table that {path.name} describes: it is damaged, edited or from another "
                "run. Put the original back, or run that step again."
            )
        elif name in shown:
            raise InputError(f"{file} is missing. {path.name} lists it: put it beside that record.")
    return result


@cache
def _kinds() -> dict[str, type[Result]]:
    """The class of each role."""
    for command in COMMANDS.values():
        import_module(command.module)

    def below(base: type[Result]) -> Iterator[type[Result]]:
        for kind in base.__subclasses__():
            yield from (kind, *below(kind))

    complete = [kind for kind in below(Result) if getattr(kind, "executable", None) in RECORDS]
    return {role: kind for kind in complete for role in kind.roles or (kind.executable,)}
