import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit, logsumexp, softmax

from netmarker.errors import ConvergenceError
from netmarker.solvers import l1
from netmarker.solvers.l1 import Cox, Logistic, cross_validate, l1_path

REFERENCE = json.loads((Path(__file__).parents[2] / "test-data/reference/solvers/glmnet.json").read_text())
X, FOLDS = np.array(REFERENCE["x"]), np.array(REFERENCE["folds"])
LOSSES = {
    "binomial": Logistic(np.array(REFERENCE["y"])),
    "cox": Cox(np.array(REFERENCE["time"], dtype=float), np.array(REFERENCE["event"])),
}
both_losses = pytest.mark.parametrize("loss", LOSSES.values(), ids=LOSSES)
r_cases = pytest.mark.parametrize(
    "case", REFERENCE["cases"], ids=lambda case: "{family}-{columns}-{unpenalised}-{ridge}".format(**case)
)


def coefficients(path):
    return np.array([path.coefficients(k) for k in range(len(path.penalties))])


def in_risk_sets(loss, predictor):
    return np.where(loss.time[loss.event, None] <= loss.time, predictor, -np.inf)


def residuals(loss, predictor):
    if isinstance(loss, Logistic):
        return expit(predictor) - loss.y
    return softmax(in_risk_sets(loss, predictor), axis=1).sum(axis=0) - loss.event


@st.composite
def problems(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    n, p = draw(st.sampled_from([24, 32, 75])), draw(st.sampled_from([3, 17, 64, 150]))
    x = rng.normal(size=(n, p))
    kinds = [x, x + 3 * x[:, -1:], x.cumsum(axis=1), np.exp(x), np.hstack([x, x[:, 2:]])]
    x = kinds[draw(st.integers(0, len(kinds) - 1))]
    signal = x[:, 2] / x[:, 2].std() + rng.normal(size=n)
    time = np.round(signal - signal.min(), draw(st.sampled_from([0, 8])))
    loss = Cox(time, rng.random(n) < 0.7) if draw(st.booleans()) else Logistic(signal > np.median(signal))
    return x, loss, {"unpenalised": draw(st.sampled_from([0, 2])), "ridge": draw(st.sampled_from([0, 0.3]))}


@r_cases
def test_agrees_with_glmnet(case):
    x, loss = X[:, : case["columns"]], LOSSES[case["family"]]
    options = {"unpenalised": case["unpenalised"], "ridge": case["ridge"]}
    found = cross_validate(x, loss, FOLDS, penalties=np.array(case["penalties"]), **options)
    assert_allclose(coefficients(found.path) * x.std(0), case["coefficients"] * x.std(0), atol=1e-3)
    assert_allclose(found.path.intercepts, case["intercepts"], atol=5e-3)
    assert_allclose(found.deviance, case["deviance"], rtol=1e-3)
    assert_allclose(found.standard_error, case["standard_error"], rtol=2e-3)
    assert (found.best, found.sparsest) == (case["best"], case["sparsest"])


@r_cases
def test_the_default_grid_is_glmnets(case):
    x, loss = X[:, : case["columns"]], LOSSES[case["family"]]
    grid = l1_path(x, loss, unpenalised=case["unpenalised"], ridge=case["ridge"]).penalties
    assert_allclose(grid[:2], case["grid_start"], rtol=1e-5)
    assert len(grid) == case["grid_length"]


@given(problems())
def test_meets_the_optimality_conditions(problem):
    x, loss, options = problem
    path = l1_path(x, loss, **options)
    z, penalised = (x - x.mean(0)) / x.std(0), np.arange(x.shape[1]) >= options["unpenalised"]
    betas = coefficients(path) * x.std(0)
    assert not betas[0, penalised].any()
    for penalty, beta, predictor in zip(path.penalties, betas, path.predict(x).T, strict=True):
        residual, bound = residuals(loss, predictor), penalty * (1 - options["ridge"]) * penalised
        gradient = z.T @ residual / len(x) + penalty * options["ridge"] * penalised * beta
        violation = np.where(beta == 0, np.abs(gradient) - bound, np.abs(gradient + bound * np.sign(beta)))
        assert max(violation.max(), abs(residual.mean())) < 2 * l1.TOLERANCE * penalty + 1e-5


@given(problems())
def test_order_and_units_do_not_matter(problem):
    x, loss, options = problem
    rng, first = np.random.default_rng(0), options["unpenalised"]
    rows, columns = rng.permutation(len(x)), np.r_[:first, first + rng.permutation(x.shape[1] - first)]
    other = (x[:, columns] + 50) * 10.0 ** rng.integers(-6, 7, x.shape[1])
    penalties = np.geomspace(0.3, 0.03, 8)
    expected = l1_path(x, loss, penalties=penalties, **options).predict(x)
    found = l1_path(other[rows], loss.take(rows), penalties=penalties, **options).predict(other)
    assert_allclose(found - found.mean(0), expected - expected.mean(0), atol=0.01)


@both_losses
def test_held_out_predictors_are_those_of_separate_fits(loss):
    x = X.copy()
    x[:, 9] = FOLDS == 1  # constant in one training set
    x[:, 2] *= np.where(FOLDS == 2, 100, 1)  # far narrower in another
    found = cross_validate(x, loss, FOLDS, unpenalised=1, penalties=np.geomspace(0.2, 0.04, 6))
    for fold in np.unique(FOLDS):
        out = fold == FOLDS
        alone = l1_path(x[~out], loss.take(~out), unpenalised=1, penalties=found.path.penalties)
        gap = found.held_out[out] - alone.predict(x[out])
        gap -= gap.mean(0) * isinstance(loss, Cox)
        assert np.all(np.abs(gap) < 2e-3 * (1 + np.abs(found.held_out[out])))


def test_leave_one_out_cox_is_the_cross_validated_partial_likelihood():
    x, loss = X[:25, :6], Cox(np.arange(25.0), LOSSES["cox"].event[:25])
    penalties, expected = np.array([0.05]), 0

    def log_likelihood(loss, predictor):
        return (predictor[loss.event] - logsumexp(in_risk_sets(loss, predictor), axis=1)).sum()

    for kept in ~np.eye(25, dtype=bool):
        predictor = l1_path(x[kept], loss.take(kept), penalties=penalties).predict(x)[:, 0]
        expected -= 2 * (log_likelihood(loss, predictor) - log_likelihood(loss.take(kept), predictor[kept]))
    found = cross_validate(x, loss, np.arange(25), penalties=penalties)
    assert found.deviance[0] == pytest.approx(expected / 25, rel=1e-4)


@both_losses
def test_ending_past_the_minimum_keeps_the_choice(loss):
    whole = cross_validate(X, loss, FOLDS, penalties=l1_path(X, loss).penalties)
    short = cross_validate(X, loss, FOLDS)
    assert len(short.deviance) == len(short.path.penalties) == short.held_out.shape[1] < len(whole.deviance)
    assert (short.best, short.sparsest) == (whole.best, whole.sparsest)


@both_losses
def test_constant_columns_and_collinear_covariates_change_nothing(loss):
    penalties = np.geomspace(0.2, 0.05, 4)
    constant = np.full((len(X), 1), 0.1)
    padded = np.hstack([constant, X[:, :1] - 3 * X[:, 1:2], X, constant])
    found = l1_path(padded, loss, unpenalised=4, penalties=penalties)
    gap = found.predict(padded) - l1_path(X, loss, unpenalised=2, penalties=penalties).predict(X)
    assert_allclose(gap - gap.mean(0), 0, atol=2e-3)
    assert not coefficients(found)[:, [0, -1]].any()


@pytest.mark.parametrize("unpenalised", [0, 1])
@pytest.mark.parametrize("loss", [Logistic(X[:, 0] > 0), Cox(X[:, 0].max() - X[:, 0], np.ones(60, bool))])
def test_perfect_separation_stays_finite(loss, unpenalised):
    found = cross_validate(X[:, :10], loss, FOLDS, unpenalised=unpenalised)
    assert np.isfinite([found.deviance, found.standard_error]).all()
    assert np.corrcoef(found.path.predict(X[:, :10])[:, found.best], X[:, 0])[0, 1] > 0.99


@both_losses
@pytest.mark.parametrize("columns", [0, 3])
def test_without_penalised_columns_the_fit_is_maximum_likelihood(loss, columns):
    x = X[:, :columns]
    found = cross_validate(x, loss, FOLDS, unpenalised=columns)
    residual = residuals(loss, found.path.predict(x)[:, found.sparsest])
    assert_allclose([residual.mean(), *((x / x.std(0)).T @ residual / len(x))], 0, atol=1e-5)


@pytest.mark.parametrize("loss", [Logistic(np.arange(60) == 0), Cox(np.arange(60.0), np.arange(60) == 0)])
def test_a_fold_may_take_the_only_case(loss):
    found = cross_validate(X, loss, FOLDS)
    assert np.isfinite(found.deviance).all()
    assert np.ptp(found.held_out[FOLDS[0] == FOLDS], axis=0).max() == 0


@both_losses
def test_the_bits_do_not_depend_on_thread_or_memory_layout(loss):
    x = X.astype(np.float32).astype(float)
    shifted = np.empty(x.size + 1)[1:].reshape(x.shape)
    shifted[:] = x
    copies = [x, shifted, np.asfortranarray(x), x.astype(np.float32), x[::-1, ::-1].copy()[::-1, ::-1]]

    def bits(each):
        found = cross_validate(each, loss, FOLDS, unpenalised=2)
        return found.held_out.tobytes(), coefficients(found.path).tobytes()

    with ThreadPoolExecutor(2) as pool:
        assert len(set(pool.map(bits, copies))) == 1


def test_a_prediction_does_not_depend_on_the_other_samples():
    path = l1_path(X, LOSSES["cox"], unpenalised=2)
    assert_array_equal(path.predict(X[7:8]), path.predict(X)[7:8])


def test_not_converging_is_an_error():
    with pytest.raises(ConvergenceError):
        l1_path(X, Logistic(np.full(60, np.nan)))


@pytest.mark.parametrize(
    ("x", "options", "cause"),
    [
        (X[1:], {}, "do not fit"),
        (X, {"unpenalised": 71}, "do not fit"),
        (X, {"ridge": 1}, "ridge share"),
        (X, {"penalties": np.array([0.1, 0.2])}, "falling"),
        (X, {"penalties": np.array([0.1, 0])}, "above 0"),
        (np.where(X > 2, np.nan, X), {}, "not finite"),
        (np.where(X > 2, np.inf, X), {"unpenalised": 2}, "not finite"),
    ],
)
def test_refuses_what_is_not_a_problem(x, options, cause):
    with pytest.raises(ValueError, match=cause):
        l1_path(x, LOSSES["cox"], **options)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("loss", LOSSES.values(), ids=LOSSES)
def test_columns_that_outliers_make_nearly_collinear_converge(loss, seed):
    rng = np.random.default_rng(seed)
    x = np.exp(4 * rng.normal(size=(60, 30)) + 12 * rng.normal(size=(60, 1)))
    path = l1_path(x, loss)
    gradient = ((x - x.mean(0)) / x.std(0)).T @ residuals(loss, path.predict(x)[:, -1]) / len(x)
    assert np.abs(gradient).max() == pytest.approx(path.penalties[-1], abs=1e-6)


def test_a_large_study_stops_early_at_the_penalty_of_the_whole_grid():
    rng = np.random.default_rng(3)
    x = rng.normal(size=(6000, 150))
    loss, folds = Logistic(x[:, :5].sum(axis=1) > rng.logistic(size=6000)), np.arange(6000) % 5
    early = cross_validate(x, loss, folds)
    whole = cross_validate(x, loss, folds, penalties=early.path.penalties[0] * np.geomspace(1, 1e-4, 100))
    assert (early.best, early.sparsest) == (whole.best, whole.sparsest)
    assert len(early.deviance) < early.best + 10
