"""Differential expression: the test that suits a design, run on every feature."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtri

from netmarker.arrays import Floats
from netmarker.errors import counted, listing
from netmarker.indeed.feature_tests import CoxTests, FeatureTests, GroupTests, TrendTests
from netmarker.indeed.statistics import Tested
from netmarker.parallel import SERIAL, Workers
from netmarker.settings import Design, Expression
from netmarker.study.design import Contrast, FollowUp, contrast, follow_up
from netmarker.study.detection import benjamini_hochberg, sometimes_detected
from netmarker.study.study import Study
from netmarker.study.transforms import constant

DETECTION_FACTOR = 10
"""Detection decides a p-value only at this disadvantage, so that it adds at most a tenth to the errors."""
_CHUNK_CELLS = 2**18


@dataclass(frozen=True, eq=False)
class ExpressionResult:
    """``table`` has, by feature, effect, statistic, p_value and q_value, NaN where untestable.

    Where features have gaps, it also has detection_effect and detection_p_value. Its last columns describe
    the features: see `FeatureTests.described`.
    """

    test: str
    cohort: Contrast | FollowUp
    table: pd.DataFrame
    selected: list[str]
    notes: tuple[str, ...]


def differential_expression(
    study: Study, design: Design, settings: Expression, workers: Workers = SERIAL
) -> ExpressionResult:
    """Test each feature on the values that it has, and on whether it has them.

    Notes
    -----
    A subject's repeated samples within a group are averaged first. With no test named, survival gets
    ``cox``, covariates or batches ``linear``, complete pairs ``paired``, and anything else ``welch``. Each of
    those but ``paired`` is then checked by a second test, and the larger p-value stands.

    Examples
    --------
    >>> from netmarker.simulate.scenarios import simulate
    >>> study = simulate("rewired", 10, 100).train
    >>> differential_expression(study, Design(case="case"), Expression(max_q=0.01)).selected
    ['F03', 'F01', 'F02']
    """
    cohort: Contrast | FollowUp
    tests: FeatureTests
    if design.exposure:
        tests = TrendTests(cohort := contrast(study, design), settings.test)
    elif settings.test == "cox" or (settings.test is None and (design.time or design.event)):
        tests = CoxTests(cohort := follow_up(study, design))
    else:
        cohort = contrast(study, design, directed=settings.test != "anova")
        tests = GroupTests(cohort, settings.test, "student" if settings.as_published else "welch")
    textbook = bool(settings.test) or settings.as_published
    values, notes = tests.means(cohort.study.values), [*cohort.notes, *tests.notes]

    def run(test: Callable[[Floats], Tested], values: Floats) -> pd.DataFrame:
        step = max(1, _CHUNK_CELLS // (len(values) * (1 + cohort.nuisance.shape[1])))
        starts = range(0, values.shape[1], step)
        parts = workers.map(lambda start: np.array(test(values[:, start : start + step])), starts, "Testing")
        effect, statistic, p = np.hstack(list(parts))
        untestable = np.isnan(p) | constant(values)
        statistic[untestable] = p[untestable] = np.nan
        return pd.DataFrame({"effect": effect, "statistic": statistic, "p_value": p})

    ids = cohort.study.features.index
    table = run(tests.textbook if textbook else tests.cautious, values).set_axis(ids)
    details = tests.described(values, table).drop(columns=table.columns)
    if textbook and tests.name != "paired":
        cautious = run(tests.cautious, values).p_value.to_numpy()
        notes += _out_of_range(tests.name, table.p_value, cautious, settings)
    if (gappy := sometimes_detected(~np.isnan(values))).any():
        detection = run(lambda part: tests.detection(part > 0), 1.0 - np.isnan(values[:, gappy]))
        table = _with_detection(table, detection.set_axis(ids[gappy]), textbook)
    table.insert(3, "q_value", benjamini_hochberg(table.p_value.to_numpy()))
    table = table.join(details).sort_values("p_value", kind="stable")

    significant = table[table.q_value <= settings.max_q]
    if len(switched := significant.index[by_detection(significant)]):
        notes.append(
            f"In {counted(len(switched), 'significant feature')}, the evidence is whether it was detected at "
            f"all: {listing(switched)}. See detection_effect in de.tsv."
        )
    if untestable := int(table.p_value.isna().sum()):
        notes.append(f"No p-value for {counted(untestable, 'feature')}: constant, or too few values.")
    count = max(len(significant), min(settings.min_selected or 0, len(table) - untestable))
    if count > len(significant):
        notes.append(
            f"Only {counted(len(significant), 'feature')} reached q <= {settings.max_q:g}, "
            f"so the {count:,} best are selected."
        )
    return ExpressionResult(tests.name, cohort, table, list(table.index[:count]), tuple(notes))


def _out_of_range(test: str, p: pd.Series, cautious: Floats, settings: Expression) -> list[str]:
    """A note on the small p-values of a named test that the default test does not bear out."""
    doubtful = (p <= 0.01) & (cautious > 10 * p) & (benjamini_hochberg(cautious) > settings.max_q)
    if not doubtful.any():
        return []
    return [
        f"The {test} test may be out of its range for {counted(doubtful.sum(), 'feature')}, as happens "
        f"with a small group and skewed or sparse values: {listing(p[doubtful].sort_values().index, 3)}. A "
        "more cautious test gives p-values over ten times as large. Leave out "
        f"{'--test' if settings.test else '--as-published'} to use the default test."
    ]


def _with_detection(table: pd.DataFrame, detection: pd.DataFrame, textbook: bool) -> pd.DataFrame:
    """Join the p-values of level and of detection. A textbook test's own stay as they are."""
    effect, p = detection.effect.reindex(table.index), detection.p_value.reindex(table.index)
    joined = table.p_value.fillna(p)
    if not textbook:
        joined = np.fmin(joined, DETECTION_FACTOR * p)
    decided = (joined < table.p_value) | table.p_value.isna()
    z = -np.sign(effect) * ndtri(p / 2) + 0.0
    return table.assign(
        statistic=table.statistic.mask(decided, z),
        p_value=joined,
        detection_effect=effect,
        detection_p_value=p,
    )


def by_detection(table: pd.DataFrame) -> pd.Series:
    """The features whose p-value comes from their detection more than from their level."""
    detection = table.get("detection_p_value", np.inf)
    return table.p_value >= detection * (1 - 1e-9)


def direction(table: pd.DataFrame) -> pd.Series:
    """+1 for a feature that is higher in the cases, or raises the hazard, -1 for the reverse, else NaN.

    An infinite effect is stored as NaN, and then the statistic has its sign.
    """
    effect = table.effect.fillna(table.get("statistic", np.nan))
    if "detection_effect" in table:
        effect = effect.mask(by_detection(table) & table.detection_effect.notna(), table.detection_effect)
    return np.sign(effect)
