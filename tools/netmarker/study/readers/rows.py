"""Delimited text and worksheets as one kind of thing: rows of text cells that can be read again."""

import csv
import datetime
import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice, tee
from pathlib import Path
from typing import Any, NamedTuple

import chardet

from netmarker.errors import InputError, listing
from netmarker.study.readers import files

# Joins a row's cells. A row stays one string, since a Python string for each cell would cost
# several times the rest of the reading.
JOINT = "\0"
COMMENT = ("#", "!")
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
ENCODING_SAMPLE = 1 << 24
MAX_LINE = 100_000_000
MAX_LINES = 10_000_000

_FILLED = re.compile(r"[^\s\0]")


class Row(NamedTuple):
    """A row that is not blank. ``share`` is how much of the file has been read, from 0 to 1."""

    number: int
    text: str
    share: float
    ended: bool = True

    @property
    def cells(self) -> list[str]:
        return [cell.strip() for cell in self.text.split(JOINT)]


@dataclass(frozen=True)
class Source:
    """A text file, a Parquet file or one worksheet.

    Its format may declare some columns to be ``annotations``, and have ``steps``: named lines about columns.
    """

    file: str
    rows: Callable[[], Iterator[Row]]
    separator: str = ""
    worksheet: str | None = None
    annotations: tuple[str, ...] = ()
    steps: tuple[tuple[str, tuple[str, ...]], ...] = ()

    @property
    def name(self) -> str:
        return self.file if self.worksheet is None else f"{self.file}, worksheet '{self.worksheet}'"

    def place(self, number: int) -> str:
        return f"{self.name}, {'line' if self.worksheet is None else 'row'} {number}"


def text_source(path: Path, *, tabs_first: bool = False) -> Source:
    """A delimited text file, in any of the usual encodings and separators.

    Rows of unequal length leave the separator unclear. With ``tabs_first``, any tab settles it.
    """
    encoding = text_encoding(path)
    sample = _sample(text_lines(path, encoding))
    # Names hold spaces so often that a space is offered only where nothing else could separate.
    offered = [mark for mark in "\t,;" if mark in sample] or [" "]
    separator = offered[0]
    # Formats with sections have rows of every length, and are always separated by tabs.
    tabs_first = tabs_first or re.match(r"\^HEADER|MTD\t|COM\t|VERSION *\t", sample) is not None
    if len(offered) > 1 and not (tabs_first and separator == "\t"):
        from clevercsv import Detector

        dialect = Detector().detect(sample, delimiters=offered)
        separator = dialect.delimiter if dialect and dialect.delimiter else separator
    return Source(path.name, partial(_text_rows, path, encoding, separator), separator)


def _sample(lines: Iterator[Row]) -> str:
    """The first whole lines, without comments and quoted text, which say nothing of the separator."""
    sample: list[str] = []
    for line in islice(lines, 10_000):
        if not line.text.startswith(COMMENT):
            sample.append(re.sub(r'"[^"]*"', "x", line.text))
        if len(sample) >= 30 or (len(sample) >= 3 and sum(map(len, sample)) > 50_000):
            break
    return "\n".join(sample)


def text_encoding(path: Path) -> str:
    """The encoding of a text file."""
    # A failed copy leaves zero bytes at the end, which look like UTF-16.
    start = files.first_bytes(path, ENCODING_SAMPLE).rstrip(b"\0")
    found = chardet.detect(start, max_bytes=ENCODING_SAMPLE, include_encodings=ENCODINGS)
    if found["encoding"] is None:
        raise InputError(
            f"{path.name} is not text in UTF-8, UTF-16 or Windows-1252, nor a workbook, BIOM or h5ad file. "
            "Save the table as tab-separated UTF-8 text."
        )
    # Only the start was seen, and UTF-8 refuses a later byte of another encoding rather than misread it.
    return "utf-8" if found["encoding"] == "ascii" else found["encoding"]


def text_lines(path: Path, encoding: str) -> Iterator[Row]:
    """The lines that are not blank, without their line ends."""
    size, read, checked, share = path.stat().st_size, 0, 0, 1.0
    with files.damage_reported(path.name, f"{encoding} text"), files.opened(path) as (stream, stored):
        lines = iter(partial(io.TextIOWrapper(stream, encoding).readline, MAX_LINE), "")
        for number, line in enumerate(lines, 1):
            read += len(line)
            if read > checked + (1 << 20):
                checked, share = read, stored.tell() / size
                files.check_size(path.name, files.projected(read, share), files.MAX_UNPACKED_BYTES)
                if files.projected(number, share) > MAX_LINES:
                    raise InputError(
                        f"{path.name} has more than {MAX_LINES:,} lines, the limit for text. Save it as an "
                        "h5ad file, which is read from disk, and choose features with --top-variable."
                    )
            if JOINT in line or len(line) == MAX_LINE:
                cause = "holds a zero byte" if JOINT in line else f"is over {MAX_LINE:,} characters long"
                raise InputError(f"{path.name}, line {number} {cause}. It is not a table, or it is damaged.")
            if not line.isspace():
                yield Row(number, line.removesuffix("\n"), share, line.endswith("\n"))


def _text_rows(path: Path, encoding: str, separator: str) -> Iterator[Row]:
    (lines,) = tee(text_lines(path, encoding), 1)
    while line := next(lines, None):
        if '"' not in line.text and separator != " ":
            row = line._replace(text=line.text.replace(separator, JOINT))
        elif parsed := _parse_record(line, lines, separator):
            row, lines = parsed
        else:
            raise InputError(
                f"{path.name}, line {line.number}: a quote opens and is not closed at the end of its cell. "
                "The file may be cut short. If a cell holds a quote, quote the cell and double the inner one."
            )
        if _FILLED.search(row.text):
            yield row


def _parse_record(line: Row, lines: Iterator[Row], separator: str) -> tuple[Row, Iterator[Row]] | None:
    """The record that starts on this line, and the lines after it. A quoted cell may hold line breaks."""
    text = line.text.strip(" ") if separator == " " else line.text
    # Most often only the id is quoted, and the numbers after it need no parser.
    cut = text.find(separator, text.rfind('"')) if separator != " " and text.count('"') % 2 == 0 else -1
    quoted, rest = (text, "") if cut < 0 else (text[:cut], text[cut:].replace(separator, JOINT))
    # CSV's own quoting; R's, which writes an inner quote as \"; and none, as in tab-separated text.
    dialects: list[dict[str, Any]] = [{}, {"escapechar": "\\"}] if '\\"' in text else [{}]
    if separator == "\t" or text.startswith(COMMENT):
        dialects.append({"quoting": csv.QUOTE_NONE})
    for dialect in dialects:
        after = copy(lines)
        texts = chain([f"{quoted}\n"], () if rest else (f"{each.text}\n" for each in after))
        with suppress(csv.Error):
            reader = csv.reader(texts, delimiter=separator, skipinitialspace=True, strict=True, **dialect)
            cells = next(reader)
            if not any("\t" in cell and "\n" in cell for cell in cells):
                return line._replace(text=JOINT.join(cells) + rest), after
    return None


def parquet_source(path: Path) -> Source:
    """Its cells as text, so that the rules for any table apply. Arrow spells a number without loss."""
    import pyarrow as pa
    from pyarrow import compute, parquet

    def rows() -> Iterator[Row]:
        file = files.seekable(path, files.MAX_UNPACKED_BYTES)
        with file, files.damage_reported(path.name, "Parquet"):
            table, done = parquet.ParquetFile(file), 0
            files.check_cells(path.name, table.metadata.num_rows * table.metadata.num_columns)
            # pandas stores its index last.
            index = (table.schema_arrow.pandas_metadata or {}).get("index_columns", [])
            names = sorted(table.schema_arrow.names, key=lambda name: name not in index)
            yield Row(1, JOINT.join("" if name.startswith("__index_level_") else name for name in names), 1.0)
            for batch in table.iter_batches(1 + 1_000_000 // len(names)):
                cells = [batch[name].cast(pa.string()).fill_null("") for name in names]
                for text in compute.binary_join_element_wise(*cells, JOINT).to_pylist():
                    yield Row((done := done + 1) + 1, text, done / table.metadata.num_rows)

    return Source(path.name, rows, "\t")


def worksheets(path: Path, wanted: str | None = None) -> list[Source]:
    """The worksheet wanted, or else all the visible ones that are not empty."""
    import python_calamine as calamine

    with files.seekable(path, files.MAX_PARSED_BYTES) as file, files.damage_reported(path.name, "a workbook"):
        if zipfile.is_zipfile(file):
            _check_archive(path.name, zipfile.ZipFile(file).infolist())
        file.seek(0)
        book = calamine.CalamineWorkbook.from_filelike(file)
        names = [
            sheet.name
            for sheet in book.sheets_metadata
            if sheet.typ == calamine.SheetTypeEnum.WorkSheet
            and (sheet.name == wanted if wanted else sheet.visible == calamine.SheetVisibleEnum.Visible)
        ]
        if wanted and not names:
            raise InputError(
                f"{path.name} has no worksheet '{wanted}'. "
                f"Give --sheet one of {listing(book.sheet_names, 20)}."
            )
        sheets = [book.get_sheet_by_name(name, load_merged_cells=True) for name in names]
    sources = [
        Source(path.name, partial(_worksheet_rows, sheet), worksheet=sheet.name)
        for sheet in sheets
        if sheet.height
    ]
    if not sources:
        raise InputError(f"{path.name} is empty" + (f" in worksheet '{wanted}'." if wanted else "."))
    return sources


def _check_archive(name: str, members: list[zipfile.ZipInfo]) -> None:
    if not any(member.filename in ("[Content_Types].xml", "content.xml") for member in members):
        inside = sorted(members, key=lambda member: -member.file_size)
        raise InputError(
            f"{name} is a zip archive, not a table. Unzip it, and give the table inside: it holds "
            f"{listing((member.filename for member in inside), 3)}."
        )
    files.check_size(name, sum(member.file_size for member in members), files.MAX_PARSED_BYTES)


def _worksheet_rows(sheet: Any) -> Iterator[Row]:
    from python_calamine import MergedCellsNotSupported

    # A label merged down a column belongs to each of its rows. One merged across is a title.
    merged = defaultdict(list)
    with suppress(MergedCellsNotSupported):
        for (top, left), (bottom, right) in sheet.merged_cell_ranges:
            for row in range(top + 1, min(bottom, sheet.end[0]) + 1) if left == right else ():
                merged[row].append(left - sheet.start[1])
    above: list[Any] = []
    for number, cells in enumerate(sheet.iter_rows(preserve_errors=True), 1):
        for column in merged[number - 1]:
            if 0 <= column < len(cells) and isinstance(above[column], str):
                cells[column] = above[column]
        above = cells
        text = JOINT.join(map(spelling, cells))
        if _FILLED.search(text):
            yield Row(number, text, 1.0)


def spelling(value: Any) -> str:
    """A typed value as a text file would hold it.

    >>> [spelling(value) for value in (1.0, 0.1, True, datetime.date(2020, 9, 2))]
    ['1', '0.1', 'TRUE', '2020-09-02']
    """
    if isinstance(value, float):
        return float.__repr__(value).removesuffix(".0")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    # A worksheet's error cell carries its text, such as #DIV/0!, as its value.
    return str(getattr(value, "value", value)).replace(JOINT, "")
