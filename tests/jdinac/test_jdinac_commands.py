import json
import shutil

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from netmarker.chains import checkpoints
from netmarker.cli.main import netmarker
from netmarker.jdinac import ensemble, splits

SMALL = "--splits 4 --max-pairs 30"
TRAIN = "--matrix matrix.tsv --samples samples.tsv --case case"
TEST = "--test-matrix test-matrix.tsv --test-samples test-samples.tsv"
FIT = f"l1-classify {TRAIN} --densities steps/densities.npz"
RESULTS = ["predictions.tsv", "pair-edges.tsv", "hubs.tsv", "pair-network.graphml", "classifier.npz"]


def run(line, status=0):
    result = CliRunner().invoke(netmarker, line.split(), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def table(path, **options):
    return pd.read_csv(path, sep="\t", **options)


def edit(path, change):
    change(table(path, index_col=0)).to_csv(path, sep="\t")


def contents(folder, names):
    return {name: (folder / name).read_bytes() for name in names}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("jdinac")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        run("diffnet-simulate --scenario jdinac-4 --n-features 12 --n-per-group 200 --out .")
        run(f"kde-pairs {TRAIN} {SMALL} --threads 1 --out steps")
        run(f"{FIT} {TEST} --threads 1 --out steps")
    return folder


@pytest.fixture(autouse=True)
def folder(made, tmp_path, monkeypatch):
    shutil.copytree(made, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_the_steps_find_the_truth_and_report_only_test_probabilities(folder):
    truth = set(table("truth.tsv").itertuples(index=False, name=None))
    for name in ("pairs.tsv", "pair-edges.tsv"):
        assert set(table(f"steps/{name}").iloc[:6, :2].itertuples(index=False, name=None)) == truth
    predictions = table("steps/predictions.tsv")
    assert predictions.probability.notna().equals(predictions.cohort == "test")
    assert json.loads((folder / "steps/l1-classify.json").read_text())["test"]["auc"] > 0.95


def test_the_network_and_hubs_follow_the_least_weight():
    run(f"{FIT} --lambda-rule min --ridge 0.9 --min-weight 2 --out out")
    selected, graph = table("out/pair-edges.tsv"), nx.read_graphml("out/pair-network.graphml")
    assert selected.weight.min() == 1
    assert set(map(frozenset, graph.edges)) == set(
        map(frozenset, selected[selected.weight >= 2].values[:, :2])
    )
    hubs = table("out/hubs.tsv", converters={"neighbours": json.loads})
    assert len(hubs)
    assert dict(zip(hubs.feature, hubs.neighbours, strict=True)) == {
        node: sorted(graph[node]) for node in graph if len(graph[node]) >= 3
    }


def test_an_interrupted_chain_on_threads_resumes_to_the_steps_bytes(folder, monkeypatch):
    line, fit, fitted = f"jdinac {TRAIN} {TEST} {SMALL} --threads 2 --out out", ensemble.fit_split, []

    def interrupted(groups, densities, index, selection):
        if index == 2:
            raise KeyboardInterrupt
        return fit(groups, densities, index, selection)

    monkeypatch.setattr(checkpoints, "SECONDS_BETWEEN_SAVES", 0)
    monkeypatch.setattr(ensemble, "fit_split", interrupted)
    run(line, 130)
    monkeypatch.setattr(splits, "make_split", None)
    monkeypatch.setattr(ensemble, "fit_split", lambda *given: fitted.append(given[2]) or fit(*given))
    run(line)
    assert {2, 3} <= set(fitted)
    names = [path.name for path in (folder / "steps").iterdir()]
    assert contents(folder / "out", names) == contents(folder / "steps", names)


@pytest.mark.parametrize("shards", [3, 5])
def test_shards_join_to_the_bytes_of_one_run(folder, shards):
    for shard in range(1, shards + 1):
        run(f"{FIT} --shard {shard}/{shards} --out parts")
    run(f"{FIT} {TEST} --merge parts --out out")
    names = [*RESULTS, "l1-classify.json"]
    assert contents(folder / "out", names) == contents(folder / "steps", names)
    assert "other settings" in run(f"{FIT} --ridge 0 --merge parts --out out", 2)


def test_units_and_order_change_nothing():
    units = np.geomspace(1e-3, 3, 12)[:, None]
    for name in ("matrix.tsv", "test-matrix.tsv"):
        edit(name, lambda matrix: (matrix * units - 7).sample(frac=1, random_state=0).iloc[:, ::-1])
    run(f"kde-pairs {TRAIN} {SMALL} --out out")
    run(f"l1-classify {TRAIN} {TEST} --densities out/densities.npz --out out")
    for name in ("pairs.tsv", "pair-edges.tsv", "predictions.tsv"):
        pd.testing.assert_frame_equal(table(f"out/{name}"), table(f"steps/{name}"), atol=1e-5)


@pytest.mark.parametrize("kind", ["--densities steps/densities.npz", "--products"])
def test_a_saved_model_predicts_as_the_fit_did(kind):
    run(f"l1-classify {TRAIN} {TEST} {kind} --covariates age,sex --cutoff youden --out fit")
    run(
        "l1-classify --model fit/classifier.npz --matrix test-matrix.tsv --samples test-samples.tsv --out new"
    )
    fitted = table("fit/predictions.tsv").query("cohort == 'test'").reset_index(drop=True)
    pd.testing.assert_frame_equal(table("new/predictions.tsv"), fitted, check_exact=True)


def test_products_find_changed_correlations(folder):
    run("diffnet-simulate --scenario jdinac-1 --n-features 22 --n-per-group 100 --out .")
    run(f"l1-classify {TRAIN} {TEST} --products --out out")
    assert json.loads((folder / "out/l1-classify.json").read_text())["test"]["auc"] > 0.85
    best = table("out/coefficients.tsv")[:5]
    assert len(best.merge(table("truth.tsv"))) == 5
    assert (best.coefficient > 0).all()


def test_awkward_values_and_an_absent_test_feature_give_finite_results():
    def spoil(matrix):
        matrix.iloc[0], matrix.iloc[1], matrix.iloc[2, :5] = 3.0, matrix.iloc[1].clip(lower=1.8), np.nan
        matrix.iloc[3, 0], matrix.iloc[4, 1:] = 1e12, 0.0
        return matrix

    def far_out(matrix):
        matrix.iloc[5, :2] = [1e30, -1e9]
        return matrix

    edit("matrix.tsv", spoil)
    edit("test-matrix.tsv", lambda matrix: far_out(matrix.drop("F12")))
    run(f"kde-pairs {TRAIN} {SMALL} --transform none --out steps")
    run(f"{FIT} {TEST} --transform none --test-scale training --out out")
    assert table("out/predictions.tsv").query("cohort == 'test'").probability.between(0, 1).all()
    assert np.isfinite(table("steps/pairs.tsv").iloc[:, 2:]).all(axis=None)
    assert not table("out/pair-edges.tsv").isin(["F01", "F12"]).any(axis=None)


@pytest.mark.parametrize("header", ["", "feature_a\tfeature_b\n", "from\tto\n"])
def test_known_pairs_and_their_log_ratios(folder, header):
    (folder / "known.tsv").write_text(f"{header}F07\tF01\nF02\tF03\nF03\tF02\nF04\tnone\n")
    assert "1 of the 4 listed" in run(
        f"kde-pairs {TRAIN} {TEST} --pairs known.tsv --write-features --out out"
    )
    assert table("out/pairs.tsv").values[:, :2].tolist() == [["F01", "F07"], ["F02", "F03"]]
    for prefix in ("", "test-"):
        ratios = table(f"out/{prefix}pair-features.tsv", index_col=0).loc["F01 × F07"]
        means = ratios.groupby(table(f"{prefix}samples.tsv", index_col=0).group).mean()
        assert means["case"] > 0 > means["control"]


def test_nested_folds_and_shuffled_outcomes(folder):
    run(f"jdinac {TRAIN} --splits 2 --cv 3 --y-randomise 2 --out out")
    assert json.loads((folder / "out/cv.json").read_text())["auc"] > 0.9
    assert all(
        each["auc"] < 0.65 for each in json.loads((folder / "out/y-randomise.json").read_text())["shuffled"]
    )
    chance = table("out/chance-edges.tsv", index_col="weight")
    assert chance.edges[2] > 2 > chance.shuffled_max[2]


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("matrix.tsv", lambda matrix: matrix + np.eye(12, 400), "its values differ"),
        ("matrix.tsv", lambda matrix: matrix.drop("F03"), "lacks the features 'F03'"),
        (
            "samples.tsv",
            lambda sheet: sheet.assign(group=np.roll(sheet.group, 1)),
            "cases and controls differ",
        ),
        ("samples.tsv", lambda sheet: sheet.drop("S005"), "'S005' are in only one"),
    ],
)
def test_densities_of_another_study_are_refused(name, change, cause):
    edit(name, change)
    assert cause in run(f"{FIT} --out out", 2)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"kde-pairs {TRAIN} --samples few.tsv", "at least 6 are needed to halve it"),
        (f"kde-pairs {TRAIN} --splits 3", "--splits 4"),
        (f"kde-pairs {TRAIN} --pairs samples.tsv", "no pair matches"),
        (f"jdinac {TRAIN} --min-weight 21", "more than the 20 splits"),
        (f"l1-classify {TRAIN} --shard 1/2", "needs --densities"),
        (f"l1-classify {TRAIN} --densities steps/classifier.npz", "kde-pairs"),
        (f"{FIT} --products", "do not go together"),
    ],
)
def test_bad_input_is_refused_with_its_cause(line, cause):
    table("samples.tsv")[195:].to_csv("few.tsv", sep="\t", index=False)
    assert cause in run(f"{line} --out out", 2)
