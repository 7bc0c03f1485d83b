"""An exposure as the outcome: a linear model, judged by its concordance and its R²."""

from typing import Any, Self

import numpy as np

from netmarker.arrays import Floats
from netmarker.settings import Design
from netmarker.solvers.l1 import Gaussian
from netmarker.solvers.newton import gaussian_likelihood
from netmarker.study.columns import numbers
from netmarker.study.design import Contrast, contrast
from netmarker.study.study import Study
from netmarker.validation.concordance import Truth, concordance
from netmarker.validation.outcomes.base import Outcome, subject_count
from netmarker.validation.preprocessor import NewSamples


class Quantity(Outcome):
    """For the concordance, a higher value counts as an earlier event."""

    model, prediction, has_intercept = "linear", "predicted", True
    cohort: Contrast

    def __init__(self, cohort: Contrast) -> None:
        assert cohort.exposure is not None
        values, everyone = cohort.exposure, np.ones(len(cohort.exposure), dtype=bool)
        self.cohort, self.marked, self.shuffled_as = (
            cohort,
            cohort.is_case,
            np.unique(values, return_inverse=True)[1],
        )
        self.loss, self.likelihood = Gaussian(values), gaussian_likelihood(values)
        self.fewest_subjects = min(subject_count(cohort, rows) for rows in cohort.members)
        self.truth, self.columns = Truth(everyone, -values, everyone, cohort.subjects), {"exposure": values}

    @classmethod
    def of(cls, study: Study, design: Design) -> Self:
        return cls(contrast(study, design))

    def require(self, least: int, purpose: str) -> None:
        self.cohort.require(least, purpose)

    def training_predictions(self, fitted: Floats, held_out: Floats) -> Floats:
        return held_out

    @staticmethod
    def link(score: Floats) -> Floats:
        return score

    @staticmethod
    def known(new: NewSamples, design: Design) -> tuple[dict[str, Any], Truth]:
        values = np.full(len(new.reasons), np.nan)
        if design.exposure and design.exposure in new.everyone.samples:
            values = numbers(new.everyone, design.exposure, "--exposure")
        return {"exposure": values}, new.truth(~np.isnan(values), -values, ~np.isnan(values))

    @staticmethod
    def metrics(truth: Truth, predictions: Floats, cutoff: float) -> dict[str, Any]:
        (value, interval), actual, predicted = (
            concordance(truth, predictions),
            -truth.time,
            predictions[truth.rows],
        )
        error = np.square(predicted - actual).mean()
        return {
            "samples": len(actual),
            "concordance": value,
            "concordance_interval": interval,
            "correlation": np.corrcoef(actual, predicted)[0, 1] if np.ptp(predicted) > 0 else np.nan,
            "r2": 1 - error / actual.var(),
            "rmse": np.sqrt(error),
        }

    @staticmethod
    def obstacle(truth: Truth) -> str:
        return f"no two samples{'' if truth.strata is None else ' of one batch'} differ in their exposure"
