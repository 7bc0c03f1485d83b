"""The test of single features that suits a design, with its samples arranged by subject."""

from abc import ABC, abstractmethod

import numpy as np
import pandas as pd
from scipy.special import ndtr

from netmarker.arrays import Bools, Floats, Ints
from netmarker.errors import InputError
from netmarker.indeed import statistics
from netmarker.indeed.statistics import Tested
from netmarker.solvers.newton import cox_likelihood, logistic_likelihood
from netmarker.study.covariates import orthonormal_basis
from netmarker.study.design import Contrast, FollowUp
from netmarker.study.detection import fisher_p


class FeatureTests(ABC):
    """Tests of values with a row for each unit: a subject's samples in one group, averaged."""

    name: str
    unit: Ints
    notes: tuple[str, ...] = ()

    def means(self, values: Floats) -> Floats:
        if np.array_equal(self.unit, np.arange(len(self.unit))):
            return values
        return np.asarray(pd.DataFrame(values).groupby(self.unit).mean().to_numpy())

    def _basis(self, cohort: Contrast | FollowUp) -> Floats:
        terms = self.means(cohort.nuisance)
        return np.asarray(orthonormal_basis(terms) * np.sqrt(len(terms)))

    def described(self, values: Floats, table: pd.DataFrame) -> pd.DataFrame:
        """A test's table with each effect's standard error and each feature's spread, for joining cohorts."""
        error = (table.effect / table.statistic).abs().mask(table.statistic.abs() < 1e-6)
        return table.assign(standard_error=error, sd=pd.DataFrame(values).std().to_numpy())

    @abstractmethod
    def textbook(self, values: Floats) -> Tested:
        """The test called ``name``."""

    @abstractmethod
    def cautious(self, values: Floats) -> Tested:
        """The default for this design: the larger p-value of two tests that fail in opposite cases."""

    @abstractmethod
    def detection(self, detected: Bools) -> Tested:
        """The test of whether a feature has a value at all."""


class CoxTests(FeatureTests):
    name = "cox"

    def __init__(self, cohort: FollowUp) -> None:
        _, first = np.unique(cohort.subjects, return_index=True)
        time, event = cohort.time[first], cohort.event[first]
        if (time[cohort.subjects] != cohort.time).any() or (event[cohort.subjects] != cohort.event).any():
            raise InputError(
                f"{cohort.study.sheet}: samples of one --pair subject differ in their time or event."
            )
        self.unit = cohort.subjects
        self._likelihood, self._others = cox_likelihood(time, event), self._basis(cohort)

    def textbook(self, values: Floats) -> Tested:
        return statistics.regression_test(values, self._likelihood, self._others)

    def cautious(self, values: Floats) -> Tested:
        return statistics.regression_test(values, self._likelihood, self._others, cautious=True)

    def detection(self, detected: Bools) -> Tested:
        return self.cautious(detected.astype(np.float64))


class TrendTests(FeatureTests):
    """Where most subjects are seen at several values of the exposure, the slope is that within subjects."""

    name = "trend"

    def __init__(self, cohort: Contrast, name: str | None) -> None:
        if name not in (None, "linear"):
            raise InputError(
                f"--test {name} is not a test of trend. With --exposure, leave it out or use linear."
            )
        cohort.require(2, "for a test")
        assert cohort.exposure is not None
        units, self.unit = np.unique(
            np.column_stack([cohort.subjects, cohort.exposure]), axis=0, return_inverse=True
        )
        subjects = np.unique(units[:, 0], return_inverse=True)[1]
        within = (np.bincount(subjects) > 1).mean() >= 0.5
        self._terms = units[:, 1], self._basis(cohort), subjects * within, subjects
        self.notes = ("The trend is that within subjects.",) if within else ()

    def textbook(self, values: Floats) -> Tested:
        return statistics.trend_test(values, *self._terms)

    def cautious(self, values: Floats) -> Tested:
        return statistics.trend_test(values, *self._terms, cautious=True)

    def detection(self, detected: Bools) -> Tested:
        return self.cautious(detected.astype(np.float64))


class GroupTests(FeatureTests):
    """With no ``name``, the design decides, and two independent groups get the test ``unpaired``."""

    def __init__(self, cohort: Contrast, name: str | None, unpaired: str) -> None:
        if len(cohort.levels) < 2:
            raise InputError(
                f"{cohort.study.sheet}: a test needs two groups, and there is only '{cohort.levels[0]}'."
            )
        cohort.require(2, "for a test")
        units, self.unit = np.unique(
            np.column_stack([cohort.subjects, cohort.group]), axis=0, return_inverse=True
        )
        self._subject, self._group = units.T
        self._levels, self._seen_twice = len(cohort.levels), np.bincount(self._subject) > 1
        self._pairs, singles = int(self._seen_twice.sum()), int((~self._seen_twice).sum())
        self._blocks, self._others = self._subject * (self._pairs > 0), self._basis(cohort)
        adjusted = bool(cohort.coding or cohort.batches.any())
        self.name = name or ("linear" if adjusted else unpaired if singles else "paired")
        self._names = cohort.levels
        if self._levels > 2:
            if name not in (None, "anova", "linear"):
                raise InputError(
                    f"--test {name} compares two groups. With --all-groups, leave it out or use anova."
                )
            self.name = "anova"
        if adjusted and self.name not in ("linear", "anova", "logistic"):
            raise InputError(
                f"--test {name} cannot adjust for {'--covariates' if cohort.coding else '--batch'}. "
                "Use linear, anova or logistic."
            )
        if self.name == "paired" and self._pairs < 2:
            raise InputError(
                "--test paired needs --pair, naming a column whose subjects are seen in both groups."
            )
        if self._pairs and singles and self.name not in ("student", "welch"):
            self.notes = (
                f"The test compares within {self._pairs:,} subjects; {singles:,} seen in one group add "
                "nothing.",
            )

    def described(self, values: Floats, table: pd.DataFrame) -> pd.DataFrame:
        """The spread is that within the groups. Three or more groups get their means instead."""
        by_group = pd.DataFrame(values, columns=table.index).groupby(self._group)
        means, counts = by_group.mean(), by_group.count()
        if self._levels > 2:
            centre, total = (means * counts).sum() / counts.sum(), counts.sum()
            apart = ((means - centre) ** 2 * counts / (total - counts)).fillna(-1).idxmax()
            names = dict(enumerate(self._names))
            return table.assign(apart=apart.map(names).astype(object)).join(
                means.rename(names).T.add_prefix("mean_")
            )
        if self.name in ("wilcoxon", "anova"):
            return table
        spread = np.sqrt((by_group.var() * (counts - 1)).sum() / (counts - 1).clip(lower=0).sum())
        # An effect of 0 does not show its error.
        error = (
            (table.effect / table.statistic)
            .abs()
            .mask(table.statistic.abs() < 1e-6, spread * np.sqrt((1 / counts).sum()))
        )
        return table.assign(standard_error=error, sd=spread)

    def _sides(self, values: Floats) -> Floats:
        """Case and control arrays with a row for each subject."""
        spread = np.full((self._levels, len(self._seen_twice), values.shape[1]), np.nan)
        spread[self._group, self._subject] = values
        return spread

    def _differences(self, values: Floats) -> Floats:
        return np.asarray(np.subtract(*self._sides(values))[self._seen_twice])

    def textbook(self, values: Floats) -> Tested:
        if self.name in ("student", "welch"):
            return statistics.t_test(*self._sides(values), equal_variance=self.name == "student")
        if self.name == "paired":
            return statistics.paired_test(self._differences(values))
        if self.name == "wilcoxon" and self._pairs:
            return statistics.signed_rank_test(self._differences(values))
        if self.name == "wilcoxon":
            return statistics.rank_sum_test(values[self._group == 0], values[self._group == 1])
        if self.name == "logistic":
            return self._logistic(values)
        effect, statistic, p = statistics.linear_test(values, self._group, self._others, self._blocks)
        return effect, statistic**2 if self.name == "anova" and self._levels == 2 else statistic, p

    def _logistic(self, values: Floats) -> Tested:
        if self._pairs:
            # The conditional likelihood of 1:1 pairs is that of their differences, with no intercept.
            within, others = logistic_likelihood(np.ones(self._pairs, dtype=bool)), self._others
            return statistics.regression_test(
                self._differences(values), within, self._differences(others), centre=False
            )
        others = np.column_stack([np.ones(len(values)), self._others])
        return statistics.regression_test(values, logistic_likelihood(self._group == 0), others)

    def cautious(self, values: Floats) -> Tested:
        if self.name == "paired":
            return self.textbook(values)
        if self.name in ("student", "welch"):
            case, control = self._sides(values)
            return statistics.more_cautious(
                statistics.t_test(case, control, equal_variance=False),
                statistics.t_test(case, control, equal_variance=True),
            )
        if self.name == "wilcoxon":
            values = pd.DataFrame(values).rank().to_numpy()
        effect, statistic, p = self._best(
            [
                statistics.linear_test(values, 1 - inside, self._others, self._blocks, cautious=True)
                for inside in self._against_the_rest()
            ]
        )
        return self.textbook(values)[0] if self._levels > 2 else effect, statistic, p

    def detection(self, detected: Bools) -> Tested:
        """Fisher's exact test. With pairs, covariates or batches, an adjusted score test must agree."""
        tests = []
        for inside in self._against_the_rest():
            effect = detected[inside].mean(axis=0) - detected[~inside].mean(axis=0)
            p = fisher_p(detected, inside)
            if self._pairs or self._others.size:
                p = np.maximum(p, self._adjusted_p(detected, inside))
            tests.append((effect, effect, p))
        return self._best(tests)

    def _adjusted_p(self, detected: Bools, inside: Bools) -> Floats:
        """From the partial correlation of detection with the group, which is finite even if perfect."""
        table = pd.DataFrame(np.column_stack([self._others, inside, detected]))
        within = (table - table.groupby(self._blocks).transform("mean")).to_numpy().round(12)
        basis = orthonormal_basis(within[:, : self._others.shape[1]])
        rest = within[:, self._others.shape[1] :]
        rest = rest - basis @ (basis.T @ rest)
        lengths = np.linalg.norm(rest, axis=0)
        unit = rest / np.where(lengths > 1e-8, lengths, np.inf)
        freedom = len(rest) - len(np.unique(self._blocks)) - basis.shape[1]
        return np.asarray(2 * ndtr(-np.abs(unit[:, 0] @ unit[:, 1:]) * np.sqrt(max(freedom, 0))))

    def _against_the_rest(self) -> list[Bools]:
        return [self._group == level for level in range(1 if self._levels == 2 else self._levels)]

    @staticmethod
    def _best(tests: list[Tested]) -> Tested:
        """Each feature's least p-value among several tests, with Bonferroni's correction."""
        stacked = np.array(tests)
        best = np.nan_to_num(stacked[:, 2], nan=2).argmin(axis=0)
        effect, statistic, p = stacked[best, :, np.arange(len(best))].T
        return effect, statistic, (p * len(tests)).clip(max=1)
