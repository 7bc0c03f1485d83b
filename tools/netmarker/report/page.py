"""The report as one HTML page that needs no network."""

import gzip
from base64 import b64encode
from importlib.resources import files
from typing import Any

import msgspec
import pandas as pd
from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from netmarker.report.content import Report, Table
from netmarker.report.names import printable
from netmarker.report.tables import cell_text, numeric_columns, shown_rows

ROWS_AT_FIRST = 10
MOST_EMBEDDED_BYTES = 1_000_000
"""A larger workbook is linked to, where it stands beside the page."""


def _asset(name: str) -> Markup:
    return Markup(files("netmarker.report").joinpath("assets", name).read_text(encoding="utf-8"))


def _table_data(table: Table) -> dict[str, Any]:
    """Every row and column, unrounded. A missing value becomes null."""
    rows = table.rows
    return {
        "name": table.name,
        "title": table.title,
        "headings": list(table.headings.items()),
        "columns": [
            (name, cells.astype(object).where(cells.notna(), None).tolist()) for name, cells in rows.items()
        ],
        "numeric": list(rows.select_dtypes("number")),
        "whole": [
            name for name in rows if pd.api.types.is_integer_dtype(rows[name]) and not rows[name].hasnans
        ],
    }


def _data(report: Report) -> bytes:
    names = report.names
    content = {
        "features": [
            (key, *(None if name == key else name for name in (printable(full), names.short[key])))
            for key, full in names.full.items()
        ],
        "tables": [
            _table_data(table) for table in report.tables if table.headings or "members" in table.rows
        ],
        "explorers": [(section.name, section.explorer) for section in report.sections if section.explorer],
        "values": report.values,
        "without_values": report.without_values,
    }
    packed = gzip.compress(msgspec.json.encode(content, enc_hook=lambda number: number.item()), 4, mtime=0)
    # The tenth byte names the operating system, and Python's versions differ in it.
    return packed[:9] + b"\xff" + packed[10:]


def page(report: Report, workbook: bytes) -> bytes:
    environment = Environment(
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.filters |= {"base64": lambda content: b64encode(content).decode(), "cell_text": cell_text}
    embedded = len(workbook) <= MOST_EMBEDDED_BYTES
    return (
        environment.from_string(str(_asset("page.html")))
        .render(
            report=report,
            data=_data(report),
            workbook=f"data:application/octet-stream;base64,{b64encode(workbook).decode()}"
            if embedded
            else "results.xlsx",
            asset=_asset,
            numeric_columns=numeric_columns,
            shown_rows=shown_rows,
            at_first=ROWS_AT_FIRST,
        )
        .encode()
    )
