"""Training patients never pass for new ones, and a sample that a model cannot judge gets no prediction."""

import numpy as np
import pandas as pd
import pytest

GROUPS = np.repeat(["case", "control"], 30)
KINDS = {
    "linear": ("l1-classify", {"case": "case"}),
    "pairs": ("jdinac", {"case": "case", "splits": 2, "no_report": True}),
    "cox": ("survival-eval", {"time": "time", "event": "event"}),
}


def logged(seed):
    values = np.random.default_rng(seed).normal(8, 1, (60, 24))
    values[:30, :4] += 2
    return values


def patients(letter):
    return [f"{letter}-{index}" for index in range(60)]


OUTCOMES = {"group": GROUPS, "time": np.arange(1, 61), "event": 1}


@pytest.fixture(params=KINDS)
def kind(request):
    return request.param


@pytest.fixture
def fit(cli, write_study, tmp_path):
    def run(kind="linear", values=None, sheet=None, **options):
        files = write_study(logged(0) if values is None else values, **OUTCOMES, **sheet or {})
        return cli(KINDS[kind][0], **files, **KINDS[kind][1], **options, out=tmp_path / "model")

    return run


@pytest.fixture
def apply(cli, write_study, tmp_path):
    """Apply the fitted model, and give its table, with the prediction as ``score``, and what it said."""

    def run(values, sheet=None, **options):
        files = write_study(values, "test-", **sheet or {})
        cox = (tmp_path / "model/cox-model.npz").exists()
        command, model, name = (
            ("survival-eval", "cox-model.npz", "risk.tsv")
            if cox
            else ("l1-classify", "classifier.npz", "predictions.tsv")
        )
        new = {"matrix": files["test-matrix"], "samples": files["test-samples"] if sheet else None}
        said = cli(command, model=tmp_path / "model" / model, **new, **options, out=tmp_path / "new")
        if options.get("status"):
            return None, said
        rows = pd.read_table(tmp_path / "new" / name)
        return rows.rename(columns={"probability": "score", "risk_score": "score"}), said

    return run


@pytest.mark.parametrize("column", ["Patient", "patient_id", "Study code"])
@pytest.mark.parametrize("pair", ["patient", None])
def test_further_samples_of_training_patients_are_refused(fit, write_study, column, pair):
    test = write_study(logged(1), "test-", group=GROUPS, **{column: patients("p")})
    said = fit(sheet={"patient": patients("P")}, pair=pair, **test, status=2)
    assert "60 samples' subjects are in the training cohort too" in said


def test_numbered_subjects_do_not_clash_with_ages(fit, write_study):
    test = write_study(logged(1), "test-", group=GROUPS, age=np.arange(60))
    said = fit(sheet={"patient": np.arange(60)}, pair="patient", **test)
    assert "no column 'patient', so it was not checked" in said
    assert "Test cohort (30 cases" in said


def test_a_saved_model_knows_its_patients(fit, apply, kind, tmp_path):
    fit(kind, sheet={"patient": patients("P")}, pair="patient")
    rows, said = apply(logged(1), OUTCOMES | {"Patient": patients("P")[:40] + patients("Q")[40:]})
    assert list(rows.cohort) == ["train"] * 40 + ["test"] * 20
    assert "Samples with a training subject (40) count in no metric" in said
    (model,) = (path for path in (tmp_path / "model").glob("c*.npz"))
    assert b"P-1" not in np.load(model)["record"].tobytes()


@pytest.mark.parametrize("digits", [1, 3])
def test_a_renamed_and_rounded_copy_is_recognised(fit, apply, write_study, digits):
    values = logged(1)
    values[5] = logged(0)[17].round(digits)
    said = fit(**write_study(values, "test-", group=GROUPS), status=2)
    assert "1 samples' values are in the training cohort too ('test-S005')" in said
    fit()
    assert list(apply(values)[0].query("cohort == 'train'")["sample"]) == ["test-S005"]


def test_unsound_samples_get_a_reason_and_change_no_other(fit, apply, kind):
    fit(kind)
    sound, _ = apply(logged(1), OUTCOMES)
    values = logged(1)
    values[50:] = 2 ** values[50:]
    values[0, :23], values[1], values[2] = np.nan, np.nan, 0
    rows, said = apply(values, OUTCOMES)
    assert rows.reason.dropna().to_dict() == {
        0: "it lacks over half of the model's features",
        1: "it has no measured value",
        2: "all of its values are the same",
        **dict.fromkeys(range(50, 60), "its values are on another scale"),
    }
    assert rows.score.isna().equals(rows.reason.notna())
    assert rows.iloc[:, -2].isna().equals(rows.reason.notna())
    assert rows.score[3:50].equals(sound.score[3:50])
    assert "(27 cases, 20 controls)" in said or "(47 patients" in said
    assert "No prediction for 'test-S050', 'test-S051', 'test-S052' and 7 more" in said


@pytest.mark.parametrize(
    ("fitted", "applied"),
    [
        ({"transform": "rank-normal"}, {}),
        ({"impute": "median"}, {}),
        ({}, {"test_scale": "cohort"}),
        ({}, {"test_scale": "training"}),
        ({"batch": "site", "sheet": {"site": ["a", "b"] * 30}}, {}),
    ],
)
def test_no_option_hides_an_unsound_sample(fit, apply, fitted, applied):
    fit(**fitted)
    values = logged(1)
    values[58:] = 2 ** values[58:]
    values[0, :23] = np.nan
    assert list(apply(values, **applied)[0].reason.dropna().index) == [0, 58, 59]


def test_a_slip_in_one_of_the_models_features_gives_no_prediction(fit, apply):
    fit()
    values = logged(1)
    values[40, 0] *= 100
    assert apply(values)[0].reason.dropna().to_dict() == {40: "its 'F000' is far outside the training range"}


def test_one_sample_without_the_models_features(fit, apply, kind):
    fit(kind)
    values = logged(1)[:1]
    values[0, :23] = np.nan
    rows, _ = apply(values, {name: np.atleast_1d(cells)[:1] for name, cells in OUTCOMES.items()})
    assert rows.score.isna().all()
    assert list(rows.reason) == ["it lacks over half of the model's features"]


def test_the_report_gives_the_reason(cli, fit, write_study, tmp_path):
    values = logged(1)
    values[59] = 2 ** values[59]
    fit(**write_study(values, "test-", group=GROUPS))
    cli("diffnet-report", results=tmp_path / "model", out=tmp_path / "report")
    assert "Why no prediction" in (tmp_path / "report/report.html").read_text()


def test_a_profile_of_detected_taxa_is_scored_as_in_the_whole_table(cli, fit, apply, tmp_path):
    def counts(seed):
        return np.where(np.random.default_rng(seed).random((60, 24)) < 0.3, 0, (2 ** logged(seed)).round())

    fit(values=counts(0), transform="clr")
    whole, _ = apply(counts(1))
    for index in np.flatnonzero((counts(1)[:, :4] == 0).all(axis=1) | (counts(1)[:, 0] == 0))[:3]:
        profile = pd.read_csv(tmp_path / "test-matrix.csv", index_col=0).iloc[index]
        profile[profile > 0].rename_axis("taxon").to_csv(tmp_path / "one.csv")
        given = {
            "model": tmp_path / "model/classifier.npz",
            "matrix": tmp_path / "one.csv",
            "out": tmp_path / "one",
        }
        assert "--absent-as-zero" in cli("l1-classify", **given, status=2)
        cli("l1-classify", **given, absent_as_zero=True)
        assert pd.read_table(tmp_path / "one/predictions.tsv").probability[0] == whole.score[index]


def test_a_model_remembers_that_cohorts_are_scaled_on_their_own(fit, apply, write_study, kind):
    other_platform = logged(1) * 1.2 - 1
    fit(kind, **write_study(other_platform, "test-", **OUTCOMES), test_scale="cohort")
    remembered, said = apply(other_platform)
    assert "the model was fitted with --test-scale cohort" in said
    assert remembered.equals(apply(other_platform, test_scale="cohort")[0])
    assert not remembered.equals(apply(other_platform, test_scale="training")[0])
    assert "at least 10 samples" in apply(other_platform[:3], status=2)[1]
    assert "unlogged" in apply(2 ** logged(1), status=2)[1]


def test_folds_keep_a_patients_samples_together_without_pair(cli, write_study, record, tmp_path):
    rng, patient = np.random.default_rng(0), np.repeat(np.arange(30), 6)
    values = rng.normal(size=(30, 40))[patient] + rng.normal(0, 0.5, (180, 40))
    files = write_study(values, group=GROUPS[2 * patient], patient=patient)
    quick = {"lambda_": 0.5, "permutations": 5, "random_sets": 0, "no_report": True}
    cli("indeed", **files, case="case", cv=3, **quick, out=tmp_path)
    assert record(tmp_path, "cv")["auc"] < 0.75
