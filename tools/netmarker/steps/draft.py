"""A report while the steps add to it.

A step whose folder has a module ``section`` is shown by that module's ``describe(result, draft)``.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

import pandas as pd

from netmarker.report.content import Part, Work
from netmarker.report.names import Names
from netmarker.steps.findings import Findings
from netmarker.steps.result import Result
from netmarker.study.design import Contrast

NO_SAMPLES = "To see the samples behind the top edges, give the report --matrix and --samples."
_PLACES = {"network": 0, "rewiring": 1, "sets": 2, "features": 3, "pairs": 4, "prediction": 6, "left-out": 7}
Samples = Callable[[Result, pd.DataFrame], Contrast]
"""Gives the groups that a step compared, prepared as they were for it, with the features of these pairs."""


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
            self.parts, key=lambda part: (_PLACES.get(part.section, 5), part.section, part.supporting)
        )

    def explain(self, paragraph: str, *sentences: str) -> None:
        self.methods.setdefault(paragraph, []).extend(sentences)

    def cite(self, work: Work) -> str:
        self.works.add(work)
        return work.citation
