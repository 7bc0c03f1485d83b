"""Classifiers on pairs as they are saved: JDINAC's ensemble, and the cross-product model beside it."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from netmarker.arrays import Floats, Ints
from netmarker.errors import InputError
from netmarker.jdinac.ensemble import Ensemble
from netmarker.jdinac.pairs import name_pairs
from netmarker.jdinac.screening import all_pairs
from netmarker.parallel import SERIAL, Workers
from netmarker.settings import Clinic, Validation
from netmarker.study.study import Study
from netmarker.validation.cohorts import TrainAndTest
from netmarker.validation.linear import fit_linear
from netmarker.validation.linear_models import Signature
from netmarker.validation.model import Model, Validated, linear_score
from netmarker.validation.outcomes.base import Outcome

MAX_PRODUCTS = 50_000_000


def _terms(model: Model, pairs: Ints, coefficients: Floats) -> pd.DataFrame:
    """``pairs`` are numbered within the model's features."""
    covariates, named = model.covariate_terms, name_pairs(model.features, pairs)
    terms = pd.DataFrame(
        {
            "feature": [*covariates, *(f"{a} × {b}" for a, b in named.to_numpy())],
            "coefficient": coefficients,
            "kind": ["covariate"] * len(covariates) + ["pair"] * len(pairs),
        }
    ).join(named.set_axis(named.index + len(covariates)))
    return terms.iloc[np.lexsort((-np.abs(coefficients), terms.kind == "covariate"))]


@dataclass(frozen=True, eq=False)
class Singles:
    """What single features add to the log odds: their model less that of the covariates alone.

    The ensemble has the share of cases and the covariates already, and they must not count twice.
    """

    features: tuple[str, ...]
    intercept: float
    weights: Floats
    clip: float


@dataclass(frozen=True, eq=False, repr=False)
class DensityClassifier(Model):
    """The ``ensemble`` is on the first of the ``features``. Any ``singles`` add to its log odds."""

    kind = "jdinac"
    ensemble: Ensemble
    singles: Singles | None = None

    def predict(self, standardised: Study, covariates: Floats, workers: Workers = SERIAL) -> Floats:
        paired = standardised.values_of(self.features[: self.ensemble.values.shape[1]])
        probability = self.ensemble.probabilities(paired, covariates, workers)
        if self.singles is None:
            return probability
        return np.asarray(expit(logit(probability) + self._of_singles.score(standardised, covariates)))

    @property
    def _of_singles(self) -> Signature:
        own = self.singles
        assert own is not None
        return Signature(self.intake, own.features, 0.0, False, own.intercept, own.weights, own.clip)

    def coefficients(self) -> pd.DataFrame:
        """Each term's mean coefficient over the splits. A pair's is per unit of its log ratio."""
        models = self.ensemble.models
        pairs, place = np.unique(np.concatenate([m.split.pairs for m in models]), axis=0, return_inverse=True)
        free = len(models[0].coefficients) - len(models[0].split.pairs)
        of_pairs = np.bincount(place.ravel(), np.concatenate([m.coefficients[free:] for m in models]))
        of_covariates = np.sum([m.coefficients[:free] for m in models], axis=0)
        coefficients = np.append(of_covariates, of_pairs) / len(models)
        if self.singles is None:
            return _terms(self, pairs, coefficients)
        coefficients[:free] += self.singles.weights[:free]
        singles = self._of_singles.coefficients().query("kind == 'feature'")[
            ["feature", "coefficient", "kind"]
        ]
        terms = _terms(self, pairs, coefficients)
        return (
            pd.concat([terms, singles])
            if len(terms) and len(singles)
            else terms
            if len(terms)
            else singles.reindex(columns=terms.columns)
        )


@dataclass(frozen=True, eq=False, repr=False)
class ProductClassifier(Model):
    """``weights`` are for the covariates' terms, then the pairs' products."""

    kind = "products"
    pairs: Ints
    intercept: float
    weights: Floats

    def predict(self, standardised: Study, covariates: Floats, workers: Workers = SERIAL) -> Floats:
        products = _products(standardised.values_of(self.features), self.pairs)
        return self.outcome.link(linear_score(self.intercept, self.weights, covariates, products))

    @property
    def reported_intercept(self) -> float:
        return self.intercept

    def coefficients(self) -> pd.DataFrame:
        return _terms(self, self.pairs, self.weights)


def _products(values: Floats, pairs: Ints) -> Floats:
    return values[:, pairs[:, 0]] * values[:, pairs[:, 1]]


def fit_products(
    outcome: Outcome, cohorts: TrainAndTest, settings: Validation, clinic: Clinic | None
) -> Validated:
    """L1 logistic regression on the product of every two standardised features: cPLR in Ji et al. (2017)."""
    samples, features = cohorts.train.values.shape
    if features < 2:
        raise InputError("--products needs two features that vary between samples, and the study has one.")
    if samples * math.comb(features, 2) > MAX_PRODUCTS:
        raise InputError(
            f"--products holds every pair for every sample, and {features:,} features are too many. Give "
            f"--top-variable {math.isqrt(2 * MAX_PRODUCTS // samples)} or fewer, or use netmarker jdinac."
        )
    pairs = all_pairs(features)
    fit = fit_linear(_products(cohorts.train.values, pairs), outcome, settings)
    fixed, free = np.split(fit.coefficients, [outcome.cohort.covariates.shape[1]])
    used, held_out = np.unique(pairs[free != 0]), outcome.link(fit.held_out)
    model = ProductClassifier(
        cohorts.intake,
        tuple(cohorts.train.features.index[used]),
        0.0,
        np.searchsorted(used, pairs[free != 0]),
        fit.intercept,
        np.append(fixed, free[free != 0]),
    ).settled(outcome, held_out, settings.cutoff, clinic)
    return Validated(
        model, fit, len(pairs), model.evaluate(cohorts.test, outcome.training_rows(held_out), clinic=clinic)
    )
