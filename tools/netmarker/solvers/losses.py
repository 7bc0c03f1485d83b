"""The outcomes that an L1 path can fit, each with its deviance and its rule for ending a path."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, xlogy

from netmarker.arrays import Bools, Floats, Ints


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

    def residuals(self, predictor: Floats) -> Floats:
        """The slope of the log likelihood in each sample's linear predictor."""
        return np.asarray(self.y - expit(predictor))

    def fold_weights(self, fold: Ints) -> Ints:
        """How much each fold counts in cross-validation: its samples."""
        return np.bincount(fold)

    @staticmethod
    def saturated(explained: list[float]) -> bool:
        """Whether glmnet would end a path that has explained these shares of the null deviance."""
        return len(explained) >= 5 and (explained[-1] > 0.999 or explained[-1] - explained[-2] < 1e-5)


@dataclass(frozen=True, eq=False)
class Gaussian:
    """A quantity, fitted by least squares. Penalties and deviances are those of the standardised quantity."""

    y: Floats

    def __len__(self) -> int:
        return len(self.y)

    def take(self, rows: Ints | Bools) -> "Gaussian":
        return Gaussian(self.y[rows])

    def residuals(self, predictor: Floats) -> Floats:
        return self.y - predictor

    def least_deviance(self) -> float:
        return 0.0

    def fold_weights(self, fold: Ints) -> Ints:
        return np.bincount(fold)

    @staticmethod
    def saturated(explained: list[float]) -> bool:
        return Logistic.saturated(explained)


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

    def baseline_hazard(self, predictor: Floats, times: Floats) -> Floats:
        """Breslow's cumulative hazard at these times, for a linear predictor of 0."""
        order, last_tied = self.risk_sets()
        steps = self.event[order] / np.exp(predictor[order]).cumsum()[last_tied]
        passed = np.searchsorted(self.time[order][::-1], times, side="right")
        return np.asarray(np.append(0, steps[::-1].cumsum())[passed])

    def residuals(self, predictor: Floats) -> Floats:
        centred = predictor - predictor.mean()
        return np.asarray(self.event - np.exp(centred) * self.baseline_hazard(centred, self.time))

    def least_deviance(self) -> float:
        """Minus twice the log partial likelihood of a model that orders every sample."""
        ties = np.unique(self.time[self.event], return_counts=True)[1]
        return 2 * float(xlogy(ties, ties).sum())

    def fold_weights(self, fold: Ints) -> Ints:
        """How much each fold counts in cross-validation: its events, or its samples if a fold has none."""
        events = np.bincount(fold[self.event], minlength=fold.max() + 1)
        return events if events.all() else np.bincount(fold)

    @staticmethod
    def saturated(explained: list[float]) -> bool:
        """Whether glmnet would end a path that has explained these shares of the null deviance."""
        return len(explained) >= 5 and (
            explained[-1] > 0.99 or explained[-1] - explained[-5] < 1e-3 * explained[-1]
        )


Loss = Logistic | Gaussian | Cox
