"""What the defaults make of edges, gaps and covariates as real studies have them, and the papers' own way."""

import numpy as np
import pandas as pd
import pytest

GROUPS = np.repeat(["case", "control"], 40)
QUICK = {"case": "case", "lambda_": 0.2, "permutations": 99, "no_report": True}


@pytest.fixture
def noise():
    return np.random.default_rng(6).normal(size=(80, 30))


def test_chance_edges_do_not_move_the_ranking(cli, write_study, noise, table, record, tmp_path):
    files = write_study(noise, group=GROUPS) | write_study(noise[::-1] + noise, "test-", group=GROUPS)
    said = cli("indeed", **files, **QUICK, top=5, random_sets=2, test_scale="cohort", out=tmp_path / "new")
    cli("indeed", **files, **QUICK, max_edge_p=0.05, test_scale="cohort", out=tmp_path / "paper")
    ranking, papers = (
        table(tmp_path / name / "ranking.tsv").set_index("feature") for name in ("new", "paper")
    )
    assert ranking["rank"].equals(ranking.de_rank)
    assert "No edge has q <= 0.1, so this ranking is the same as that by p-value." in said
    assert not papers["rank"].equals(papers.de_rank)
    assert ranking.published_rank.to_dict() == papers["rank"].to_dict()
    assert ranking.degree_rank.to_dict() == papers.degree_rank.to_dict()
    assert "published" in [row["ranking"] for row in record(tmp_path / "new")["comparison"]]


def test_the_summary_counts_candidates_at_max_edge_p(cli, write_study, noise, table, tmp_path):
    said = cli("indeed", **write_study(noise, group=GROUPS), **QUICK, max_edge_p=0.2, out=tmp_path)
    assert f"{(table(tmp_path / 'edges.tsv').p_value < 0.2).sum()} are candidates (p < 0.2)" in said


def test_a_protein_seen_only_in_cases_is_found_ranked_and_used(cli, write_study, table, record, tmp_path):
    def cohort(prefix):
        values = np.random.default_rng(len(prefix)).normal(20, 1, (80, 12))
        values[39:, 7] = np.nan
        return write_study(values, prefix, group=GROUPS)

    said = cli("indeed", **cohort(""), **cohort("test-"), **QUICK, random_sets=0, out=tmp_path)
    best = pd.read_table(tmp_path / "de.tsv").iloc[0]
    assert (best.feature, best.detection_effect) == ("F007", 39 / 40)
    assert best.q_value < 1e-15
    assert table(tmp_path / "ranking.tsv").feature[0] == "F007"
    assert record(tmp_path)["test"]["auc"] > 0.95
    assert record(tmp_path, "activity-score")["replication"]["activity"] == 1
    assert "whether it was detected" in said


@pytest.mark.parametrize(
    ("column", "typed"), [("sex", lambda cell: cell.title()), ("age", lambda cell: f"{cell} years")]
)
@pytest.mark.parametrize("rows", [slice(0, 1), slice(None, None, 2)])
def test_covariates_as_typed_give_the_same_result(cli, write_study, noise, tmp_path, column, typed, rows):
    rng = np.random.default_rng(7)
    sheet = {"sex": list(rng.choice(["female", "male"], 80)), "age": list(map(str, rng.integers(40, 90, 80)))}
    for name in ("clean", "typed"):
        files = write_study(noise, group=GROUPS, **sheet)
        cli("de-test", **files, case="case", covariates="age,sex", out=tmp_path / name)
        sheet[column][rows] = map(typed, sheet[column][rows])
    assert (tmp_path / "typed/de.tsv").read_bytes() == (tmp_path / "clean/de.tsv").read_bytes()


def test_ages_in_two_units_are_refused(cli, write_study, noise, tmp_path):
    ages = [f"{20 + index} {'years' if index % 3 else 'months'}" for index in range(80)]
    files = write_study(noise, group=GROUPS, age=ages)
    said = cli("de-test", **files, case="case", covariates="age", out=tmp_path, status=2)
    assert "column 'age'" in said
    assert "different units" in said


def test_log2_of_centred_values_is_refused(cli, write_study, noise, tmp_path):
    said = cli(
        "omics-prep", **write_study(noise, group=GROUPS), transform="log2", out=tmp_path / "a", status=2
    )
    assert "looks logged or centred already" in said
    amounts = np.exp(noise)
    amounts[:3, 0] = 0, -0.01, 0
    said = cli("omics-prep", **write_study(amounts, group=GROUPS), transform="log2", out=tmp_path / "b")
    assert "replaced 3 values of zero or less" in said


@pytest.mark.parametrize("command", ["l1-classify", "jdinac"])
def test_given_folds_are_kept_or_refused(cli, write_study, noise, tmp_path, command):
    files = write_study(noise[32:48, :6], group=GROUPS[32:48])
    assert "--folds 10" in cli(command, **files, case="case", folds=10, out=tmp_path, status=2)


def test_cells_of_donors_need_pair(cli, write_study, noise, tmp_path):
    files = write_study(noise, group=GROUPS, donor=np.repeat(list("abcdefgh"), 10))
    assert "--pair donor" in cli("de-test", **files, case="case", out=tmp_path)
    assert "--pair donor" not in cli("de-test", **files, case="case", pair="donor", out=tmp_path)


def test_as_published_makes_the_papers_choices_and_options_still_win(
    cli, write_study, noise, record, tmp_path
):
    files = write_study(noise[:, :8], group=GROUPS)
    cli("indeed", **files, **QUICK, as_published=True, out=tmp_path / "indeed")
    settings = record(tmp_path / "indeed", "indeed")["settings"]
    assert record(tmp_path / "indeed", "de-test")["test"] == "student"
    assert (settings["null"], settings["max_edge_p"], settings["max_edge_q"]) == ("within-group", 0.05, None)
    assert settings["refit"]
    assert settings["leave_one_out"]
    cli("jdinac", **files, case="case", splits=2, as_published=True, ridge=0.5, no_report=True, out=tmp_path)
    settings = record(tmp_path, "jdinac")["settings"]
    assert (settings["bandwidth"], settings["lambda_rule"], settings["ridge"]) == (1, "min", 0.5)


def test_de_test_repeats_the_chains_test_of_the_test_cohort(cli, write_study, noise, tmp_path):
    files = write_study(noise, group=GROUPS, site=["a", "b"] * 40) | write_study(
        noise[:, ::-1], "test-", group=GROUPS
    )
    options = files | {"transform": "rank-normal", "top_variable": 10, "batch": "site"}
    cli("indeed", **options, **QUICK, random_sets=0, out=tmp_path / "chain")
    cli("de-test", **options, case="case", out=tmp_path / "step")
    assert (tmp_path / "step/test-de.tsv").read_bytes() == (tmp_path / "chain/test-de.tsv").read_bytes()
