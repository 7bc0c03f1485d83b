"""What a report holds, whatever it is written as. Every string is plain text."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import pandas as pd

from netmarker.report.names import Names

Tone = Literal["yes", "no", "neutral"]


@dataclass(frozen=True)
class Answer:
    question: str
    verdict: str
    tone: Tone
    lines: list[str]


class Work(NamedTuple):
    """A publication, as it is cited in the text and as it is listed."""

    citation: str
    reference: str


class Plot(NamedTuple):
    """A figure that is yet to be drawn. ``draw`` gives a Matplotlib figure and its caption."""

    name: str
    title: str
    draw: Callable[[], tuple[Any, str]]


@dataclass(frozen=True)
class Chart:
    """A drawn figure. ``name`` is its files' stem, and its size is in inches."""

    name: str
    title: str
    caption: str
    svg: bytes
    png: bytes
    width: float
    height: float


@dataclass(frozen=True, eq=False)
class Table:
    """The workbook gets all of ``rows``. The page and the PDF get the columns that have ``headings``."""

    name: str
    title: str
    caption: str
    rows: pd.DataFrame
    headings: dict[str, str]


@dataclass(eq=False)
class Part:
    """What one step adds to a section. A ``supporting`` part comes after the others."""

    section: str
    supporting: bool = False
    answers: list[Answer] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    plots: list[Plot] = field(default_factory=list)
    explorer: dict[str, Any] | None = None
    tables: list[Table] = field(default_factory=list)
    formulas: dict[str, list[str]] = field(default_factory=dict)

    def answer(self, question: str, verdict: str, tone: Tone, lines: list[str]) -> None:
        self.answers.append(
            Answer(question, verdict, tone, [line.replace("q <= ", "q ≤ ") for line in lines])
        )

    def plot(self, name: str, title: str, draw: Callable[..., tuple[Any, str]], *arguments: Any) -> None:
        self.plots.append(Plot(name, title, lambda: draw(*arguments)))

    def table(
        self, name: str, title: str, caption: str, rows: pd.DataFrame | None, headings: dict[str, str]
    ) -> None:
        """Add a table, unless it is absent or empty. A heading is passed over if its column is absent."""
        if rows is not None and not rows.empty:
            shown = {column: heading for column, heading in headings.items() if column in rows}
            self.tables.append(Table(name, title, caption, rows, shown))


@dataclass(frozen=True, eq=False)
class Section:
    """``explorer`` is a network for the page's script."""

    name: str
    title: str
    facts: list[tuple[str, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)
    explorer: dict[str, Any] | None = None
    tables: list[Table] = field(default_factory=list)
    formulas: dict[str, list[str]] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Report:
    """``other_tables`` are for the workbook alone.

    ``values`` are the samples' for the page's plots. ``without_values`` says why there are none.
    """

    title: str
    subtitle: str
    answers: list[Answer]
    sections: list[Section]
    methods: list[str]
    references: list[str]
    other_tables: list[Table]
    names: Names
    values: dict[str, Any] | None
    without_values: str

    @property
    def charts(self) -> list[Chart]:
        return [chart for section in self.sections for chart in section.charts]

    @property
    def tables(self) -> list[Table]:
        return [table for section in self.sections for table in section.tables]
