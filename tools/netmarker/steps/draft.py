"""A report while the steps add to it.

A step whose folder has a module ``section`` is shown by that module's ``describe(result, draft)``.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from netmarker.report.content import Part, Work
from netmarker.report.names import Names
from netmarker.steps.findings import Findings
from netmarker.steps.repeats import Stability
from netmarker.steps.result import Result
from netmarker.study.design import Contrast

NO_SAMPLES = (
    "To see the samples behind the edges, give the report --matrix and --samples, and not --no-values."
)
SHARE = {"stability": "Share of subsamples"}
_PLACES = {
    "quality": -1,
    "network": 0,
    "recurrence": 1,
    "rewiring": 2,
    "sets": 3,
    "features": 4,
    "pairs": 5,
    "prediction": 7,
    "drawn": 8,
    "left-out": 9,
}
Samples = Callable[[Result, Collection[str]], Contrast]
"""Gives the groups that a step compared, prepared as they were for it, with at least these features."""


def with_share(name: str, row: Any) -> str:
    """A candidate's name, and its share of subsamples if its ``row`` has one."""
    share = getattr(row, "stability", None)
    return name if share is None or pd.isna(share) else f"{name} ({share:.0%})"


@dataclass(eq=False)
class Draft:
    """``cohorts`` and ``facts`` are the rows of the table on the study. ``methods`` has named paragraphs."""

    findings: Findings
    names: Names
    samples: Samples | None
    parts: list[Part] = field(default_factory=list)
    cohorts: list[tuple[str, str]] = field(default_factory=list)
    facts: list[tuple[str, str]] = field(default_factory=list)
    methods: dict[str, list[str]] = field(default_factory=dict)
    works: set[Work] = field(default_factory=set)

    def part(self, section: str, *, supporting: bool = False) -> Part:
        self.parts.append(Part(section, supporting))
        return self.parts[-1]

    @property
    def ordered_parts(self) -> list[Part]:
        """A section that the report does not know stands before the predictions."""
        return sorted(
            self.parts, key=lambda part: (_PLACES.get(part.section, 6), part.section, part.supporting)
        )

    def stability(self, chain: str = "indeed") -> Stability | None:
        return next(
            (each for each in self.findings.steps if isinstance(each, Stability) and each.chain == chain),
            None,
        )

    def with_shares(
        self, table: pd.DataFrame, column: str = "selected_share", chain: str = "indeed"
    ) -> pd.DataFrame:
        """A table of features, edges or sets, with how often each came back in any subsamples."""
        if (found := self.stability(chain)) is None:
            return table
        known = found.of_sets if "set" in table else found.of_edges if "feature_a" in table else found.table
        if known is None or column not in known:
            return table
        keys = [name for name in ("feature", "feature_a", "feature_b", "set", "kind") if name in known]
        shares = table[keys].merge(known[[*keys, column]], "left", keys)[column]
        return table.assign(stability=shares.to_numpy())

    def explain(self, paragraph: str, *sentences: str) -> None:
        self.methods.setdefault(paragraph, []).extend(sentences)

    def cite(self, work: Work) -> str:
        self.works.add(work)
        return work.citation
