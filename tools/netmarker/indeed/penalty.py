"""Choosing the graphical lasso's penalty by cross-validation."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from operator import itemgetter

import numpy as np

from netmarker.arrays import Bools, Floats
from netmarker.errors import InputError
from netmarker.indeed.null import observed_groups
from netmarker.indeed.standardise import NetworkData
from netmarker.parallel import SERIAL, Shard, Workers, serial_blas, share_of, stream
from netmarker.settings import Penalty
from netmarker.solvers.glasso import TOLERANCE, correlation, graphical_lasso
from netmarker.study.folds import assign_folds

FOLDS = 5
GRID = tuple(float(f"{value:.3g}") for value in np.geomspace(1, 0.01, 45))
_MOST_ALONG_EXPOSURE = 0.5
# With this many samples for each feature, the folds' matrices take little room, and are worth keeping.
_TALL = 5


@dataclass(frozen=True, eq=False)
class Curve:
    """One group's mean held-out loss at each λ, and the standard error of its excess over the least."""

    lambdas: Floats
    loss: Floats
    standard_error: Floats

    @property
    def chosen(self) -> float:
        """The largest λ whose loss is within one standard error of the least."""
        return float(self.lambdas[self.loss - self.loss.min() <= self.standard_error].max())


@dataclass(frozen=True, eq=False)
class PenaltyChoice:
    """The λ to use for each group, and the groups' curves if it was cross-validated."""

    lambdas: dict[str, float]
    curves: dict[str, Curve]


@dataclass(frozen=True)
class Losses:
    """Held-out losses that have been worked out, each named by its group, fold and λ."""

    known: dict[str, float] = field(default_factory=dict)


def choose_penalty(
    data: NetworkData, settings: Penalty, workers: Workers = SERIAL, losses: Losses | None = None
) -> PenaltyChoice:
    """Take the given λ, or cross-validate each group and use the geometric mean of their choices.

    With a λ each, as in the paper, unchanged edges read as weaker in the smaller group. The ``losses`` of
    shards only save work: any that they lack are worked out here.
    """
    levels = data.contrast.levels
    if len(settings.lambdas) not in (0, 1, len(levels)):
        raise InputError(f"--lambda has {len(settings.lambdas)} values for {len(levels)} groups. Give one.")
    if settings.lambdas:
        given = np.broadcast_to(settings.lambdas, len(levels)).tolist()
        return PenaltyChoice(dict(zip(levels, given, strict=True)), {})
    curves = {}
    for index, level in enumerate(levels):
        path = _Path(data, index, settings, losses or Losses())
        curves[level] = workers.remember(path.label, Curve, partial(path.curve, workers))
    lambdas = {level: curve.chosen for level, curve in curves.items()}
    if not settings.separate_lambdas:
        lambdas = dict.fromkeys(levels, float(f"{np.exp(np.log(list(lambdas.values())).mean()):.3g}"))
    return PenaltyChoice(lambdas, curves)


def shard_losses(data: NetworkData, settings: Penalty, workers: Workers, shard: Shard) -> Losses:
    """The losses in one shard's share of all the groups' folds."""
    losses, groups = Losses(), range(0 if settings.lambdas else len(data.levels))
    folds = [
        (path, fold)
        for group in groups
        for path in [_Path(data, group, settings, losses)]
        for fold in path.folds
    ]
    for path, own in groupby([folds[place] for place in share_of(len(folds), shard)], itemgetter(0)):
        path.walk([fold for _, fold in own], workers)
    return losses


class _Path:
    """One group's folds, and the penalties to try on them, from that of the empty network down."""

    def __init__(self, data: NetworkData, group: int, settings: Penalty, losses: Losses) -> None:
        data.contrast.require(FOLDS, "to cross-validate the penalty (or give --lambda)")
        self._group, self._settings, self._known = group, settings, losses.known
        self._values, subjects = observed_groups(data)[group]
        self.label = f"Choosing the penalty for '{data.levels[group]}'"
        # Repeats steady the choice. A loss summed over very many features is steady without them.
        repeats = 3 if len(data.features) <= 1000 else 1
        # One stream for all groups, so that neither their names nor their order changes the result.
        rng = stream(settings.seed, "penalty")
        self._count = count = min(FOLDS, len(np.unique(subjects)))
        draws = [
            assign_folds(np.ones(len(subjects), dtype=bool), subjects, count, rng) for _ in range(repeats)
        ]
        self._held_out = [folds == fold for folds in draws for fold in range(count)]
        self._kept: dict[int, tuple[Floats, Floats]] = {}
        self.folds = range(len(self._held_out))
        # Along an exposure, a larger penalty would leave only the ties that a few heavy samples make.
        self._largest = GRID[0] if data.used.exposure is None else _MOST_ALONG_EXPOSURE

    def walk(self, folds: Sequence[int], workers: Workers) -> dict[float, list[float]]:
        """The folds' losses at each penalty, until their mean has passed its first minimum."""
        with serial_blas():
            matrix = correlation(self._values)
        np.fill_diagonal(matrix, 0)
        strongest = max(matrix.max(), -matrix.min())
        del matrix
        grid = GRID[max(0, sum(penalty >= strongest for penalty in GRID) - 1) :]
        losses = {}
        with workers.progress(self.label, None) as advance:
            for penalty in (each for each in grid if each <= self._largest):
                losses[penalty] = list(workers.map(partial(self._loss, penalty), folds))
                advance(len(folds))
                if np.argmin(np.mean(list(losses.values()), axis=1)) <= len(losses) - 3:
                    break
        return losses

    def curve(self, workers: Workers) -> Curve:
        walked = self.walk(self.folds, workers)
        losses = np.array(list(walked.values()))
        loss = losses.mean(axis=1)
        # Differences from the best λ cancel what a few outlying samples add to their fold at every λ.
        best = 0 if self._settings.as_published else losses[np.argmin(loss)]
        excess = (losses - best).reshape(len(loss), -1, self._count)
        return Curve(
            np.array(list(walked)), loss, np.sqrt(excess.var(axis=2, ddof=1).mean(axis=1) / self._count)
        )

    def _loss(self, penalty: float, fold: int) -> float:
        if (name := f"{self._group} {fold} {penalty}") not in self._known:
            parts = self._kept.get(fold) or _fold_parts(self._values, self._held_out[fold])
            if len(self._values) > _TALL * self._values.shape[1]:
                self._kept[fold] = parts
            self._known[name] = _held_out_loss(*parts, penalty)
        return self._known[name]


def _fold_parts(values: Floats, held_out: Bools) -> tuple[Floats, Floats]:
    """The other samples' correlations, and rows whose cross-products are the held-out samples' S."""
    train = values[~held_out]
    # A feature that is all but constant without one fold must not swamp the loss.
    spread = np.maximum(train.std(axis=0), values.std(axis=0) / 2).clip(min=1e-12)
    test = (values[held_out] - train.mean(axis=0)) / spread / np.sqrt(held_out.sum())
    if len(test) > len(spread):
        test = np.asarray(np.linalg.qr(test, "r"))
    return correlation(train - train.mean(axis=0)), test


def _held_out_loss(train: Floats, test: Floats, penalty: float) -> float:
    """tr(SΘ) − log det Θ, with Θ and the scaling from the other samples and S from the held-out ones."""
    fit = graphical_lasso(train, penalty, tolerance=10 * TOLERANCE)
    return float(np.vdot(test @ fit.precision, test) - fit.log_det())
