"""The report as one HTML page that needs no network."""

import gzip
import io
from base64 import b64encode
from collections.abc import Iterator
from importlib.resources import files
from itertools import compress
from typing import Any

import msgspec
import numpy as np
import pandas as pd
from jinja2 import Environment, StrictUndefined
from markupsafe import Markup
from PIL import Image

from netmarker.report.content import Chart, Report, Table
from netmarker.report.names import printable
from netmarker.report.tables import cell_text, numeric_columns, shown_rows

ROWS_AT_FIRST = 10
MOST_SVG_BYTES = 120_000
"""A larger figure stands in the page as a small PNG, until the script has unpacked its SVG."""
MOST_EMBEDDED_BYTES = 1_000_000
"""A larger workbook is linked to, where it stands beside the page."""


def _asset(name: str) -> Markup:
    return Markup(files("netmarker.report").joinpath("assets", name).read_text(encoding="utf-8"))


def _picture(chart: Chart) -> str:
    if len(chart.svg) <= MOST_SVG_BYTES:
        return f"data:image/svg+xml;base64,{b64encode(chart.svg).decode()}"
    small = io.BytesIO()
    Image.open(io.BytesIO(chart.png)).convert("RGB").reduce(3).quantize(64, Image.Quantize.FASTOCTREE).save(
        small, "png"
    )
    return f"data:image/png;base64,{b64encode(small.getvalue()).decode()}"


def _is_pooled(cells: pd.Series) -> bool:
    return bool(cells.dtype.kind == "f" and cells.notna().any())


def _pool(columns: list[pd.Series]) -> tuple[list[float], Iterator[list[int]]]:
    """The sizes of all the columns' numbers, each once, since tables repeat many of each other's.

    A cell becomes 0 if it is missing, 1 for the next size that has not been used, and else 2 plus the size's
    place. It keeps its sign.
    """
    values = np.concatenate([[], *columns])
    places, sizes = pd.factorize(np.abs(values))
    is_new = np.diff(np.maximum.accumulate(places), prepend=-1) > 0
    codes = np.where(places < 0, 0, np.where(is_new, 1, places + 2)) * np.where(values < 0, -1, 1)
    return sizes.tolist(), (
        each.tolist() for each in np.split(codes, np.cumsum([len(each) for each in columns], dtype=int))
    )


def _table_data(table: Table, codes: Iterator[list[int]]) -> dict[str, Any]:
    """Every row and column, unrounded. A missing value becomes null."""
    rows = table.rows
    return {
        "name": table.name,
        "title": table.title,
        "headings": list(table.headings.items()),
        "columns": [
            (
                name,
                next(codes)
                if _is_pooled(cells)
                else cells.astype(object).where(cells.notna(), None).tolist(),
            )
            for name, cells in rows.items()
        ],
        "pooled": [name for name, cells in rows.items() if _is_pooled(cells)],
        "numeric": list(compress(table.headings, numeric_columns(table))),
    }


def _data(report: Report) -> bytes:
    names, tables = (
        report.names,
        [table for table in report.tables if table.headings or "members" in table.rows],
    )
    sizes, codes = _pool([cells for table in tables for _, cells in table.rows.items() if _is_pooled(cells)])
    content = {
        "features": [
            (key, *(None if name == key else name for name in (printable(full), names.short[key])))
            for key, full in names.full.items()
        ],
        "figures": [
            (chart.name, chart.svg.decode()) for chart in report.charts if len(chart.svg) > MOST_SVG_BYTES
        ],
        "sizes": sizes,
        "tables": [_table_data(table, codes) for table in tables],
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
            picture=_picture,
            numeric_columns=numeric_columns,
            shown_rows=shown_rows,
            at_first=ROWS_AT_FIRST,
        )
        .encode()
    )
