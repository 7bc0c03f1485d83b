"""Find a table's header beneath its titles and comments, and check the rows below it."""

from collections.abc import Iterator
from dataclasses import dataclass

from netmarker.errors import InputError
from netmarker.study.readers import words
from netmarker.study.readers.cells import MISSING, is_number
from netmarker.study.readers.rows import COMMENT, JOINT, Row, Source

HEAD_ROWS = 100
HEAD_CHARACTERS = 500_000
MAX_PREAMBLE = 10_000
GCT_VERSIONS = ("#1.2", "#1.3")


@dataclass(frozen=True)
class Table:
    """A source with its header found. ``names`` has '' for a column that the header does not name."""

    source: Source
    names: list[str]
    header: Row
    preamble: list[list[str]]
    first_rows: list[list[str]]
    short_header: bool

    def body(self, *, pad: bool) -> Iterator[Row]:
        """The rows under the header, each as wide as it. With ``pad``, a line may lack its last cells.

        Without, several may, if none has an empty last cell: an editor has then trimmed their last tabs.
        """
        width, named = len(self.names), _extent(self.names)
        short: list[Row] = []
        untrimmed = self.source.separator != "\t"
        awaited = any(cells[0].endswith("_table_begin") for cells in self.preamble)
        for row in self.source.rows():
            if row.number <= self.header.number:
                continue
            if row.text.startswith(COMMENT) and _is_remark(row.cells, named):
                awaited = awaited and not row.cells[0].endswith("_table_end")
                continue
            count = row.text.count(JOINT) + 1
            untrimmed = untrimmed or row.text.endswith(JOINT)
            if count == width:
                yield row
                continue
            cells = row.cells
            if any(cells[width:]):
                advice = "Quote any cell that holds the separator, and give every column a name."
                raise self._uneven(row, _extent(cells), advice)
            if count < named and not row.ended:
                raise self._uneven(
                    row, count, "The file may be cut short. If not, complete or delete this line."
                )
            short += [row] if count < named and not pad and len(short) < 2 else []
            yield row._replace(text=JOINT.join((cells + [""] * width)[:width]))
        if short and (untrimmed or len(short) == 1):
            cut = "The file may be cut short. If not, it" if short[0].number == row.number else "It"
            advice = f"{cut} lacks some cells, and it is not clear which. Complete or delete this line."
            raise self._uneven(short[0], len(short[0].cells), advice)
        if awaited:
            raise InputError(
                f"{self.source.name} is cut short: its table has no closing line. Copy it again."
            )

    def _uneven(self, row: Row, count: int, advice: str) -> InputError:
        return InputError(
            f"{self.source.place(row.number)} ('{row.cells[0][:40]}') has {count:,} cells, but the header on "
            f"line {self.header.number} has {_extent(self.names):,}. {advice}"
        )


def find_table(source: Source) -> Table:
    """Tell the header from the lines above it, by how full each is and by what follows it."""
    rows = _head(source)
    cells = [row.cells for row in rows]
    plain = [i for i, row in enumerate(cells) if not row[0].startswith(COMMENT)]
    if not rows:
        raise InputError(f"{source.name} is empty.")
    _refuse_lookalikes(source.name, cells)
    if cells[0][0] in GCT_VERSIONS and len(plain) > 1:
        del plain[0]  # The line that gives the table's size.
    at = plain[_header_among([cells[i] for i in plain])] if plain else len(rows) - 1
    at = 0 if source.annotations else _commented_header(cells, at, [cells[i] for i in plain if i > at])
    header = cells[at]
    below = [row for row in cells[at + 1 :] if not _is_remark(row, _extent(header))]
    if not below:
        raise InputError(f"{source.name} has a header but no rows under it.")
    extent = max(map(_extent, below))
    # R's write.table gives the column of row names no cell in the header.
    short = bool(header[0]) and extent == _extent(header) + 1 and min(map(len, below)) > len(header)
    names = ["", *header[: extent - 1]] if short else header[: max(extent, _extent(header))]
    return Table(source, names, rows[at], cells[:at], below, short)


def _head(source: Source) -> list[Row]:
    rows: list[Row] = []
    plain = size = 0
    for row in source.rows():
        rows.append(row)
        if not row.text.startswith(COMMENT):
            plain, size = plain + 1, size + len(row.text)
        if plain >= HEAD_ROWS or len(rows) > MAX_PREAMBLE or (plain > 5 and size > HEAD_CHARACTERS):
            break
    return rows


def _refuse_lookalikes(name: str, rows: list[list[str]]) -> None:
    start = [" ".join(row).split() for row in rows[:2]]
    sizes = len(start[0]) == 3 and all(map(str.isdigit, start[0])) and start[0][2] == "1"
    if (sizes and len(rows) == 3 and start[1][0].startswith("#")) or start[0] == ["#numeric"]:
        raise InputError(
            f"{name} is a .cls file, which gives classes by position and names no sample. Samples are "
            "matched by id: make a sample sheet with a column of sample ids and a column of groups."
        )
    if words.key(start[0][0]) == "nunmapped":
        raise InputError(
            f"{name} has STAR's counts of one sample. Join the samples' counts in one table first."
        )
    if start[0][0].casefold().startswith(("<!doctype", "<html", "<?xml")):
        raise InputError(f"{name} is a web page or XML, not a table. Save the table as text or xlsx.")


def _extent(cells: list[str]) -> int:
    return next((len(cells) - i for i, cell in enumerate(reversed(cells)) if cell), 0)


def _filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def _is_remark(cells: list[str], width: int) -> bool:
    """Whether a row under the header is a comment. An id such as '#12' heads a full row, and is none."""
    if not cells[0].startswith(COMMENT):
        return False
    return cells[0].startswith("#q2:") or len(cells) < width or _filled(cells) == 1 < width


def _looks_like_names(row: list[str], below: list[list[str]]) -> bool:
    """Whether no cell past the first is a number, a missing value, or a value seen again in its column."""
    return not any(
        cell and (is_number(cell) or cell in MISSING or any(other[j : j + 1] == [cell] for other in below))
        for j, cell in enumerate(row)
        if j
    )


def _header_among(rows: list[list[str]]) -> int:
    filled = list(map(_filled, rows))
    # The second fullest row sets the width, so that one malformed row does not.
    width = max(sorted(filled)[-2:][0], min(2, max(filled)))
    full = next(i for i, count in enumerate(filled) if count >= width)
    named = _looks_like_names(rows[full], rows[full + 1 :])
    for i in range(full):
        # A header may lack its first cell, as R and pandas write it.
        lacks_corner = i == full - 1 and filled[i] == width - 1
        if lacks_corner and (not named or (not rows[i][0] and _extent(rows[i]) == _extent(rows[full]))):
            return i
        if filled[i] > width / 2 and not (named and filled[i] <= 3):
            return i
    # Where rows are mostly empty, a title can be as full as they are.
    fullest = filled.index(max(filled))
    if width <= 3 and fullest < 10 and _looks_like_names(rows[fullest], rows[fullest + 1 :]):
        return full if words.key(rows[full][0]) in words.IDS else fullest
    return full


def _commented_header(rows: list[list[str]], at: int, below: list[list[str]]) -> int:
    """QIIME starts its header with '#'. cBioPortal has several such lines, and then the real header."""
    width = max(map(_extent, [rows[at], *below]))
    full = [
        i
        for i, row in enumerate(rows[:at])
        if row[0].startswith("#") and _filled(row) >= width > 1 and not row[0].startswith("#q2:")
    ]
    if not full or words.key(rows[at][0]) in words.IDS:
        return at
    if words.key(rows[full[0]][0]) in words.IDS and (len(full) == 1 or rows[full[0]][0].count(" ") == 0):
        return full[0]
    if not rows[at][0] or _looks_like_names(rows[at], below):
        return at
    return next((i for i in full if words.key(rows[i][0]) in words.IDS), full[-1])
