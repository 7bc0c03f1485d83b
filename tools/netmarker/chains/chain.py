"""What a whole analysis is made of: its steps in order, ending in a model, and the scores of one run."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import ClassVar

import pandas as pd

from netmarker.errors import InputError
from netmarker.parallel import Workers
from netmarker.steps.call import Call
from netmarker.steps.inputs import ModelData
from netmarker.steps.models import ModelResult
from netmarker.steps.repeats import ChainRecord, Scores
from netmarker.steps.result import Content, Result
from netmarker.storage.record import Provenance
from netmarker.validation.outcomes.base import Outcome


@dataclass(frozen=True, eq=False)
class Picks:
    """What one run offers as candidates: ranks, the features that it picks in each way, edges and sets.

    The same edge or set has the same cells in every run, though a set has more columns than set and kind.
    """

    ranks: pd.Series
    features: dict[str, Collection[str]]
    edges: pd.DataFrame
    sets: pd.DataFrame | None = None


class Chain(ABC):
    """``provenance`` has every setting of every step."""

    record: ClassVar[type[ChainRecord]]
    outcome: type[Outcome]
    provenance: Provenance

    def __init__(self, call: Call) -> None:
        self.call = call

    @property
    def identity(self) -> Provenance:
        """All that an interrupted run must share with this one, for its finished parts to be used."""
        return self.provenance

    @abstractmethod
    def steps(self, data: ModelData, workers: Workers, *, repeat: bool) -> tuple[list[Result], ModelResult]:
        """The results that lead to the model, and the model's. A ``repeat`` need only be scored."""

    def shuffled_model(self, data: ModelData, workers: Workers) -> ModelResult:
        """The model of `steps`, where only its own score is wanted."""
        return self.steps(data, workers, repeat=True)[1]

    @abstractmethod
    def completed(self, data: ModelData, finished: list[Result], workers: Workers) -> list[Result]:
        """Steps that were run one by one, with what only the chain adds to them."""

    @abstractmethod
    def check(self, data: ModelData) -> None:
        """Refuse what a later step would refuse."""

    @abstractmethod
    def picks(self, results: Sequence[Result]) -> Picks: ...

    @abstractmethod
    def picks_again(self, data: ModelData, whole: Picks, workers: Workers) -> Picks:
        """Those of a subsample, as far as they can be set against the ``whole`` study's."""

    @abstractmethod
    def other_scores(self, model: ModelResult) -> Scores:
        """What one run scores besides its AUC or concordance."""

    def scores(self, model: ModelResult) -> Scores:
        if model.test is None:
            raise InputError(f"The held-out fold cannot be scored, as {model.obstacle}. Use fewer folds.")
        headline = model.test.headline
        baseline = {} if headline.baseline is None else {"baseline": headline.baseline}
        return {headline.metric: headline.value, **self.other_scores(model), **baseline}

    def chance_files(self, observed: Scores, shuffled: list[Scores]) -> dict[str, Content]:
        return {}
