"""Small tables of text: sample sheets, p-values, annotations and lists of ids."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pandas as pd

from netmarker.errors import InputError, listing
from netmarker.study.readers import files, words
from netmarker.study.readers.cells import MISSING, Style, is_number, number_style, with_points
from netmarker.study.readers.header import Table, find_table
from netmarker.study.readers.inner import flat_header, inner_table
from netmarker.study.readers.rows import parquet_source, text_encoding, text_lines, text_source, worksheets

_RESPELT = re.compile(r",|\d\.\d{3}\.\d|\d[\u00a0\u202f]\d")


def read_table(path: Path, *, maybe_headless: bool = False) -> pd.DataFrame:
    """A small table from delimited text or a workbook, with every cell as text.

    Titles, comments and empty rows and columns are passed over. Cells lose their outer spaces and an
    empty one is ''. Past the first column, numbers with a decimal comma are respelt with a point.
    A column with no name, such as R's row names, is called ''; a repeated name gains '.1', '.2'.
    With ``maybe_headless``, a first row that has numbers is data, and the columns are called '1', '2', etc.
    """
    table = _choose_table(path, ())
    filled = [name for name in table.names[1:] if name]
    values = sum(is_number(name) or name in MISSING for name in filled)
    if maybe_headless and values >= max(len(filled) / 2, 1):
        names = [str(number + 1) for number in range(len(table.names))]
        table = replace(table, names=names, header=table.header._replace(number=table.header.number - 1))
    return text_frame(table)


def read_sample_sheet(path: Path, columns: Collection[str]) -> pd.DataFrame:
    """Like `read_table`, but the ``columns`` that the analysis needs must be unambiguous."""
    table = _choose_table(path, columns)
    frame = text_frame(table)
    for name in columns:
        if table.names.count(name) > 1 and f"{name}.1" in frame and any(frame[name] != frame[f"{name}.1"]):
            raise InputError(f"{table.source.name} has two columns called '{name}'. Rename one of them.")
        if name in frame and isinstance(doubt := number_style(frame[name], "\t"), str):
            raise InputError(
                f"{table.source.name}, column '{name}': in '{doubt}' the comma may be a decimal mark or may "
                "group thousands. Write these numbers with a decimal point and no grouping."
            )
    return frame


def read_ids(path: Path) -> list[str]:
    """One id from each line that is not blank, as it stands but for outer spaces."""
    if files.kind_of(path) == "text":
        ids = [line.text.strip() for line in text_lines(path, text_encoding(path))]
    else:
        rows = [row.cells for row in _choose_table(path, ()).source.rows()]
        ids = [next(filter(None, cells)) for cells in rows]
    if not ids:
        raise InputError(f"{path.name} is empty. It should hold one id on each line.")
    return ids


def text_frame(table: Table) -> pd.DataFrame:
    """Every cell of a table as text."""
    rows: list[list[str]] = []
    for row in table.body(pad=True):
        rows.append(row.cells)
        if files.projected(len(rows) * len(table.names), row.share) > files.MAX_SMALL_CELLS:
            raise InputError(
                f"{table.source.name} has more than {files.MAX_SMALL_CELLS:,} cells, the limit for any table "
                "but the matrix. Keep only the columns that the analysis needs."
            )
    kept = [(name, cells) for name, *cells in zip(table.names, *rows, strict=True) if name or any(cells)]
    columns = [cells for _, cells in kept]
    shared = number_style((cell for row in table.first_rows for cell in row[1:100]), table.source.separator)
    for j in range(1, len(columns)):
        if words.key(kept[j][0]) not in words.IDS and any(map(_RESPELT.search, columns[j])):
            style = number_style(columns[j], table.source.separator)
            style = shared if isinstance(style, str) and shared != Style() else style
            if isinstance(style, Style):
                columns[j] = with_points(columns[j], style)
    return pd.DataFrame(dict(zip(distinct(name for name, _ in kept), columns, strict=True)), dtype=object)


def distinct(names: Iterable[str]) -> list[str]:
    """Names with repeats numbered.

    >>> distinct(["a", "b", "a"])
    ['a', 'b', 'a.1']
    """
    taken: dict[str, None] = {}
    repeats: Counter[str] = Counter()
    for name in names:
        numbered = name
        while numbered in taken:
            repeats[name] += 1
            numbered = f"{name}.{repeats[name]}"
        taken[numbered] = None
    return list(taken)


def tables_of(path: Path, worksheet: str | None = None, ids: Collection[str] | None = None) -> list[Table]:
    """The table of a text file, or those of a workbook, leaving out worksheets that hold only notes.

    With the ``ids`` of the samples, even none, the tables may be matrices inside larger files.
    """
    kind = files.kind_of(path)
    if kind not in ("text", "workbook", "parquet"):
        raise InputError(f"{path.name} is {kind.upper()}, not a table. Give delimited text or a workbook.")
    if kind == "parquet":
        return [find_table(parquet_source(path))]
    sources = [text_source(path)] if kind == "text" else worksheets(path, worksheet)
    sources = sources if ids is None else [flat_header(inner_table(source), ids) for source in sources]
    tables = []
    for source in sources if len(sources) > 1 else ():
        with suppress(InputError):
            table = find_table(source)
            if sum(map(bool, table.names)) > 1:
                tables.append(table)
    return tables or [find_table(sources[0])]


def mostly_numbers(table: Table) -> bool:
    """Whether most columns hold numbers that no usual name marks as annotations, as a matrix's do."""
    last = table.first_rows[-5:]
    measured = [
        any(is_number(row[j]) for row in last if j < len(row)) and words.key(name) not in words.OF_SAMPLES
        for j, name in enumerate(table.names)
        if name
    ]
    return sum(measured) > len(measured) / 2


def _choose_table(path: Path, columns: Collection[str]) -> Table:
    tables = tables_of(path)
    if len(tables) > 1 and columns:
        held = [len({*map(str.casefold, table.names)} & {*map(str.casefold, columns)}) for table in tables]
        tables = [table for table, count in zip(tables, held, strict=True) if count == max(held)]
        tables = [table for table in tables if not mostly_numbers(table)] or tables
    if len(tables) > 1:
        raise InputError(
            f"{path.name} has tables in the worksheets {listing(t.source.worksheet for t in tables)}. "
            "Save the one that you mean as a file of its own."
        )
    return tables[0]
