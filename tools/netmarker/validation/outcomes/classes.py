"""Three or more groups as the outcome: a logistic model of each against the rest."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd

from netmarker.arrays import Floats
from netmarker.errors import InputError, listing
from netmarker.settings import Design
from netmarker.study.columns import level_counts, place
from netmarker.study.design import Contrast, contrast, group_labels
from netmarker.study.relabel import Labels
from netmarker.study.study import Study
from netmarker.validation.concordance import Truth, concordance
from netmarker.validation.curves import Thresholds
from netmarker.validation.outcomes.base import Outcome, subject_count
from netmarker.validation.outcomes.groups import Groups
from netmarker.validation.preprocessor import NewSamples, shares_of


class Classes(Outcome):
    """Predictions have a column for each level. The AUC is the share of right pairs over all the levels."""

    model, prediction, verdict, has_intercept = "multiclass", "probability", "predicted", True
    cohort: Contrast

    def __init__(self, cohort: Contrast) -> None:
        self.cohort, self.levels, self.shuffled_as = cohort, cohort.levels, cohort.group
        self.fewest_subjects = min(subject_count(cohort, rows) for rows in cohort.members)
        everyone = np.ones(len(cohort.group), dtype=bool)
        self.truth = Truth(everyone, cohort.group.astype(np.float64), everyone, cohort.subjects).by_class(
            len(self.levels)
        )
        self.columns = {"group": np.array(self.levels, dtype=object)[cohort.group]}

    @classmethod
    def of(cls, study: Study, design: Design) -> Self:
        return cls(contrast(study, design))

    @property
    def parts(self) -> Sequence[Outcome]:
        return [
            Groups(replace(self.cohort, levels=(level, "the rest"), group=(~rows).astype(np.int64)))
            for level, rows in zip(self.levels, self.cohort.members, strict=True)
        ]

    @property
    def strata(self) -> Labels:
        return self.cohort.group

    def require(self, least: int, purpose: str) -> None:
        self.cohort.require(least, purpose)

    def training_predictions(self, fitted: Floats, held_out: Floats) -> Floats:
        return self.link(held_out)

    @staticmethod
    def link(score: Floats) -> Floats:
        return shares_of(score)

    @classmethod
    def predicted(cls, predictions: Floats, levels: tuple[str, ...]) -> dict[str, Any]:
        best = {
            cls.prediction: predictions.max(axis=1),
            cls.verdict: np.array(levels, dtype=object)[predictions.argmax(axis=1)],
        }
        return best | {f"probability_{level}": own for level, own in zip(levels, predictions.T, strict=True)}

    @staticmethod
    def known(new: NewSamples, design: Design) -> tuple[dict[str, Any], Truth]:
        labels = pd.Series(None, index=new.everyone.samples.index, dtype=object)
        if design.group in new.everyone.samples:
            labels = group_labels(new.everyone, design)
        found, codes = set(labels.dropna()), pd.Index(new.levels).get_indexer(labels)
        if found - set(new.levels) and set(new.levels) - found and len(labels) > 1:
            raise InputError(
                f"{place(new.everyone, design.group)}: its levels are {level_counts(labels)}, but the "
                f"model's are {listing(new.levels, 10)}. Spell them alike, or leave unknown groups empty."
            )
        return {"group": labels}, new.truth(codes >= 0, codes * 1.0, codes >= 0).by_class(len(new.levels))

    @staticmethod
    def metrics(truth: Truth, predictions: Floats, cutoff: float) -> dict[str, Any]:
        (auc, interval), groups = concordance(truth, predictions), list[dict[str, Any]]()
        probabilities = predictions[truth.rows]
        for index in range(truth.classes):
            own = truth.of_class(index)
            called = np.bincount(probabilities[own.event].argmax(axis=1), minlength=truth.classes)
            groups.append({"called": called})
            if own.comparable:
                entry, curve = groups[-1], Thresholds.of(own.event, probabilities[:, index]).corners()
                entry["auc"], entry["auc_interval"] = concordance(own, predictions[:, index])
                entry |= curve
        right = sum(each["called"][index] for index, each in enumerate(groups))
        return {
            "auc": auc,
            "auc_interval": interval,
            "accuracy": right / len(probabilities),
            "groups": groups,
        }

    @staticmethod
    def obstacle(truth: Truth) -> str:
        return f"it has no two samples of different groups{'' if truth.strata is None else ' in one batch'}"
