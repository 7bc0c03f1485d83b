import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import norm

from netmarker.jdinac import densities, screening
from netmarker.jdinac.densities import Reference, bandwidths, log_ratios, pair_scores
from netmarker.jdinac.screening import all_pairs, screen


def reference_of(values, is_case):
    return Reference(values, is_case, bandwidths(values, is_case, 1.5), 0.5)


@pytest.fixture
def reference():
    """Unequal classes, with a shift, wild units, ties at a floor, and two close outliers."""
    rng = np.random.default_rng(0)
    values, is_case = rng.normal(size=(45, 24)), np.arange(45) % 3 == 0
    values[is_case, 0] += 2
    values[:, 1] = 1e9 + 1e3 * values[:, 1]
    values[:, 2] = np.maximum(values[:, 2], 0.9)
    values[:2, 3] = 5000.1, 5000.4
    return reference_of(values, is_case)


def direct_ratios(reference, query, pair, rows=slice(None)):
    """The whole and the marginal log ratio, from sums of normal densities in the data's own units."""
    values, is_case, widths = reference.values[rows], reference.is_case[rows], reference.bandwidths[:, pair]
    floor = reference.pseudo_count / (len(reference.values) / 2) / (2 * np.pi * np.sqrt(widths.prod()))
    kernels = [
        norm.pdf(query[pair], values[member][:, pair], width)
        for member, width in zip((is_case, ~is_case), widths, strict=True)
    ]
    f, g = (np.array([each.prod(axis=1).mean(), each.mean(axis=0).prod()]) + floor for each in kernels)
    return np.log(f / g)


@pytest.mark.parametrize("dense_share", [0, 1])
def test_log_ratios_equal_a_direct_sum(reference, monkeypatch, dense_share):
    monkeypatch.setattr(densities, "DENSE_SHARE", dense_share)
    monkeypatch.setattr(densities, "CELLS", 1000)
    queries = reference.values[:8] + np.random.default_rng(1).normal(size=(8, 24)) * reference.bandwidths[0]
    pairs = all_pairs(6)
    expected = np.array([[direct_ratios(reference, query, pair) for pair in pairs] for query in queries])
    assert np.abs(expected).max() > 1
    np.testing.assert_allclose(log_ratios(reference, queries, pairs), expected[..., 0], rtol=0, atol=1e-5)
    dependence = log_ratios(reference, queries, pairs, dependence_only=True)
    np.testing.assert_allclose(dependence, expected[..., 0] - expected[..., 1], rtol=0, atol=1e-5)


def test_scores_leave_out_the_whole_subject(reference):
    subjects, pair = np.arange(45) // 2, np.array([0, 2])
    ratios = np.array(
        [
            direct_ratios(reference, reference.values[row], pair, subjects != subjects[row])
            for row in range(45)
        ]
    )
    expected = ratios[reference.is_case].mean(axis=0) - ratios[~reference.is_case].mean(axis=0)
    np.testing.assert_allclose(np.ravel(pair_scores(reference, subjects, pair[None])), expected, atol=1e-5)


def test_bandwidth_is_silvermans():
    values = np.array([1.0, 2, 4, 8, 16, 2, 3, 5, 7, 11])[:, None]
    # R: bw.nrd0(c(1, 2, 4, 8, 16)), bw.nrd0(c(2, 3, 5, 7, 11))
    np.testing.assert_allclose(bandwidths(values, np.arange(10) < 5, 1).ravel(), [2.9207539, 1.9471692], 1e-6)


@pytest.mark.parametrize("dependence_only", [False, True])
def test_tiles_keep_the_pairs_that_scoring_each_pair_keeps(reference, monkeypatch, dependence_only):
    monkeypatch.setattr(screening, "TILE", 7)
    subjects, pairs = np.arange(45) // 2, all_pairs(24)
    score, marginal = pair_scores(reference, subjects, pairs)
    kept = screen(reference, subjects, 20, dependence_only)
    assert np.array_equal(kept, screen(reference, subjects, 20, dependence_only, among=pairs))
    rankings = [(score - marginal, 20)] if dependence_only else [(score - marginal, 10), (score, 10)]
    best = {tuple(pairs[place]) for by, count in rankings for place in np.argsort(-by)[:count]}
    assert len(kept) == 20
    assert best <= set(map(tuple, kept))


def test_a_shift_is_marginal_and_a_changed_correlation_is_not():
    rng = np.random.default_rng(2)
    values, is_case = rng.normal(size=(1500, 4)), np.arange(1500) < 750
    values[is_case, 0] += 1.5
    values[is_case, 3] = 0.9 * values[is_case, 2] + np.sqrt(0.19) * values[is_case, 3]
    score, marginal = pair_scores(reference_of(values, is_case), np.arange(1500), np.array([[0, 1], [2, 3]]))
    assert (score > 0.5).all()
    np.testing.assert_allclose(marginal / score, [1, 0], atol=0.1)


AWKWARD = st.sampled_from([0.0, 0.0, 0.0, 1.0, -2.0, 1e-200, 1e-9, 1e9, 1e200]) | st.floats(-5, 5)


@given(arrays(float, (8, 3), elements=AWKWARD), arrays(float, (3, 3), elements=AWKWARD))
def test_ties_constants_and_outliers_stay_finite(values, queries):
    reference = reference_of(values, np.arange(8) < 4)
    assert np.isfinite(log_ratios(reference, queries, all_pairs(3), dependence_only=True)).all()
    assert np.isfinite(pair_scores(reference, np.arange(8), all_pairs(3))).all()
