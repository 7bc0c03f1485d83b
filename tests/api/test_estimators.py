"""The estimators follow scikit-learn's rules, and predict what the chains do."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import netmarker as nm
from netmarker.simulate.scenarios import simulate

TWO_HALVES = {"check_n_features_in_after_fitting": "its groups of 5 are too small to halve"}
CROSS_FITTED = "fit_transform leaves each sample out, so it differs from transform"
NOT_APPLICABLE = {
    "JdinacClassifier": TWO_HALVES,
    "PairDensities": TWO_HALVES
    | dict.fromkeys(["check_transformer_general", "check_transformer_data_not_an_array"], CROSS_FITTED),
}


@pytest.mark.parametrize(
    "estimator",
    [
        nm.IndeedClassifier(permutations=9, lambdas=0.3, threads=1),
        nm.JdinacClassifier(splits=2, threads=1),
        nm.PairDensities(splits=2, threads=1),
    ],
)
@pytest.mark.filterwarnings("ignore:The prediction for .* is doubtful")
def test_scikit_learns_checks(estimator):
    excused = NOT_APPLICABLE.get(type(estimator).__name__, {})
    results = check_estimator(estimator, expected_failed_checks=excused, on_skip=None)
    assert sum(each["status"] == "passed" for each in results) > 35


def table(study):
    return pd.DataFrame(study.values, study.sample_ids, study.feature_ids), study.samples.group == "case"


@pytest.mark.parametrize(
    ("estimator", "chain", "options"),
    [
        ("IndeedClassifier", "run_indeed", {"permutations": 30, "top": 4, "transform": "rank-normal"}),
        ("JdinacClassifier", "run_jdinac", {"splits": 4, "cutoff": "youden"}),
    ],
)
def test_predictions_are_those_of_the_chain(estimator, chain, options):
    drawn = simulate("rewired", 10, 60)
    rows = getattr(nm, chain)(drawn.train, test_matrix=drawn.test, case="case", **options).predictions
    rows = rows[rows.cohort == "test"][::-1]
    options = {name.replace("transform", "transformation"): value for name, value in options.items()}
    model, new = getattr(nm, estimator)(**options).fit(*table(drawn.train)), table(drawn.test)[0][::-1]
    model = pickle.loads(pickle.dumps(model))
    assert model.predict_proba(new)[:, 1].tolist() == rows.probability.tolist()
    assert model.predict(new).tolist() == (rows.predicted == "case").tolist()


def test_in_a_pipeline_and_a_grid_search():
    x, y = table(simulate("jdinac-4", 6, 80).train)
    pipeline = make_pipeline(StandardScaler(), nm.JdinacClassifier(splits=2))
    search = GridSearchCV(
        pipeline, {"jdinacclassifier__bandwidth": [1.0, 100.0]}, scoring="roc_auc", cv=3
    ).fit(x, y)
    assert search.best_params_ == {"jdinacclassifier__bandwidth": 1.0}
    assert search.best_score_ > 0.8
    ratios = make_pipeline(nm.PairDensities(splits=4), LogisticRegression())
    assert cross_val_score(ratios, x, y, scoring="roc_auc", cv=3).mean() > 0.8
    x, y = table(simulate("rewired", 10, 60).train)
    search = GridSearchCV(nm.IndeedClassifier(permutations=9, lambdas=0.3), {"top": [1, 5]}, cv=3).fit(x, y)
    assert search.best_score_ > 0.6


def test_the_ratios_of_training_samples_do_not_leak_their_classes():
    x, y = np.random.default_rng(0).normal(size=(60, 12)), np.arange(60) % 2
    transformer = nm.PairDensities(splits=4, bandwidth=0.5)
    crossed, leaking = transformer.fit_transform(x, y).sum(axis=1), transformer.transform(x).sum(axis=1)
    assert np.corrcoef(crossed, y)[0, 1] < 0.3 < 0.8 < np.corrcoef(leaking, y)[0, 1]
    assert len(transformer.get_feature_names_out()) == 66


def test_new_samples_are_checked():
    x, y = table(simulate("rewired", 20, 40).train)
    model = nm.JdinacClassifier(splits=2).fit(x + 10, y)
    with pytest.raises(nm.InputError, match="another scale"):
        model.predict(np.exp(x + 10))
    with pytest.raises(nm.InputError, match="No prediction for 'S01': it has no measured value"):
        model.predict((x + 10).mask(x.index.to_series() == "S01", axis=0))


def test_groups_count_as_subjects():
    x, y = table(simulate("rewired", 6, 20).train)
    with pytest.raises(nm.InputError, match="It has 4 usable subjects"):
        nm.JdinacClassifier().fit(x, y, groups=np.arange(40) // 5)
    unknown = np.where(np.arange(40) < 20, np.nan, np.arange(40))
    assert nm.JdinacClassifier(splits=2).fit(x, y, groups=unknown).predict(x).shape == (40,)


def test_a_covariate_may_be_a_column_of_text():
    study = simulate("rewired", 6, 30).train
    x, y = table(study)
    x = x.assign(sex=study.samples.sex)
    model = nm.IndeedClassifier(covariates="sex", permutations=9).fit(x, y)
    assert "sex=male" in list(model.coefficients_.feature)
    assert (model.predict_proba(x.assign(sex="male")) != model.predict_proba(x.assign(sex="female"))).all()


def test_an_error_names_the_estimators_own_parameters():
    x, y = table(simulate("rewired", 20, 30).train)
    with pytest.raises(nm.InputError, match="transformation='log2'"):
        nm.JdinacClassifier().fit(1e5 * np.exp(x), y)
