import json
from xml.etree import ElementTree

import pytest

EDGES = "feature_a\tfeature_b\tp_value\tq_value\nA\tB\t0.01\t0.05\nB\tC\t0.04\t0.5\nC\tD\t0.05\t0.9\n"
TABLES = {
    "deseq2": '"","baseMean","log2FoldChange","pvalue","padj"\n"A",9,1,0.05,0.1\n'
    '"B",9,-2,0.3173105,0.5\n"C",9,1,0,0\n"D",0,NA,NA,NA\n"E",9,1,0.5,1\n',
    "galaxy's deseq2": "C\t9\t1\t0.1\t10\t0\t0\nA\t9\t1\t0.5\t2\t0.05\t0.1\nB\t9\t-2\t2\t-1\t0.3173105\t0.5\n"
    "D\t0\tNA\tNA\tNA\tNA\tNA\n",
    "limma": "logFC\tt\tP.Value\tadj.P.Val\nA\t1\t2\t0.05\t0.1\nB\t-2\t2\t0.3173105\t0.5\nC\t1\t2\t0\t0\n",
    "edger": "entrez\tsymbol\tlogFC\tPValue\tFDR\n1\tA\t1\t0.05\t0.1\n"
    "2\tB\t-2\t0.3173105\t0.5\n3\tC\t1\t0\t0\n",
}


@pytest.fixture
def score(cli, tmp_path):
    def run(pvalues, **options):
        (tmp_path / "edges.tsv").write_text(EDGES)
        (tmp_path / "p.dat").write_text(pvalues)
        return cli(
            "activity-score",
            edges=tmp_path / "edges.tsv",
            pvalues=tmp_path / "p.dat",
            out=tmp_path,
            **options,
        )

    return run


@pytest.mark.parametrize("producer", TABLES)
def test_scores_from_other_programs_tables(score, table, tmp_path, producer):
    score(TABLES[producer], max_edge_p=0.05)
    ranking = table(tmp_path / "ranking.tsv").set_index("feature")
    assert list(ranking.index) == ["B", "C", "A", "D"]
    assert list(ranking.z) == pytest.approx([1, 37.54, 1.96, 0], abs=0.01)
    assert list(ranking.activity_score) == pytest.approx([40.5, 38.54, 2.96, 0], abs=0.01)
    assert list(ranking.degree) == [2, 1, 1, 0]
    assert list(ranking.de_rank) == [3, 1, 2, 4]
    assert float(ranking.effect["B"]) == -2


def test_a_table_with_no_header_keeps_its_first_row(score, table, tmp_path):
    rows = "A\t2.5\t0.001\nB\t1.5\t0.2\n"
    assert "has no header" in score(rows, status=2)
    assert "has no header" in score(rows, p_column="0.001", status=2)
    score(rows, p_column=3)
    assert table(tmp_path / "ranking.tsv").p_value[0] == 0.001


def test_cytoscape_finds_the_networks_name_in_its_id(score, tmp_path):
    score(TABLES["limma"])
    (graph,) = ElementTree.parse(tmp_path / "network.graphml").findall("{*}graph")
    assert graph.get("id") == "differential_network"
    assert graph.findall("{*}edge")
    assert not graph.findall("{*}data")


def test_edge_q_and_replication(score, table, tmp_path):
    score(TABLES["limma"], max_edge_q=0.1, top=2, test_pvalues=tmp_path / "p.dat")
    assert table(tmp_path / "ranking.tsv").degree.sum() == 2
    record = json.loads((tmp_path / "activity-score.json").read_text())
    assert record["replication"] == {"activity": 1, "p_value": 1, "degree": 0, "published": 1}
    assert record["overlaps"] == {"activity+p_value": 1, "activity+p_value+degree": 1, "degree": 1}


@pytest.mark.parametrize(
    ("pvalues", "cause"),
    [
        ("id\tpadj\nA\t0.1\n", "--p-column"),
        ("id\tp\nX\t0.1\nY\t0.1\n", "same kind of id"),
        ("id\tp\nA\t0.1\nA\t0.2\n", "duplicate"),
        ("id\tp\nA\t1.5\nB\t0.1\n", "between 0 and 1"),
        ("id\tp\nA\t<0.001\nB\t0.1\n", "not a number"),
    ],
)
def test_bad_p_values(score, pvalues, cause):
    assert cause in score(pvalues, status=2)
