import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from netmarker.jdinac import screening
from netmarker.jdinac.ensemble import fit_ensemble
from netmarker.jdinac.pairs import mean_log_ratios
from netmarker.jdinac.splits import estimate_densities, make_split
from netmarker.settings import Design, Kernel, Selection
from netmarker.simulate.jdinac import SCENARIOS
from netmarker.simulate.scenarios import simulate
from netmarker.study.design import contrast

KERNEL = Kernel(splits=6, max_pairs=60)


def groups_of(scenario, features, per_group):
    return contrast(simulate(scenario, features, per_group).train, Design(case="case"))


def with_values(groups, values):
    return replace(groups, study=replace(groups.study, values=values))


def heavy_pairs(groups, kernel=KERNEL):
    pairs, weights = fit_ensemble(groups, estimate_densities(groups, kernel), Selection()).weights()
    return pairs[weights > kernel.splits / 2].tolist()


def test_pairs_with_no_correlation_are_found_and_classify():
    groups = groups_of("jdinac-4", 20, 150)
    test = contrast(simulate("jdinac-4", 20, 150).test, Design(case="case"))
    ensemble = fit_ensemble(groups, estimate_densities(groups, KERNEL), Selection())
    pairs, weights = ensemble.weights()
    assert pairs[weights > 3].tolist() == [[j, j + 10] for j in range(10)]
    probabilities = ensemble.probabilities(test.study.values, test.covariates)
    assert ((probabilities > 0.5) == test.is_case).mean() > 0.93
    assert ensemble.probabilities(test.study.values[7:8], test.covariates[7:8]) == probabilities[7]


def test_noise_gives_no_heavy_pair():
    assert heavy_pairs(groups_of("null", 20, 60)) == []


def test_a_covariate_removes_the_edges_that_only_reflect_it():
    rng = np.random.default_rng(0)
    groups = groups_of("null", 8, 200)
    values = rng.normal(size=(400, 8))
    old = rng.random(400) < np.where(groups.is_case, 0.9, 0.1)
    for (i, j), rows in (((0, 1), old), ((2, 3), groups.is_case)):
        values[:, j] = np.where(rows, 0.9, -0.9) * values[:, i] + np.sqrt(0.19) * values[:, j]
    groups = with_values(groups, values)
    plain, adjusted = heavy_pairs(groups), heavy_pairs(replace(groups, covariates=old[:, None].astype(float)))
    assert [0, 1] in plain
    assert [0, 1] not in adjusted
    assert [2, 3] in plain
    assert [2, 3] in adjusted


def test_dependence_only_ignores_a_feature_that_differs_alone():
    groups = groups_of("jdinac-4", 7, 120)
    groups = with_values(groups, groups.study.values + 2.5 * np.outer(groups.is_case, np.arange(7) == 6))
    assert any(6 in pair for pair in heavy_pairs(groups))
    assert heavy_pairs(groups, replace(KERNEL, dependence_only=True)) == [[0, 3], [1, 4], [2, 5]]


def test_the_regression_half_has_no_part_in_screening():
    groups = groups_of("jdinac-2", 24, 30)
    split = make_split(groups, KERNEL, 0)
    values = groups.study.values.copy()
    values[~split.in_density] = np.random.default_rng(0).normal(size=(30, 24))
    again = make_split(with_values(groups, values), KERNEL, 0)
    assert np.array_equal(split.pairs, again.pairs)
    assert np.array_equal(split.bandwidths, again.bandwidths)


def test_halves_are_stratified_complementary_and_keep_subjects_whole():
    groups = replace(groups_of("null", 10, 20), subjects=np.arange(40) // 2)
    halves = np.array([split.in_density for split in estimate_densities(groups, KERNEL).splits])
    assert np.array_equal(halves[::2], ~halves[1::2])
    assert np.array_equal(halves[:, ::2], halves[:, 1::2])
    assert (halves[:, groups.is_case].sum(axis=1) == 10).all()
    assert len(np.unique(halves, axis=0)) == 6


def test_cross_fitted_ratios_owe_nothing_to_a_samples_own_kernel():
    groups = groups_of("null", 20, 40)
    densities, pairs = estimate_densities(groups, KERNEL), screening.all_pairs(20)
    crossed, own = (mean_log_ratios(groups, densities, pairs, rows) for rows in (None, groups.study.values))
    assert abs(crossed[groups.is_case].mean() - crossed[~groups.is_case].mean()) < 0.05
    assert own[groups.is_case].mean() - own[~groups.is_case].mean() > 0.15


def test_screening_never_holds_all_pairs(monkeypatch):
    monkeypatch.setattr(screening, "TILE", 100)
    groups = groups_of("jdinac-2", 2000, 6)
    tracemalloc.start()
    split = make_split(groups, KERNEL, 0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(split.pairs) == 60
    assert peak < 4 * 2000 * 1999 / 2


@pytest.mark.parametrize(
    ("name", "pairs", "control", "case"),
    [("jdinac-1", 50, -0.5, 0.5), ("jdinac-2", 90, 0, 0.7), ("jdinac-3", 90, 0.6, 3)],
)
def test_scenarios_have_the_papers_covariances(name, pairs, control, case):
    values, is_case, truth = SCENARIOS[name](24, 20_000, np.random.default_rng(0))
    assert len(truth) == pairs
    for rows, expected in ((~is_case, control), (is_case, case)):
        covariance = np.cov(values[rows].T)
        np.testing.assert_allclose(covariance[tuple(truth.T)], expected, atol=0.04, rtol=0.04)
        np.testing.assert_allclose(covariance[0, :5], [1, 0.5, 0.25, 0.125, 0], atol=0.07)


@pytest.mark.parametrize("name", ["jdinac-4", "jdinac-exponential", "jdinac-variance"])
def test_curved_scenarios_differ_in_dependence_alone(name):
    values, is_case, truth = SCENARIOS[name](2, 20_000, np.random.default_rng(0))
    case, control = values[is_case], values[~is_case]
    assert truth.tolist() == [[0, 1]]
    np.testing.assert_allclose(*(np.quantile(x, [0.1, 0.5, 0.9], axis=0) for x in (case, control)), atol=0.15)
    assert np.corrcoef(case[:, 0], case[:, 1] ** 2)[0, 1] > 0.3
    assert abs(np.corrcoef(control[:, 0], control[:, 1] ** 2)[0, 1]) < 0.03
