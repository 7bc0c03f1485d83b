from dataclasses import replace

import numpy as np
import pytest

from netmarker.errors import InputError
from netmarker.indeed.expression import differential_expression
from netmarker.settings import Design, Expression
from netmarker.simulate.scenarios import simulate

CASE = Design(case="case")
PAIRED = replace(CASE, pair="subject")
SURVIVAL = Design(time="time", event="event")


@pytest.fixture(scope="module")
def awkward(study):
    """The study as the R script alters it: gaps, ties, pairs and a third grouping."""
    study = study.take_features(np.arange(8))
    study.values[2::7, 1] = np.nan
    study.values[:, 3] = study.values[:, 3].round()
    sheet = study.samples.assign(
        time=study.samples.time.astype(float).round().astype(str),
        subject=np.tile(np.arange(80), 2).astype(str),
        arm=np.resize(list("abc"), 160),
    )
    return replace(study, samples=sheet)


def run(study, design, test=None):
    return differential_expression(study, design, Expression(test)).table.sort_index()


@pytest.mark.parametrize(
    ("name", "test", "design"),
    [
        ("student", "student", CASE),
        ("welch", "welch", CASE),
        ("paired", None, PAIRED),
        ("wilcoxon", "wilcoxon", CASE),
        ("wilcoxon_few", "wilcoxon", CASE),
        ("wilcoxon_paired", "wilcoxon", PAIRED),
        ("wilcoxon_paired_few", "wilcoxon", PAIRED),
        ("linear", "linear", replace(CASE, covariates=("age", "sex"))),
        ("linear_paired", "linear", replace(PAIRED, covariates=("age",))),
        ("anova", "anova", Design(group="arm", covariates=("age",))),
        ("logistic", "logistic", replace(CASE, covariates=("age", "sex"))),
        ("logistic_paired", "logistic", PAIRED),
        ("cox", "cox", SURVIVAL),
        ("cox_adjusted", "cox", replace(SURVIVAL, covariates=("age", "sex"))),
    ],
)
def test_agrees_with_r(awkward, reference, name, test, design):
    study = awkward.take_samples(np.tile(np.arange(80) < 12, 2)) if name.endswith("few") else awkward
    expected = np.array(reference["tests"][name], dtype=float)
    found = run(study, design, test)[["effect", "statistic", "p_value"]].to_numpy()
    given = ~np.isnan(expected)
    assert given[:, 1:].all()
    np.testing.assert_allclose(found[given], expected[given], rtol=1e-5, atol=1e-12)


def test_q_values_agree_with_r(awkward, reference):
    np.testing.assert_allclose(run(awkward, CASE, "welch").q_value, reference["welch_q"])


@pytest.mark.parametrize("test", ["student", "welch", "wilcoxon", "linear", "logistic", "cox"])
@pytest.mark.parametrize("unit", [1e-6, 1e6])
def test_units_and_untestable_features(awkward, test, unit):
    design, values = SURVIVAL if test == "cox" else CASE, awkward.values * unit
    values[:, 6], values[:, 7] = 0.1, np.nan
    p = run(replace(awkward, values=values), design, test).p_value
    np.testing.assert_allclose(p[:6], run(awkward, design, test).p_value[:6], rtol=1e-6)
    assert p[6:].isna().all()


@pytest.mark.parametrize(("test", "design"), [("logistic", CASE), ("cox", SURVIVAL)])
def test_a_perfect_marker_comes_first(study, test, design):
    values = study.values.copy()
    values[:, 9] = values[:, 9] + 50 * (study.samples.group == "case")
    values[:, 9] = -study.samples.time.astype(float).rank(method="first") if test == "cox" else values[:, 9]
    assert run(replace(study, values=values), design, test).p_value.idxmin() == "F10"


def test_repeated_samples_count_once(study):
    twice = study.take_samples(np.repeat(np.arange(160), 2))
    sheet = twice.samples.assign(subject=twice.sample_ids).set_axis([f"S{i:03}" for i in range(320)])
    for design in (CASE, SURVIVAL):
        np.testing.assert_allclose(
            run(replace(twice, samples=sheet), replace(design, pair="subject")), run(study, design)
        )


def test_incomplete_pairs_keep_their_level():
    study, rng = simulate("null", 5, 30).train, np.random.default_rng(0)
    subject = np.r_[np.arange(30), np.arange(10, 40)]
    values = rng.normal(size=(60, 4000)) + 2 * rng.normal(size=(40, 4000))[subject]
    features = study.features.reindex([f"F{i:04}" for i in range(4000)])
    study = replace(
        study, values=values, features=features, samples=study.samples.assign(subject=subject.astype(str))
    )
    assert 0.04 < (run(study, PAIRED).p_value < 0.05).mean() < 0.06


def test_a_test_never_ignores_covariates(study):
    with pytest.raises(InputError, match="cannot adjust"):
        run(study, replace(CASE, covariates=("age",)), "welch")
