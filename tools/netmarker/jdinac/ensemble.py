"""Steps 3 to 5 of JDINAC: an L1 logistic model for each split, their average, and the pairs' weights."""

import operator
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from netmarker.arrays import Bools, Floats, Ints
from netmarker.errors import InputError
from netmarker.jdinac.splits import Densities, Split
from netmarker.parallel import ALL_SHARDS, SERIAL, Shard, Workers, stream
from netmarker.settings import FOLDS, Kernel, Selection
from netmarker.solvers.l1 import Logistic, cross_validate
from netmarker.study.design import Contrast
from netmarker.study.folds import assign_folds
from netmarker.validation.model import linear_score

# A log ratio that moves less than this carries no evidence, and standardising would magnify its rounding.
LEAST_RANGE = 1e-3


@dataclass(frozen=True, eq=False)
class SplitModel:
    """One split's model. ``split`` holds only the pairs that it selected.

    ``coefficients`` are the covariates' and then the pairs'. ``held_out`` has the probability of each sample
    of the regression half, from the inner fold that left it out.
    """

    split: Split
    intercept: float
    coefficients: Floats
    penalty: float
    held_out: Floats


def fit_split(contrast: Contrast, densities: Densities, index: int, selection: Selection) -> SplitModel:
    """Regress the class on the log ratios, in the half that took no part in the densities."""
    split, kernel = densities.splits[index], densities.kernel
    values, rows = contrast.study.values, ~split.in_density
    is_case, subjects, covariates = contrast.is_case[rows], contrast.subjects[rows], contrast.covariates[rows]
    ratios = split.log_ratios(values, contrast.is_case, values[rows], kernel)
    usable = np.ptp(ratios, axis=0) > LEAST_RANGE
    count = len(rows) if selection.leave_one_out else selection.folds or FOLDS
    if count == selection.folds and count > (available := len(np.unique(subjects))):
        raise InputError(
            f"--folds {count} is too many, as each model is fitted on half of the study: {available} "
            "subjects. Give fewer folds, or --leave-one-out."
        )
    tried = cross_validate(
        np.hstack([covariates, ratios[:, usable]]),
        Logistic(is_case),
        assign_folds(is_case, subjects, count, stream(selection.seed, "split folds", index)),
        unpenalised=covariates.shape[1],
        ridge=selection.ridge,
    )
    chosen = tried.best if selection.lambda_rule == "min" else tried.sparsest
    fixed, free = np.split(tried.path.coefficients(chosen), [covariates.shape[1]])
    return SplitModel(
        replace(split, pairs=split.pairs[usable][free != 0]),
        float(tried.path.intercepts[chosen]),
        np.concatenate([fixed, free[free != 0]]),
        float(tried.path.penalties[chosen]),
        expit(tried.held_out[:, chosen]),
    )


@dataclass(frozen=True, eq=False)
class Ensemble:
    """Every split's model, with the training samples that make up their densities."""

    kernel: Kernel
    values: Floats
    is_case: Bools
    models: tuple[SplitModel, ...]

    def probabilities(self, values: Floats, covariates: Floats, workers: Workers = SERIAL) -> Floats:
        """The models' mean probability that each new sample is a case."""

        def predict(model: SplitModel) -> Floats:
            ratios = model.split.log_ratios(self.values, self.is_case, values, self.kernel)
            return np.asarray(expit(linear_score(model.intercept, model.coefficients, covariates, ratios)))

        return np.asarray(np.mean(list(workers.map(predict, self.models)), axis=0))

    def held_out(self) -> Floats:
        """The training samples' mean inner out-of-fold probability: for a cut-off, not for a metric."""
        total = np.zeros(len(self.values))
        for model in self.models:
            total[~model.split.in_density] += model.held_out
        return total * 2 / len(self.models)

    def weights(self) -> tuple[Ints, Ints]:
        """Every pair that was ever selected, and by how many models."""
        selected = np.concatenate([model.split.pairs for model in self.models])
        return np.unique(selected, axis=0, return_counts=True)

    def narrowed(self) -> tuple[Ints, "Ensemble"]:
        """The features that some model uses, and the same ensemble on those columns alone."""
        used = np.unique(self.weights()[0])
        models = tuple(replace(model, split=model.split.take_features(used)) for model in self.models)
        return used, replace(self, values=self.values[:, used], models=models)


@dataclass(frozen=True, eq=False)
class SplitModels:
    """The models of some splits, by the split's number."""

    indices: tuple[int, ...] = ()
    models: tuple[SplitModel, ...] = ()

    def __add__(self, other: "SplitModels") -> "SplitModels":
        return SplitModels(self.indices + other.indices, self.models + other.models)


def fit_splits(
    contrast: Contrast,
    densities: Densities,
    selection: Selection,
    workers: Workers = SERIAL,
    shard: Shard = ALL_SHARDS,
) -> SplitModels:
    """The models of one shard's splits. Each is the same whichever others are fitted with it."""

    def fit(index: int) -> SplitModels:
        return SplitModels((index,), (fit_split(contrast, densities, index, selection),))

    indices = range(shard[0] - 1, len(densities.splits), shard[1])
    return workers.accumulate(fit, indices, operator.add, SplitModels(), "Models")


def join_splits(contrast: Contrast, kernel: Kernel, parts: Iterable[SplitModels]) -> Ensemble:
    """The ensemble of all shards' models."""
    whole = sum(parts, SplitModels())
    models = tuple(whole.models[place] for place in np.argsort(whole.indices))
    return Ensemble(kernel, contrast.study.values, contrast.is_case, models)


def fit_ensemble(
    contrast: Contrast, densities: Densities, selection: Selection, workers: Workers = SERIAL
) -> Ensemble:
    """Fit every split.

    References
    ----------
    Ji et al. (2017), Bioinformatics 33, 3080-3087.

    Examples
    --------
    >>> from netmarker.jdinac.splits import estimate_densities
    >>> from netmarker.settings import Design
    >>> from netmarker.simulate.scenarios import simulate
    >>> from netmarker.study.design import contrast
    >>> groups = contrast(simulate("jdinac-4", 6, 100).train, Design(case="case"))
    >>> pairs, weights = fit_ensemble(groups, estimate_densities(groups, Kernel()), Selection()).weights()
    >>> pairs[weights == 20].tolist()
    [[0, 3], [1, 4], [2, 5]]
    """
    return join_splits(contrast, densities.kernel, [fit_splits(contrast, densities, selection, workers)])
