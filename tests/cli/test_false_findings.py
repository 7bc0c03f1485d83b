"""Small, skewed or confounded studies in which there is nothing to find, and the commands find nothing."""

import json

import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def diffnet_p(cli, write_study, record, tmp_path):
    def run(values, sheet, **options):
        files = write_study(values, **sheet)
        cli("perm-diffnet", **files, case="case", permutations=19, **options, out=tmp_path, threads=1)
        return record(tmp_path, "perm-diffnet")["global_p"]

    return run


def groups(cases, controls):
    return np.repeat(["case", "control"], [cases, controls])


def few_samples(rng):
    return rng.normal(size=(12, 60)), {"group": groups(6, 6)}, {"lambda_": 0.4}


def few_donors(rng):
    donor = np.repeat(np.arange(8), 12)
    values = rng.normal(size=(96, 60)) + 2 * rng.normal(size=(8, 60))[donor]
    return values, {"group": groups(48, 48), "donor": donor}, {"lambda_": 0.3, "pair": "donor"}


def gross_outliers(rng):
    values = rng.normal(size=(200, 30))
    values[:3] += 10 * rng.normal(size=30)
    return values, {"group": groups(100, 100)}, {"lambda_": 0.1}


def many_sparse_features(rng):
    values = (rng.random((24, 500)) < 0.3) * rng.normal(2, 0.4, (24, 500))
    return values, {"group": groups(12, 12)}, {"lambda_": 0.43, "transform": "none"}


@pytest.mark.parametrize("draw", [few_samples, few_donors, gross_outliers, many_sparse_features])
def test_networks_of_noise_do_not_differ(diffnet_p, draw):
    studies = (draw(np.random.default_rng(seed)) for seed in range(40))
    # At a true 5%, more than 6 of 40 come once in 300.
    assert sum(diffnet_p(values, sheet, **options) <= 0.05 for values, sheet, options in studies) <= 6


@pytest.fixture
def sparse(write_study):
    """Rare taxa, which a group of ten often lacks altogether."""
    rng = np.random.default_rng(1)
    values = (rng.random((157, 200)) < 0.2) * rng.normal(6, 1, (157, 200)) + rng.normal(0, 0.1, (157, 200))
    return write_study(values, group=groups(10, 147), age=rng.normal(60, 8, 157))


@pytest.mark.parametrize("covariates", [None, "age"])
def test_a_small_group_of_sparse_values_gives_no_feature(cli, sparse, record, tmp_path, covariates):
    cli("de-test", **sparse, case="case", covariates=covariates, out=tmp_path)
    assert record(tmp_path, "de-test")["significant"] == 0


def test_a_named_test_keeps_its_values_and_is_doubted(cli, sparse, record, tmp_path):
    said = cli("de-test", **sparse, case="case", test="welch", out=tmp_path)
    assert record(tmp_path, "de-test")["significant"] > 5
    assert "The welch test may be out of its range" in said


def test_the_count_of_candidates_stands_beside_that_of_chance(cli, write_study, record, tmp_path):
    files = write_study(np.random.default_rng(2).normal(size=(80, 60)), group=groups(40, 40))
    said = cli("perm-diffnet", **files, case="case", lambda_=0.15, permutations=199, out=tmp_path)
    found = record(tmp_path, "perm-diffnet")
    assert found["candidate_edges_by_chance"] == pytest.approx(found["candidate_edges"], rel=0.3)
    assert f"chance alone would give about {found['candidate_edges_by_chance']}." in said


def test_numbered_batches_are_levels(cli, write_study, record, tmp_path):
    batch = np.repeat([2, 1, 3, 2, 1, 3], [24, 3, 3, 4, 13, 13])
    values = np.random.default_rng(3).normal(size=(60, 30)) + 3 * (batch == 2)[:, None]
    files = write_study(values, group=groups(30, 30), batch=batch)
    said = cli("de-test", **files, case="case", covariates="batch", out=tmp_path)
    assert record(tmp_path, "de-test")["significant"] == 0
    assert "Adjusted for 'batch' as 3 levels" in said


@pytest.fixture
def batched(write_study):
    """Features that carry only the batch, in which most cases lie."""

    def write(names, prefix=""):
        rng = np.random.default_rng(len(prefix))
        second = np.repeat([True, False, True, False], [32, 8, 8, 32])
        values = rng.normal(size=(80, 12)) + 2 * second[:, None]
        return write_study(values, prefix, group=groups(40, 40), site=np.where(second, *names))

    return write


def test_a_batch_predicts_nothing(cli, batched, record, table, tmp_path):
    quick = {"lambda_": 0.3, "permutations": 19, "random_sets": 0, "no_report": True}
    cli("indeed", **batched("AB"), case="case", batch="site", cv=4, **quick, out=tmp_path)
    assert record(tmp_path, "cv")["auc"] < 0.62
    assert record(tmp_path, "de-test")["significant"] == 0
    assert not table(tmp_path / "coefficients.tsv").feature.str.contains("site").any()


def test_a_model_with_batches_takes_a_new_site(cli, batched, record, tmp_path):
    cli("l1-classify", **batched("AB"), **batched("CD", "test-"), case="case", batch="site", out=tmp_path)
    low, high = record(tmp_path)["test"]["auc_interval"]
    assert low <= 0.5 <= high


@pytest.fixture
def aged(write_study):
    """Noise, and an age that tells the groups apart. ``signal`` moves three features in the cases."""

    def write(prefix="", signal=0):
        rng, is_case = np.random.default_rng(len(prefix)), np.arange(100) < 50
        values = rng.normal(size=(100, 12))
        values[is_case, :3] += signal
        return write_study(values, prefix, group=groups(50, 50), age=rng.normal(60, 6, 100) + 9 * is_case)

    return write


AGED = {"case": "case", "covariates": "age", "lambda_": 0.3, "permutations": 19, "random_sets": 0}


def test_an_age_does_not_pass_for_a_biomarker(cli, aged, record, tmp_path):
    cli("indeed", **aged(), **aged("test-"), **AGED, y_randomise=19, out=tmp_path)
    test, shuffled = record(tmp_path)["test"], record(tmp_path, "y-randomise")
    assert test["baseline"] > 0.8
    assert test["added"]["low"] <= 0
    assert shuffled["p_value"] > 0.05
    assert np.mean([run["auc"] for run in shuffled["shuffled"]]) > 0.75
    page = (tmp_path / "report.html").read_text()
    assert "Not clearly: AUC" in page
    assert "Yes: AUC" not in page


@pytest.mark.parametrize("signal", [0, 2])
def test_cross_validation_tells_what_features_add(cli, aged, record, tmp_path, signal):
    cli("indeed", **aged(signal=signal), **AGED, cv=5, no_report=True, out=tmp_path)
    folds = record(tmp_path, "cv")
    assert folds["added"]["estimate"] == pytest.approx(folds["auc"] - folds["baseline"])
    assert (folds["added"]["estimate"] > 0.08) == bool(signal)


@pytest.fixture
def trained(write_study):
    """A study whose first feature is higher in the cases, who also die sooner."""
    rng, is_case = np.random.default_rng(4), np.arange(60) < 30
    values = rng.normal(size=(60, 12))
    values[is_case, 0] += 3
    return write_study(values, group=groups(30, 30), time=rng.uniform(1, 4, 60) + 4 * ~is_case, event=1)


def test_one_lucky_case_is_no_evidence(cli, trained, write_study, record, tmp_path):
    values = np.random.default_rng(5).normal(size=(31, 12))
    values[0, 0] = 3
    said = cli(
        "l1-classify",
        **trained,
        **write_study(values, "test-", group=groups(1, 30)),
        case="case",
        out=tmp_path,
    )
    assert record(tmp_path)["test"]["auc"] > 0.9
    assert record(tmp_path)["test"]["auc_interval"][0] < 0.5
    assert "too few cases to tell" in said


def test_swapped_labels_are_suggested(cli, trained, write_study, tmp_path):
    values = np.random.default_rng(5).normal(size=(40, 12))
    values[20:, 0] += 3
    test = write_study(values, "test-", group=groups(20, 20))
    assert "labels are swapped" in cli("l1-classify", **trained, **test, case="case", out=tmp_path)


def test_a_cohort_with_one_late_event_has_no_comparable_pairs(cli, trained, write_study, tmp_path):
    values = np.random.default_rng(5).normal(size=(12, 12))
    test = write_study(values, "test-", time=np.arange(1, 13), event=1 * (np.arange(12) == 11))
    said = cli("survival-eval", **trained, **test, time="time", event="event", out=tmp_path)
    assert "1 event and no comparable pairs" in said
    assert "--test-matrix" not in said


def test_shuffles_reach_the_groups_that_a_horizon_makes(cli, write_study, record, tmp_path):
    def cohort(prefix):
        rng, early = np.random.default_rng(len(prefix)), np.arange(60) < 30
        values = rng.normal(size=(60, 6)) + 1.5 * early[:, None]
        return write_study(values, prefix, time=rng.uniform(1, 4, 60) + 5 * ~early, event=1)

    risk = {"time": "time", "event": "event", "horizon": 5}
    cli(
        "jdinac",
        **cohort(""),
        **cohort("test-"),
        **risk,
        splits=2,
        y_randomise=8,
        no_report=True,
        out=tmp_path,
    )
    shuffled = record(tmp_path, "y-randomise")
    assert shuffled["observed"]["auc"] > 0.9
    assert np.mean([run["auc"] for run in shuffled["shuffled"]]) < 0.7


def test_a_feature_replicates_only_with_the_same_sign(cli, tmp_path):
    tables = {
        "edges": {"feature_a": ["a", "c"], "feature_b": ["b", "d"], "p_value": 0.5, "q_value": 0.9},
        "pvalues": {"feature": list("abcd"), "effect": 1, "p_value": [1e-6, 1e-6, 0.9, 1e-6]},
        "test_pvalues": {
            "feature": list("abcd"),
            "effect": [1, -1, 1, 1],
            "p_value": [1e-6, 1e-6, 1e-6, 0.9],
        },
    }
    for name, columns in tables.items():
        pd.DataFrame(columns).to_csv(tmp_path / f"{name}.csv", index=False)
    cli("activity-score", **{name: tmp_path / f"{name}.csv" for name in tables}, out=tmp_path)
    assert json.loads(pd.read_table(tmp_path / "replication.tsv").features[0]) == ["a"]
