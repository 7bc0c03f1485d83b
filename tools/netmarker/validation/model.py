"""What every saved model is: its preparation, its features, and a prediction for each new sample."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from netmarker.arrays import Floats
from netmarker.parallel import SERIAL, Workers
from netmarker.settings import Clinic
from netmarker.study.study import Study
from netmarker.validation.clinical import TrainingFacts
from netmarker.validation.linear import LinearFit
from netmarker.validation.outcomes.base import Evaluation, Outcome
from netmarker.validation.outcomes.groups import Groups
from netmarker.validation.preprocessor import NewSamples, Preprocessor


@dataclass(frozen=True, eq=False, repr=False)
class Model(ABC):
    """``cutoff`` is a probability, or for survival the training cohort's median risk score.

    Models of version 0.1.0 have no ``facts``.
    """

    intake: Preprocessor
    features: tuple[str, ...]
    cutoff: float
    facts: TrainingFacts | None = field(default=None, kw_only=True)

    @property
    @abstractmethod
    def kind(self) -> str: ...

    @abstractmethod
    def predict(self, standardised: Study, covariates: Floats, workers: Workers = SERIAL) -> Floats:
        """Probabilities of being a case, or log relative hazards."""

    @abstractmethod
    def coefficients(self) -> pd.DataFrame:
        """A row for each term, the strongest first."""

    @property
    def outcome(self) -> type[Outcome]:
        return Groups

    @property
    def reported_intercept(self) -> float | None:
        """The intercept that goes with `coefficients`, if there is one."""
        return None

    @property
    def covariate_terms(self) -> list[str]:
        return [term for covariate in self.intake.coding for term in covariate.terms]

    def settled(self, outcome: Outcome, trained: Floats, cutoff: str, clinic: Clinic | None) -> Self:
        """With all that follows from its training samples' predictions."""
        facts = outcome.facts(trained, self.intake.design, clinic or Clinic())
        return replace(self, cutoff=outcome.cutoff(cutoff, trained), facts=facts)

    def evaluate(
        self,
        new: NewSamples | None,
        train: pd.DataFrame | None = None,
        workers: Workers = SERIAL,
        clinic: Clinic | None = None,
    ) -> Evaluation:
        """Predict new samples and set them against any outcomes that they have, below the training rows.

        With ``clinic``, the metrics include those of calibration and of use in decisions.
        """
        new, outcome = new and new.for_model(self.features), self.outcome
        test = None if new is None else (new, self.predict(new.study, new.covariates, workers))
        judged = outcome.evaluate(self.intake.design, self.cutoff, train, test)
        if clinic and test and judged.figures:
            truth, covariates = outcome.known(test[0], self.intake.design)[1], test[0].covariates
            judged.figures["clinical"] = outcome.clinical(
                truth, test[1], covariates, self.cutoff, self.facts, clinic.prevalence
            )
        return judged


def clipped(values: Floats, limit: float) -> Floats:
    """Standardised values within a limit, if it is above 0."""
    return values.clip(-limit, limit) if limit else values


def linear_score(intercept: float, weights: Floats, *columns: Floats) -> Floats:
    # Summed row by row: BLAS would round a sample's last digits by its place among the others.
    return np.asarray(intercept + (np.ascontiguousarray(np.hstack(columns)) * weights).sum(axis=1))


@dataclass(frozen=True, eq=False, repr=False)
class Panels:
    """``table`` has a row for each size. ``smallest`` is the least within a standard error of the best.

    That and its ``model`` are None if no panel was clearly better than chance.
    """

    table: pd.DataFrame
    smallest: int | None
    model: Model | None


@dataclass(frozen=True, eq=False, repr=False)
class Validated:
    """A linear model with its predictions. ``comparison`` and ``differences`` set rankings side by side.

    ``curves`` has the lines of the rival models in the test cohort.
    """

    model: Model
    fit: LinearFit
    candidates: int
    judged: Evaluation
    comparison: pd.DataFrame | None = None
    differences: list[dict[str, Any]] = field(default_factory=list)
    curves: dict[str, dict[str, dict[str, Floats]]] = field(default_factory=dict)
    panels: Panels | None = None
