"""Choosing the graphical lasso's penalty by cross-validation."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from netmarker.arrays import Bools, Floats
from netmarker.errors import InputError
from netmarker.indeed.null import observed_groups
from netmarker.indeed.standardise import NetworkData
from netmarker.parallel import SERIAL, Workers, no_progress, serial_blas, stream
from netmarker.settings import Penalty
from netmarker.solvers.glasso import TOLERANCE, correlation, graphical_lasso
from netmarker.study.folds import assign_folds

FOLDS = 5
GRID = tuple(float(f"{value:.3g}") for value in np.geomspace(1, 0.01, 45))
_MOST_ALONG_EXPOSURE = 0.5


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


def choose_penalty(data: NetworkData, settings: Penalty, workers: Workers = SERIAL) -> PenaltyChoice:
    """Take the given λ, or cross-validate each group and use the geometric mean of their choices.

    With a λ each, as in the paper, unchanged edges read as weaker in the smaller group.
    """
    levels = data.contrast.levels
    if len(settings.lambdas) not in (0, 1, len(levels)):
        raise InputError(f"--lambda has {len(settings.lambdas)} values for {len(levels)} groups. Give one.")
    if settings.lambdas:
        given = np.broadcast_to(settings.lambdas, len(levels)).tolist()
        return PenaltyChoice(dict(zip(levels, given, strict=True)), {})
    data.contrast.require(FOLDS, "to cross-validate the penalty (or give --lambda)")
    curves = {}
    for index, level in enumerate(levels):
        label = f"Choosing the penalty for '{level}'"
        curves[level] = workers.remember(label, Curve, partial(_curve, data, index, settings, workers, label))
    lambdas = {level: curve.chosen for level, curve in curves.items()}
    if not settings.separate_lambdas:
        lambdas = dict.fromkeys(levels, float(f"{np.exp(np.log(list(lambdas.values())).mean()):.3g}"))
    return PenaltyChoice(lambdas, curves)


def _curve(data: NetworkData, group: int, settings: Penalty, workers: Workers, label: str) -> Curve:
    """Walk down the grid from the empty network until the loss has passed its first minimum."""
    values, subjects = observed_groups(data)[group]
    # Repeats steady the choice. A loss summed over very many features is steady without them.
    repeats = 3 if len(data.features) <= 1000 else 1
    rng = stream(settings.seed, f"penalty {data.contrast.levels[group]}")
    count = min(FOLDS, len(np.unique(subjects)))
    draws = [assign_folds(np.ones(len(values), dtype=bool), subjects, count, rng) for _ in range(repeats)]
    held_out = [folds == fold for folds in draws for fold in range(count)]
    with serial_blas():
        matrix = correlation(values)
    np.fill_diagonal(matrix, 0)
    strongest = max(matrix.max(), -matrix.min())
    del matrix
    lambdas = GRID[max(0, sum(penalty >= strongest for penalty in GRID) - 1) :]
    if data.used.exposure is not None:
        # A larger penalty would leave only the ties that a few heavily weighted samples make.
        lambdas = tuple(penalty for penalty in lambdas if penalty <= _MOST_ALONG_EXPOSURE)
    losses: list[Floats] = []
    with workers.progress(label, None) as advance:
        for penalty in lambdas:
            work = partial(_held_out_loss, values, penalty)
            losses.append(np.array(list(replace(workers, progress=no_progress).map(work, held_out))))
            advance(len(held_out))
            if np.argmin(np.mean(losses, axis=1)) <= len(losses) - 3:
                break
    loss = np.mean(losses, axis=1)
    # Differences from the best λ cancel what a few outlying samples add to their fold at every λ.
    best = 0 if settings.as_published else losses[np.argmin(loss)]
    excess = (np.array(losses) - best).reshape(len(loss), repeats, count)
    return Curve(
        np.array(lambdas[: len(loss)]), loss, np.sqrt(excess.var(axis=2, ddof=1).mean(axis=1) / count)
    )


def _held_out_loss(values: Floats, penalty: float, held_out: Bools) -> float:
    """tr(SΘ) − log det Θ, with Θ and the scaling from the other samples and S from the held-out ones."""
    train = values[~held_out]
    fit = graphical_lasso(correlation(train - train.mean(axis=0)), penalty, tolerance=10 * TOLERANCE)
    # A feature that is all but constant without one fold must not swamp the loss.
    spread = np.maximum(train.std(axis=0), values.std(axis=0) / 2).clip(min=1e-12)
    test = (values[held_out] - train.mean(axis=0)) / spread
    return float(np.vdot(test @ fit.precision, test) / len(test) - fit.log_det())
