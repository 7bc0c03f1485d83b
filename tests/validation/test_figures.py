from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from netmarker.settings import Design, Validation
from netmarker.study.design import contrast, follow_up
from netmarker.validation.comparison import compare_rankings, random_sets
from netmarker.validation.concordance import Truth, concordance, lead
from netmarker.validation.curves import Thresholds
from netmarker.validation.linear import fit_linear
from netmarker.validation.outcomes import outcome_of
from netmarker.validation.outcomes.groups import Groups, youden_cutoff
from netmarker.validation.outcomes.survival import Survival, survival_metrics

EVERYONE, EACH = np.ones(160, dtype=bool), np.arange(160)
SURVIVAL = Design(time="time", event="event")


@pytest.fixture(scope="module")
def tied(study):
    return replace(
        study, samples=study.samples.assign(time=study.samples.time.astype(float).round().astype(str))
    )


@pytest.fixture(scope="module")
def fates(tied):
    cohort = follow_up(tied, SURVIVAL)
    return Truth(EVERYONE, cohort.time, cohort.event, EACH)


def test_auc_agrees_with_proc(reference):
    auc, (low, high) = concordance(Truth.of_classes(EVERYONE, EACH < 80, EACH), np.array(reference["score"]))
    np.testing.assert_allclose([low, auc, high], reference["figures"]["auc"])


def test_survival_metrics_agree_with_r(fates, reference):
    found, expected = survival_metrics(fates, np.array(reference["score"]), 0.55), reference["figures"]
    for name in ("concordance", "hazard_ratio"):
        np.testing.assert_allclose(np.insert(found[f"{name}_interval"], 1, found[name]), expected[name], 1e-6)
    for name in ("logrank_p", "proportional_hazards_p"):
        np.testing.assert_allclose(found[name], expected[name], 1e-5)
    for name, values in expected["kaplan_meier"].items():
        np.testing.assert_allclose(found["kaplan_meier"]["high_risk"][name], values, 1e-6)


def test_refits_agree_with_r(tied, reference):
    x, settings = tied.values[:, [0, 2]], Validation(refit=True)
    cox = fit_linear(x, Survival.of(tied, replace(SURVIVAL, covariates=("age",))), settings)
    np.testing.assert_allclose(cox.coefficients[[1, 2, 0]], reference["figures"]["cox_refit"], atol=1e-5)
    logistic = fit_linear(x, Groups.of(tied, Design(case="case", covariates=("age",))), settings)
    found = [logistic.intercept, *logistic.coefficients[[1, 2, 0]]]
    np.testing.assert_allclose(found, reference["figures"]["logistic_refit"], atol=1e-6)


def test_a_refit_that_separates_keeps_the_penalised_model(study):
    groups, fates = contrast(study, Design(case="case")), follow_up(study, SURVIVAL)
    for cohort, marker in ((groups, study.values[:, 0] + 20 * groups.is_case), (fates, 1.0 * fates.event)):
        plain, asked = (
            fit_linear(marker[:, None], outcome_of(cohort), Validation(refit=refit))
            for refit in (False, True)
        )
        assert not asked.refitted
        assert "penalised model is kept" in asked.notes[0]
        assert asked.coefficients == plain.coefficients


def test_copies_of_a_subject_do_not_narrow_the_interval(fates, reference):
    score, twice = np.array(reference["score"]), np.repeat(EACH, 2)
    doubled = Truth(EVERYONE[twice], fates.time[twice], fates.event[twice], twice)
    np.testing.assert_allclose(concordance(doubled, score[twice])[1], concordance(fates, score)[1])


def test_the_lead_has_delongs_paired_variance(reference):
    first, is_case = np.array(reference["score"]), EACH < 80
    second = first + np.random.default_rng(0).normal(size=160)
    wins = np.subtract(*((np.sign(each[is_case, None] - each[~is_case]) + 1) / 2 for each in (first, second)))
    error = np.sqrt((wins.mean(axis=0).var(ddof=1) + wins.mean(axis=1).var(ddof=1)) / 80)
    difference, bounds = lead(Truth.of_classes(EVERYONE, is_case, EACH), first, second[None])
    assert difference == pytest.approx(wins.mean())
    assert bounds == pytest.approx(stats.t.interval(0.95, 79, difference, error))


def test_a_ranking_wins_only_by_a_clear_margin():
    noise = np.random.default_rng(0).normal(size=(60, 160))
    noise[:2] += 1.5 * (EACH < 80)
    noise[2] += 6 * (EACH < 80)
    sets, pool = {"activity": ["0"], "p_value": ["1"], "degree": ["2"]}, [str(i) for i in range(3, 60)]
    truth = Truth.of_classes(EVERYONE, EACH < 80, EACH)
    table, differences = compare_rankings(
        [*sets.items(), *random_sets(pool, 1, Validation())], lambda ids: noise[int(ids[0])], truth
    )
    assert [row["verdict"] for row in differences] == ["unclear", "worse", "better"]
    assert (table.ranking == "random").sum() == 20


def test_youdens_cutoff_lies_between_the_classes():
    assert youden_cutoff(np.array([False, False, True]), np.array([0.1, 0.2, 0.4])) == pytest.approx(0.3)


def test_curves_agree_with_scikit_learn(reference):
    is_case, score = EACH < 80, np.array(reference["score"])
    found = Groups.metrics(Truth.of_classes(EVERYONE, is_case, EACH), score, 0.5)
    np.testing.assert_allclose(
        list(found["roc"].values()), metrics.roc_curve(is_case, score, drop_intermediate=False)[:2]
    )
    np.testing.assert_allclose(
        list(found["precision_recall"].values()), metrics.precision_recall_curve(is_case, score)[1::-1]
    )
    assert found["average_precision"] == pytest.approx(metrics.average_precision_score(is_case, score))
    assert found["sensitivity"] == metrics.recall_score(is_case, score > 0.5)
    assert found["specificity"] == metrics.recall_score(~is_case, score <= 0.5)


def test_separation_collinearity_and_times_of_zero_are_told(study, tied):
    groups, x = Groups.of(study, Design(case="case")), study.values[:, :3]
    assert fit_linear(x, groups, Validation()).notes == ()
    assert (
        "separates" in fit_linear(x + 20 * groups.marked[:, None] * [1, 0, 0], groups, Validation()).notes[0]
    )
    assert "Collinear" in fit_linear(np.hstack([x, -x[:, :1]]), groups, Validation()).notes[0]
    assert "time of 0" in follow_up(tied, SURVIVAL).notes[0]


def test_one_poor_random_set_among_equals_is_no_lead():
    is_case = np.arange(100) < 50
    truth = Truth.of_classes(np.ones(100, dtype=bool), is_case, np.arange(100))
    rivals = np.zeros((20, 100))
    rivals[0] = np.random.default_rng(0).normal(size=100) - is_case
    difference, (low, _) = lead(truth, np.zeros(100), rivals)
    assert low < 0 < difference


@pytest.mark.parametrize("seed", range(20))
def test_counting_by_sorts_equals_counting_every_pair(seed):
    rng, count = np.random.default_rng(seed), 40
    time, event, score = (
        rng.integers(1 + seed, size=count) * 1.0,
        rng.random(count) < 0.6,
        rng.integers(9, size=count),
    )
    strata = rng.integers(-1, 2, count) if seed % 2 else None
    later = event[:, None] & ((time > time[:, None]) | ((time == time[:, None]) & ~event))
    later &= True if strata is None else strata == strata[:, None]
    right = later * (1 + np.sign(score[:, None] - score)) / 2
    truth = Truth(np.ones(count, dtype=bool), time, event, np.arange(count), strata=strata)
    assert np.array_equal(truth.in_order(score), [right.sum(axis=1), right.sum(axis=0)])
    assert np.array_equal(truth.partners, [later.sum(axis=1), later.sum(axis=0)])


@pytest.mark.parametrize("levels", [1, 2, 5, 1000])
def test_curves_are_scikit_learns(levels):
    rng = np.random.default_rng(levels)
    is_case, score = np.arange(60) % 3 == 0, rng.integers(levels, size=60) / levels
    curve = Thresholds.of(is_case, score)
    assert np.array_equal(list(curve.corners().values()), metrics.roc_curve(is_case, score)[:2])
    assert curve.average_precision == metrics.average_precision_score(is_case, score)
