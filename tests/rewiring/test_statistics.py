"""The scores of features, the scan, sets and shapes, against their definitions worked out directly."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import rankdata

from netmarker.indeed import scores
from netmarker.indeed.networks import fit_together
from netmarker.indeed.permutation import PermutationTest
from netmarker.indeed.scores import NullScores, against_permutations
from netmarker.indeed.standardise import network_data
from netmarker.rewiring.modules import find_modules
from netmarker.rewiring.scan import Scan
from netmarker.rewiring.set_networks import FeatureSet, SetNetworks
from netmarker.rewiring.sets import SetTest
from netmarker.rewiring.shift import set_shifts
from netmarker.settings import Design, Permutation
from netmarker.simulate.scenarios import simulate
from netmarker.study.design import contrast
from netmarker.study.study import Study

DESIGN = Design(case="case")


def data_of(study):
    return network_data(contrast(study, DESIGN))


def study_of(values):
    """The first half are the cases."""
    sheet = pd.DataFrame({"group": np.repeat(["case", "control"], len(values) // 2)})
    ids = [f"F{index:04}" for index in range(values.shape[1])]
    return Study(values, sheet.rename(index="S{:04}".format), pd.DataFrame(index=ids))


def blocks(count, size):
    return [FeatureSet(f"{each:03}", "set", np.arange(size) + each * size) for each in range(count)]


def null_of(rows, observed):
    draws = (NullScores.of(index, row, observed) for index, row in enumerate(rows))
    return sum(draws, NullScores.empty(len(observed)))


def test_a_features_rewiring_sums_its_edges(study):
    network = PermutationTest(data_of(study), {"case": 0.2, "control": 0.2}, Permutation(200)).run()
    ends = network.edges.melt("delta", ["feature_a", "feature_b"], value_name="feature")
    expected = (ends.delta**2).groupby(ends.feature).sum() ** 0.5
    found = network.rewiring.set_index("feature")
    np.testing.assert_allclose(found.rewiring, expected.reindex(found.index, fill_value=0))
    assert {"F01", "F16", "F31", "F46"} <= set(found.index[found.q_value <= 0.1])


@pytest.mark.parametrize(("features", "samples"), [(2, 20), (7, 40), (300, 30), (2500, 12)])
def test_the_scan_equals_the_two_correlation_matrices(features, samples):
    values = np.random.default_rng(features).normal(size=(samples, features))
    scan = Scan(network_data(contrast(study_of(values), DESIGN), as_published=True), Permutation(5))
    delta = np.subtract(*(np.corrcoef(half.T) for half in np.split(values, 2)))
    table = scan.judge(scan.tally())[0].sort_index()
    np.testing.assert_allclose(table.rewiring, np.sqrt((delta**2).sum(axis=1)))
    places, deltas = scan.partners()
    assert not (places == np.arange(features)[:, None]).any()
    np.testing.assert_allclose(deltas, np.take_along_axis(delta, places, 1), atol=1e-5)
    np.testing.assert_allclose(
        np.abs(deltas), -np.sort(-np.abs(delta))[:, : min(10, features - 1)], atol=1e-5
    )


def test_the_scan_and_the_edge_test_share_their_permutations(study):
    scan, settings = Scan(data_of(study), Permutation(50)), Permutation(50, association="pearson")
    dense = PermutationTest(data_of(study), {}, settings).run()
    pd.testing.assert_frame_equal(scan.judge(scan.tally())[0], dense.rewiring, atol=1e-3)


def test_the_scan_finds_a_dense_module_that_was_cut_loose():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(120, 400))
    values[60:, :12] += 2 * rng.normal(size=(60, 1))
    scan = Scan(data_of(study_of(values)), Permutation(200))
    assert sorted(scan.judge(scan.tally())[0].query("q_value <= 0.01").index) == list(range(12))
    assert (scan.partners()[0][:12, :5] < 12).all()


@settings(max_examples=10)
@given(st.lists(st.integers(2, 70), min_size=1, max_size=5), st.integers(6, 50), st.booleans())
def test_a_sets_score_is_that_of_its_own_networks(sizes, samples, hub):
    rng = np.random.default_rng(samples)
    groups = [rng.normal(size=(count, 80)) + rng.normal(size=(count, 1)) for count in (samples, samples + 7)]
    sets = [
        FeatureSet("", "regulator" if hub else "set", rng.choice(80, size, replace=False)) for size in sizes
    ]
    networks = SetNetworks(sets, np.full((len(sets), 2), [0.3, 0.2]))
    found = networks.scores(networks.squares(groups, np.full(2, 2.0)))
    for index, each in enumerate(sets):
        for row, association in enumerate(("partial", "pearson")):
            both = fit_together([rows[:, each.members] for rows in groups], (0.3, 0.2), association)
            delta = np.subtract(*both.weights[:, 0])
            counted = delta[both.keys < len(each.members)] if hub else delta
            tolerance = {"abs": 1e-5} if row else {"rel": 0.03, "abs": 0.01}
            assert found[row, index] == pytest.approx(np.linalg.norm(counted), **tolerance)


def test_one_rewired_set_stands_out_and_names_its_leaders():
    rng = np.random.default_rng(1)
    values = rng.normal(size=(200, 400))
    values[:100, 11] += 1.5 * values[:100, 13]
    values[:100, 30:40] += 0.5
    data, sets = data_of(study_of(values)), blocks(40, 10)
    test = SetTest(data, sets, (), Permutation(200))
    table = test.table([test.tally()]).join(set_shifts(data, sets, DESIGN))
    assert list(table.index[table.relative_q_value <= 0.1]) == list(table.index[table.q_value <= 0.05]) == [1]
    assert sorted(table.leading[1]) == ["F0011", "F0013"]
    assert list(table.index[table.shift_q_value <= 0.01]) == [3]
    assert table["shift"][3] == pytest.approx(
        np.subtract(*np.split(values / values.std(axis=0), 2))[:, 30:40].mean()
    )


def test_where_everything_is_rewired_no_set_stands_out_by_its_size():
    rng = np.random.default_rng(2)
    values = rng.normal(size=(160, 300))
    values[:80] += rng.normal(size=(80, 1))
    sets = [
        FeatureSet(str(size), "set", np.sort(rng.choice(300, size, replace=False))) for size in range(6, 66)
    ]
    test = SetTest(data_of(study_of(values)), sets, (), Permutation(40))
    table = test.table([test.tally()])
    assert (table.q_value <= 0.05).all()
    assert (table.relative_q_value > 0.1).all()
    assert abs(table["size"].corr(table.relative_p_value, "spearman")) < 0.25


def test_correlated_members_do_not_make_a_set_rewired_or_shifted():
    rng = np.random.default_rng(3)
    values = rng.normal(size=(60, 1000)) + np.repeat(rng.normal(size=(60, 100)), 10, axis=1)
    data, sets = data_of(study_of(values)), blocks(100, 10)
    test = SetTest(data, sets, (), Permutation(99))
    table = test.table([test.tally()]).join(set_shifts(data, sets, DESIGN))
    assert (table.filter(like="p_value") <= 0.05).mean().max() <= 0.1


def test_modules_are_the_correlated_blocks_and_a_shift_follows_their_signs():
    rng = np.random.default_rng(4)
    factors = rng.normal(size=(200, 4)) + np.repeat([[1, 0, 0, 0], [0, 0, 0, 0]], 100, axis=0)
    values = (rng.normal(size=(200, 32)) + np.repeat(factors, 8, axis=1)) * np.tile([1, -1], 16)
    modules = find_modules(data := data_of(study_of(values)), 5, 500)
    assert [each.members.tolist() for each in modules] == [each.members.tolist() for each in blocks(4, 8)]
    assert list(set_shifts(data, modules, DESIGN).shift_q_value < 0.001) == [True, False, False, False]


def test_a_change_of_shape_sums_four_correlations():
    study = simulate("jdinac-4", 6, 50).train
    ranks = [
        (rankdata(study.values[study.samples.group == each], axis=0) - 25.5) for each in ("case", "control")
    ]
    squares = np.subtract(*(np.corrcoef(np.hstack([each, each**2]).T) for each in ranks)) ** 2
    expected = np.sqrt(squares.reshape(2, 6, 2, 6).sum(axis=(0, 2)))[np.triu_indices(6, 1)]
    edges = PermutationTest(data_of(study), {}, Permutation(99, association="shape")).run().edges
    np.testing.assert_allclose(edges.sort_values(["feature_a", "feature_b"]).delta, expected)
    assert list(edges.change[:3]) == ["shape"] * 3
    assert edges.p_value[0] == 0.01  # one-sided


@pytest.mark.parametrize("scenario", ["jdinac-1", "jdinac-2", "jdinac-3", "jdinac-4"])
def test_the_shape_test_finds_changed_relations_and_not_changed_variances(scenario):
    simulation = simulate(scenario, 40, 100)
    edges = PermutationTest(data_of(simulation.train), {}, Permutation(100, association="shape")).run().edges
    called = set(edges[edges.q_value <= 0.05].set_index(["feature_a", "feature_b"]).index)
    if scenario == "jdinac-3":
        assert not called
    else:
        assert 2 * len(called & set(simulation.pairs)) / (len(called) + len(simulation.pairs)) >= 0.9


def test_a_feature_with_two_values_has_no_curve_and_does_no_harm():
    values = np.random.default_rng(5).normal(size=(40, 5))
    values[:, 0] = np.arange(40) % 2
    network = PermutationTest(data_of(study_of(values)), {}, Permutation(50, association="shape")).run()
    assert np.isfinite(network.edges.delta).all()
    assert network.global_p > 0.05


def test_permutations_past_the_kept_ones_refine_only_the_p_values(monkeypatch):
    monkeypatch.setattr(scores, "KEPT_PERMUTATIONS", 20)
    rows, observed = np.random.default_rng(6).random((99, 5)), np.full(5, 2.0)
    few, many = (against_permutations(observed, null_of(each, observed)) for each in (rows[:20], rows))
    assert len(null_of(rows, observed).kept) == 20
    assert list(many.p_value) == [0.01] * 5
    pd.testing.assert_frame_equal(few.drop(columns="p_value"), many.drop(columns="p_value"))


def test_q_values_hold_their_rate_among_strongly_dependent_scores():
    rng, found = np.random.default_rng(7), []
    for _ in range(300):
        rows = 10 + rng.normal(size=(60, 50)) + 2 * rng.normal(size=(60, 1))
        found.append((against_permutations(rows[0], null_of(rows[1:], rows[0])).q_value <= 0.1).any())
    assert np.mean(found) <= 0.12


def test_floors_that_differ_by_chance_are_left_alone_for_plain_correlations():
    values = np.random.default_rng(8).normal(size=(200, 60))
    values[:100, 0] -= 1.5
    groups = contrast(study_of(np.maximum(values, -0.5)), DESIGN)
    before, after = (
        np.subtract(*((half == half.min(axis=0)).mean(axis=0) for half in np.split(each, 2)))
        for each in (groups.study.values, network_data(groups, plain=True).evened)
    )
    assert before[0] > 0.4 > 0.1 > abs(after[0])
    assert np.abs(after[1:]).mean() > np.abs(before[1:]).mean() / 3


def test_a_covariate_does_not_order_the_ties_of_sparse_features():
    rng = np.random.default_rng(9)
    study = study_of(np.maximum(rng.normal(size=(120, 30)), 0.8))
    study.samples["age"] = rng.normal(size=120).astype(str)
    data = network_data(contrast(study, Design(case="case", covariates=("age",))))
    for association in ("spearman", "shape"):
        network = PermutationTest(data, {}, Permutation(99, association=association)).run()
        assert network.edges.pcor_case.abs().max() < 0.6
        assert network.global_p > 0.05
