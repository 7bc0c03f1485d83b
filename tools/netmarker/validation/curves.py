"""ROC and precision-recall curves. They equal scikit-learn's, which takes half a second to import."""

from typing import NamedTuple

import numpy as np

from netmarker.arrays import Bools, Floats


class Thresholds(NamedTuple):
    """Infinity and then each distinct score, falling, with the cases and the controls that reach it."""

    scores: Floats
    cases: Floats
    controls: Floats

    @classmethod
    def of(cls, is_case: Bools, score: Floats) -> "Thresholds":
        distinct, place = np.unique(-score, return_inverse=True)
        cases, controls = (np.bincount(place, side).cumsum() for side in (is_case, ~is_case))
        return cls(np.r_[np.inf, -distinct], np.r_[0, cases], np.r_[0, controls])

    def roc(self) -> dict[str, Floats]:
        return {
            "false_positive_rate": self.controls / self.controls[-1],
            "true_positive_rate": self.cases / self.cases[-1],
        }

    def corners(self) -> dict[str, Floats]:
        """The ROC curve without the points that lie midway between their neighbours."""
        kept = np.ones(len(self.scores), dtype=bool)
        kept[2:-1] = np.diff([self.cases[1:], self.controls[1:]], 2).any(axis=0)
        return {name: rates[kept] for name, rates in self.roc().items()}

    def precision_recall(self) -> dict[str, Floats]:
        precision = np.r_[1, self.cases[1:] / (self.cases + self.controls)[1:]]
        return {"recall": (self.cases / self.cases[-1])[::-1], "precision": precision[::-1]}

    @property
    def average_precision(self) -> float:
        recall, precision = self.precision_recall().values()
        return float(-np.sum(np.diff(recall) * precision[:-1]))
