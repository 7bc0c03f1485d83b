"""Classifiers on pairs as they are saved: JDINAC's ensemble, and the cross-product model beside it."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from netmarker.arrays import Floats, Ints
from netmarker.errors import InputError
from netmarker.jdinac.ensemble import Ensemble
from netmarker.jdinac.pairs import name_pairs
from netmarker.jdinac.screening import all_pairs
from netmarker.parallel import SERIAL, Workers
from netmarker.settings import Validation
from netmarker.study.design import Contrast
from netmarker.validation.classes import Evaluation, choose_cutoff, judge_classes
from netmarker.validation.linear import LinearFit, fit_linear
from netmarker.validation.preprocessor import NewSamples, Preprocessor

MAX_PRODUCTS = 50_000_000


@dataclass(frozen=True, eq=False)
class PairClassifier(ABC):
    """What both models hold. Their pairs are numbered within ``features``, which are standardised."""

    intake: Preprocessor
    features: tuple[str, ...]
    cutoff: float

    @abstractmethod
    def predict(self, new: NewSamples, workers: Workers = SERIAL) -> Floats:
        """Each new sample's probability of being a case."""

    def judge(
        self, train: tuple[Contrast, Floats] | None, new: NewSamples | None, workers: Workers = SERIAL
    ) -> Evaluation:
        """Tabulate the training samples' probabilities as given, and predict and judge the new ones."""
        new = new and new.for_model(self.features)
        test = None if new is None else (new, self.predict(new, workers))
        return judge_classes(self.intake.design, self.cutoff, train, test)

    def _terms(self, pairs: Ints, coefficients: Floats) -> pd.DataFrame:
        covariates = [term for covariate in self.intake.coding for term in covariate.terms]
        named = name_pairs(self.features, pairs)
        terms = pd.DataFrame(
            {
                "feature": [*covariates, *(f"{a} × {b}" for a, b in named.to_numpy())],
                "coefficient": coefficients,
                "kind": ["covariate"] * len(covariates) + ["pair"] * len(pairs),
            }
        ).join(named.set_axis(named.index + len(covariates)))
        return terms.iloc[np.lexsort((-np.abs(coefficients), terms.kind == "covariate"))]


@dataclass(frozen=True, eq=False)
class DensityClassifier(PairClassifier):
    ensemble: Ensemble

    def predict(self, new: NewSamples, workers: Workers = SERIAL) -> Floats:
        return self.ensemble.probabilities(new.study.values_of(self.features), new.covariates, workers)

    def coefficients(self) -> pd.DataFrame:
        """Each term's mean coefficient over the splits. A pair's is per unit of its log ratio."""
        models = self.ensemble.models
        pairs, place = np.unique(np.concatenate([m.split.pairs for m in models]), axis=0, return_inverse=True)
        free = len(models[0].coefficients) - len(models[0].split.pairs)
        of_pairs = np.bincount(place.ravel(), np.concatenate([m.coefficients[free:] for m in models]))
        of_covariates = np.sum([m.coefficients[:free] for m in models], axis=0)
        return self._terms(pairs, np.append(of_covariates, of_pairs) / len(models))


@dataclass(frozen=True, eq=False)
class ProductClassifier(PairClassifier):
    """``weights`` are for the covariates' terms, then the pairs' products."""

    pairs: Ints
    intercept: float
    weights: Floats

    def predict(self, new: NewSamples, workers: Workers = SERIAL) -> Floats:
        x = np.ascontiguousarray(
            np.hstack([new.covariates, _products(new.study.values_of(self.features), self.pairs)])
        )
        return np.asarray(expit(self.intercept + (x * self.weights).sum(axis=1)))

    def coefficients(self) -> pd.DataFrame:
        return self._terms(self.pairs, self.weights)


def _products(values: Floats, pairs: Ints) -> Floats:
    return values[:, pairs[:, 0]] * values[:, pairs[:, 1]]


def density_classifier(
    contrast: Contrast, intake: Preprocessor, ensemble: Ensemble, cutoff: str
) -> DensityClassifier:
    """The ensemble with no more of the training values than its selected pairs need."""
    used, narrow = ensemble.narrowed()
    features = tuple(contrast.study.features.index[used])
    return DensityClassifier(intake, features, choose_cutoff(cutoff, contrast, ensemble.held_out()), narrow)


def fit_products(
    contrast: Contrast, intake: Preprocessor, settings: Validation
) -> tuple[ProductClassifier, LinearFit]:
    """L1 logistic regression on the product of every two standardised features: cPLR in Ji et al. (2017)."""
    samples, features = contrast.study.values.shape
    if features < 2:
        raise InputError("--products needs two features that vary between samples, and the study has one.")
    if samples * math.comb(features, 2) > MAX_PRODUCTS:
        raise InputError(
            f"--products holds every pair for every sample, and {features:,} features are too many. Give "
            f"--top-variable {math.isqrt(2 * MAX_PRODUCTS // samples)} or fewer, or use netmarker jdinac."
        )
    pairs = all_pairs(features)
    fit = fit_linear(_products(contrast.study.values, pairs), contrast, settings)
    fixed, free = np.split(fit.coefficients, [contrast.covariates.shape[1]])
    used = np.unique(pairs[free != 0])
    classifier = ProductClassifier(
        intake,
        tuple(contrast.study.features.index[used]),
        choose_cutoff(settings.cutoff, contrast, expit(fit.held_out)),
        np.searchsorted(used, pairs[free != 0]),
        fit.intercept,
        np.append(fixed, free[free != 0]),
    )
    return classifier, fit
