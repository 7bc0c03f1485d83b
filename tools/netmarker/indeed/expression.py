"""Differential expression: the test that suits a design, run on every feature."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import false_discovery_control

from netmarker.arrays import Floats, Ints
from netmarker.errors import InputError, counted
from netmarker.indeed import statistics
from netmarker.indeed.statistics import Tested
from netmarker.parallel import SERIAL, Workers
from netmarker.settings import Design, Expression
from netmarker.solvers.newton import cox_likelihood, logistic_likelihood
from netmarker.study.covariates import orthonormal_basis
from netmarker.study.design import Contrast, FollowUp, contrast, follow_up
from netmarker.study.study import Study
from netmarker.study.transforms import constant

_CHUNK_CELLS = 2**18
Test = Callable[[Floats], Tested]


@dataclass(frozen=True, eq=False)
class ExpressionResult:
    """``table`` has, by feature, effect, statistic, p_value and q_value, NaN where untestable."""

    test: str
    cohort: Contrast | FollowUp
    table: pd.DataFrame
    selected: list[str]
    notes: tuple[str, ...]


def differential_expression(
    study: Study, design: Design, settings: Expression, workers: Workers = SERIAL
) -> ExpressionResult:
    """Test each feature on the values that it has.

    Notes
    -----
    A subject's repeated samples within a group are averaged first. With no test named, survival gets
    ``cox``, covariates ``linear``, complete pairs ``paired``, and anything else ``welch``.

    Examples
    --------
    >>> from netmarker.simulate.scenarios import simulate
    >>> study = simulate("rewired", 10, 100).train
    >>> differential_expression(study, Design(case="case"), Expression(max_q=0.01)).selected
    ['F03', 'F01', 'F02']
    """
    cohort: Contrast | FollowUp
    notes: list[str] = []
    if settings.test == "cox" or (settings.test is None and (design.time or design.event)):
        cohort = follow_up(study, design)
        name, test = "cox", _cox(cohort)
    else:
        cohort = contrast(study, design, directed=settings.test != "anova")
        name, test, notes = _group_test(cohort, settings.test)
    values = cohort.study.values
    step = max(1, _CHUNK_CELLS // (len(values) * (1 + cohort.covariates.shape[1])))
    starts = range(0, values.shape[1], step)
    parts = workers.map(lambda start: np.array(test(values[:, start : start + step])), starts, "Testing")
    effect, statistic, p = np.hstack(list(parts))
    untestable = np.isnan(p) | constant(values)
    statistic[untestable] = p[untestable] = np.nan
    if untestable.any():
        notes.append(f"No p-value for {counted(untestable.sum(), 'feature')}: constant, or too few values.")
    columns = {"effect": effect, "statistic": statistic, "p_value": p, "q_value": benjamini_hochberg(p)}
    table = pd.DataFrame(columns, index=cohort.study.features.index).sort_values("p_value", kind="stable")
    passed = int((table.q_value <= settings.max_q).sum())
    count = max(passed, min(settings.min_selected or 0, int((~untestable).sum())))
    if count > passed:
        notes.append(
            f"Only {counted(passed, 'feature')} reached q <= {settings.max_q:g}, "
            f"so the {count:,} best are selected."
        )
    return ExpressionResult(name, cohort, table, list(table.index[:count]), (*cohort.notes, *notes))


def benjamini_hochberg(p: Floats) -> Floats:
    q = np.full(len(p), np.nan)
    q[~np.isnan(p)] = false_discovery_control(p[~np.isnan(p)])
    return q


def _means(values: Floats, unit: Ints) -> Floats:
    """The mean of each unit's samples, for units numbered from 0."""
    if np.array_equal(unit, np.arange(len(unit))):
        return values
    return np.asarray(pd.DataFrame(values).groupby(unit).mean().to_numpy())


def _basis(covariates: Floats) -> Floats:
    return np.asarray(orthonormal_basis(covariates) * np.sqrt(len(covariates)))


def _cox(cohort: FollowUp) -> Test:
    _, first = np.unique(cohort.subjects, return_index=True)
    time, event = cohort.time[first], cohort.event[first]
    if (time[cohort.subjects] != cohort.time).any() or (event[cohort.subjects] != cohort.event).any():
        raise InputError(
            f"{cohort.study.sheet}: samples of one --pair subject differ in their time or event."
        )
    likelihood, others = cox_likelihood(time, event), _basis(_means(cohort.covariates, cohort.subjects))
    return lambda values: statistics.regression_test(_means(values, cohort.subjects), likelihood, others)


def _group_test(cohort: Contrast, name: str | None) -> tuple[str, Test, list[str]]:
    if len(cohort.levels) < 2:
        raise InputError(
            f"{cohort.study.sheet}: a test needs two groups, and there is only '{cohort.levels[0]}'."
        )
    cohort.require(2, "for a test")
    units, unit = np.unique(np.column_stack([cohort.subjects, cohort.group]), axis=0, return_inverse=True)
    subject, group = units.T
    seen_twice = np.bincount(subject) > 1
    pairs, singles = int(seen_twice.sum()), int((~seen_twice).sum())
    covariates = _means(cohort.covariates, unit)
    name = name or ("linear" if cohort.coding else "welch" if singles else "paired")
    if cohort.coding and name not in ("linear", "anova", "logistic"):
        raise InputError(f"--test {name} cannot adjust for --covariates. Use linear, anova or logistic.")
    if name == "paired" and pairs < 2:
        raise InputError(
            "--test paired needs --pair, naming a column whose subjects are seen in both groups."
        )

    def sides(per_unit: Floats) -> Floats:
        """Case and control arrays with a row for each subject."""
        spread = np.full((len(cohort.levels), len(seen_twice), per_unit.shape[1]), np.nan)
        spread[group, subject] = per_unit
        return spread

    def differences(per_unit: Floats) -> Floats:
        return np.asarray(np.subtract(*sides(per_unit))[seen_twice])

    def test(values: Floats) -> Tested:
        values = _means(values, unit)
        if name in ("student", "welch"):
            return statistics.t_test(*sides(values), equal_variance=name == "student")
        if name == "paired":
            return statistics.paired_test(differences(values))
        if name == "wilcoxon":
            if pairs:
                return statistics.signed_rank_test(differences(values))
            return statistics.rank_sum_test(values[group == 0], values[group == 1])
        if name == "logistic":
            if (
                pairs
            ):  # The conditional likelihood of 1:1 pairs is that of their differences, with no intercept.
                within = logistic_likelihood(np.ones(pairs, dtype=bool))
                others = differences(_basis(covariates))
                return statistics.regression_test(differences(values), within, others, centre=False)
            others = np.column_stack([np.ones(len(group)), _basis(covariates)])
            return statistics.regression_test(values, logistic_likelihood(group == 0), others)
        effect, statistic, p = statistics.linear_test(
            values, group, _basis(covariates), subject * (pairs > 0)
        )
        return effect, statistic**2 if name == "anova" and len(cohort.levels) == 2 else statistic, p

    notes = []
    if pairs and singles and name not in ("student", "welch"):
        notes.append(
            f"The test compares within {pairs:,} subjects; {singles:,} seen in one group add nothing."
        )
    return name, test, notes
