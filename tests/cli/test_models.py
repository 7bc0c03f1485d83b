"""l1-classify and survival-eval: nothing of the test cohort reaches a model, and saved models repeat it."""

import json
from dataclasses import replace

import numpy as np
import pytest

from netmarker.simulate.scenarios import simulate

SIMULATION = simulate("rewired", 20, 50)
KINDS = {
    "l1-classify": ({"case": "case", "cutoff": "youden"}, "classifier.npz", "predictions.tsv", "probability"),
    "survival-eval": ({"time": "time", "event": "event"}, "cox-model.npz", "risk.tsv", "risk_score"),
}


def intensities(study):
    values = np.exp2(study.values + 10)
    values[::7, 0] = np.nan
    return replace(study, values=values)


TRAIN, TEST = intensities(SIMULATION.train), intensities(SIMULATION.test)


@pytest.fixture(params=KINDS)
def command(request):
    return request.param


@pytest.fixture
def fit(cli, save, command, tmp_path):
    def run(test, name="out", **more):
        files = save(TRAIN, tmp_path) | save(test, tmp_path, "test-")
        preparation = {"transform": "log2", "normalise": "pqn", "covariates": "age,sex"}
        return cli(command, **files, **KINDS[command][0], **preparation, **more, out=tmp_path / name)

    return run


@pytest.fixture
def predicted(table, command, tmp_path):
    def read(name):
        rows = table(tmp_path / name / KINDS[command][2]).set_index("sample")
        return rows.loc[rows.cohort == "test", [KINDS[command][3], rows.columns[-1]]]

    return read


def test_the_test_cohorts_outcomes_and_company_change_nothing(fit, predicted, command, tmp_path):
    fit(TEST, "plain")
    outcomes = {name: TEST.samples[name].to_numpy()[::-1] for name in ("group", "time", "event")}
    fit(replace(TEST, samples=TEST.samples.assign(**outcomes)), "reversed")
    fit(TEST.take_samples(np.array([0, 1, 70])), "few")
    assert predicted("reversed").equals(predicted("plain"))
    assert predicted("few").equals(predicted("plain").iloc[[0, 1, 70]])
    assert predicted("plain").iloc[:, 0].nunique() == 100
    assert (
        len({(tmp_path / name / KINDS[command][1]).read_bytes() for name in ("plain", "reversed", "few")})
        == 1
    )


def test_a_saved_model_repeats_the_predictions(cli, save, fit, predicted, command, tmp_path):
    fit(TEST, refit=True)
    model = tmp_path / "out" / KINDS[command][1]
    cli(command, model=model, **save(TEST, tmp_path / "new"), out=tmp_path / "all")
    figures = [
        json.loads((tmp_path / name / f"{command}.json").read_text())["test"] for name in ("out", "all")
    ]
    assert figures[0] == figures[1]
    one = replace(TEST, samples=TEST.samples[["age", "sex"]]).take_samples(np.array([7]))
    cli(command, model=model, **save(one, tmp_path / "new"), out=tmp_path / "one")
    assert predicted("one").equals(predicted("out").iloc[[7]])
    assert "count in no metric" in cli(command, model=model, **save(TRAIN, tmp_path), out=tmp_path / "own")
    assert "test" not in json.loads((tmp_path / "own" / f"{command}.json").read_text())
    few = save(TEST.take_features(np.array([9])), tmp_path / "new")
    assert "of the model's" in cli(command, model=model, **few, out=tmp_path / "few", status=2)
    assert "--transform log2" in cli(command, model=model, **few, transform="clr", out=tmp_path, status=2)


def test_a_sample_with_no_values_is_neither_used_nor_predicted(cli, save, command, predicted, tmp_path):
    gaps = np.where(np.arange(100) == 0, np.nan, 0)[:, None]
    train, test = (replace(each, values=each.values + gaps) for each in (SIMULATION.train, SIMULATION.test))
    files = save(train, tmp_path) | save(test, tmp_path, "test-")
    assert "1 sample with no measured value" in cli(
        command, **files, **KINDS[command][0], out=tmp_path / "out"
    )
    assert list(predicted("out").index) == test.sample_ids
    assert predicted("out").iloc[0].tolist() == ["NA", "it has no measured value"]


def test_shared_samples_are_refused(fit):
    assert "samples are in the training cohort too" in fit(TRAIN, status=2)
    assert "values are in the training cohort too" in fit(replace(TRAIN, samples=TEST.samples), status=2)


def test_features_that_the_test_cohort_lacks_are_counted(fit, command, tmp_path):
    assert "2 features out of the model, not in the test cohort" in fit(TEST.take_features(np.arange(2, 20)))
    assert json.loads((tmp_path / "out" / f"{command}.json").read_text())["candidates"] == 18


def test_another_platform_needs_its_own_scale(cli, save, command, predicted, tmp_path):
    options = {**save(SIMULATION.train, tmp_path), **KINDS[command][0]}
    cli(
        command,
        **options,
        **save(SIMULATION.test, tmp_path, "test-"),
        test_scale="cohort",
        out=tmp_path / "same",
    )
    for values in (SIMULATION.test.values * 3 + 8, SIMULATION.test.values / 10):
        other = save(replace(SIMULATION.test, values=values), tmp_path, "test-")
        assert "--test-scale cohort" in cli(command, **options, **other, out=tmp_path / "other", status=2)
        cli(command, **options, **other, test_scale="cohort", out=tmp_path / "other")
        np.testing.assert_allclose(predicted("other").iloc[:, 0], predicted("same").iloc[:, 0])


def test_a_model_with_no_feature_is_sound(cli, save, command, tmp_path):
    noise = simulate("null", 10, 30)
    files = save(noise.train, tmp_path) | save(noise.test, tmp_path, "test-")
    summary = cli(
        command, **files, **KINDS[command][0], lambda_rule="1se", leave_one_out=True, refit=True, out=tmp_path
    )
    assert "selected no feature" in summary
    figures = json.loads((tmp_path / f"{command}.json").read_text())["test"]
    assert figures.get("auc", figures.get("concordance")) == 0.5


def test_coefficients_are_per_unit(cli, save, table, tmp_path):
    files = save(SIMULATION.train, tmp_path) | save(SIMULATION.test, tmp_path, "test-")
    cli("l1-classify", **files, case="case", out=tmp_path)
    terms, record = (
        table(tmp_path / "coefficients.tsv"),
        json.loads((tmp_path / "l1-classify.json").read_text()),
    )
    x = SIMULATION.test.values[:, SIMULATION.test.features.index.get_indexer(terms.feature)]
    x = x.clip(terms.low.to_numpy(), terms.high.to_numpy())
    expected = 1 / (1 + np.exp(-record["intercept"] - x @ terms.coefficient))
    np.testing.assert_allclose(table(tmp_path / "predictions.tsv").probability[100:], expected)


def test_nested_cross_validation_finds_nothing_in_noise(cli, save, tmp_path):
    aucs = []
    for seed in range(8):
        study = simulate("null", 200, 30, seed).train
        study = replace(study, values=np.random.default_rng(seed).normal(size=(60, 200)))
        options = {"lambda": 0.6, "permutations": 40, "top": 10, "random_sets": 0, "no_report": True}
        cli("indeed", **save(study, tmp_path), **options, case="case", cv=5, threads=1, out=tmp_path / "out")
        aucs.append(json.loads((tmp_path / "out/cv.json").read_text())["auc"])
    assert 0.42 < np.mean(aucs) < 0.58


@pytest.mark.parametrize("design", [{"case": "case"}, {"time": "time", "event": "event", "horizon": 5}])
def test_shuffled_outcomes_score_near_chance(cli, save, tmp_path, design):
    files = save(SIMULATION.train, tmp_path) | save(SIMULATION.test, tmp_path, "test-")
    options = {"lambda": 0.3, "permutations": 40, "top": 8, "random_sets": 0, "no_report": True}
    cli("indeed", **files, **design, **options, y_randomise=9, out=tmp_path)
    record = json.loads((tmp_path / "y-randomise.json").read_text())
    assert record["p_value"] == 0.1
    assert 0.4 < np.mean([run[record["metric"]] for run in record["shuffled"]]) < 0.6
