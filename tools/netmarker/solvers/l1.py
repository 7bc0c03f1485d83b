"""Paths of L1-penalised logistic, linear and Cox models, and the choice of a penalty by cross-validation."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from netmarker.arrays import Bools, Floats, Ints
from netmarker.errors import ConvergenceError
from netmarker.solvers._l1 import Models
from netmarker.solvers.losses import Cox, Gaussian, Logistic, Loss

__all__ = ["Cox", "Gaussian", "L1Path", "L1Validation", "Logistic", "Loss", "cross_validate", "l1_path"]

Columns = Floats | NDArray[np.float32]

TOLERANCE = 1e-4
"""The largest violation of the optimality conditions that a fit may leave, as a share of its penalty."""
# With this many samples the deviance runs smoothly, and the fits past its minimum are the slowest.
_STEADY_SAMPLES = 5000
GRID_POINTS = 100


@dataclass(frozen=True, eq=False)
class L1Path:
    """One model for each of the falling `penalties`, in the units of the columns that it was fitted on."""

    penalties: Floats
    intercepts: Floats
    _covariates: Floats
    _penalised: csr_array

    def coefficients(self, index: int) -> Floats:
        """The coefficient of every column at one penalty."""
        return np.concatenate([self._covariates[index], self._penalised[[index]].toarray()[0]])

    def predict(self, x: Columns) -> Floats:
        """Linear predictors, samples x penalties: log odds, or log relative hazards."""
        first, used = self._covariates.shape[1], np.unique(self._penalised.indices)
        if x.shape[1] != first + self._penalised.shape[1]:
            raise ValueError(f"The path has {first + self._penalised.shape[1]} columns, not {x.shape[1]}.")
        # Unlike BLAS, sparse products give a sample the same bits whichever samples come with it.
        predictors: Floats = (
            csr_array(self._covariates) @ x[:, :first].T + self._penalised[:, used] @ x[:, first + used].T
        ).T + self.intercepts
        return predictors


@dataclass(frozen=True, eq=False)
class L1Validation:
    """A path on all samples, with the mean held-out deviance and its standard error at each penalty.

    `held_out` is samples x penalties: each sample's linear predictor from the model that left it out.
    Cox folds are scored by the partial likelihood of Verweij and van Houwelingen (1993), which is defined
    for a single sample too. Their deviance is per event, or per sample if a fold has no event.
    """

    path: L1Path
    deviance: Floats
    standard_error: Floats
    held_out: Floats

    @property
    def best(self) -> int:
        """The index of the penalty of least deviance."""
        return int(self.deviance.argmin())

    @property
    def sparsest(self) -> int:
        """The index of the largest penalty whose deviance is within a standard error of the least."""
        return int((self.deviance <= (self.deviance + self.standard_error)[self.best]).argmax())


def l1_path(
    x: Columns, loss: Loss, *, unpenalised: int = 0, penalties: Floats | None = None, ridge: float = 0.0
) -> L1Path:
    """Minimise −log likelihood / n + λ Σ((1 − ridge) |βj| + ridge βj² / 2) along falling penalties λ.

    Parameters
    ----------
    x
        Samples x columns. The penalty falls on the coefficients of the standardised columns.
    loss
        The outcome, `Logistic`, `Gaussian` or `Cox`.
    unpenalised
        How many of the first columns are covariates, free of the penalty.
    penalties
        Falling values of λ, all of which are fitted. By default glmnet's grid, which starts where the
        first column enters and ends early once the fit saturates.
    ridge
        The share of the penalty that is squared, from 0 to below 1: glmnet's 1 − alpha.

    Raises
    ------
    ConvergenceError
        If a fit does not meet the optimality conditions.

    References
    ----------
    Friedman, Hastie and Tibshirani (2010), Journal of Statistical Software 33(1).
    Simon, Friedman, Hastie and Tibshirani (2011), Journal of Statistical Software 39(5).

    Examples
    --------
    >>> x = np.random.default_rng(0).normal(size=(100, 20))
    >>> path = l1_path(x, Logistic(x[:, 3] > x[:, 7]))
    >>> np.flatnonzero(path.coefficients(10))
    array([3, 7])
    """
    walk = _Walk(x, loss, np.empty((0, len(loss)), dtype=bool), unpenalised, ridge)
    for _ in walk.steps(penalties):
        pass
    return walk.path()


def cross_validate(
    x: Columns,
    loss: Loss,
    folds: Ints,
    *,
    unpenalised: int = 0,
    ridge: float = 0.0,
    penalties: Floats | None = None,
) -> L1Validation:
    """Fit a path on all samples, and measure each penalty on left-out folds, as cv.glmnet does.

    Parameters
    ----------
    folds
        Each sample's fold. A fold may be a single sample.
    x, loss, unpenalised, ridge, penalties
        As for `l1_path`. The default grid also ends once the deviance has clearly passed its minimum.

    Examples
    --------
    >>> x = np.random.default_rng(0).normal(size=(100, 20))
    >>> validation = cross_validate(x, Logistic(x[:, 3] > x[:, 7]), np.arange(100) % 5)
    >>> validation.sparsest <= validation.best
    True
    """
    names, fold = np.unique(folds, return_inverse=True)
    if len(names) < 2 or len(fold) != len(loss):
        raise ValueError("Cross-validation needs one fold for each sample, and at least two folds.")
    training = fold != np.arange(len(names))[:, None]
    walk = _Walk(x, loss, training, unpenalised, ridge)
    weights = loss.fold_weights(fold)
    shares = weights / weights.sum()
    least = loss.least_deviance() - np.array([loss.take(rows).least_deviance() for rows in training])
    deviance: list[float] = []
    error: list[float] = []
    held_out, curves = [], []
    for _ in walk.steps(penalties):
        predictors, totals = walk.models.held_out()
        by_fold = (totals - least) / weights
        deviance.append(math.fsum(shares * by_fold))
        error.append(math.sqrt(math.fsum(shares * (by_fold - deviance[-1]) ** 2) / (len(names) - 1)))
        held_out.append(predictors)
        curves.append(by_fold)
        if penalties is None and _past_minimum(deviance, error, curves, len(loss) >= _STEADY_SAMPLES):
            break
    by_sample = walk.origin + walk.unit * np.array(held_out).T[np.argsort(walk.order)]
    return L1Validation(walk.path(), np.array(deviance), np.array(error), by_sample)


def _past_minimum(deviance: list[float], error: list[float], by_fold: list[Floats], steady: bool) -> bool:
    """Whether the last ten penalties all lie over a standard error above the least deviance.

    A ``steady`` curve is also past it once the last three are worse in every fold.
    """
    best = deviance.index(min(deviance))
    if steady and len(deviance) > best + 3 and np.all(np.array(by_fold[-3:]) > by_fold[best]):
        return True
    return len(deviance) > best + 10 and min(deviance[-10:]) > deviance[best] + max(error[best], error[-1])


class _Walk:
    """The model of all samples and those of the folds, taken down the penalties side by side."""

    def __init__(self, x: Columns, loss: Loss, training: Bools, unpenalised: int, ridge: float) -> None:
        if x.ndim != 2 or len(x) != len(loss) or not 0 <= unpenalised <= x.shape[1]:
            raise ValueError(
                f"Columns of shape {x.shape} do not fit {len(loss)} samples and {unpenalised} covariates."
            )
        if not 0 <= ridge < 1:
            raise ValueError(f"The ridge share must be from 0 to below 1, not {ridge}.")
        self.loss, self.ridge, self.shape = loss, ridge, x.shape
        covariates = x[:, :unpenalised].astype(np.float64, order="C")
        self.centre, self.rotation = _orthonormalise(covariates)
        self.origin, self.unit = 0.0, 1.0
        if isinstance(loss, Gaussian):
            self.origin, self.unit = float(loss.y.mean()), float(loss.y.std()) or 1.0
        outcome: Bools | Floats
        if isinstance(loss, Cox):
            order, last_tied = loss.risk_sets()
            outcome = loss.event
        else:
            order, last_tied, outcome = np.arange(len(loss)), None, loss.y
        self.order = order
        self.models = Models(
            x[:, unpenalised:] if x.dtype == np.float32 else x[:, unpenalised:].astype(float, copy=False),
            order,
            ((covariates - self.centre) @ self.rotation)[order],
            (outcome[order].astype(np.float64) - self.origin) / self.unit,
            last_tied,
            np.vstack([np.ones(len(loss), dtype=bool), training[:, order]]),
            ridge,
            isinstance(loss, Gaussian),
        )
        self.penalties: list[float] = []
        self.solutions: list[tuple[float, list[float], list[int], list[float]]] = []

    def steps(self, penalties: Floats | None) -> Iterator[None]:
        """Fit each penalty in turn."""
        if penalties is not None and not (len(penalties) and np.all(np.diff(penalties, append=0) < 0)):
            raise ValueError("Penalties must be above 0, and falling.")
        least = self.loss.least_deviance()
        null = self.models.deviance() - least
        if not self.models.fit_covariates():
            raise ConvergenceError("The model of the covariates alone did not converge. Use fewer of them.")
        explained = []
        for penalty in self._grid() if penalties is None else penalties:
            if not self.models.fit(penalty, TOLERANCE):
                raise ConvergenceError(f"The L1 model did not converge at a penalty of {penalty:.3g}.")
            self.penalties.append(penalty)
            self.solutions.append(self.models.solution())
            yield
            explained.append(1 - (self.models.deviance() - least) / null if null > 0 else 1.0)
            if penalties is None and self.loss.saturated(explained):
                return

    def _grid(self) -> Floats:
        largest = self.models.largest_gradient() / (1 - self.ridge)
        if largest < 1e-5:  # no column has anything left to explain
            return np.ones(1)
        return largest * np.geomspace(1, 0.01 if self.shape[0] < self.shape[1] else 1e-4, GRID_POINTS)

    def path(self) -> L1Path:
        """The models of all samples so far."""
        intercepts, rotated, columns, values = zip(*self.solutions, strict=True)
        covariates = self.unit * np.array(rotated) @ self.rotation.T
        penalised = csr_array(
            (
                self.unit * np.fromiter(chain.from_iterable(values), dtype=np.float64),
                np.fromiter(chain.from_iterable(columns), dtype=np.int64),
                np.cumsum([0, *map(len, columns)]),
            ),
            shape=(len(columns), self.shape[1] - len(self.centre)),
        )
        offsets = self.origin + self.unit * np.array(intercepts) - covariates @ self.centre
        if isinstance(self.loss, Cox):
            offsets[:] = 0
        return L1Path(np.array(self.penalties), offsets, covariates, penalised)


def _orthonormalise(covariates: Floats) -> tuple[Floats, Floats]:
    """A centre and a map that make covariates uncorrelated, of variance 1. Collinear directions drop out."""
    if not np.isfinite(covariates).all():
        raise ValueError("The columns hold a value that is not finite.")
    centre, spread = covariates.mean(axis=0), covariates.std(axis=0)
    scale = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 1e-12 * np.abs(centre))
    _, lengths, directions = np.linalg.svd((covariates - centre) * scale, full_matrices=False)
    lengths /= np.sqrt(len(covariates))
    kept = lengths > 1e-6
    return centre, scale[:, None] * directions[kept].T / lengths[kept]
