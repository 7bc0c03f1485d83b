"""What the reader asks of a report: chosen plots, labels in every file, other scripts, and the methods."""

import json

import networkx as nx
import numpy as np
import openpyxl
import pytest
from matplotlib import ft2font
from pypdf import PdfReader

import netmarker as nm
from netmarker.report.fonts import cjk_font


@pytest.fixture(scope="module")
def labelled(tmp_path_factory, cli, test_data):
    folder = tmp_path_factory.mktemp("labelled")
    (folder / "names.csv").write_text("id,symbol\nF01,TP53\nF16,遺伝子\n", encoding="utf-8")
    (folder / "sets.gmt").write_text(
        "".join(f"set {i}\t-\t" + "\t".join(f"F{j:02}" for j in range(i, i + 6)) + "\n" for i in range(1, 50))
    )
    study = {"matrix": test_data / "matrix.tsv", "samples": test_data / "samples.tsv"}
    names = {"annotations": folder / "names.csv", "label": "symbol"}
    said = cli(
        "indeed", **study, **names, case="case", permutations=60, sets=folder / "sets.gmt", out=folder / "out"
    )
    return folder / "out", study | names, said


def test_labels_reach_the_console_the_tables_and_graphml(labelled, table):
    out, _, said = labelled
    assert "TP53" in next(line for line in said.splitlines() if line.startswith("Top features"))
    assert table(out / "ranking.tsv").set_index("feature").name[["F01", "F02"]].tolist() == ["TP53", "F02"]
    assert set(table(out / "edges.tsv").query("feature_a == 'F01'").name_a) == {"TP53"}
    assert nx.read_graphml(out / "network.graphml").nodes["F01"]["name"] == "TP53"


def test_labelled_files_serve_the_later_steps(cli, labelled, table, tmp_path):
    out = labelled[0]
    cli("activity-score", edges=out / "edges.tsv", pvalues=out / "de.tsv", out=tmp_path)
    assert list(table(tmp_path / "ranking.tsv").feature) == list(table(out / "ranking.tsv").feature)
    assert nm.load(out).leading == json.loads((tmp_path / "activity-score.json").read_text())["leading"]


def test_named_features_pairs_and_sets_are_drawn(cli, labelled, table, tmp_path):
    out, options, _ = labelled
    sets = table(out / "sets.tsv").set
    cli(
        "diffnet-report",
        results=out,
        **options,
        draw=["TP53", "F40, TP53", sets.iloc[0], sets.iloc[-1]],
        out=tmp_path,
    )
    figures = [(tmp_path / f"figures/drawn-{number}.svg").read_text() for number in (1, 2, 3, 4)]
    assert ">TP53<" in figures[0]
    assert ">F40<" in figures[1]
    assert all(
        f">F{int(name[4:]) + 3:02}<" in svg for name, svg in zip(sets.iloc[[0, -1]], figures[2:], strict=True)
    )
    assert "Did you mean --draw TP53" in cli(
        "diffnet-report", results=out, **options, draw="F40,tp53", out=tmp_path, status=2
    )
    assert "--matrix" in cli("diffnet-report", results=out, draw="F40", out=tmp_path, status=2)


def test_japanese_names_have_a_font_or_the_report_says_so(labelled):
    pages = PdfReader(labelled[0] / "report.pdf").pages
    text = " ".join(page.extract_text() for page in pages)
    if font := cjk_font():
        assert "遺伝子" in text
        assert ft2font.FT2Font(font).family_name in (labelled[0] / "figures/volcano.svg").read_text()
    assert ("need a font" in text) == (font is None)


def test_the_workbook_has_the_rows_of_every_table(labelled, table):
    out = labelled[0]
    sheets = [list(sheet.values) for sheet in openpyxl.load_workbook(out / "results.xlsx")]
    for path in out.glob("*.tsv"):
        if len(rows := table(path)):
            assert any(len(sheet) == len(rows) + 1 and set(rows) <= set(sheet[0]) for sheet in sheets), (
                path.name
            )


def test_the_methods_give_sizes_filters_and_imputation_only_where_done(cli, write_study, labelled, tmp_path):
    values = np.random.default_rng(0).normal(size=(40, 10))
    values[:2, 1], values[:30, 0] = np.nan, np.nan
    files = write_study(values, group=["a", "b"] * 20)
    cli("indeed", **files, case="a", max_missing=0.5, permutations=19, no_sets=True, out=tmp_path / "out")
    page = (tmp_path / "out/report.html").read_text()
    assert (
        "used 40 samples (20 a, 20 b) and 9 of 10 features, in which 0.56% of the values were missing" in page
    )
    assert "imputed with their group" in page
    assert "imputed" not in (labelled[0] / "report.html").read_text()
    assert not (tmp_path / "out/figures/activity.svg").exists()
