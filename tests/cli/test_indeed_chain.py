import json
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

from netmarker.chains import checkpoints
from netmarker.errors import ConvergenceError
from netmarker.indeed.engine import Permuter
from netmarker.simulate.scenarios import simulate
from netmarker.solvers import glasso

QUICK = {"permutations": 60, "no_report": True}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture(scope="module")
def files(save, tmp_path_factory):
    simulation, folder = simulate("rewired", 20, 50), tmp_path_factory.mktemp("study")
    return save(simulation.train, folder), save(simulation.test, folder, "test-")


@pytest.fixture(scope="module")
def whole(cli, files, tmp_path_factory):
    out = tmp_path_factory.mktemp("whole")
    return out, cli("indeed", **files[0], **files[1], **QUICK, case="case", top=6, threads=1, out=out)


def test_the_summary_tells_the_result(whole, table):
    out, summary = whole
    for words in (
        "100 (50 case, 50 control)",
        "penalty",
        "The networks differ",
        "AUC",
        "The network ranking",
    ):
        assert words in summary
    assert {"F01", "F16"} & set(table(out / "ranking.tsv").feature[:2])
    assert set(table(out / "classifier-comparison.tsv").ranking) == {
        "activity",
        "p_value",
        "degree",
        "published",
        "random",
    }


def test_steps_write_the_chains_files(cli, files, whole, tmp_path):
    study, out = {**files[0], "case": "case", "out": tmp_path}, tmp_path
    cli("study-qc", **study)
    cli("de-test", **study, **files[1], seed=1)
    cli("glasso-fit", **study)
    cli("perm-diffnet", **study, fit=out / "glasso-fit.json", permutations=60, **files[1])
    cli("rewire-scan", **study, permutations=60)
    cli("set-diffnet", **study, **files[1], permutations=60)
    cli(
        "activity-score",
        edges=out / "edges.tsv",
        pvalues=out / "de.tsv",
        test_pvalues=out / "test-de.tsv",
        top=6,
        out=out,
    )
    cli("l1-classify", **study, **files[1], ranking=out / "ranking.tsv", top=6)
    ours, theirs = contents(out), contents(whole[0])
    assert set(theirs) - set(ours) == {"indeed.json", "dropped.tsv"}
    for name in set(ours) - {"perm-diffnet.json", "activity-score.json"}:
        assert ours[name] == theirs[name], name


def test_threads_change_no_byte(cli, files, whole, tmp_path):
    cli("indeed", **files[0], **files[1], **QUICK, case="case", top=6, threads=3, out=tmp_path)
    assert contents(tmp_path) == contents(whole[0])


@pytest.mark.parametrize(("shards", "null"), [(1, "labels"), (3, "within-group"), (9, "labels")])
def test_shards_change_no_byte(cli, files, tmp_path, shards, null):
    options = {**files[0], "case": "case", "lambda": 0.2, "permutations": 7, "null": null}
    cli("perm-diffnet", **options, out=tmp_path / "one")
    for shard in range(1, shards + 1):
        cli("perm-diffnet", **options, shard=f"{shard}/{shards}", out=tmp_path / "parts")
    assert len(contents(tmp_path / "parts")) == shards
    cli("perm-diffnet", **options, merge=tmp_path / "parts", out=tmp_path / "joined")
    assert contents(tmp_path / "joined") == contents(tmp_path / "one")


def test_an_interrupted_run_goes_on(cli, files, whole, tmp_path, monkeypatch):
    permute, done = Permuter.draw, []

    def interrupted(self, index):
        done.append(index)
        if len(done) == 41:
            raise KeyboardInterrupt
        return permute(self, index)

    monkeypatch.setattr(Permuter, "draw", interrupted)
    monkeypatch.setattr(checkpoints, "SECONDS_BETWEEN_SAVES", 0)
    monkeypatch.setattr(checkpoints, "MAX_SAVING_SHARE", np.inf)
    options = {**files[0], **files[1], **QUICK, "case": "case", "top": 6, "threads": 1, "out": tmp_path}
    cli("indeed", **options, status=130)
    assert not list(tmp_path.glob("*.tsv"))
    assert "interrupted run" in cli("indeed", **options)
    # The edges in each cohort, the scan, the sets, random sets, and the rewired sets in the second cohort.
    assert done[:61] == [*range(41), *range(40, 60)]
    assert done[61:250] == [*range(60), *range(60), *range(60), *range(9)]
    assert contents(tmp_path) == contents(whole[0])


def test_survival_chain_equals_its_steps(cli, files, table, tmp_path):
    study, steps = {**files[0], "time": "time", "event": "event"}, tmp_path / "steps"
    summary = cli(
        "indeed", **study, **files[1], **QUICK, horizon=5, min_selected=12, top=5, out=tmp_path / "whole"
    )
    assert "the 12 best are selected" in summary
    cli("de-test", **study, min_selected=12, out=steps)
    cli("omics-prep", **study, horizon=5, out=steps)
    groups = {
        "matrix": steps / "matrix.tsv",
        "samples": steps / "samples.tsv",
        "features": steps / "selected.txt",
    }
    cli("glasso-fit", **groups, out=steps)
    cli("perm-diffnet", **groups, case="high_risk", fit=steps / "glasso-fit.json", permutations=60, out=steps)
    cli(
        "activity-score",
        edges=steps / "edges.tsv",
        pvalues=steps / "de.tsv",
        rewiring=steps / "rewiring.tsv",
        out=steps,
    )
    cli("survival-eval", **study, **files[1], ranking=steps / "ranking.tsv", top=5, out=steps)
    for name in ("edges.tsv", "ranking.tsv", "cox.tsv", "risk.tsv", "survival-comparison.tsv"):
        assert (steps / name).read_bytes() == (tmp_path / "whole" / name).read_bytes()
    assert (table(steps / "risk.tsv").cohort == "train").sum() == 100
    assert json.loads((steps / "survival-eval.json").read_text())["test"]["concordance"] > 0.65


def test_a_null_study_is_called_one(cli, save, tmp_path):
    summary = cli(
        "indeed", **save(simulate("null", 15, 40).train, tmp_path), **QUICK, case="case", out=tmp_path
    )
    assert "no evidence that the networks differ" in summary
    assert "No performance is measured" in summary
    assert "test" not in json.loads((tmp_path / "l1-classify.json").read_text())


def test_empty_networks_still_give_a_ranking(cli, files, table, tmp_path):
    cli("indeed", **files[0], **QUICK, case="case", lambda_=2, out=tmp_path)
    cli("activity-score", edges=tmp_path / "edges.tsv", pvalues=tmp_path / "de.tsv", out=tmp_path / "again")
    ranking = table(tmp_path / "again/ranking.tsv")
    assert list(ranking.de_rank) == list(range(1, 21))


def test_one_network_without_groups(cli, save, study, table, tmp_path):
    cli(
        "glasso-fit",
        **save(replace(study, samples=study.samples[["age"]]), tmp_path),
        lambda_=0.3,
        out=tmp_path,
    )
    assert set(table(tmp_path / "networks.tsv").group) == {"all"}


def test_a_solver_that_fails_leaves_no_result(cli, files, tmp_path, monkeypatch):
    def fail(*_):
        raise ConvergenceError("did not converge")

    monkeypatch.setattr(glasso, "graphical_lasso", fail)
    assert "did not converge" in cli(
        "indeed", **files[0], **QUICK, case="case", out=tmp_path / "out", status=1
    )
    assert not list(tmp_path.glob("out/*.*sv"))


def test_odd_ids_come_back_unchanged(cli, save, study, table, tmp_path):
    ids = [
        "001",
        "NA",
        "1e5",
        "(+)-catechin",
        "β-alanine",
        '5" end',
        '"quoted"',
        "a,b|c;d",
        "<b>&amp;",
        "#7",
    ]
    study = study.take_features(np.arange(10))
    study = replace(study, features=study.features.set_axis(ids))
    options = {**save(study, tmp_path), "case": "case", "out": tmp_path}
    cli("de-test", **options, max_q=1)
    cli("perm-diffnet", **options, lambda_=0.05, permutations=5, features=tmp_path / "selected.txt")
    cli(
        "activity-score",
        edges=tmp_path / "edges.tsv",
        pvalues=tmp_path / "de.tsv",
        max_edge_q=1,
        out=tmp_path,
    )
    cli("l1-classify", **options, ranking=tmp_path / "ranking.tsv")
    ranking, graph = table(tmp_path / "ranking.tsv"), nx.read_graphml(tmp_path / "network.graphml")
    assert set(ranking.feature) == set(graph) == set(ids)
    assert ranking.p_value.notna().all()
    assert json.loads((tmp_path / "l1-classify.json").read_text())["candidates"] == 10
    for row in ranking.itertuples():
        assert json.loads(row.neighbours) == sorted(graph[row.feature])
        assert graph.nodes[row.feature]["activity_score"] == row.activity_score
    assert all({"delta", "change", "p_value"} <= set(data) for *_, data in graph.edges(data=True))
