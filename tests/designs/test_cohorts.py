"""Whether rewiring recurs, and several cohorts' results as one."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import combine_pvalues

import netmarker as nm

GROUP = np.repeat(["case", "control"], 60)
NETWORKS = {"case": "case", "lambda": 0.15, "permutations": 99}


@pytest.fixture
def analysed(cli, tied, write_study, tmp_path):
    """Run a step on a cohort of its own, in which one group has four tied features."""

    def run(name, seed, step="perm-diffnet", tied_in="case", status=0, floor=-9, **options):
        values = np.maximum(tied(0.6 * (tied_in == GROUP), seed), floor)
        files = write_study(values, f"{name}-", group=GROUP)
        study = {key.removeprefix(f"{name}-"): path for key, path in files.items()}
        return cli(step, **study, **(NETWORKS | options), out=tmp_path / name, status=status)

    return run


@pytest.mark.parametrize(
    ("tied_in", "low", "high"), [("case", 2, 99), ("neither", -2, 2), ("control", -99, -2)]
)
def test_only_the_same_rewiring_recurs(analysed, record, table, tmp_path, tied_in, low, high):
    analysed("first", 1)
    analysed("second", 2, tied_in=tied_in, expect=tmp_path / "first/edges.tsv")
    found = record(tmp_path / "second", "perm-diffnet")["recurrence"]
    assert low < found["z"] < high
    assert (found["p_value"] <= 0.05) == (tied_in == "case")
    both = table(tmp_path / "second/edge-replication.tsv").set_index(["feature_a", "feature_b"])
    for name, column in (("first", "expected_delta"), ("second", "delta")):
        own = table(tmp_path / name / "edges.tsv").set_index(["feature_a", "feature_b"]).delta
        np.testing.assert_allclose(both[column], own.reindex(both.index, fill_value=0), atol=1e-12)
    assert found["score"] == pytest.approx(both.expected_delta @ both.delta, abs=1e-5)


@pytest.mark.parametrize("floor", [-9, -0.5])
def test_a_test_cohort_and_expected_edges_agree_in_any_shards(cli, analysed, contents, tmp_path, floor):
    second = {"test_matrix": tmp_path / "second-matrix.csv", "test_samples": tmp_path / "second-samples.csv"}
    analysed("second", 2, floor=floor)
    analysed("first", 1, floor=floor, **second)
    options = (
        {name[5:]: path for name, path in second.items()}
        | NETWORKS
        | {"expect": tmp_path / "first/edges.tsv"}
    )
    cli("perm-diffnet", **options, out=tmp_path / "whole")
    for shard in ("1/2", "2/2"):
        cli("perm-diffnet", **options, shard=shard, out=tmp_path / "parts")
    cli("perm-diffnet", **options, merge=tmp_path / "parts", out=tmp_path / "joined")
    whole = contents(tmp_path / "whole")
    assert contents(tmp_path / "joined") == whole
    assert whole["edges.tsv"] == (tmp_path / "second/edges.tsv").read_bytes()
    for name in ("edge-replication.tsv", "feature-replication.tsv"):
        assert whole[name] == (tmp_path / "first" / name).read_bytes()


def test_expected_edges_must_be_comparable(analysed, tmp_path):
    analysed("first", 1)
    expect = {"expect": tmp_path / "first/edges.tsv", "status": 2}
    assert "share samples" in analysed("renamed", 1, **expect)
    assert "in different ways" in analysed("second", 2, case="control", **expect)
    (tmp_path / "first/perm-diffnet.json").unlink()
    assert "this study's own deltas" in analysed("renamed", 1, **expect)


@pytest.fixture(scope="module")
def sites(study, test_data):
    expected = json.loads((test_data / "reference/meta.json").read_text())
    return expected, [study.take_samples(np.equal(expected["site"], site)) for site in range(1, 5)]


@pytest.mark.parametrize(("effect", "test"), [("standardised", "student"), ("raw", "welch")])
def test_pooled_features_agree_with_metafor(sites, effect, test):
    expected = pd.DataFrame(sites[0][effect]).T
    results = [nm.de_test(each, case="case", test=test, quiet=True) for each in sites[1]]
    found = nm.cohort_meta(results, effect=effect, quiet=True).meta_features.set_index("feature")
    assert (expected.i2 > 10).any()
    np.testing.assert_allclose(found.loc[expected.index, expected.columns], expected, atol=1e-6)


def test_cohorts_join_in_any_order_and_get_a_report(cli, analysed, table, record, contents, tmp_path):
    (sets := tmp_path / "sets.gmt").write_text(
        "tied\t\tF000\tF001\tF002\tF003\nloose\t\tF005\tF006\tF007\tF008\n"
    )
    folders = [tmp_path / name for name in "abc"]
    for seed, folder in enumerate(folders):
        analysed(folder.name, seed, "indeed", sets=sets, min_size=4, no_report=True)
    for name, given in (("meta", folders), ("turned", folders[::-1])):
        cli("cohort-meta", results=given, out=tmp_path / name)
    meta = tmp_path / "meta"
    assert contents(meta) == contents(tmp_path / "turned")
    edges = table(meta / "meta-edges.tsv").query("q_value <= 0.1")
    assert len(edges) >= 5
    assert (edges.feature_b[:5] < "F004").all()
    assert (edges.delta[:5] > 0).all()
    own = [table(each / "sets.tsv").set_index("set").p_value for each in folders]
    joined = table(meta / "meta-sets.tsv").set_index("set")
    assert joined.p_value["loose"] == pytest.approx(combine_pvalues([each["loose"] for each in own]).pvalue)
    assert joined.supporting["tied"] == 3
    cli("diffnet-report", results=meta, out=tmp_path / "report")
    assert record(tmp_path / "report", "diffnet-report")["figures"] == ["forest"]


def test_what_one_cohort_alone_has_comes_last(sites):
    studies = [sites[1][2], sites[1][1].take_features(np.arange(3, 20))]
    meta = nm.cohort_meta([nm.de_test(each, case="case", quiet=True) for each in studies], quiet=True)
    assert meta.meta_features.cohorts.is_monotonic_decreasing
    assert meta.meta_features.p_value[17] < meta.meta_features.p_value[16]


@pytest.mark.parametrize(
    ("seed", "options", "message"),
    [
        (1, {}, "share samples or subjects"),
        (2, {"case": "control"}, "define their groups in different ways"),
        (2, {"association": "spearman", "lambda": None}, "are not the same comparison"),
        (2, {"null": "within-group"}, "--null labels"),
        (
            2,
            {"step": "de-test", "lambda": None, "permutations": None},
            "no step has results from two cohorts",
        ),
    ],
)
def test_cohorts_that_cannot_be_joined_are_refused(cli, analysed, tmp_path, seed, options, message):
    analysed("a", 1)
    analysed("b", seed, **options)
    assert message in cli(
        "cohort-meta", results=[tmp_path / "a", tmp_path / "b"], out=tmp_path / "m", status=2
    )
