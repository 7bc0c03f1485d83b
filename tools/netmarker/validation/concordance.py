"""How well scores order samples by outcome: Harrell's concordance, of which the AUC is a special case."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from netmarker.arrays import Bools, Floats, Ints

Z_95 = 1.959963984540054
_BLOCK_CELLS = 2**22


@dataclass(frozen=True, eq=False)
class Truth:
    """Known outcomes. ``rows`` says which of the predicted samples they belong to."""

    rows: Bools
    time: Floats
    event: Bools
    subjects: Ints

    @classmethod
    def of_classes(cls, rows: Bools, is_case: Bools, subjects: Ints) -> "Truth":
        """Cases as events that come before every control."""
        return cls(rows, np.where(is_case, 0.0, 1.0), is_case, subjects)

    def pairs(self, scores: Floats) -> Iterator[tuple[Ints, Bools, Floats]]:
        """In blocks of events: the samples known to outlast each, and whether they score lower (ties ½).

        ``scores`` is models x predicted samples; agreement is the mean over the models.
        """
        events, step = np.flatnonzero(self.event), max(1, _BLOCK_CELLS // len(self.time))
        for block in np.split(events, range(step, len(events), step)):
            time = self.time[block, None]
            later = (self.time > time) | ((self.time == time) & ~self.event)
            signs = sum(np.sign(score[block, None] - score) for score in scores[:, self.rows])
            yield block, later, later * (1 + np.asarray(signs) / len(scores)) / 2

    @property
    def comparable(self) -> bool:
        """Whether any sample is known to outlast an event."""
        first = self.time[self.event].min(initial=np.inf)
        return bool(((self.time > first) | ((self.time == first) & ~self.event)).any())


def concordance(truth: Truth, score: Floats, *, delong: bool = False) -> tuple[float, list[float]]:
    """The share of comparable pairs in the right order, and its 95% interval.

    Notes
    -----
    The variance is the infinitesimal jackknife's, as in R's ``survival::concordance``. For two classes,
    ``delong`` adds each class's n / (n − 1), which gives that of DeLong et al. (1988), Biometrics 44,
    837-845. A subject's samples count as one.

    Examples
    --------
    >>> truth = Truth.of_classes(np.ones(4, dtype=bool), np.array([True, True, False, False]), np.arange(4))
    >>> concordance(truth, np.array([4.0, 2, 3, 1]))[0]
    0.75
    """
    pairs, right = np.zeros((2, len(truth.time)))
    for block, later, agreement in truth.pairs(score[None]):
        for total, matrix in ((pairs, later), (right, agreement)):
            total += matrix.sum(axis=0)
            total[block] += matrix.sum(axis=1)
    value = float(right.sum() / pairs.sum())
    influence = (right - value * pairs) / (pairs.sum() / 2)
    if delong:
        alike = np.where(truth.event, truth.event.sum(), (~truth.event).sum())
        influence *= np.sqrt(alike / np.maximum(alike - 1, 1))
    margin = Z_95 * float(np.linalg.norm(np.bincount(truth.subjects, influence)))
    return value, [max(value - margin, 0.0), min(value + margin, 1.0)]


def resampled_concordance(truth: Truth, scores: Floats, counts: Floats) -> Floats:
    """The models' mean concordance in each resample, given as resamples x samples counts."""
    pairs, right = np.zeros((2, len(counts)))
    for block, later, agreement in truth.pairs(scores):
        pairs += (counts @ later.T * counts[:, block]).sum(axis=1)
        right += (counts @ agreement.T * counts[:, block]).sum(axis=1)
    return np.asarray(right[pairs > 0] / pairs[pairs > 0])


def metric_name(metric: str) -> str:
    return "AUC" if metric == "auc" else metric
