import itertools
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import spearmanr

from netmarker.indeed.networks import fit_network
from netmarker.indeed.null import LabelNull
from netmarker.indeed.penalty import choose_penalty
from netmarker.indeed.permutation import PermutationTest
from netmarker.indeed.standardise import network_data
from netmarker.parallel import stream
from netmarker.settings import Design, Penalty, Permutation
from netmarker.simulate.rewired import shared_edges
from netmarker.simulate.scenarios import simulate
from netmarker.study.design import contrast

LAMBDAS = {"case": 0.15, "control": 0.15}


def data_of(study, **design):
    return network_data(contrast(study, Design(case="case", **design)))


def compare(study, permutations=60, design=None, **options):
    return PermutationTest(
        data_of(study, **design or {}), LAMBDAS, Permutation(permutations, **options)
    ).run()


def test_finds_the_planted_edges():
    simulation = simulate("rewired", 35, 200)
    network = compare(simulation.train, 200)
    found = network.edges[network.edges.q_value <= 0.05].set_index(["feature_a", "feature_b"])
    assert set(simulation.pairs) <= set(found.index)
    assert len(found) <= len(simulation.pairs) + 3
    assert list(found.change[[("F01", "F02"), ("F16", "F17"), ("F31", "F32")]]) == [
        "gained",
        "lost",
        "flipped",
    ]
    assert network.global_p == 1 / 201


def test_few_relabellings_are_enumerated_and_match_a_direct_count():
    data = data_of(simulate("rewired", 5, 4).train)
    network = PermutationTest(data, LAMBDAS, Permutation()).run()
    every, null = np.arange(25), LabelNull(data)
    labels = null.relabelling.others()
    # Centring leaves three rows in each group.
    assert {tuple(np.flatnonzero(each)) for each in labels} == set(
        list(itertools.combinations(range(6), 3))[1:]
    )
    drawn = [null.draw(each, stream(1, "permutation", index)) for index, each in enumerate(labels)]
    deltas = [
        fit_network(case, 0.15).at(every) - fit_network(control, 0.15).at(every)
        for case, control in [(data.of_group(0), data.of_group(1)), *drawn]
    ]
    deltas = np.array(deltas)
    observed, others = deltas[0], np.abs(deltas[1:])
    assert network.exact
    assert network.global_p == pytest.approx(((deltas**2).sum(axis=1) >= (observed**2).sum() - 1e-9).mean())
    sizes = np.abs(observed[observed != 0])
    rates = np.array([((others >= size - 1e-9).sum() + 1) / 19 / (sizes >= size).sum() for size in sizes])
    for edge in network.edges.itertuples():
        key = data.features.index(edge.feature_a) * 5 + data.features.index(edge.feature_b)
        tail = min((deltas[:, key] >= edge.delta - 1e-9).mean(), (deltas[:, key] <= edge.delta + 1e-9).mean())
        assert edge.p_value == pytest.approx(min(1, 2 * tail))
        assert edge.q_value == pytest.approx(min(1, rates[sizes <= abs(edge.delta)].min()))


def test_only_the_papers_null_calls_shared_edges():
    studies, called = [simulate("null", 60, 60, seed).train for seed in range(5)], {}
    shared = [(f"F{a + 1:02}", f"F{b + 1:02}") for a, b in shared_edges(60)]
    for null in ("labels", "within-group"):
        tables = [
            compare(study, 100, null=null).edges.set_index(["feature_a", "feature_b"]) for study in studies
        ]
        called[null] = np.mean([edges.p_value.reindex(shared) < 0.05 for edges in tables])
    assert called["labels"] < 0.1 < called["within-group"]


@settings(max_examples=8)
@given(st.integers(0, 1000))
def test_order_and_units_do_not_matter(seed):
    study, rng = simulate("rewired", 12, 25).train, np.random.default_rng(seed)
    rescaled = replace(study, values=(study.values + rng.normal(size=12)) * rng.choice([1e-6, 1, 1e6], 12))
    shuffled = rescaled.take_samples(rng.permutation(50)).take_features(rng.permutation(12))
    assert (
        choose_penalty(data_of(shuffled), Penalty()).lambdas
        == choose_penalty(data_of(study), Penalty()).lambdas
    )
    pd.testing.assert_frame_equal(compare(shuffled, 20).edges, compare(study, 20).edges, atol=1e-5)


def test_plain_correlations(study):
    study = study.take_features(np.arange(6))
    cases = study.values[study.samples.group == "case"]
    for association, expected in (("pearson", np.corrcoef(cases.T)), ("spearman", spearmanr(cases)[0])):
        edges = compare(study, association=association).edges.sort_values(["feature_a", "feature_b"])
        np.testing.assert_allclose(edges.pcor_case, expected[np.triu_indices(6, 1)])


def test_a_shard_that_missed_a_faint_edge_only_raises_its_p_value(study):
    test = PermutationTest(data_of(study.take_features(np.arange(10))), LAMBDAS, Permutation(50))
    whole = test.tally()
    short = replace(
        whole, **{name: getattr(whole, name)[1:] for name in ("keys", "above", "below", "pooled")}
    )
    expected, found = (
        test.join([tally]).edges.set_index(["feature_a", "feature_b"]).sort_index()
        for tally in (whole, short)
    )
    assert found.p_value.iloc[0] == 1 > expected.p_value.iloc[0]
    assert list(found.p_value[1:]) == list(expected.p_value[1:])


def test_unusable_features_are_left_out_and_named(study):
    values = study.values.copy()
    values[:80, 0], values[100:, 1], values[::9, 2] = 3.0, np.nan, np.nan
    data = data_of(replace(study, values=values))
    assert data.left_out == {"F01": "constant in 'case'", "F02": "mostly missing in 'control'"}
    assert "'F01'" in " ".join(data.notes)
    assert np.isfinite(data.values).all()


@pytest.mark.parametrize("fault", ["floor", "gaps", "covariate"])
def test_what_is_no_rewiring_does_not_read_as_one(fault):
    study, rng = simulate("null", 10, 1500).train, np.random.default_rng(0)
    values, sheet, design = study.values.copy(), study.samples, {}
    if fault == "floor":
        values[:1500] -= 2
        values = np.maximum(values, -1.5)
    elif fault == "gaps":
        values[:1500][rng.random((1500, 10)) < 0.4] = np.nan
    else:
        dose = rng.normal(size=3000) * np.repeat([2, 0.5], 1500)
        values, sheet, design = (
            values + dose[:, None],
            sheet.assign(dose=dose.astype(str)),
            {"covariates": ("dose",)},
        )
    assert compare(replace(study, values=values, samples=sheet), 99, design).global_p > 0.02


def test_the_shared_penalty_is_the_geometric_mean(study):
    data = data_of(study.take_samples(np.arange(55, 160)).take_features(np.arange(20)))
    own = choose_penalty(data, Penalty(separate_lambdas=True)).lambdas
    assert own["case"] > own["control"]
    assert choose_penalty(data, Penalty()).lambdas["case"] == pytest.approx(
        (own["case"] * own["control"]) ** 0.5, 5e-3
    )


def test_an_outlier_does_not_shrink_the_rest_of_its_group(study):
    values = study.values.copy()
    values[0] *= 10
    before, after = (
        data_of(each).values[1:80].std(axis=0) for each in (study, replace(study, values=values))
    )
    assert np.median(after / before) > 0.93


def test_the_names_and_order_of_the_groups_do_not_change_the_penalty():
    study = simulate("rewired", 12, 25).train
    curves = choose_penalty(data_of(study), Penalty()).curves
    renamed = replace(study, samples=study.samples.replace({"case": "tumour", "control": "case"}))
    again = choose_penalty(data_of(renamed), Penalty()).curves
    np.testing.assert_allclose(again["tumour"].loss, curves["case"].loss, rtol=1e-5)
    np.testing.assert_allclose(again["case"].loss, curves["control"].loss, rtol=1e-5)
