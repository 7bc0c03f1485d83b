"""Result tables as tab-separated UTF-8, with NA for missing and JSON arrays for lists."""

import io
import json
import math
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from netmarker.arrays import Floats
from netmarker.errors import InputError, listing
from netmarker.storage.record import Source
from netmarker.study.readers import MISSING, read_table

_NEEDS_QUOTES = re.compile(r'[\t\r\n"]')
_ROWS_AT_ONCE_CELLS = 2**20
_IDS = (
    "feature",
    "feature_a",
    "feature_b",
    "name",
    "name_a",
    "name_b",
    "sample",
    "id",
    "set",
    "represented_by",
    "apart",
    "cohort",
)
_LEVELS = ("group", "batch", "column", "duplicate_of")
FEATURE_LISTS = ["neighbours", "partners", "leading", "members", "features"]


def _cell(value: object) -> str:
    if isinstance(value, float):
        return "NA" if math.isnan(value) else repr(float(value))
    if value is None or value is pd.NA:
        return "NA"
    if isinstance(value, list):
        # A plain JSON array stays unquoted, so that splitting at tabs gives it back as well as a CSV parser.
        value = json.dumps(value, ensure_ascii=False)
        if "\\" not in value:
            return value
    text = str(value)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _column(cells: pd.Series) -> Iterable[str]:
    if cells.dtype == np.float64 and not cells.hasnans:
        return map(repr, cells.tolist())
    if pd.api.types.infer_dtype(cells, skipna=False) == "string":
        return map(cache(_cell), cells.tolist())
    return map(_cell, cells.tolist())


def _rows(table: pd.DataFrame) -> Iterable[Iterable[str]]:
    """A result table is long, and quickest by columns. A matrix may be wide, and is quickest by rows."""
    if len(table) > table.shape[1]:
        return zip(*(_column(cells) for _, cells in table.items()), strict=True)
    return (map(_cell, row) for row in table.to_numpy(dtype=object).tolist())


def tsv(table: pd.DataFrame) -> bytes:
    """The table's bytes. Numbers have the fewest digits that read back to the same bits.

    >>> tsv(pd.DataFrame({"feature": ["NA"], "p_value": [np.nan], "neighbours": [["β"]]})).decode()
    'feature\\tp_value\\tneighbours\\nNA\\tNA\\t["β"]\\n'
    """
    parts = ["\t".join(map(_cell, table.columns)).encode() + b"\n"]
    step = max(1, _ROWS_AT_ONCE_CELLS // table.shape[1])
    for start in range(0, len(table), step):
        rows = _rows(table.iloc[start : start + step])
        parts.append(("\n".join(map("\t".join, rows)) + "\n").encode())
    return b"".join(parts)


def read_result_table(content: bytes) -> pd.DataFrame:
    """A table that `tsv` wrote. An id such as NA or 007 stays text."""
    names = content[: content.index(b"\n")].decode().split("\t")
    table = pd.read_table(
        io.BytesIO(content),
        dtype=dict.fromkeys([*_IDS, *_LEVELS, *(["predicted"] if "group" in names else [])], object),
        keep_default_na=False,
        na_values={name: ["NA"] for name in names if name not in _IDS},
        float_precision="round_trip",
    )
    for name in table.columns.intersection([*FEATURE_LISTS, "partner_deltas"]):
        if table[name].astype(str).str.startswith("[").all():
            table[name] = table[name].map(json.loads)
    return table


def text_table(source: Source, *, maybe_headless: bool = False) -> pd.DataFrame:
    """Any program's table, with every cell as text."""
    if isinstance(source, Path):
        return read_table(source, maybe_headless=maybe_headless)
    return pd.read_table(io.BytesIO(source.content), dtype=object, na_filter=False)


def require_columns(table: pd.DataFrame, names: list[str], path: Source, maker: str) -> None:
    if absent := [name for name in names if name not in table]:
        raise InputError(
            f"{path.name}: no column {listing(absent)}. Its columns are {listing(table.columns, 10)}. "
            f"Give the table that {maker} wrote."
        )


def number_column(table: pd.DataFrame, name: str, path: Source, *, probability: bool = False) -> Floats:
    """A column of text as numbers, NaN where missing."""
    values = np.full(len(table), np.nan)
    for row, cell in enumerate(table[name]):
        if cell not in MISSING:
            try:
                values[row] = float(cell)
            except ValueError:
                raise InputError(
                    f"{path.name}, column '{name}', row {row + 1}: '{cell}' is not a number."
                ) from None
            if probability and not 0 <= values[row] <= 1:
                raise InputError(
                    f"{path.name}, column '{name}', row {row + 1}: {cell} is not between 0 and 1."
                )
    return values
