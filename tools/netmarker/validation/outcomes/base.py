"""What every kind of outcome knows: how to stratify and shuffle its samples, fit them and score them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from netmarker.arrays import Bools, Floats, Ints
from netmarker.errors import listing
from netmarker.parallel import stream
from netmarker.settings import FOLDS, Clinic, Design, Validation
from netmarker.solvers.l1 import Loss
from netmarker.solvers.newton import Likelihood
from netmarker.study.design import Contrast, FollowUp
from netmarker.study.folds import assign_folds
from netmarker.study.relabel import Labels
from netmarker.study.study import Study
from netmarker.validation.clinical import TrainingFacts
from netmarker.validation.concordance import Truth, added_value
from netmarker.validation.preprocessor import NewSamples


@dataclass(frozen=True, eq=False)
class Evaluation:
    """A row for each predicted sample and, in ``figures``, the test cohort's metrics if it has outcomes.

    ``obstacle`` says why there are no metrics although some outcomes are known.
    """

    table: pd.DataFrame
    figures: dict[str, Any] | None
    obstacle: str | None = None

    @property
    def notes(self) -> list[str]:
        """Which samples have no prediction, for each reason."""
        refused = self.table.dropna(subset="reason").groupby("reason")["sample"]
        return [f"No prediction for {listing(ids, 3)}: {reason}." for reason, ids in refused]


class Outcome(ABC):
    """The outcomes of a training cohort. The class methods are for new samples, which need no cohort.

    ``prediction`` and ``verdict`` name the columns of a model's output and of the class that it implies.
    """

    model: ClassVar[str]
    prediction: ClassVar[str]
    verdict: ClassVar[str]
    has_intercept: ClassVar[bool]

    cohort: Contrast | FollowUp
    marked: Bools
    """The cases, or the events."""
    shuffled_as: Labels
    """A subject whose samples differ in this exchanges them in a shuffle. Any other moves whole."""
    levels: tuple[str, ...] = ()
    """The groups, if there are three or more."""
    fewest_subjects: int
    loss: Loss
    likelihood: Likelihood
    truth: Truth
    columns: dict[str, Any]

    @classmethod
    @abstractmethod
    def of(cls, study: Study, design: Design) -> Self:
        """That of the samples which can be used."""

    @abstractmethod
    def require(self, least: int, purpose: str) -> None:
        """Refuse a cohort with too few subjects on its rarer side."""

    @abstractmethod
    def training_predictions(self, fitted: Floats, held_out: Floats) -> Floats:
        """What to show for the training samples, given their predictions and their out-of-fold scores."""

    def cutoff(self, rule: str, predictions: Floats) -> float:
        """The prediction above which a sample is a case, or of high risk."""
        return 0.0

    @staticmethod
    @abstractmethod
    def link(score: Floats) -> Floats:
        """A linear score as a prediction."""

    @staticmethod
    def labels(design: Design) -> tuple[str, str] | None:
        """What samples above and below the cut-off are called, if there is one."""
        return None

    @staticmethod
    @abstractmethod
    def known(new: NewSamples, design: Design) -> tuple[dict[str, Any], Truth]:
        """The new samples' outcomes as columns, and those of them that may judge a model."""

    @staticmethod
    @abstractmethod
    def metrics(truth: Truth, predictions: Floats, cutoff: float) -> dict[str, Any]: ...

    @staticmethod
    @abstractmethod
    def obstacle(truth: Truth) -> str:
        """Why these outcomes have no comparable pair."""

    def facts(self, predictions: Floats, design: Design, settings: Clinic) -> TrainingFacts | None:
        """What clinical use needs to know of the training samples, given their predictions."""
        return None

    @staticmethod
    def clinical(
        truth: Truth,
        predictions: Floats,
        covariates: Floats,
        cutoff: float,
        facts: TrainingFacts | None,
        prevalence: float | None,
    ) -> dict[str, Any] | None:
        """The metrics of calibration and of use in decisions, if this outcome has them."""
        return None

    @staticmethod
    def curves(truth: Truth, predictions: Floats, cutoff: float) -> dict[str, dict[str, Floats]]:
        """A rival model's lines for the figure of the test cohort."""
        return {}

    @property
    def parts(self) -> Sequence["Outcome"]:
        """The outcomes that each get a linear model."""
        return [self]

    @property
    def strata(self) -> Labels:
        """What folds are balanced in."""
        return self.marked

    @classmethod
    def predicted(cls, predictions: Floats, levels: tuple[str, ...]) -> dict[str, Any]:
        """Predictions as columns."""
        return {cls.prediction: predictions}

    def resolved(self, design: Design) -> Design:
        """The design with what it left to the data filled in, for a model to keep."""
        return design

    def folds(self, count: int | None, seed: int, option: str) -> Ints:
        """Folds that each hold both classes, or an event. With no count, each subject is a fold."""
        self.require(max(count or 0, 3), f"for {option} {count}" if count else "to leave one out")
        subjects = self.cohort.subjects
        return assign_folds(self.strata, subjects, count, stream(seed, option)) if count else subjects

    def fold_count(self, settings: Validation) -> int:
        """The folds for choosing a penalty. If none were asked for, a small group gets fewer than usual."""
        return settings.folds or min(FOLDS, max(3, self.fewest_subjects))

    def penalty_folds(self, settings: Validation) -> Ints:
        return self.folds(
            None if settings.leave_one_out else self.fold_count(settings), settings.seed, "--folds"
        )

    def truth_in_folds(self, folds: Ints) -> Truth:
        """For scores from different folds' models, which are compared only within a fold and a batch."""
        by_batch = self.truth.in_strata(folds + len(folds) * self.cohort.batches)
        return by_batch if by_batch.comparable else self.truth.in_strata(folds)

    def training_rows(self, predictions: Floats) -> pd.DataFrame:
        ids = self.cohort.study.sample_ids
        return pd.DataFrame(
            {"sample": ids, "cohort": "train", **self.columns, **self.predicted(predictions, self.levels)}
        )

    @classmethod
    def evaluate(
        cls, design: Design, cutoff: float, train: pd.DataFrame | None, test: tuple[NewSamples, Floats] | None
    ) -> Evaluation:
        """Tabulate each cohort's predictions. Metrics come from the test cohort alone."""
        parts, metrics, obstacle = [] if train is None else [train], None, None
        if test:
            (new, predictions), (columns, truth) = test, cls.known(test[0], design)
            parts.append(new.table(columns, cls.predicted(predictions, new.levels)))
            if truth.comparable:
                metrics = cls.metrics(truth, predictions, cutoff) | added_value(
                    truth, predictions, new.baseline
                )
            elif truth.rows.any():
                obstacle = cls.obstacle(truth)
        table = pd.concat(parts, ignore_index=True)
        if labels := cls.labels(design):
            predicted = table[cls.prediction]
            verdicts = predicted.gt(cutoff).map({True: labels[0], False: labels[1]}).where(predicted.notna())
            table.insert(table.columns.get_loc(cls.prediction) + 1, cls.verdict, verdicts)
        return Evaluation(table if "reason" in table else table.assign(reason=None), metrics, obstacle)


def subject_count(cohort: Contrast | FollowUp, samples: Bools) -> int:
    return len(np.unique(cohort.subjects[samples]))
