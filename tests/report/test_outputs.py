"""Whole reports: what the page, the PDF, the workbook and the figures hold."""

import json
import os
import re
import shutil
import subprocess
import sys
from html.parser import HTMLParser
from xml.etree import ElementTree

import networkx as nx
import openpyxl
import pytest
from pypdf import PdfReader

from netmarker.report.names import printable


class Page(HTMLParser):
    """A page's tags, the addresses that they name, and its text outside scripts and styles."""

    def __init__(self, path):
        super().__init__()
        self.tags, self.addresses, self.texts = [], [], []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.addresses += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        if self.cdata_elem is None:
            self.texts.append(data.strip())


def svg_texts(path):
    return [text.text for text in ElementTree.parse(path).iterfind(".//{*}text")]


def figures(folder):
    return json.loads((folder / "diffnet-report.json").read_text())["figures"]


@pytest.fixture(scope="module")
def report(tmp_path_factory, cli, cohorts, indeed):
    out = tmp_path_factory.mktemp("report")
    cli("diffnet-report", results=indeed, matrix=cohorts["matrix"], samples=cohorts["samples"], out=out)
    return out


def test_every_figure_is_in_both_formats_the_page_and_the_pdf(report):
    expected = [
        "study-components",
        "network",
        "global-test",
        "edge-evidence",
        "network-penalty",
        "recurrence",
    ]
    expected += [
        "shift-rewiring",
        "shift-scan",
        "module-ranking",
        "module-networks",
        "activity",
        "ranking-overlap",
    ]
    expected += [
        "volcano",
        *(f"logistic-model-{kind}" for kind in ("roc", "calibration", "panels", "rankings", "penalty")),
    ]
    assert figures(report) == expected
    files = {f"{name}.{kind}" for name in expected for kind in ("svg", "png")}
    assert {path.name for path in (report / "figures").iterdir()} == files
    assert Page(report / "report.html").tags.count("img") == len(expected)
    pages = PdfReader(report / "report.pdf").pages
    assert sum(len(page["/Resources"].get("/XObject", {})) for page in pages) == len(expected)


def test_page_names_no_outside_address(report):
    addresses = Page(report / "report.html").addresses
    assert addresses and all(address.startswith(("data:", "#")) for address in addresses)


def test_page_and_pdf_give_the_records_figures(report, indeed):
    auc = json.loads((indeed / "l1-classify.json").read_text())["test"]["auc"]
    pdf = " ".join(page.extract_text() for page in PdfReader(report / "report.pdf").pages)
    for text in (" ".join(Page(report / "report.html").texts), " ".join(pdf.split())):
        for phrase in ("global p = 0.01", f"AUC {auc:.2f}", "99 permutations of the group labels", "Zuo Y"):
            assert phrase in text
        for name in ("<script>", "=1+1", "$x_1$", "a&b", "<i>$ill_1$ against _=a&b"):
            assert name in text


def test_awkward_names_stay_text_in_the_page(report, awkward):
    page = Page(report / "report.html")
    assert set(map(printable, awkward[0])) <= set(page.texts)
    assert not {"b", "r"} & set(page.tags)


def test_awkward_names_stay_text_in_figures_and_graphml(report, indeed, awkward):
    ids, case, control = awkward
    assert set(map(printable, ids)) <= set(svg_texts(report / "figures/activity.svg"))
    assert {f"{case} (100)", f"{control} (100)"} <= set(svg_texts(report / "figures/edge-evidence.svg"))
    assert set(nx.read_graphml(indeed / "network.graphml")) == set(map(printable, ids))


def test_workbook_holds_ids_as_text_and_numbers_as_numbers(report, indeed, table, awkward):
    book = openpyxl.load_workbook(report / "results.xlsx")
    ranking, cells = table(indeed / "ranking.tsv"), list(book["ranking"].iter_rows(min_row=2))
    assert [openpyxl.utils.escape.unescape(row[0].value) for row in cells] == list(ranking.feature)
    assert {(row[0].data_type, row[0].number_format) for row in cells} == {("s", "@")}
    assert [row[2].value for row in cells] == pytest.approx(list(ranking.activity_score), rel=1e-14)
    assert all(cell.data_type != "f" for sheet in book for row in sheet.iter_rows() for cell in row)
    samples = list(book["logistic-test"].iter_rows(min_row=2, values_only=True))
    assert len(samples) == 200
    assert {row[1:3] for row in samples} == {("test", group) for group in awkward[1:]}


def test_a_large_workbook_has_the_same_cells_and_the_same_bytes_each_time(cli, indeed, tmp_path, monkeypatch):
    def written(name):
        cli("diffnet-report", results=indeed, out=tmp_path / name)
        return tmp_path / name / "results.xlsx"

    def cells(path):
        rows = (row for sheet in openpyxl.load_workbook(path) for row in sheet.iter_rows())
        return [(openpyxl.utils.escape.unescape(str(c.value)), c.data_type) for row in rows for c in row]

    small = written("small")
    monkeypatch.setattr("netmarker.report.workbook.MOST_CELLS_IN_MEMORY", 0)
    large = written("large")
    assert small.read_bytes() != large.read_bytes() == written("again").read_bytes()
    assert cells(large) == cells(small)


def test_a_chain_writes_the_same_report_with_no_home_and_among_stale_files(
    report, cohorts, awkward, tmp_path
):
    """Another process, too, with other threads and a matplotlibrc."""
    (tmp_path / "cv.json").write_text("stale")
    (tmp_path / "matplotlibrc").write_text("font.size: 20\ntext.usetex: True\n")
    options = {**cohorts, "case": awkward[1], "permutations": 99, "top": 4, "random_sets": 2, "threads": 2}
    (tmp_path / "params.json").write_text(json.dumps(options, default=str))
    environment = {key: value for key, value in os.environ.items() if not key.startswith(("MPL", "XDG"))}
    program = [sys.executable, "-c", "from netmarker.cli.main import netmarker; netmarker()"]
    done = subprocess.run(
        [*program, "indeed", "--params", "params.json", "--out", ".", "--quiet"],
        cwd=tmp_path,
        env=environment | {"HOME": str(tmp_path / "cv.json")},
        capture_output=True,
    )
    assert (done.returncode, done.stderr) == (0, b"")
    written = [path.relative_to(report) for path in report.rglob("*.*")]
    assert [name for name in written if (tmp_path / name).read_bytes() != (report / name).read_bytes()] == []


def test_no_report_never_imports_matplotlib(cohorts, tmp_path):
    options = {**cohorts, "time": "time", "event": "event", "horizon": 0.5, "lambda": 0.2, "permutations": 5}
    (tmp_path / "params.json").write_text(json.dumps(options | {"random_sets": 0}, default=str))
    script = (
        "import sys; from netmarker.cli.main import netmarker; netmarker(standalone_mode=False);"
        "sys.exit('matplotlib' in sys.modules)"
    )
    arguments = ["indeed", "--params", "params.json", "--no-report", "--out", "."]
    subprocess.run([sys.executable, "-c", script, *arguments], cwd=tmp_path, check=True)
    assert (tmp_path / "risk.tsv").exists()
    assert not (tmp_path / "report.html").exists()


def test_jdinac_ends_with_a_labelled_report(cli, cohorts, awkward, tmp_path):
    names = tmp_path / "names.csv"
    names.write_text("symbol,probe\nTP53,<script>\nBRCA1,=1+1\n")
    cli("jdinac", **cohorts, case=awkward[1], splits=4, annotations=names, label="symbol", out=tmp_path)
    assert figures(tmp_path) == [
        "study-components",
        "shape-recurrence",
        "pair-network",
        "pair-evidence",
        "pair-weights",
        "jdinac-model-roc",
        "jdinac-model-calibration",
    ]
    drawn = svg_texts(tmp_path / "figures/pair-network.svg")
    assert {"TP53", "BRCA1"} <= set(drawn)
    assert "<script>" not in drawn
    rows = list(openpyxl.load_workbook(tmp_path / "results.xlsx")["pair-edges"].values)
    assert rows[0][:4] == ("feature_a", "name_a", "feature_b", "name_b")
    assert ("<script>", "TP53") in {row[:2] for row in rows} | {row[2:4] for row in rows}


def test_jdinac_lists_every_changed_pair_but_not_every_possible_one(cli, test_data, table, tmp_path):
    files = {name: test_data / f"{name}.tsv" for name in ("matrix", "samples")}
    files |= {f"test_{name}": test_data / f"test-{name}.tsv" for name in files}
    cli("jdinac", **files, case="case", splits=2, out=tmp_path)
    book, edges = openpyxl.load_workbook(tmp_path / "results.xlsx"), table(tmp_path / "edges.tsv")
    changed = (edges.q_value <= 0.1).sum()
    assert 0 < changed < 1000 < len(edges) == len(table(tmp_path / "edge-replication.tsv"))
    rows = {sheet.title: sheet.max_row - 1 for sheet in book}
    assert rows["shape-edges"] == rows["shape-edge-replication"] == changed
    assert rows["edges"] == rows["edge-replication"] == 1000
    assert f"The first 1,000 of {len(edges):,} pairs" in dict(book["summary"].values)["Sheet edges"]


def test_numbers_at_risk_count_the_test_patients(cli, cohorts, table, tmp_path):
    cli("survival-eval", **cohorts, time="time", event="event", out=tmp_path)
    cli("diffnet-report", results=tmp_path, out=tmp_path)
    svg = ElementTree.parse(tmp_path / "figures/cox-model-survival.svg")
    ticks = [float(text.text) for text in svg.iterfind(".//*[@id='matplotlib.axis_1']/*/*/{*}text")]
    texts = [text.text for text in svg.iterfind(".//*[@id='axes_2']/*/{*}text")]
    risk = table(tmp_path / "risk.tsv").query("cohort == 'test'")
    expected = [(group.time >= tick).sum() for _, group in risk.groupby("risk_group") for tick in ticks]
    assert len(ticks) > 2
    assert [int(text) for text in texts if re.fullmatch(r"\d+", text)] == expected


def test_a_failing_report_does_not_lose_the_analysis(cli, cohorts, awkward, tmp_path, monkeypatch):
    def fail(*_):
        raise MemoryError

    monkeypatch.setattr("netmarker.steps.diffnet_report.Reporter.report", fail)
    cli("jdinac", **cohorts, case=awkward[1], splits=2, out=tmp_path, status=1)
    assert (tmp_path / "pair-edges.tsv").exists()


def test_an_earlier_reports_figures_go_unless_edited(cli, cohorts, awkward, report, tmp_path):
    shutil.copytree(report, tmp_path / "out")
    (tmp_path / "out/figures/network.svg").write_text("edited")
    cli("de-test", matrix=cohorts["matrix"], samples=cohorts["samples"], case=awkward[1], out=tmp_path)
    cli("diffnet-report", results=tmp_path, out=tmp_path / "out")
    assert (report / "figures/network.png").exists()
    assert [path.name for path in tmp_path.glob("out/figures/network.*")] == ["network.svg"]
