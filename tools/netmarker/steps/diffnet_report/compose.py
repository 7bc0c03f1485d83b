"""From the steps' parts to a report's content, and from that to its files."""

import logging
import sys
from importlib import import_module
from importlib.util import find_spec
from itertools import groupby
from types import ModuleType

from netmarker.report.content import Answer, Part, Report, Section
from netmarker.report.tables import with_labels
from netmarker.steps.cohort_meta import MetaResult
from netmarker.steps.diffnet_report import study
from netmarker.steps.draft import Draft
from netmarker.steps.findings import Findings

_TITLES = {
    "quality": "Checks of the study",
    "network": "The network",
    "recurrence": "In another cohort",
    "rewiring": "Rewired features",
    "sets": "Rewired sets",
    "features": "The features",
    "pairs": "The pairs",
}


def fill(draft: Draft) -> Draft:
    """Let every step add its parts. No figure is drawn yet."""
    # With no home folder matplotlib works from a temporary one, and would say so as it is imported.
    logging.getLogger("matplotlib").setLevel(logging.ERROR)
    findings = draft.findings
    draft.explain("preparation", *study.preparation(findings))
    for step in findings.steps:
        study.add_facts(step, draft)
        package = import_module(type(step).__module__)
        if hasattr(package, "__path__") and find_spec(section := f"{package.__name__}.section"):
            import_module(section).describe(step, draft)
    headings = {"id": "Id", "kind": "Kind", "reason": "Reason"}
    dropped = study.left_out(findings)
    draft.part("left-out").table(
        "dropped", "Features and samples set aside", "Each with its reason.", dropped, headings
    )
    draft.explain("software", *study.software(findings))
    return draft


def compose(draft: Draft) -> Report:
    findings, parts = draft.findings, draft.ordered_parts
    facts = list(dict.fromkeys(draft.cohorts + draft.facts))
    sections = [Section("study", "The study", facts, study.study_notes(findings))]
    sections += [_section(name, list(own), draft) for name, own in groupby(parts, lambda part: part.section)]
    answers = [answer for part in parts for answer in part.answers]
    prepared = Answer(
        "What was done?", "The study was only prepared.", "neutral", findings.steps[0].summary()
    )
    by = " and ".join(sorted({step.method for step in findings.steps} - {""}))
    return Report(
        _title(findings),
        f"netmarker report: differential networks by {by}" if by else "netmarker report",
        answers or [prepared],
        [each for each in sections if each.facts or each.notes or each.charts or each.tables],
        list(dict.fromkeys(" ".join(sentences) for sentences in draft.methods.values() if sentences)),
        [work.reference for work in sorted(draft.works)],
    )


def _title(findings: Findings) -> str:
    meta = findings.find(MetaResult)
    groups = meta.groups if meta else list(findings.groups)
    if exposure := next(filter(None, (step.settings.get("exposure") for step in findings.fitted)), None):
        return f"Along {exposure}"
    if 2 < len(groups) < 7:
        return f"{', '.join(groups[:-1])} and {groups[-1]}"
    return " against ".join(groups) if len(groups) == 2 else "Results"


def _section(name: str, parts: list[Part], draft: Draft) -> Section:
    from netmarker.report.figures.canvas import chart

    tables = [table for part in parts for table in part.tables]
    return Section(
        name,
        _TITLES.get(name, name.replace("-", " ").capitalize()),
        notes=[note for part in parts for note in part.notes],
        charts=[chart(plot) for part in parts for plot in part.plots],
        formulas={title: lines for part in parts for title, lines in part.formulas.items()},
        explorer=next((part.explorer for part in parts if part.explorer), None),
        tables=[with_labels(table, draft.names.full) for table in tables] if draft.names.labelled else tables,
    )


def report_files(report: Report) -> dict[str, bytes]:
    # ReportLab would run ~/.reportlab_mods in place of this module, and fails where HOME is /dev/null.
    sys.modules.setdefault("reportlab_mods", ModuleType("reportlab_mods"))
    from netmarker.report.page import page
    from netmarker.report.pdf import pdf
    from netmarker.report.workbook import workbook

    files = {"report.html": page(report), "report.pdf": pdf(report), "results.xlsx": workbook(report)}
    for chart in report.charts:
        files |= {f"figures/{chart.name}.svg": chart.svg, f"figures/{chart.name}.png": chart.png}
    return files
