"""How a table's cells read, and its features' labels."""

from dataclasses import replace
from typing import Any

import pandas as pd

from netmarker.report.content import Table
from netmarker.report.names import printable
from netmarker.storage.tables import FEATURE_LISTS

NAME_COLUMNS = {"feature": "name", "feature_a": "name_a", "feature_b": "name_b"}
PAIR = {"feature_a": "Feature A", "feature_b": "Feature B"}
TESTED = {"p_value": "p", "q_value": "q"}


def cell_text(value: Any) -> str:
    """
    >>> [cell_text(each) for each in (0.123456, 2.5e-12, 12345.6, 0.0, 7, float("nan"), "007")]
    ['0.123', '2.5e-12', '12,346', '0', '7', '–', '007']
    """
    if isinstance(value, str):
        return printable(value)
    if isinstance(value, list):
        return ", ".join(map(cell_text, value))
    if pd.isna(value):
        return "–"
    if isinstance(value, int) or 1000 <= abs(value) < 1e9:
        return f"{value:,.0f}"
    if value == 0:
        return "0"
    return f"{value:#.3g}".rstrip(".") if 0.001 <= abs(value) < 1000 else f"{value:.1e}"


def shown_rows(table: Table, most: int) -> list[list[Any]]:
    rows: list[list[Any]] = table.rows[list(table.headings)][:most].to_numpy(dtype=object).tolist()
    return rows


def numeric_columns(table: Table) -> list[bool]:
    return [pd.api.types.is_numeric_dtype(table.rows[column]) for column in table.headings]


def with_labels(table: Table, labels: dict[str, str]) -> Table:
    """Labels stand in for a pair's ids, and beside a feature's."""
    rows = table.rows.drop(columns=list(NAME_COLUMNS.values()), errors="ignore")
    shown: dict[str, str] = {}
    for column, heading in table.headings.items():
        if column in NAME_COLUMNS:
            rows.insert(rows.columns.get_loc(column) + 1, NAME_COLUMNS[column], rows[column].map(labels))
            shown |= {NAME_COLUMNS[column]: heading} | ({column: "Id"} if column == "feature" else {})
        else:
            shown[column] = heading
        if column in FEATURE_LISTS:
            rows[column] = [[labels.get(feature, feature) for feature in cell] for cell in rows[column]]
    return replace(table, rows=rows, headings=shown)
