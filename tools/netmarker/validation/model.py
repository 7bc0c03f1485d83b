"""What every saved model is: its preparation, its features, and a prediction for each new sample."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from netmarker.arrays import Floats
from netmarker.parallel import SERIAL, Workers
from netmarker.study.study import Study
from netmarker.validation.linear import LinearFit
from netmarker.validation.outcomes.base import Evaluation, Outcome
from netmarker.validation.outcomes.groups import Groups
from netmarker.validation.preprocessor import NewSamples, Preprocessor


@dataclass(frozen=True, eq=False, repr=False)
class Model(ABC):
    """``cutoff`` is a probability, or for survival the training cohort's median risk score."""

    intake: Preprocessor
    features: tuple[str, ...]
    cutoff: float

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

    def evaluate(
        self, new: NewSamples | None, train: pd.DataFrame | None = None, workers: Workers = SERIAL
    ) -> Evaluation:
        """Predict new samples and set them against any outcomes that they have, below the training rows."""
        new = new and new.for_model(self.features)
        test = None if new is None else (new, self.predict(new.study, new.covariates, workers))
        return self.outcome.evaluate(self.intake.design, self.cutoff, train, test)


def linear_score(intercept: float, weights: Floats, *columns: Floats) -> Floats:
    # Summed row by row: BLAS would round a sample's last digits by its place among the others.
    return np.asarray(intercept + (np.ascontiguousarray(np.hstack(columns)) * weights).sum(axis=1))


@dataclass(frozen=True, eq=False, repr=False)
class Validated:
    """A linear model with its predictions. ``comparison`` and ``differences`` set rankings side by side."""

    model: Model
    fit: LinearFit
    candidates: int
    judged: Evaluation
    comparison: pd.DataFrame | None = None
    differences: list[dict[str, Any]] = field(default_factory=list)
