"""The report of result folders or of a whole chain, with the study prepared as each step had it."""

import logging
import sys
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, fields, replace
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from netmarker.chains.inputs import read_raw
from netmarker.errors import InputError
from netmarker.report.findings import Findings, gather
from netmarker.report.names import column_labels, read_labels
from netmarker.report.steps import Step, folder_files, read_steps
from netmarker.results.record import Provenance, Result, digest, recorded
from netmarker.settings import Design, Layout, Recipe
from netmarker.study.design import Contrast, contrast
from netmarker.study.prepare import prepare
from netmarker.study.study import RawStudy

Settings = TypeVar("Settings", Design, Layout, Recipe)
# Values are scaled before features are chosen, so a few features can be prepared without the filters.
_NO_FILTERS: dict[str, Any] = dict.fromkeys(
    ("max_missing", "max_zeros", "min_prevalence", "min_variance", "top_variable")
)


@dataclass(frozen=True)
class Labelling:
    """Where features' names come from: a column of a table or, with no table, of the matrix."""

    annotations: Path | None = None
    label: str | None = None

    def read(self, features: Collection[str], study: RawStudy | None) -> dict[str, str]:
        if self.annotations:
            return read_labels(self.annotations, self.label, features) if len(features) else {}
        if self.label and study is None:
            raise InputError("--label needs --annotations, or a --matrix that has that column.")
        return column_labels(study.features, self.label, study.name) if self.label and study else {}


def chain_report(
    results: Sequence[Result], study: RawStudy, labelling: Labelling, labels: dict[str, str]
) -> Result:
    """The report of results that are still in memory."""
    files = {name: content for result in results for name, content in result.files.items()}
    return _report(gather(read_steps(files)), lambda _: study, labelling, labels)


def folder_report(
    folders: Sequence[Path], matrix: Path | None, samples: Path | None, labelling: Labelling
) -> Result:
    """The report of result folders. ``matrix`` and ``samples`` must be the files that the steps read."""
    if samples and not matrix:
        raise InputError("--samples needs --matrix, the study's values.")
    findings = gather(step for folder in folders for step in read_steps(folder_files(folder), folder))
    if matrix is None:
        return _report(findings, None, labelling, labelling.read(findings.features, None))
    digests = {"matrix": digest(matrix), "samples": samples and digest(samples)}
    read = cache(lambda layout, recipe, design: read_raw(matrix, samples, layout, recipe, design))

    def study(step: Step) -> RawStudy:
        for name, given in (("matrix", matrix), ("samples", samples)):
            if step["inputs"].get(name) != digests[name]:
                fault = f"{given} is not the --{name} that" if given else f"Missing --{name}, which"
                raise InputError(f"{fault} {step.place} was made from. Give the very files that it read.")
        return read(_settings(Layout, step), _settings(Recipe, step), _settings(Design, step))

    # The study is checked against the step that the scatter plots are for, before anything is drawn.
    first = findings.step("perm-diffnet", "jdinac-model", "kde-pairs") or next(iter(findings.fitted), None)
    raw = study(first) if first else None
    return _report(findings, study, labelling, labelling.read(findings.features, raw))


def _settings(kind: type[Settings], step: Step) -> Settings:
    given = {each.name: step.settings.get(each.name, each.default) for each in fields(kind)}
    values: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value for name, value in given.items()
    }
    return kind(**values)


def _report(
    findings: Findings, study: Callable[[Step], RawStudy] | None, labelling: Labelling, labels: dict[str, str]
) -> Result:
    # With no home folder matplotlib works from a temporary one, and would say so as it is imported.
    logging.getLogger("matplotlib").setLevel(logging.ERROR)
    # ReportLab would run ~/.reportlab_mods in place of this module, and fails where HOME is /dev/null.
    sys.modules.setdefault("reportlab_mods", ModuleType("reportlab_mods"))
    from netmarker.report.compose import compose, report_files

    def samples(step: Step, features: list[str]) -> Contrast:
        assert study is not None
        recipe = replace(_settings(Recipe, step), **_NO_FILTERS)
        return contrast(
            prepare(replace(study(step), on_scale=True), recipe, features).study, _settings(Design, step)
        )

    report = compose(findings, labels, samples if study else None)
    records = {f"{step.role}-{step.digest[:8]}": step.digest for step in findings.steps}
    provenance = Provenance(inputs=records, notes=findings.notes).using(
        {"label": labelling.label}, annotations=labelling.annotations
    )
    figures = {"figures": [chart.name for chart in report.charts]}
    summary = ["Open report.html or report.pdf. The tables are in results.xlsx, and the figures in figures/."]
    return recorded("diffnet-report", provenance, figures, report_files(report), summary)
