import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from netmarker.errors import ConvergenceError
from netmarker.solvers.glasso import TOLERANCE, graphical_lasso, rough_edges
from netmarker.solvers.glasso import correlation as correlation_of

REFERENCE = json.loads((Path(__file__).parents[2] / "test-data/reference/solvers/glasso.json").read_text())


def correlate(x):
    return np.atleast_2d(np.corrcoef(x, rowvar=False))


def partial_correlations(fit):
    precision = fit.precision
    root = np.sqrt(precision.diagonal())
    return -precision / root / root[:, None]


@st.composite
def samples(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    n, p = draw(st.sampled_from([3, 10, 80])), draw(st.sampled_from([2, 5, 16, 17, 48, 70]))
    x = rng.normal(size=(n, p))
    twins = x[:, rng.integers(p, size=p)]
    kinds = [x, x + 3 * x[:, :1], x.cumsum(axis=1), twins, twins + x / 1000, x - x.mean(axis=1)[:, None]]
    return kinds[draw(st.integers(0, len(kinds) - 1))]


penalties = st.sampled_from([0.01, 0.03, 0.1, 0.25, 0.6])


@pytest.mark.parametrize("units", [1e-6, 1, 1e6])
@pytest.mark.parametrize("name", REFERENCE["cases"])
def test_agrees_with_r(name, units):
    case = REFERENCE["cases"][name]
    correlation = correlate(np.array(case["x"]) * units)
    for expected in case["fits"]:
        fit = graphical_lasso(correlation, expected["penalty"])
        found = partial_correlations(fit)[np.triu_indices(len(correlation), 1)]
        assert_allclose(found, expected["partial_correlations"], atol=2 * TOLERANCE)
        assert fit.log_det() == pytest.approx(expected["log_det"], abs=2e-3)


@given(samples(), penalties)
def test_meets_the_optimality_conditions(x, penalty):
    correlation = correlate(x)
    precision = graphical_lasso(correlation, penalty, tolerance=1e-9).precision
    gradient = np.linalg.inv(precision) - correlation
    assert np.linalg.eigvalsh(precision)[0] > 0
    assert np.abs(gradient).max() <= penalty + 1e-5
    assert_allclose(gradient[precision != 0], penalty * np.sign(precision[precision != 0]), atol=1e-5)


@given(samples(), penalties)
def test_the_default_is_near_the_optimum_in_any_order(x, penalty):
    rng = np.random.default_rng(0)
    order = rng.permutation(x.shape[1])
    exact = graphical_lasso(correlate(x), penalty, tolerance=1e-9)
    shuffled = graphical_lasso(correlate(rng.permutation(x)[:, order]), penalty)
    assert_allclose(partial_correlations(shuffled), partial_correlations(exact)[order][:, order], atol=3e-4)


@given(samples(), penalties)
def test_log_det_holds_at_a_loose_tolerance(x, penalty):
    exact = np.linalg.slogdet(graphical_lasso(correlate(x), penalty, tolerance=1e-9).precision)[1]
    loose = graphical_lasso(correlate(x), penalty, tolerance=10 * TOLERANCE)
    assert loose.log_det() == pytest.approx(exact, abs=1e-3 * x.shape[1])


@given(samples(), penalties)
def test_edges_are_the_non_zero_pairs_in_order(x, penalty):
    fit = graphical_lasso(correlate(x), penalty)
    keys, values = fit.edges()
    assert keys.dtype == np.int64
    assert_array_equal(keys, np.flatnonzero(np.triu(fit.precision, 1)))
    assert_allclose(values, partial_correlations(fit).ravel()[keys])
    assert_array_equal(fit.precision, fit.precision.T)


@pytest.mark.parametrize(("features", "penalty"), [(1, 0.1), (2, 1.0), (20, 1.5)])
def test_an_empty_network_has_a_penalised_diagonal(features, penalty):
    fit = graphical_lasso(correlate(np.random.default_rng(0).normal(size=(5, features))), penalty)
    assert len(fit.edges()[0]) == 0
    assert_allclose(fit.precision, np.eye(features) / (1 + penalty), rtol=1e-6)


def test_a_chain_that_stalls_in_single_precision_is_finished_in_double():
    correlation = 0.99 ** np.abs(np.subtract.outer(np.arange(200), np.arange(200)))
    exact = graphical_lasso(correlation, 0.03, tolerance=1e-8)
    found = graphical_lasso(correlation, 0.03)
    assert_allclose(partial_correlations(found), partial_correlations(exact), atol=TOLERANCE)


def test_the_bits_do_not_depend_on_thread_or_memory_layout():
    correlation = correlate(np.random.default_rng(0).normal(size=(30, 90)))
    correlation = (correlation + correlation.T) / 2
    correlation.flags.writeable = False
    copies = [correlation, np.asfortranarray(correlation), np.repeat(correlation, 2, axis=1)[:, ::2]]
    for offset in range(8):
        copies.append(np.empty(correlation.size + offset)[offset:].reshape(correlation.shape))
        copies[-1][:] = correlation
    with ThreadPoolExecutor(2) as pool:
        assert len(set(pool.map(lambda each: graphical_lasso(each, 0.1).precision.tobytes(), copies))) == 1


def test_a_problem_without_a_solution_is_an_error():
    indefinite = np.array([[1, 1, 1], [1, 1, -1], [1, -1, 1.0]])
    with pytest.raises(ConvergenceError, match="larger penalty"):
        graphical_lasso(indefinite, 0.05)


@pytest.mark.parametrize(
    ("correlation", "penalty", "cause"),
    [
        (np.eye(2), 0, "above 0"),
        (np.eye(2), np.nan, "above 0"),
        (np.ones((2, 3)), 0.1, "square"),
        (np.eye(0), 0.1, "square"),
        (np.array([[1, np.nan], [np.nan, 1]]), 0.1, "from -1 to 1"),
        (4 * np.eye(2), 0.1, "from -1 to 1"),
    ],
)
def test_refuses_what_is_not_a_problem(correlation, penalty, cause):
    with pytest.raises(ValueError, match=cause):
        graphical_lasso(correlation, penalty)


@pytest.mark.parametrize(
    ("samples", "features", "penalty"), [(20, 70, 0.3), (300, 30, 0.05), (25, 2100, 0.6), (50, 9, 1e-3)]
)
def test_a_permutations_rough_fit_is_near_the_exact_one(samples, features, penalty):
    rng = np.random.default_rng(features)
    rows = (
        rng.normal(size=(samples, features)) + rng.normal(size=(samples, 3)).repeat(features, axis=1)[:, ::3]
    )
    rows[:, 4] = 0
    exact, rough = np.zeros((2, features**2))
    np.put(exact, *graphical_lasso(correlation_of(rows), penalty, tolerance=1e-6).edges())
    np.put(rough, *rough_edges(rows, penalty))
    assert np.abs(rough - exact).max() < 3e-3  # three times its tolerance, as for the other fits
    assert np.square(rough).sum() == pytest.approx(np.square(exact).sum(), rel=2e-3)
    again = rough_edges(rows, penalty)
    assert np.array_equal(rough[again[0]], again[1])
