"""diffnet-report: any results of one study, with its samples prepared as each step had them."""

import tempfile
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Self

from netmarker.errors import InputError
from netmarker.report.names import column_labels, name_features, read_labels
from netmarker.settings import Design, Layout, Recipe
from netmarker.steps.call import Call
from netmarker.steps.diffnet_report.compose import compose, fill, report_files
from netmarker.steps.draft import Draft, Samples
from netmarker.steps.findings import gather
from netmarker.steps.inputs import read_cohort
from netmarker.steps.loading import read_folder
from netmarker.steps.result import Result
from netmarker.storage.record import Provenance, digest
from netmarker.study.design import Contrast, contrast
from netmarker.study.prepare import prepare
from netmarker.study.study import RawStudy

_STUDY = ("matrix", "samples")
# Values are scaled before features are chosen, so a few features can be prepared without the filters.
_NO_FILTERS: dict[str, Any] = dict.fromkeys(
    ("max_missing", "max_zeros", "min_prevalence", "min_variance", "top_variable")
)


class ReportResult(Result):
    executable, in_report = "diffnet-report", False
    figures: list[str]

    def summary(self) -> list[str]:
        return [
            "Open report.html or report.pdf. The tables are in results.xlsx, and the figures in figures/."
        ]


@dataclass(frozen=True)
class Reporter:
    """Without ``samples`` there are no scatter plots."""

    call: Call
    labels: dict[str, str]
    samples: Samples | None

    @classmethod
    def of_study(cls, call: Call) -> Self:
        """For results of the study that this call has read."""
        inputs = call.inputs
        labels = _labels(call, list(inputs.train.features.index), inputs.train)
        return cls(call, labels, lambda _, __: contrast(inputs.prepared.study, inputs.design, directed=False))

    @classmethod
    def of_results(cls, call: Call, results: Sequence[Result]) -> Self:
        """For any results. A matrix and samples that the call has must be those that the steps read."""
        findings = gather(results)
        if call["matrix"] is None:
            return cls(call, _labels(call, findings.features, None), None)
        files = {name: digest(path) for name in _STUDY if isinstance(path := call[name], Path)}
        read = cache(lambda layout, *settings: read_cohort(replace(call.source(), layout=layout), *settings))

        def study(step: Result) -> RawStudy:
            # Files are checked before they are read, since the wrong one could fail for another cause.
            _require_same(call, step, files)
            raw, digests = read(step.used(Layout), step.used(Recipe), step.used(Design))
            _require_same(call, step, {name: digests.get(name) for name in _STUDY})
            return replace(raw, on_scale=True)

        def samples(step: Result, features: Collection[str]) -> Contrast:
            recipe = replace(step.used(Recipe), **_NO_FILTERS)
            return contrast(
                prepare(study(step), recipe, sorted(features)).study, step.used(Design), directed=False
            )

        # The study is checked against a step that has scatter plots, before anything is drawn.
        first = findings.with_samples or next(iter(findings.fitted), None)
        return cls(call, _labels(call, findings.features, study(first) if first else None), samples)

    def draft(self, results: Iterable[Result]) -> Draft:
        findings = gather(results)
        if not findings.steps:
            raise InputError("These results have nothing for a report to show.")
        samples = None if self.call["no_values"] else self.samples
        draft = fill(Draft(findings, name_features(findings.features, self.labels), samples))
        if self.call["draw"]:
            from netmarker.steps.diffnet_report.drawn import add_plots

            add_plots(self.call["draw"], draft)
        return draft

    def report(self, results: Iterable[Result]) -> ReportResult:
        _ensure_scratch(self.call["out"])
        draft = self.draft(results)
        report, findings = compose(draft), draft.findings
        records = {f"{step.role}-{step.digest[:8]}": step.digest for step in findings.steps}
        provenance = Provenance(
            {name: self.call[name] for name in ("label", "no_values", "draw")}, records, findings.notes
        )
        result = ReportResult([chart.name for chart in report.charts])
        return result.recorded(provenance.using(annotations=self.call["annotations"]), report_files(report))


def run(call: Call) -> None:
    results = [
        result
        for each in call["results"]
        for result in (read_folder(each) if isinstance(each, Path) else [each])
    ]
    call.deliver(reporter_for(call, results).report(results))


def reporter_for(call: Call, results: Sequence[Result]) -> Reporter:
    return (
        Reporter.of_study(call)
        if call.study and call["matrix"] is None
        else Reporter.of_results(call, results)
    )


def _require_same(call: Call, step: Result, digests: Mapping[str, str | None]) -> None:
    for name, found in digests.items():
        if step.inputs.get(name) != found:
            given = call[name] if isinstance(call[name], Path) else "This"
            fault = f"{given} is not the --{name} that" if found else f"Missing --{name}, which"
            raise InputError(f"{fault} {step.place} was made from. Give the same files that it read.")


def _labels(call: Call, features: Collection[str], study: RawStudy | None) -> dict[str, str]:
    """Names from a column of the annotations or, with none, of the matrix."""
    if call["annotations"]:
        return read_labels(call["annotations"], call["label"], features) if len(features) else {}
    if call["label"] and study is None:
        raise InputError("--label needs --annotations, or a --matrix that has that column.")
    return column_labels(study.features, call["label"], study.name) if call["label"] and study else {}


def _ensure_scratch(out: Path | None) -> None:
    """matplotlib cannot start without a folder to write in, and a container may offer only --out."""
    try:
        tempfile.gettempdir()
    except FileNotFoundError:
        if out:
            out.mkdir(parents=True, exist_ok=True)
            tempfile.tempdir = str(out.absolute())
