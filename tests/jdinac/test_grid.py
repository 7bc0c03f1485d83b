"""Densities from a grid, as large studies have them, beside the exact ones."""

from dataclasses import replace

import numpy as np
import pytest

from netmarker.jdinac.densities import MOST_EXACT, Reference, bandwidths, log_ratios, pair_scores
from netmarker.jdinac.screening import all_pairs, screen

SAMPLES = 1200
SHAPES = {
    "normal": lambda values: values,
    "skewed": lambda values: np.exp(1.5 * values),
    "mostly zero": lambda values: np.floor(np.exp(values) / 2),
    "wild": lambda values: np.tan(values),
}


def reference_of(shape, seed=0):
    rng, is_case = np.random.default_rng(seed), np.arange(SAMPLES) % 3 == 0
    values = rng.normal(size=(SAMPLES, 6))
    values[is_case, 1] = 0.8 * values[is_case, 0] + 0.6 * values[is_case, 1]
    values[is_case, 2] += 0.5
    values[:, 5] = 1
    values = SHAPES[shape](values)
    return Reference(values, is_case, bandwidths(values, is_case, 1.5), 0.5)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("dependence_only", [False, True])
def test_log_ratios_are_close_to_the_exact_ones(shape, dependence_only):
    reference, queries = reference_of(shape), reference_of(shape, 1).values
    exact, gridded = (
        log_ratios(replace(reference, on_grid=on_grid), queries, all_pairs(6), dependence_only)
        for on_grid in (False, True)
    )
    assert np.sqrt(np.square(exact - gridded).mean()) < 0.02
    assert np.abs(exact - gridded).max() < 0.2


@pytest.mark.parametrize("subjects", [SAMPLES, SAMPLES // 2, 7])
def test_scores_leave_out_each_subject_as_the_exact_ones_do(subjects):
    reference, subject = reference_of("normal"), np.random.default_rng(2).permutation(SAMPLES) % subjects
    reference = replace(reference, values=reference.values + np.sin(subject)[:, None] * [0, 0, 0, 2, 2, 0])
    on_grid = replace(reference, on_grid=True)
    exact, gridded = (pair_scores(each, subject, all_pairs(6)) for each in (reference, on_grid))
    np.testing.assert_allclose(gridded, exact, rtol=0.03, atol=0.003)
    assert screen(on_grid, subject, 1, True).tolist() == [[0, 1]]


def test_a_ratio_does_not_depend_on_the_other_queries_and_is_zero_far_away():
    reference = replace(reference_of("skewed"), on_grid=True)
    queries = np.vstack([reference_of("skewed", 1).values[:50], np.full(6, 1e300), np.full(6, -1e9)])
    together = log_ratios(reference, queries, all_pairs(5))
    assert np.array_equal(log_ratios(reference, queries[7:8], all_pairs(5)), together[7:8])
    assert not together[-2:].any()


def test_a_large_studys_model_predicts_the_same_once_it_is_saved(cli, write_study, table, tmp_path):
    train, test = reference_of("normal"), reference_of("normal", 1)
    extra = np.r_[np.arange(SAMPLES), np.arange(2 * MOST_EXACT + 20 - SAMPLES)]
    values = train.values[extra, :5] + np.random.default_rng(3).normal(0, 0.3, (len(extra), 5))
    files = write_study(values, group=np.where(train.is_case[extra], "case", "control"))
    new = write_study(test.values[:, :5], "test_", group=np.where(test.is_case, "case", "control"))
    cli(
        "jdinac",
        **files,
        **new,
        case="case",
        splits=2,
        shape_permutations=0,
        no_report=True,
        out=tmp_path / "fit",
    )
    assert b'"on_grid": true' in np.load(tmp_path / "fit/classifier.npz")["record"].tobytes()
    cli(
        "l1-classify",
        matrix=new["test_matrix"],
        samples=new["test_samples"],
        model=tmp_path / "fit/classifier.npz",
        out=tmp_path / "new",
    )
    fitted, applied = (table(tmp_path / name / "predictions.tsv").probability for name in ("fit", "new"))
    assert list(map(float, fitted[-SAMPLES:])) == list(applied)
    assert table(tmp_path / "fit/pair-edges.tsv").loc[0, ["feature_a", "feature_b"]].tolist() == [
        "F000",
        "F001",
    ]
