"""From the steps' parts to a report's content, and from that to its files."""

import logging
import sys
from importlib import import_module
from importlib.util import find_spec
from itertools import groupby
from types import ModuleType
from typing import Any

import pandas as pd

from netmarker.report.content import Answer, Part, Report, Section, Table
from netmarker.report.fonts import CJK, cjk_font
from netmarker.report.tables import NAME_COLUMNS, with_labels
from netmarker.settings import Design, Kernel
from netmarker.steps.cohort_meta import MetaResult
from netmarker.steps.diffnet_report import study
from netmarker.steps.draft import Draft
from netmarker.steps.findings import Findings
from netmarker.steps.kde_pairs import KdePairsResult
from netmarker.steps.loading import is_result_table
from netmarker.steps.perm_diffnet import PermDiffnetResult
from netmarker.steps.result import Result

_PAIRS = 1000
_TITLES = {
    "quality": "Checks of the study",
    "network": "The network",
    "recurrence": "In another cohort",
    "rewiring": "Rewired features",
    "sets": "Rewired sets",
    "features": "The features",
    "pairs": "The pairs",
    "drawn": "Chosen plots",
}


def fill(draft: Draft) -> Draft:
    """Let every step add its parts. No figure is drawn yet."""
    # With no home folder matplotlib works from a temporary one, and would say so as it is imported.
    logging.getLogger("matplotlib").setLevel(logging.ERROR)
    findings = draft.findings
    draft.explain("preparation", *study.sample_sizes(findings), *study.preparation(findings))
    draft.explain("preparation", *study.gap_filling(findings))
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


def _other_tables(draft: Draft) -> list[Table]:
    """For the workbook: the steps' tables that no section has whole."""
    shown = [table for part in draft.parts for table in part.tables]
    names, others = {table.name for table in shown}, []
    for step in draft.findings.steps:
        for file in sorted(filter(is_result_table, step.content)):
            rows, name = step.frame(file), file.removesuffix(".tsv")
            alike = (each for each in shown if len(each.rows) == len(rows) and set(rows) <= set(each.rows))
            if len(rows) and name != "dropped" and not any(alike):
                name = f"{step.method or step.role}-{name}".lower() if name in names else name
                others += [] if name in names else [_other_table(name, file, step)]
                names.add(name)
    return others


def _other_table(name: str, file: str, step: Result) -> Table:
    """A test of shapes has a row for every possible pair. A section has the significant ones already."""
    rows, title = step.frame(file), f"{file} of {step.executable}"
    if isinstance(step, PermDiffnetResult) and step.of_shape and "feature_a" in rows and len(rows) > _PAIRS:
        caption = f"The first {_PAIRS:,} of {len(rows):,} pairs. The .tsv file has all."
        return Table(name, title, caption, rows[:_PAIRS], {})
    return Table(name, title, "", rows, {})


def _values(draft: Draft) -> dict[str, Any] | None:
    """As the step that made the network had them. Where not all fit, the tables' first features do."""
    if draft.samples is None or (step := draft.findings.with_samples) is None:
        return None
    from netmarker.report.values import features_that_fit, packed_values

    assert step.size and step.size.groups
    tables = [
        table.rows.reset_index(drop=True)
        for part in draft.ordered_parts
        for table in part.tables
        if table.headings
    ]
    columns = [rows[name] for rows in tables for name in NAME_COLUMNS if name in rows]
    nodes = [node[0] for part in draft.parts if part.explorer for node in part.explorer["nodes"]]
    early = pd.concat(columns).sort_index(kind="stable").unique() if columns else []
    features = features_that_fit(
        list(dict.fromkeys([*early[:500], *nodes, *early])), list(step.size.groups.values())
    )
    if not (features := [feature for feature in features if feature in draft.names.full]):
        return None
    bandwidth = (draft.findings.find(KdePairsResult) or step).used(Kernel).bandwidth
    return packed_values(draft.samples(step, features), features, bandwidth, step.used(Design).exposure)


def compose(draft: Draft) -> Report:
    others = _other_tables(draft)
    findings, parts = draft.findings, draft.ordered_parts
    facts = list(dict.fromkeys(draft.cohorts + draft.facts))
    sections = [Section("study", "The study", facts, study.study_notes(findings) + _font_notes(draft))]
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
        others,
        draft.names,
        _values(draft),
        "This page holds no values of samples. For plots, give the report --matrix and --samples, and not "
        "--no-values.",
    )


def _font_notes(draft: Draft) -> list[str]:
    if not CJK.search("".join([*draft.names.short.values(), *draft.findings.groups])) or cjk_font():
        return []
    return [
        "The PNG and PDF files need a font for Chinese, Japanese and Korean, such as WenQuanYi Micro Hei."
    ]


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

    book = workbook(report)
    files = {"report.html": page(report, book), "report.pdf": pdf(report), "results.xlsx": book}
    for chart in report.charts:
        files |= {f"figures/{chart.name}.svg": chart.svg, f"figures/{chart.name}.png": chart.png}
    return files
