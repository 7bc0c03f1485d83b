"""One pass over a table that turns every cell into a number or a mark, in about the array's own memory."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from netmarker.arrays import Floats
from netmarker.errors import InputError
from netmarker.study.readers import files
from netmarker.study.readers.cells import TEXT, Style, number_style, parse_numbers
from netmarker.study.readers.header import Table
from netmarker.study.readers.rows import JOINT, Row

# The text of this many columns is kept, since ids stand there. Other text is read again on demand.
LEADING = 10
BLOCK_CHARACTERS = 1 << 20
STYLE_SAMPLE = 10_000


@dataclass(frozen=True, eq=False)
class Grid:
    """A table's cells as `parse_numbers` gives them, with the line that each row came from."""

    table: Table
    numbers: Floats
    leading: list[pa.ChunkedArray]
    lines: list[int]
    style: Style
    ended: bool

    def columns(self, wanted: Sequence[int]) -> list[list[str]]:
        """The text of some columns."""
        later: dict[int, list[pa.Array]] = {j: [] for j in wanted if j >= LEADING}
        if later:
            for block in _blocks(self.table.body(pad=False)):
                cells = _split(block)
                for j, column in later.items():
                    column.append(_column(cells, j, len(self.table.names)))
        found = (self.leading[j] if j < LEADING else pa.chunked_array(later[j]) for j in wanted)
        return [pc.utf8_trim_whitespace(column).to_pylist() for column in found]

    def column(self, wanted: int) -> list[str]:
        """The text of one column."""
        return self.columns([wanted])[0]

    def rows(self, wanted: Sequence[int]) -> list[list[str]]:
        """The text of some rows."""
        rows = islice(self.table.body(pad=False), max(wanted, default=-1) + 1)
        chosen = set(wanted)
        found = {i: row.cells for i, row in enumerate(rows) if i in chosen}
        return [found[i] for i in wanted]


def read_grid(table: Table, decimal: str | None) -> Grid:
    """Parse a table block by block."""
    style = _style(table, decimal)
    width = len(table.names)
    leading: list[list[pa.Array]] = [[] for _ in range(min(width, LEADING))]
    lines: list[int] = []
    # A bytearray grows in place, where joining blocks at the end would hold every number twice.
    numbers = bytearray()
    wordy = np.arange(width) == 0
    for block in _blocks(table.body(pad=False)):
        lines += [row.number for row in block]
        files.check_cells(table.source.name, files.projected(len(lines) * width, block[-1].share))
        cells = _split(block)
        for j, column in enumerate(leading):
            column.append(_column(cells, j, width))
        # Columns known to hold text are parsed apart, so that the rest take the fast way.
        apart = np.tile(wordy, len(block))
        parsed = np.empty(len(cells))
        for part in (apart, ~apart):
            parsed[part] = parse_numbers(cells.filter(part), style)
        wordy |= (parsed == TEXT).reshape(-1, width).any(axis=0)
        numbers += parsed.data
        ended = block[-1].ended
    kept = list(map(pa.chunked_array, leading))
    return Grid(table, np.frombuffer(numbers).reshape(-1, width), kept, lines, style, ended)


def _style(table: Table, decimal: str | None) -> Style:
    if decimal is not None:
        return Style(decimal == "comma", grouped=True)
    share = max(STYLE_SAMPLE // len(table.first_rows), 1)
    # Zeros and small counts say nothing of the style, and sparse tables hold little else.
    telling = (islice((cell for cell in row[1:] if len(cell) > 1), share) for row in table.first_rows)
    style = number_style(chain.from_iterable(telling), table.source.separator)
    if isinstance(style, str):
        raise InputError(
            f"{table.source.name}: in numbers such as '{style}' the mark may be a decimal mark or may group "
            "thousands. Say which the decimal mark is, with --decimal comma or --decimal point."
        )
    return style


def _blocks(rows: Iterator[Row]) -> Iterator[list[Row]]:
    block: list[Row] = []
    size = 0
    for row in rows:
        block.append(row)
        size += len(row.text)
        if size > BLOCK_CHARACTERS:
            yield block
            block, size = [], 0
    if block:
        yield block


def _split(block: list[Row]) -> pa.Array:
    return pc.split_pattern(pa.array([row.text for row in block], pa.string()), JOINT).flatten()


def _column(cells: pa.Array, column: int, width: int) -> pa.Array:
    return cells.take(np.arange(column, len(cells), width))
