"""What a cell holds: a number in one of its spellings, a missing value, or text."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from netmarker.arrays import Floats
from netmarker.study.readers.rows import spelling

MISSING = frozenset(
    [
        *("", "NA", "na", "N/A", "n/a", "N.A.", "n.a.", "<NA>", "#N/A", "#NA", "#NV", "NaN", "nan", "NAN"),
        *("NULL", "null", ".", "?", "--", "'--", "missing", "Missing"),
        *("[Not Available]", "[Not Applicable]", "[Not Evaluated]", "[Unknown]", "[Discrepancy]"),
    ]
)
# These can be the level of a group, so they are missing only among numbers.
NO_NUMBER = MISSING | {"-", "–", "None", "none", "Filtered"}

# A parsed cell is a finite number, NaN where it is missing, or one of these two marks. A spoilt
# cell is a measurement gone wrong, so it never makes its row or column pass for an annotation.
TEXT, SPOILT = np.inf, -np.inf

_PLAIN = r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?"
_GROUPED = r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?"
_SPACED = "[+-]?[1-9]\\d{0,2}([ '’\u00a0\u202f]\\d{3})+(\\.\\d*)?"
_SPOILT = (
    r"(?i)[+-]?(inf|infinity|∞)|[<>≤≥].{0,12}|n\.?[dq]\.?|[bl]?lo[dq]|b[dq]l|blq|#[A-Z/0]+[!?]|"
    r"[+-]?[\d.,]+([eE][+-]?\d+)? ?[%*]?"
)
_NUMBER = re.compile(r"[+-]?[.,]?\d[\d.,]*([eE][+-]?\d+)?")
_TYPESET = str.maketrans("−", "-", " '’\u00a0\u202f")
_SWAP_MARKS = bytes.maketrans(b".,", b",.")
_NO_NUMBER = pa.array(sorted(NO_NUMBER))


class Style(NamedTuple):
    """How numbers are written: the decimal mark, and whether the other mark may group thousands."""

    comma: bool = False
    grouped: bool = False


def is_number(cell: str) -> bool:
    """Whether a cell looks like a number, with either decimal mark."""
    return _NUMBER.fullmatch(cell) is not None


def number_style(cells: Iterable[str], separator: str) -> Style | str:
    """The style that the cells show, or else a cell that can be read in two ways.

    >>> number_style(["1,5", "1,234"], "\\t"), number_style(["12", "1,234"], "\\t")
    (Style(comma=True, grouped=False), '1,234')
    """
    seen: Counter[str] = Counter()
    example = {}
    for cell in filter(is_number, (cell.translate(_TYPESET) for cell in cells)):
        marks = re.sub(r"[^.,]", "", cell)
        if not marks:
            kind = "whole"
        elif re.fullmatch(r"[+-]?[1-9]\d{0,2}[.,]\d{3}", cell):
            kind = f"either {marks}"
        elif len(marks) == 1:
            kind = marks
        elif re.fullmatch(_GROUPED, cell):
            kind = "grouped ."
        else:
            kind = "grouped ," if re.fullmatch(_GROUPED.encode(), _swapped(cell)) else "other"
        seen[kind] += 1
        example[kind] = cell
    point, comma = seen["."] + seen["grouped ."], seen[","] + seen["grouped ,"]
    if comma > point and (seen["grouped ,"] or comma + seen["either ,"] > seen["either ."]):
        return Style(True, seen["grouped ,"] > 0)
    if point:
        return Style(False, seen["grouped ."] > 0)
    # Spreadsheets separate by semicolons where the decimal mark is a comma.
    if separator == ";" and seen["either ,"] > seen["either ."]:
        return Style(comma=True)
    if seen["either ,"] > seen["either ."]:
        return example["either ,"]
    return example["either ."] if separator == ";" and seen["either ."] and seen["whole"] else Style()


def _swapped(cell: str) -> bytes:
    return cell.encode().translate(_SWAP_MARKS)


def parse_numbers(cells: Any, style: Style) -> Floats:
    """An Arrow array of text as correctly rounded numbers, NaN, ``TEXT`` and ``SPOILT``."""
    cells = _without_missing(cells)
    if style.comma:
        valid, offsets, data = cells.buffers()
        swapped = pa.py_buffer(data.to_pybytes().translate(_SWAP_MARKS))
        cells = pa.Array.from_buffers(cells.type, len(cells), [valid, offsets, swapped], offset=cells.offset)
    try:
        return _cast(cells)
    except pa.ArrowInvalid:
        cells = pc.replace_substring(_without_missing(pc.utf8_trim_whitespace(cells)), "−", "-")
    plain = _matches(cells, _PLAIN)
    numbers = _cast(pc.if_else(plain, cells, None))
    odd = np.flatnonzero(pc.invert(plain).fill_null(False).to_numpy(zero_copy_only=False))
    rest = cells.take(odd)
    grouped = _matches(rest, f"{_SPACED}|{_GROUPED}" if style.grouped else _SPACED)
    digits = pc.replace_substring_regex(pc.if_else(grouped, rest, None), r"[^\d.+-]", "")
    marks = np.where(_matches(rest, _SPOILT).to_numpy(zero_copy_only=False), SPOILT, TEXT)
    numbers[odd] = np.where(grouped.to_numpy(zero_copy_only=False), _cast(digits), marks)
    return numbers


def _without_missing(cells: Any) -> Any:
    return pc.if_else(pc.is_in(cells, _NO_NUMBER), None, cells)


def _matches(cells: Any, pattern: str) -> Any:
    return pc.match_substring_regex(cells, f"^(?:{pattern})$")


def _cast(cells: Any) -> Floats:
    numbers: Floats = cells.cast(pa.float64()).to_numpy(zero_copy_only=False, writable=True)
    numbers[np.isinf(numbers)] = SPOILT
    return numbers


def with_points(column: Sequence[str], style: Style) -> list[str]:
    """A column of numbers respelt with a decimal point and no grouping. Any other column is unchanged.

    >>> with_points(["1,50", "NA", "2"], Style(comma=True))
    ['1.50', 'NA', '2']
    """
    if np.isinf(parse_numbers(pa.array(column, pa.string()), style)).any():
        return list(column)
    spelt = str.maketrans({",": ".", ".": None} if style.comma else {",": None})
    return [cell if cell in NO_NUMBER else cell.translate(spelt | _TYPESET) for cell in column]


def with_missing(table: pd.DataFrame) -> pd.DataFrame:
    """A table of text with NaN for each spelling of a missing value."""
    missing = table.isin(MISSING)
    for name in table.columns[(table.isin(NO_NUMBER) & ~missing).any()]:
        absent = table[name].isin(NO_NUMBER)
        numbers = set(table[name][~absent])
        # One or two numbers beside a dash or 'none' are more likely the levels of a group.
        if len(numbers) > 2 and all(map(is_number, numbers)):
            missing[name] = absent
    return pd.DataFrame(np.where(missing, np.nan, table.to_numpy(object)), table.index, table.columns, object)


def as_text(table: pd.DataFrame) -> pd.DataFrame:
    """Typed annotations as they would be read from a text file. A list is joined by '; '."""

    def text(value: Any) -> str:
        if isinstance(value, list | tuple | np.ndarray):
            return "; ".join(map(text, value))
        if pd.isna(value):
            return ""
        if isinstance(value, np.floating):
            # By way of its own shortest spelling, or a float32 0.1 would be 0.10000000149011612.
            value = float(str(value))
        if isinstance(value, bytes):
            return value.decode(errors="replace").strip()
        return spelling(bool(value) if isinstance(value, np.bool_) else value).strip()

    index = pd.Index([i if isinstance(i, str) else text(i) for i in table.index], dtype=object)
    columns = {str(name): [text(value) for value in column.to_numpy()] for name, column in table.items()}
    return with_missing(pd.DataFrame(columns, index, dtype=object))
