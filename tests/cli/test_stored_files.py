"""What users stored with a released version opens whole in this one. Never remake these files."""

import numpy as np
import pytest


@pytest.fixture(scope="module")
def stored(test_data):
    return test_data / "stored/format-1"


@pytest.mark.parametrize(
    ("command", "model", "name", "column"),
    [
        ("l1-classify", "indeed/classifier.npz", "predictions.tsv", "probability"),
        ("l1-classify", "jdinac/classifier.npz", "predictions.tsv", "probability"),
        ("l1-classify", "products/classifier.npz", "predictions.tsv", "probability"),
        ("survival-eval", "survival/cox-model.npz", "risk.tsv", "risk_score"),
    ],
)
def test_models_predict_as_they_did(cli, table, test_data, stored, tmp_path, command, model, name, column):
    new = {"matrix": test_data / "test-matrix.tsv", "samples": test_data / "test-samples.tsv"}
    cli(command, model=stored / model, **new, out=tmp_path)
    then = table((stored / model).with_name(name)).query("cohort == 'test'")[column].astype(float)
    assert then.nunique() > 100
    np.testing.assert_allclose(table(tmp_path / name)[column], then, atol=1e-5)


def test_results_feed_later_steps(cli, table, test_data, stored, tmp_path):
    study = {"matrix": test_data / "matrix.tsv", "samples": test_data / "samples.tsv", "case": "case"}
    study |= {"features": stored / "features.txt", "out": tmp_path}
    cli("l1-classify", **study, densities=stored / "jdinac/densities.npz")
    cli("perm-diffnet", **study, covariates="age,sex", fit=stored / "indeed/glasso-fit.json", permutations=2)
    cli("activity-score", edges=stored / "indeed/edges.tsv", pvalues=stored / "indeed/de.tsv", out=tmp_path)
    assert list(table(tmp_path / "ranking.tsv").feature) == list(table(stored / "indeed/ranking.tsv").feature)
    cli("diffnet-report", results=[stored / "indeed", stored / "jdinac"], out=tmp_path)
    assert "F01" in (tmp_path / "report.html").read_text()
