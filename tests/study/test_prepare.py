from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

from netmarker.errors import InputError
from netmarker.settings import Recipe
from netmarker.study import normaliser
from netmarker.study import prepare as preparing
from netmarker.study.normaliser import require_logged
from netmarker.study.prepare import as_raw, prepare
from netmarker.study.study import Study

RNG = np.random.default_rng(0)
COUNTS = RNG.poisson(np.exp(RNG.normal(RNG.normal(1, 2, 40), 1, (30, 40)))).astype(float)
NORMAL = RNG.normal(size=(60, 50))
NAN = np.nan


def study_of(values):
    values = np.array(values, dtype=float)
    rows, columns = (
        [f"{letter}{i:02}" for i in range(n)] for letter, n in zip("sf", values.shape, strict=True)
    )
    return Study(values, pd.DataFrame(index=rows), pd.DataFrame(index=columns))


def prepared(values, **recipe):
    return prepare(study_of(values), Recipe(**recipe))


@pytest.mark.parametrize(
    ("recipe", "values", "expected"),
    [
        ({}, [[1, NAN], [0, -2]], [[1, NAN], [0, -2]]),
        ({"transform": "log2"}, [[4, 0], [-1, 16], [8, NAN]], [[2, 3], [1, 4], [3, NAN]]),
        ({"transform": "log-cpm"}, [[0, 199]], np.log2([[2500, 997500]])),
        ({"transform": "clr"}, [[0, 2, 4]], np.log([[0.5, 1, 2]])),
        (
            {"transform": "rank-normal"},
            [[9], [1], [1], [NAN]],
            stats.norm.ppf([[5 / 6], [1 / 3], [1 / 3], [NAN]]),
        ),
        ({"normalise": "total"}, [[1, 3], [4, 4], [30, 10]], [[2, 6], [4, 4], [6, 2]]),
        ({"normalise": "median"}, [[0, 1, 3], [0, 2, 6], [4, 8, 99]], [[0, 2, 6], [0, 2, 6], [2, 4, 49.5]]),
        ({"normalise": "pqn"}, [[1, 2, 3], [1, 2, 3], [2, 4, 60]], [[1, 2, 3], [1, 2, 3], [1, 2, 30]]),
        ({"impute": "median"}, [[1], [2], [9], [NAN]], [[1], [2], [9], [2]]),
        ({"impute": "half-minimum", "zero_as_missing": True}, [[4], [0]], [[4], [2]]),
        ({"impute": "half-minimum", "transform": "log2"}, [[8], [NAN]], [[3], [2]]),
    ],
)
def test_values(recipe, values, expected):
    np.testing.assert_allclose(prepared(values, **recipe).study.values, expected, atol=1e-12)


@pytest.mark.parametrize(
    ("recipe", "dropped"),
    [
        ({"max_missing": 0.25}, ["f00"]),
        ({"max_zeros": 0.3}, ["f01"]),
        ({"min_prevalence": 0.6}, ["f00", "f01", "f03"]),
        ({"min_variance": 0.1}, ["f02"]),
        ({"top_variable": 2}, ["f00", "f02"]),
    ],
)
def test_filters(recipe, dropped):
    values = [[NAN, 0, 5, 1], [NAN, 0, 5, 0], [1, 9, 5, NAN], [2, 9, 5, 30]]
    assert list(prepared(values, **recipe).dropped_features) == dropped


def test_the_transform_sees_all_features():
    chosen = prepare(study_of(COUNTS), Recipe(transform="clr"), ["f03", "f07"]).study
    np.testing.assert_array_equal(chosen.values, prepared(COUNTS, transform="clr").study.values[:, [3, 7]])
    np.testing.assert_array_equal(chosen.zeros, COUNTS[:, [3, 7]] == 0)


def test_zeros_are_found_in_a_table_that_came_transformed():
    again = prepared(prepared(COUNTS, transform="clr").study.values).study
    np.testing.assert_array_equal(again.zeros, COUNTS == 0)
    assert prepared(NORMAL).study.zeros is None


def test_sparse_blocks_give_the_dense_result(monkeypatch):
    recipe = Recipe(normalise="pqn", transform="log2", top_variable=9, max_zeros=0.6)
    expected = prepare(study_of(COUNTS), recipe).study
    monkeypatch.setattr(normaliser, "_BLOCK_CELLS", 170)
    found = prepare(replace(as_raw(study_of(COUNTS)), matrix=sparse.csr_array(COUNTS)), recipe).study
    assert found.feature_ids == expected.feature_ids
    np.testing.assert_array_equal(found.values, expected.values)


@pytest.mark.parametrize("transform", ["log2", "clr", "rank-normal"])
def test_one_new_sample_is_prepared_as_in_training(transform):
    values = np.where(np.arange(COUNTS.size).reshape(COUNTS.shape) % 17 == 0, NAN, COUNTS)
    made = prepared(values, transform=transform, normalise="pqn", impute="median", top_variable=20)
    one = study_of(values).take_samples(np.array([4])).take_features(np.arange(40)[::-1])
    np.testing.assert_array_equal(made.preparation.apply(as_raw(one)).values, made.study.values[[4]])


def test_a_selection_of_features_cannot_be_normalised():
    made = prepared(COUNTS, transform="clr")
    with pytest.raises(InputError, match="whole table"):
        made.preparation.apply(as_raw(study_of(COUNTS).take_features(np.arange(3))))


def test_an_empty_sample_is_dropped():
    assert prepared([[0, 0], [1, 2]], transform="clr").dropped_samples == {"s00": "no positive value"}


def test_too_many_cells_are_refused(monkeypatch):
    monkeypatch.setattr(preparing, "MAX_CELLS", 1000)
    with pytest.raises(InputError, match="`top_variable`"):
        prepared(COUNTS)


@pytest.mark.parametrize(
    "values",
    [
        COUNTS,
        COUNTS / COUNTS.sum(axis=1, keepdims=True),
        np.exp(NORMAL) * 1e5,
        np.exp(NORMAL / 3 + np.arange(50) / 5) - 30,
    ],
)
def test_unlogged_values_are_refused_unless_insisted_on(values):
    with pytest.raises(InputError, match=r"log2.*log-cpm.*clr"):
        require_logged(as_raw(study_of(values)))
    require_logged(prepare(study_of(values), Recipe(transform="none")).study)


@pytest.mark.parametrize(
    "values",
    [
        NORMAL * 1e6,
        (NORMAL * 1e6).round(),
        (NORMAL + 9) * 1e6,
        (NORMAL + 9) * np.resize([1e-6, 1, 1e6], 50),
        np.log1p(COUNTS),
    ],
)
def test_logged_values_pass_in_any_units(values):
    assert require_logged(as_raw(study_of(values))) is None
