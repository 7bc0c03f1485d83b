"""The outcomes that an L1 path can fit, each with its deviance and its rule for ending a path."""

from dataclasses import dataclass

import numpy as np
from scipy.special import logit, xlogy

from netmarker.arrays import Bools, Floats, Ints

_SUREST = logit(1 - 1e-5)
"""Held-out log odds are cut off here, as in cv.glmnet, so that one sample cannot decide the penalty."""


@dataclass(frozen=True, eq=False)
class Logistic:
    """A two-class outcome: `y` is true for a case."""

    y: Bools

    def __len__(self) -> int:
        return len(self.y)

    def take(self, rows: Ints | Bools) -> "Logistic":
        """The outcome of some of the samples."""
        return Logistic(self.y[rows])

    def least_deviance(self) -> float:
        """Minus twice the log likelihood of a model that fits every sample."""
        return 0.0

    def held_out_deviance(self, predictors: Floats, training: Bools) -> Floats:
        """The deviance of the samples that each model left out. Both arrays are models x samples."""
        against = np.clip(np.where(self.y, -predictors, predictors), -_SUREST, _SUREST)
        deviance: Floats = 2 * np.log1p(np.exp(against)).sum(axis=1, where=~training)
        return deviance

    @staticmethod
    def saturated(explained: list[float]) -> bool:
        """Whether glmnet would end a path that has explained these shares of the null deviance."""
        return len(explained) >= 5 and (explained[-1] > 0.999 or explained[-1] - explained[-2] < 1e-5)


@dataclass(frozen=True, eq=False)
class Cox:
    """Right-censored survival: `event` is true where `time` is that of the event. Ties follow Breslow."""

    time: Floats
    event: Bools

    def __len__(self) -> int:
        return len(self.time)

    def take(self, rows: Ints | Bools) -> "Cox":
        """The outcome of some of the samples."""
        return Cox(self.time[rows], self.event[rows])

    def risk_sets(self) -> tuple[Ints, Ints]:
        """The samples from the latest time to the earliest, and for each the last position tied with it.

        The risk set of the sample at a position is every sample up to that last tied one.
        """
        order = np.argsort(-self.time, kind="stable")
        return order, np.searchsorted(-self.time[order], -self.time[order], side="right") - 1

    def least_deviance(self) -> float:
        """Minus twice the log partial likelihood of a model that orders every sample."""
        ties = np.unique(self.time[self.event], return_counts=True)[1]
        return 2 * float(xlogy(ties, ties).sum())

    def held_out_deviance(self, predictors: Floats, training: Bools) -> Floats:
        """Each model's deviance on all samples less that on its own. Both arrays are models x samples.

        This is the cross-validated partial likelihood of Verweij and van Houwelingen (1993), which is
        defined for a single left-out sample too.
        """
        return self._deviance(predictors, np.ones_like(training)) - self._deviance(predictors, training)

    def _deviance(self, predictors: Floats, included: Bools) -> Floats:
        order, last_tied = self.risk_sets()
        predictors, included = predictors[:, order], included[:, order]
        events = included & self.event[order]
        at_risk = np.logaddexp.accumulate(np.where(included, predictors, -np.inf), axis=1)[:, last_tied]
        ties = np.add.reduceat(events, np.flatnonzero(np.diff(last_tied, prepend=-1)), axis=1)
        deviance: Floats = 2 * ((at_risk - predictors).sum(axis=1, where=events) - xlogy(ties, ties).sum(1))
        return deviance

    @staticmethod
    def saturated(explained: list[float]) -> bool:
        """Whether glmnet would end a path that has explained these shares of the null deviance."""
        return len(explained) >= 5 and (
            explained[-1] > 0.99 or explained[-1] - explained[-5] < 1e-3 * explained[-1]
        )


Loss = Logistic | Cox
