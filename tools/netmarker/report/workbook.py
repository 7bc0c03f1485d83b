"""The report's tables as an Excel workbook, in which text stays text."""

import io
import json
import math
from datetime import datetime
from typing import Any

import pandas as pd
from xlsxwriter import Workbook

from netmarker.report.content import Report, Table

MOST_ROWS = 1_048_575
"""All that a sheet of Excel can hold under its header."""
MOST_CELLS_IN_MEMORY = 500_000
"""A cell in memory takes some hundreds of bytes, so a larger workbook goes through temporary files."""


def workbook(report: Report) -> bytes:
    buffer, tables = io.BytesIO(), report.tables + report.other_tables
    small = sum(table.rows.size for table in tables) <= MOST_CELLS_IN_MEMORY
    with Workbook(buffer, {"in_memory" if small else "constant_memory": True}) as book:
        # The format demands a date, and today's would make equal results differ.
        book.set_properties({"created": datetime(2000, 1, 1)})
        styles = {
            "heading": book.add_format({"bold": True, "bottom": 1}),
            "text": book.add_format({"num_format": "@"}),
            "prose": book.add_format({"text_wrap": True, "valign": "top"}),
        }
        rows = [
            (answer.question, " ".join([answer.verdict.rstrip(".") + ".", *answer.lines]))
            for answer in report.answers
        ]
        rows += [(f"Sheet {_sheet_name(table)}", _about(table)) for table in tables]
        sheet = book.add_worksheet("summary")
        sheet.set_column(0, 0, 45)
        sheet.set_column(1, 1, 110)
        for row, cells in enumerate(rows):
            for column, text in enumerate(cells):
                _write(sheet, row, column, text, styles["prose"])
        for table in tables:
            _fill(book.add_worksheet(_sheet_name(table)), table.rows[:MOST_ROWS], styles)
    return buffer.getvalue()


def _sheet_name(table: Table) -> str:
    """Excel allows 31 characters."""
    return table.name.replace("-model", "")[:31]


def _about(table: Table) -> str:
    cut = f" Only the first {MOST_ROWS:,} of {len(table.rows):,} rows are here; the .tsv file has all."
    return f"{table.title}. {table.caption}{cut if len(table.rows) > MOST_ROWS else ''}".strip()


def _fill(sheet: Any, rows: pd.DataFrame, styles: dict[str, Any]) -> None:
    for column, name in enumerate(rows.columns):
        first = map(_plain, rows[name].iloc[:200])
        widest = max((len(cell) for cell in first if isinstance(cell, str)), default=10)
        sheet.set_column(column, column, min(max(widest, len(name) + 2), 45) + 2)
        sheet.write_string(0, column, name, styles["heading"])
    # Temporary files take the rows only in order.
    for row, cells in enumerate(rows.itertuples(index=False, name=None), 1):
        for column, cell in enumerate(cells):
            _write(sheet, row, column, _plain(cell), styles["text"])
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(rows), rows.shape[1] - 1)


def _plain(cell: Any) -> Any:
    return json.dumps(cell, ensure_ascii=False) if isinstance(cell, list) else cell


def _write(sheet: Any, row: int, column: int, cell: Any, text_style: Any) -> None:
    if isinstance(cell, float) and math.isfinite(cell):
        sheet.write_number(row, column, cell)
    elif isinstance(cell, str) and cell.startswith("<r>") and cell.endswith("</r>"):
        # XlsxWriter takes such a string for its own rich-text markup, unless it comes in pieces.
        sheet.write_rich_string(row, column, cell[0], cell[1], cell[2:], text_style)
    elif isinstance(cell, str):
        sheet.write_string(row, column, cell, text_style)
    elif not pd.isna(cell) and math.isfinite(cell):
        sheet.write_number(row, column, cell)
    elif not pd.isna(cell):
        sheet.write_string(row, column, str(cell))
