"""The clinical metrics against R, scikit-survival and dcurves, and as the commands give them."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit, logit

from netmarker.simulate.scenarios import simulate
from netmarker.solvers.l1 import Cox
from netmarker.validation.absolute_risk import absolute_risk, auc_at, survival_report
from netmarker.validation.clinical import TrainingFacts, class_report
from netmarker.validation.concordance import Truth

CLOSE = {"rtol": 0, "atol": 1e-6}


@pytest.fixture(scope="module")
def known(test_data):
    files = (test_data / f"reference/{name}.json" for name in ("clinical", "decisions"))
    return {name: value for file in files for name, value in json.loads(file.read_text()).items()}


@pytest.fixture(scope="module")
def sheet(test_data):
    sheet = pd.read_table(test_data / "samples.tsv")
    return sheet.assign(time=np.ceil(sheet.time * 4) / 4, male=sheet.sex == "male")


def bounds(estimate):
    return [estimate[name] for name in ("estimate", "low", "high")]


def of_classes(known, sheet, prevalence=None, share=0.5, copies=1):
    rows = np.arange(len(sheet)).repeat(copies)
    truth = Truth.of_classes(rows >= 0, (sheet.group == "case").to_numpy()[rows], rows)
    covariates, facts = sheet[["age", "male"]].to_numpy(float)[rows], TrainingFacts(share, 0.9, 0.7)
    return class_report(truth, expit(known["score"])[rows], covariates, 0.5, facts, prevalence)


def test_a_classifiers_metrics_agree_with_r(known, sheet):
    found = of_classes(known, sheet)
    line = [found["brier"], found["intercept"]["estimate"], found["slope"]["estimate"]]
    assert_allclose(line, list(known["val_prob"].values()), **CLOSE)
    for ours, theirs in {"intercept": "intercept", "slope": "slope", "ratio": "odds_ratio"}.items():
        assert_allclose(bounds(found[ours]), known[theirs], **CLOSE)
    strict = found["cutoffs"][1]
    assert_allclose(bounds(strict["sensitivity"]), known["sensitivity"], **CLOSE)
    rates = [
        strict["sensitivity"]["estimate"],
        strict["specificity"]["estimate"],
        strict["ppv"],
        strict["npv"],
    ]
    assert_allclose(rates, list(known["at_cutoff"].values()), **CLOSE)


def test_decision_curves_agree_with_dcurves(known, sheet):
    assert_allclose(of_classes(known, sheet)["net_benefit"], known["of_classes"], **CLOSE)
    assert_allclose(of_classes(known, sheet, 0.1, 0.1)["net_benefit"], known["at_prevalence"], **CLOSE)


def test_a_prevalence_moves_the_risks_and_the_predictive_values(known, sheet):
    rare, moved = of_classes(known, sheet, 0.1), {"score": np.array(known["score"]) + logit(0.1)}
    assert_allclose(rare["net_benefit"], of_classes(moved, sheet, 0.1, 0.1)["net_benefit"])
    sensitivity, specificity, *_ = known["at_cutoff"].values()
    assert rare["cutoffs"][1]["ppv"] == pytest.approx(sensitivity / (sensitivity + 9 * (1 - specificity)))


def test_copies_of_a_subject_narrow_no_interval(known, sheet):
    once, often = of_classes(known, sheet), of_classes(known, sheet, copies=9)
    assert_allclose(bounds(often["observed"]), bounds(once["observed"]))
    assert_allclose(bounds(often["slope"]), bounds(once["slope"]), rtol=0.1)


def test_a_cox_models_metrics_agree_with_r_and_scikit_survival(known, sheet):
    time, event, score = sheet.time.to_numpy(), sheet.event.to_numpy() == 1, np.array(known["score"])
    facts = TrainingFacts(horizon=4, hazard=Cox(time, event).baseline_hazard(score, np.array([4]))[0])
    assert_allclose(absolute_risk(score, facts), known["absolute_risk"], **CLOSE)
    found = survival_report(time, event, score, sheet[["age", "male"]].to_numpy(float), None, facts)
    for ours, theirs in {"ratio": "hazard_ratio", "slope": "cox_slope", "observed": "observed_risk"}.items():
        assert_allclose(bounds(found[ours]), known[theirs], **CLOSE)
    assert_allclose([found["auc"]["estimate"], found["brier"]], [known["auc"], known["brier"]], **CLOSE)
    # At the last threshold every patient has an early event, and dcurves gives no value.
    assert_allclose(found["net_benefit"][:-1], known["of_survival"][:-1], **CLOSE)


@pytest.mark.parametrize("patients", [40, 200])
def test_the_interval_of_the_auc_at_a_time_holds_chance(patients):
    rng = np.random.default_rng(0)
    draws = rng.exponential(size=(300, 3, patients))
    found = [auc_at(np.minimum(a, 2 * b), a < 2 * b, score, 0.6) for a, b, score in draws]
    assert 0.92 < np.mean([each["low"] < 0.5 < each["high"] for each in found]) < 0.99


@pytest.fixture(scope="module")
def files(save, tmp_path_factory):
    drawn, folder = simulate("rewired", 20, 150), tmp_path_factory.mktemp("study")
    return save(drawn.train, folder) | save(drawn.test, folder, "test-")


def test_the_cutoff_comes_from_training_and_goes_with_the_model(cli, files, table, record, tmp_path):
    cli("l1-classify", **files, case="case", specificity=0.8, prevalence=0.1, out=tmp_path)
    found, controls = (
        record(tmp_path)["test"]["clinical"],
        table(tmp_path / "predictions.tsv").query("group == 'control'"),
    )
    strict = found["cutoffs"][1]
    cleared = (controls.probability <= strict["cutoff"]).groupby(controls.cohort).mean()
    assert cleared.to_dict() == pytest.approx({"train": 0.8, "test": strict["specificity"]["estimate"]})
    new = {
        "matrix": files["test-matrix"],
        "samples": files["test-samples"],
        "model": tmp_path / "classifier.npz",
    }
    cli("l1-classify", **new, prevalence=0.1, out=tmp_path / "new")
    assert record(tmp_path / "new")["test"]["clinical"] == found
    assert "do not go together" in cli("l1-classify", **new, specificity=0.5, out=tmp_path / "no", status=2)


def test_a_survival_report_has_its_unit_its_horizon_and_names_of_its_own(cli, files, record, tmp_path):
    options = {"time": "time", "event": "event", "horizon": 4, "time_unit": "years", "covariates": "age"}
    cli("indeed", **files, **options, top=4, permutations=9, random_sets=0, out=tmp_path)
    found = record(tmp_path, "survival-eval")
    assert found["test"]["clinical"]["observed"]["low"] < found["test"]["clinical"]["expected"]
    assert {"covariates", "degree"} <= set(found["rival_curves"])
    drawn = (tmp_path / "figures/cox-model-survival.svg").read_text()
    assert all(words in drawn for words in ("Time (years)", "High score", "Covariates alone"))
    page = (tmp_path / "report.html").read_text()
    assert "risks by 4 years" in page
    assert "_risk" not in page.split('id="table-cox-model-test"')[1].split("</table>")[0]
