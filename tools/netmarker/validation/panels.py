"""Panels: models on a few features, and how their performance grows with their size."""

from functools import partial

import numpy as np
import pandas as pd

from netmarker.arrays import Bools, Floats, Ints
from netmarker.parallel import Workers, serial_blas
from netmarker.settings import Validation
from netmarker.solvers.l1 import l1_path
from netmarker.study.covariates import orthonormal_basis
from netmarker.study.study import Study
from netmarker.validation.cohorts import TrainAndTest
from netmarker.validation.concordance import Z_95, concordance, score_interval
from netmarker.validation.linear_models import OneAgainstRest, Signature, linear_model
from netmarker.validation.model import clipped
from netmarker.validation.outcomes.base import Outcome
from netmarker.validation.preprocessor import NewSamples

SIZES = (1, 2, 3, 5, 7, 10, 15, 20, 30, 50)
_RIDGE = 0.01
_WARM_UP = np.array([8.0, 4, 2, 1])


def _beside(covariates: Floats, values: Floats) -> Floats:
    """What the mean and the covariates leave of the values."""
    basis, centred = orthonormal_basis(covariates), values - values.mean(axis=0)
    return np.asarray(centred - basis @ (basis.T @ centred))


@serial_blas()
def _by_evidence(values: Floats, outcome: Outcome, rows: Bools) -> Ints:
    """The columns in falling order of their score statistics in these samples, beside the covariates."""
    covariates, squares = outcome.cohort.covariates[rows], np.zeros(values.shape[1])
    own = _beside(covariates, values[rows])
    for part in outcome.parts:
        loss = part.loss.take(rows)
        fitted = l1_path(covariates, loss, unpenalised=covariates.shape[1]).predict(covariates)[:, 0]
        squares += np.square((residuals := loss.residuals(fitted)) @ own) / max(residuals.var(), 1e-12)
    evidence = np.sqrt(squares / np.maximum(np.einsum("sf,sf->f", own, own), 1e-12))
    return np.argsort(-evidence.round(9), kind="stable")


def strongest(train: Study, features: list[str], outcome: Outcome, clip: float) -> list[str]:
    """The features in order of their own evidence."""
    ids = sorted(features)
    values = clipped(train.values_of(ids), clip)
    return [ids[column] for column in _by_evidence(values, outcome, np.ones(len(values), dtype=bool))]


class _Projection:
    """The columns that in turn add most to a least-squares copy of some scores, beside the covariates."""

    @serial_blas()
    def __init__(self, covariates: Floats, values: Floats, scores: Floats, most: int) -> None:
        self._covariates, self._values, self._scores = covariates, values, scores.reshape(len(values), -1)
        own = _beside(covariates, values)
        self._lengths = np.maximum(np.linalg.norm(own, axis=0), 1e-9)
        self._units = units = own / self._lengths
        left, room = units.T @ self._scores, np.full(len(self._lengths), 1 + _RIDGE)
        factor, self.order = np.zeros((len(room), min(most, len(room)))), list[int]()
        # A Cholesky factor of the columns' correlations, grown by one chosen column at a time.
        for step in range(factor.shape[1]):
            gain = np.sqrt(np.square(left).sum(axis=1) / room.clip(min=_RIDGE)).round(9)
            gain[self.order] = -1
            self.order.append(best := int(gain.argmax()))
            column = units.T @ units[:, best] - factor[:, :step] @ factor[best, :step]
            factor[:, step] = column / np.sqrt(room[best])
            left = left - np.outer(factor[:, step], left[best] / np.sqrt(room[best]))
            room = room - np.square(factor[:, step])

    @serial_blas()
    def weights(self, size: int) -> tuple[Floats, Floats]:
        """For each score its intercept, and its weights of the covariates and of the first columns."""
        columns = self.order[:size]
        units = self._units[:, columns]
        own = np.linalg.solve(units.T @ units + _RIDGE * np.eye(len(columns)), units.T @ self._scores)
        own = np.where(np.abs(own) > 1e-9, own, 0) / self._lengths[columns, None]
        rest, centre = self._scores - self._values[:, columns] @ own, self._covariates.mean(axis=0)
        fixed = np.linalg.lstsq(self._covariates - centre, rest - rest.mean(axis=0))[0]
        return rest.mean(axis=0) - centre @ fixed, np.vstack([fixed, own]).T


class PanelSearch:
    """A panel is the few features that best copy the ``whole`` model's scores in the training samples.

    Those scores are far less noisy than the outcomes, so such a panel carries over better than one that is
    fitted to the outcomes (Paul et al. 2008, Ann Stat 36, 1595-1618). ``held_out`` has each size's scores
    from folds that chose their own features.
    """

    def __init__(
        self,
        outcome: Outcome,
        cohorts: TrainAndTest,
        settings: Validation,
        whole: Signature | OneAgainstRest,
        candidates: list[str],
    ) -> None:
        self._outcome, self._cohorts, self._settings = outcome, cohorts, settings
        self._whole, self._candidates, most = whole, sorted(candidates), len(candidates)
        wanted = {*SIZES, settings.panel or most, *([0] if outcome.cohort.coding else [])}
        self._sizes = [*sorted(size for size in wanted if size < most), most]
        self._folds = outcome.folds(outcome.fold_count(settings), settings.seed, "--folds")
        covariates, self._largest = outcome.cohort.covariates, max(self._sizes[:-1], default=0)
        self._projection = _Projection(
            covariates, self._values(candidates), whole.score(cohorts.train, covariates), self._largest
        )
        self.held_out: dict[int, Floats] = {}

    def _values(self, features: list[str]) -> Floats:
        return clipped(self._cohorts.train.values_of(sorted(features)), self._settings.clip)

    def model(self, size: int) -> Signature | OneAgainstRest:
        if size >= len(self._whole.features):
            return self._whole
        features = [self._candidates[column] for column in self._projection.order[:size]]
        intercepts, weights = self._projection.weights(size)
        return linear_model(
            self._outcome, self._cohorts.intake, features, intercepts, weights, self._settings.clip
        )

    def cross_validate(self, penalties: tuple[float, ...], pool: list[str], workers: Workers) -> None:
        """Each fold takes its own candidates from the ``pool``, and fits them at these penalties."""
        work = partial(self._in_fold, self._values(pool), penalties)
        scores = np.sum(list(workers.map(work, np.unique(self._folds))), axis=0)
        self.held_out = dict(
            zip(self._sizes, scores if self._outcome.levels else scores[:, :, 0], strict=True)
        )

    @serial_blas()
    def _in_fold(self, pool: Floats, penalties: tuple[float, ...], fold: int) -> Floats:
        """The held-out samples' scores, by size, sample and part of the outcome."""
        outcome, rows, covariates = self._outcome, self._folds != fold, self._outcome.cohort.covariates
        values = pool[:, _by_evidence(pool, outcome, rows)[: self._sizes[-1]]]
        x, free = np.hstack([covariates, values]), covariates.shape[1]
        paths = [
            l1_path(
                x[rows],
                part.loss.take(rows),
                unpenalised=free,
                penalties=penalty * _WARM_UP,
                ridge=self._settings.ridge,
            )
            for part, penalty in zip(outcome.parts, penalties, strict=True)
        ]
        whole = np.column_stack([path.predict(x)[:, -1] for path in paths])
        used = np.any([path.coefficients(len(_WARM_UP) - 1)[free:] for path in paths], axis=0).sum()
        projection = _Projection(covariates[rows], values[rows], whole[rows], self._largest)

        def scores(size: int) -> Floats:
            intercepts, weights = projection.weights(size)
            return np.asarray(
                intercepts + np.hstack([covariates, values[:, projection.order[:size]]]) @ weights.T
            )

        return np.array([(whole if size >= used else scores(size)) * ~rows[:, None] for size in self._sizes])

    def table(self, new: NewSamples | None, *, honest: bool) -> tuple[pd.DataFrame, int | None]:
        """Each size's metric, and the smallest size within a standard error of the best in the folds.

        The metric is the test cohort's or, if they are ``honest``, the folds'. There is no smallest size if
        none is clearly better than chance.
        """
        outcome, metric, rows = self._outcome, self._outcome.truth.metric, []
        in_folds, truth = (
            outcome.truth_in_folds(self._folds),
            new and outcome.known(new, self._cohorts.intake.design)[1],
        )
        source = "test cohort" if new else "cross-validation" if honest else None
        for size, scores in self.held_out.items():
            model, value = self.model(size), concordance(in_folds, outcome.link(scores))[0]
            inside = [value, *np.round(score_interval(in_folds, value, 2), 4)]
            shown = inside if honest else [np.nan] * 3
            if new and truth:
                value, bounds = concordance(truth, model.predict(new.study, new.covariates))
                shown = [value, *bounds]
            rows.append([size, *shown, list(model.features), source, *inside])
        names = [
            "size",
            metric,
            "low",
            "high",
            "features",
            "source",
            inner := f"cv_{metric}",
            "cv_low",
            "cv_high",
        ]
        table = pd.DataFrame(rows, columns=names)
        best = table.loc[table[inner].idxmax()]
        error = np.ptp(score_interval(in_folds, best[inner])) / (2 * Z_95)
        smallest = int(table["size"][table[inner] >= best[inner] - error].min())
        table.loc[:, inner:] *= 1 if honest else np.nan
        return table, smallest if best.cv_low > 0.5 else None
