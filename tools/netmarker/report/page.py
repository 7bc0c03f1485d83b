"""The report as one HTML page that needs no network."""

from base64 import b64encode
from importlib.resources import files
from typing import Any

import pandas as pd
from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from netmarker.report.content import Report, Table
from netmarker.report.names import printable
from netmarker.report.tables import cell_text, numeric_columns, shown_rows

MOST_ROWS = 5000
ROWS_AT_FIRST = 10


def _asset(name: str) -> Markup:
    return Markup(files("netmarker.report").joinpath("assets", name).read_text(encoding="utf-8"))


def _table_data(table: Table) -> dict[str, Any]:
    """Each cell's text, and each numeric column's ranks, which sort as the unrounded values do."""
    numeric, rows = numeric_columns(table), table.rows[:MOST_ROWS]
    ranks = [
        [None if pd.isna(rank) else int(rank) for rank in rows[column].rank(method="min")]
        if is_number
        else None
        for column, is_number in zip(table.headings, numeric, strict=True)
    ]
    return {"rows": [list(map(cell_text, row)) for row in shown_rows(table, MOST_ROWS)], "ranks": ranks}


def page(report: Report) -> bytes:
    environment = Environment(
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    environment.filters["base64"] = lambda content: b64encode(content).decode()
    template = environment.from_string(str(_asset("page.html")))
    return template.render(
        report=report, asset=_asset, table_data=_table_data, at_first=ROWS_AT_FIRST
    ).encode()
