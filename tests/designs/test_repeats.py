"""Leaving out one site at a time, subsamples, and a sheet of contrasts."""

import numpy as np
import pytest

import netmarker as nm
from netmarker.chains.chain import Chain
from netmarker.chains.indeed import Indeed

GROUP, SITE = np.resize(["case", "control"], 120), np.repeat(["x", "y", "z"], 40)
QUICK = {"lambda": 0.2, "permutations": 39, "random_sets": 0, "top": 3, "no_report": True}


@pytest.fixture
def values(tied):
    return tied(0.8 * (GROUP == "case")) + 2 * np.outer(GROUP == "case", np.arange(10) == 9)


def test_each_site_is_scored_as_a_test_cohort_would_be(cli, values, write_study, record, tmp_path):
    files = write_study(values, group=GROUP, site=SITE)
    cli("indeed", **files, case="case", **QUICK, cv_by="site", out=tmp_path / "sites")
    apart = write_study(values[40:], group=GROUP[40:]) | write_study(values[:40], "test-", group=GROUP[:40])
    cli("indeed", **apart, case="case", **QUICK, out=tmp_path / "apart")
    found = record(tmp_path / "sites", "cv")
    assert found["held_out"] == ["x", "y", "z"]
    assert found["folds"][0]["auc"] == pytest.approx(record(tmp_path / "apart")["test"]["auc"])


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"site": GROUP}, "--cv-by needs two levels"),
        ({"site": SITE, "patient": np.arange(120) % 60}, "one subject's"),
    ],
)
def test_sites_that_would_mislead_are_refused(cli, values, write_study, tmp_path, columns, message):
    files = write_study(values, group=GROUP, **columns)
    assert message in cli("indeed", **files, case="case", cv_by="site", out=tmp_path / "out", status=2)


def test_real_findings_come_back_on_subsamples_and_noise_does_not(cli, values, write_study, table, tmp_path):
    files, options = write_study(values, group=GROUP), QUICK | {"no_report": None, "max_edge_q": 0.0001}
    cli("indeed", **files, case="case", **options, resamples=20, out=tmp_path)
    found = table(tmp_path / "stability.tsv").set_index("feature")
    assert found.loc["F009", ["rank_low", "rank_median", "rank_high", "selected_share"]].tolist() == [
        1,
        1,
        1,
        1,
    ]
    assert (found.rank_high - found.rank_low)["F005"] >= 3
    assert found.scan_share["F000"] > 0.9
    assert found.scan_share[["F005", "F006", "F007"]].mean() < 0.2
    assert table(tmp_path / "edge-stability.tsv").selected_share.max() > 0.5
    assert "F009 (100%)" in (tmp_path / "report.html").read_text()


def test_jdinacs_edges_get_their_shares(cli, values, write_study, table, tmp_path):
    cli("jdinac", **write_study(values, group=GROUP), case="case", splits=4, resamples=4, out=tmp_path)
    assert table(tmp_path / "stability.tsv").set_index("feature").selected_share["F009"] == 1
    assert table(tmp_path / "edge-stability.tsv").selected_share.isin(np.arange(5) / 4).all()


def test_each_contrast_equals_a_run_of_its_own(cli, values, write_study, contents, tmp_path):
    files, sheet = write_study(values, group=GROUP, site=SITE), tmp_path / "contrasts.csv"
    sheet.write_text("id,variable,reference,target,blocking\nill,group,control,case,site\nwhere,site,x,y,\n")
    cli("indeed", **files, contrasts=sheet, **QUICK, out=tmp_path / "all")
    cli("indeed", **files, case="case", control="control", covariates="site", **QUICK, out=tmp_path / "one")
    assert contents(tmp_path / "all/ill") == contents(tmp_path / "one")
    assert list(nm.run_jdinac(**files, contrasts=sheet, splits=2, quiet=True)) == ["ill", "where"]

    sheet.write_text("id,variable,reference,target\nill,group,control,case\nwhere,site,x,w\n")
    assert "Contrast 'where'" in cli("indeed", **files, contrasts=sheet, out=tmp_path / "bad", status=2)
    assert not (tmp_path / "bad/ill").exists()


@pytest.mark.parametrize(
    "options",
    [
        {"case": "case"},
        {"case": "case", "panel": 3},
        {"case": "case", "top": 5},
        {"time": "time", "event": "event", "horizon": 5, "min_selected": 9},
    ],
)
def test_a_shuffle_scores_what_the_whole_chain_would(test_data, monkeypatch, options):
    files = [test_data / name for name in ("matrix.tsv", "samples.tsv")]

    def shuffled():
        found = nm.run_indeed(
            *files, **options, top_variable=15, permutations=20, random_sets=1, cv=2, y_randomise=2
        )
        (result,) = (step for step in found.steps if step.executable == "y-randomise")
        return [scores[result.metric] for scores in result.shuffled]

    quick = shuffled()
    monkeypatch.setattr(Indeed, "shuffled_model", Chain.shuffled_model)
    assert quick == shuffled()
