"""Two groups as the outcome: a logistic model, judged by its AUC."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import expit

from netmarker.arrays import Bools, Floats
from netmarker.errors import InputError, counted
from netmarker.settings import Clinic, Design
from netmarker.solvers.l1 import Logistic
from netmarker.solvers.newton import logistic_likelihood
from netmarker.study.columns import level_counts, place
from netmarker.study.design import Contrast, contrast, group_labels
from netmarker.study.study import Study
from netmarker.validation.clinical import TrainingFacts, class_report
from netmarker.validation.concordance import Truth, concordance
from netmarker.validation.curves import Thresholds
from netmarker.validation.outcomes.base import Outcome, subject_count
from netmarker.validation.preprocessor import NewSamples


class Groups(Outcome):
    model, prediction, verdict, has_intercept = "logistic", "probability", "predicted", True
    cohort: Contrast

    def __init__(self, cohort: Contrast) -> None:
        is_case = self.marked = self.shuffled_as = cohort.is_case
        self.cohort, self.loss, self.likelihood = cohort, Logistic(is_case), logistic_likelihood(is_case)
        self.fewest_subjects = min(subject_count(cohort, is_case), subject_count(cohort, ~is_case))
        self.truth = Truth.of_classes(np.ones_like(is_case), is_case, cohort.subjects)
        self.columns = {"group": np.array(cohort.levels, dtype=object)[cohort.group]}

    @classmethod
    def of(cls, study: Study, design: Design) -> Self:
        return cls(contrast(study, design))

    def resolved(self, design: Design) -> Design:
        case, control = self.cohort.levels
        return replace(design, case=design.case or case, control=design.control or control)

    def require(self, least: int, purpose: str) -> None:
        self.cohort.require(least, purpose)

    def training_predictions(self, fitted: Floats, held_out: Floats) -> Floats:
        return self.link(held_out)

    def cutoff(self, rule: str, predictions: Floats) -> float:
        return youden_cutoff(self.marked, predictions) if rule == "youden" else 0.5

    @staticmethod
    def link(score: Floats) -> Floats:
        return np.asarray(expit(score))

    @staticmethod
    def labels(design: Design) -> tuple[str, str]:
        return design.group_names

    @staticmethod
    def known(new: NewSamples, design: Design) -> tuple[dict[str, Any], Truth]:
        sheet, (case, control), levels = new.everyone.samples, design.group_names, set(design.group_names)
        labels = pd.Series(None, index=sheet.index, dtype=object)
        if (design.group if design.horizon is None else design.time) in sheet:
            labels = group_labels(new.everyone, design)
        found, is_case = set(labels.dropna()), (labels == case).to_numpy()
        if found - levels and levels - found and len(labels) > 1:
            raise InputError(
                f"{place(new.everyone, design.group)}: its levels are {level_counts(labels)}, but the model "
                f"tells '{case}' from '{control}'. Spell them alike, or leave unknown groups "
                "empty."
            )
        truth = new.truth(labels.isin(levels).to_numpy(), 1.0 - is_case, is_case, two_classes=True)
        return {"group": labels}, truth

    @staticmethod
    def metrics(truth: Truth, predictions: Floats, cutoff: float) -> dict[str, Any]:
        auc, interval = concordance(truth, predictions)
        is_case, probability = truth.event, predictions[truth.rows]
        right = (probability > cutoff) == is_case
        curve = Thresholds.of(is_case, probability)
        return {
            "cases": is_case.sum(),
            "controls": (~is_case).sum(),
            "auc": auc,
            "auc_interval": interval,
            "accuracy": right.mean(),
            "sensitivity": right[is_case].mean(),
            "specificity": right[~is_case].mean(),
            "average_precision": curve.average_precision,
            "roc": curve.roc(),
            "precision_recall": curve.precision_recall(),
        }

    def facts(self, predictions: Floats, design: Design, settings: Clinic) -> TrainingFacts:
        cutoff = np.quantile(predictions[~self.marked], settings.specificity, method="weibull")
        return TrainingFacts(float(self.marked.mean()), settings.specificity, float(cutoff))

    @staticmethod
    def clinical(
        truth: Truth,
        predictions: Floats,
        covariates: Floats,
        cutoff: float,
        facts: TrainingFacts | None,
        prevalence: float | None,
    ) -> dict[str, Any]:
        return class_report(truth, predictions[truth.rows], covariates[truth.rows], cutoff, facts, prevalence)

    @staticmethod
    def curves(truth: Truth, predictions: Floats, cutoff: float) -> dict[str, dict[str, Floats]]:
        return {"roc": Thresholds.of(truth.event, predictions[truth.rows]).corners()}

    @staticmethod
    def obstacle(truth: Truth) -> str:
        sizes = f"{counted(truth.event.sum(), 'case')} and {counted((~truth.event).sum(), 'control')}"
        within = " in one batch" if truth.event.any() and not truth.event.all() else ""
        return f"it has {sizes}, so there is no comparable pair of a case and a control{within}"


def youden_cutoff(is_case: Bools, probability: Floats) -> float:
    """The cut-off of greatest sensitivity plus specificity, midway between two samples' probabilities."""
    thresholds, (false_rate, true_rate) = (
        (curve := Thresholds.of(is_case, probability)).scores,
        curve.roc().values(),
    )
    best = int(np.argmax(true_rate - false_rate))
    return float(thresholds[best : best + 2].mean()) if best else 0.5
