"""From findings to a report's content, and from that to its files."""

from collections.abc import Mapping

from netmarker.report import tables
from netmarker.report.answers import answers, study_facts, study_notes
from netmarker.report.content import Report, Section
from netmarker.report.figures import discovery, evidence, networks, performance
from netmarker.report.figures.canvas import house_style
from netmarker.report.figures.evidence import Samples
from netmarker.report.findings import Findings
from netmarker.report.graphs import differential_graph, explorer, pair_graph
from netmarker.report.methods import methods
from netmarker.report.names import Names, name_features
from netmarker.report.page import page
from netmarker.report.pdf import pdf
from netmarker.report.workbook import workbook

_NO_SAMPLES = "To see the samples behind the top edges, give diffnet-report --matrix and --samples."


def compose(findings: Findings, labels: Mapping[str, str], samples: Samples | None = None) -> Report:
    """Everything that the findings have data for. Without ``samples`` there are no scatter plots."""
    names = name_features(findings.features, labels)
    with house_style():
        sections = [
            Section("study", "The study", study_facts(findings), study_notes(findings)),
            _network(findings, names, samples),
            _ranking(findings, names),
            _pairs(findings, names, samples),
            _prediction(findings, names),
            Section("left-out", "Left out", tables=tables.dropped_tables(findings, names)),
        ]
    filled = [each for each in sections if each.facts or each.notes or each.charts or each.tables]
    return Report(*_title(findings), answers(findings, names), filled, *methods(findings))


def report_files(report: Report) -> dict[str, bytes]:
    files = {"report.html": page(report), "report.pdf": pdf(report), "results.xlsx": workbook(report)}
    for chart in report.charts:
        files |= {f"figures/{chart.name}.svg": chart.svg, f"figures/{chart.name}.png": chart.png}
    return files


def _title(findings: Findings) -> tuple[str, str]:
    used = {
        "INDEED": findings.step("glasso-fit", "perm-diffnet", "activity-score", "cv"),
        "JDINAC": findings.step("kde-pairs", "jdinac-model", "jdinac-cv"),
    }
    by = " and ".join(name for name, step in used.items() if step)
    title = " against ".join(findings.groups) if len(findings.groups) == 2 else "Results"
    return title, f"netmarker report{f': differential networks by {by}' * bool(by)}"


def _network(findings: Findings, names: Names, samples: Samples | None) -> Section:
    graph = differential_graph(findings)
    charts, notes = (
        [*networks.differential_network(findings, graph, names), *discovery.global_test(findings)],
        [],
    )
    if graph and graph.network.empty:
        notes.append("No edge passed the threshold, so there is no differential network to draw.")
    elif graph and samples:
        charts += evidence.edge_evidence(findings, graph.network, samples, names)
    elif findings.step("perm-diffnet"):
        notes.append(_NO_SAMPLES)
    charts += discovery.penalty_curves(findings)
    return Section(
        "network",
        "The network",
        [],
        notes,
        charts,
        explorer(graph, names),
        tables.edge_tables(findings, names),
    )


def _ranking(findings: Findings, names: Names) -> Section:
    charts = [
        *discovery.activity_against_own(findings, names),
        *discovery.ranking_overlap(findings),
        *discovery.volcano(findings, names),
    ]
    return Section("features", "The features", charts=charts, tables=tables.feature_tables(findings, names))


def _pairs(findings: Findings, names: Names, samples: Samples | None) -> Section:
    graph = pair_graph(findings)
    charts, notes = networks.pair_network(graph, names), []
    if graph and graph.network.empty:
        notes.append("No pair was selected often enough, so there is no network of pairs to draw.")
    elif samples:
        charts += evidence.pair_evidence(findings, samples, names)
    elif findings.step("jdinac-model", "kde-pairs"):
        notes.append(_NO_SAMPLES)
    charts += discovery.pair_weights(findings)
    return Section(
        "pairs", "The pairs", [], notes, charts, explorer(graph, names), tables.pair_tables(findings, names)
    )


def _prediction(findings: Findings, names: Names) -> Section:
    judging = (performance.roc_curves, performance.kaplan_meier, performance.ranking_comparison)
    charts = [chart for model in findings.models for draw in judging for chart in draw(model)]
    charts += performance.repeats(findings)
    charts += [chart for model in findings.models for chart in performance.model_penalty(model)]
    listed = [table for model in findings.models for table in tables.model_tables(model, names)]
    return Section("prediction", "Prediction", charts=charts, tables=listed)
