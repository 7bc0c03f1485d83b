"""What a report holds, whatever it is written as. Every string is plain text."""

from dataclasses import dataclass, field
from typing import Any, Literal

import pandas as pd

Tone = Literal["yes", "no", "neutral"]


@dataclass(frozen=True)
class Answer:
    question: str
    verdict: str
    tone: Tone
    lines: list[str]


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


@dataclass(frozen=True, eq=False)
class Report:
    title: str
    subtitle: str
    answers: list[Answer]
    sections: list[Section]
    methods: list[str]
    references: list[str]

    @property
    def charts(self) -> list[Chart]:
        return [chart for section in self.sections for chart in section.charts]

    @property
    def tables(self) -> list[Table]:
        return [table for section in self.sections for table in section.tables]
