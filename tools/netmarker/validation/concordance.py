"""How well scores order samples by outcome: Harrell's concordance, of which the AUC is a special case."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import stdtrit

from netmarker.arrays import Bools, Floats, Ints

Z_95 = 1.959963984540054
LARGE_CLASS = 20
MIN_TO_COMPARE = 5


@dataclass(frozen=True, eq=False)
class Truth:
    """Known outcomes. ``rows`` says which of the predicted samples they belong to.

    With ``strata``, a sample is compared only with others of its stratum. With several ``classes``, each
    sample has an entry and a score for each, and is a case in its own. Only entries of one class are
    compared.
    """

    rows: Bools
    time: Floats
    event: Bools
    subjects: Ints
    two_classes: bool = False
    strata: Ints | None = None
    classes: int = 1

    @classmethod
    def of_classes(cls, rows: Bools, is_case: Bools, subjects: Ints) -> "Truth":
        """Cases as events that come before every control."""
        return cls(rows, np.where(is_case, 0.0, 1.0), is_case, subjects, True)

    def by_class(self, classes: int) -> "Truth":
        """Each class against the rest, where ``time`` holds the numbers of the classes."""
        is_own = (self.time[:, None] == np.arange(classes)).ravel()
        stacked = Truth(self.rows, 1.0 - is_own, is_own, self.subjects.repeat(classes), True, None, classes)
        return stacked if self.strata is None else stacked.in_strata(self.strata)

    def of_class(self, index: int) -> "Truth":
        own = slice(index, None, self.classes)
        strata = None if self.strata is None else self.strata[own]
        return Truth(self.rows, self.time[own], self.event[own], self.subjects[own], True, strata)

    def in_strata(self, strata: Ints) -> "Truth":
        return replace(self, strata=strata.repeat(self.classes))

    @property
    def metric(self) -> str:
        return "auc" if self.two_classes else "concordance"

    def within(self, batches: Ints, corrected: Bools) -> "Truth":
        """Compare within batches, so that a batch cannot pass for a prediction.

        Where that would leave under a tenth of the pairs, the batches that were corrected for count as one.
        """
        if len(np.unique(batches)) < 2:
            return self
        apart = replace(self, strata=batches)
        pooled = replace(self, strata=np.where(corrected, -1, batches))
        return apart if apart.pair_count >= pooled.pair_count / 10 else pooled

    def in_order(self, score: Floats) -> Floats:
        """For each sample, its pairs in which the one who is known to last longer has the lower score.

        The first row counts those that it has as an event, and the second those that it outlasts. A tie
        counts ½. Two samples meet at the highest bit in which their places in time differ, so each bit
        takes one sort.
        """
        times = np.unique(self.time, return_inverse=True)[1]
        place = np.unique(2 * times + ~self.event, return_inverse=True)[1]
        strata = 0 if self.strata is None else np.unique(self.strata, return_inverse=True)[1]
        count, ranks = len(place), np.unique(score, return_inverse=True)[1]
        apart = strata * self.classes + np.arange(count) % self.classes
        counts = np.zeros((2, count))
        for bit in range(int(place.max(initial=0)).bit_length()):
            first = (apart * count + (place >> bit + 1)) * count
            later = (place >> bit & 1) == 1
            events = self.event & ~later
            for row, (own, others) in enumerate([(events, later), (later, events)]):
                known, keys = np.sort((first + ranks)[others]), (first + ranks)[own]
                middle = (np.searchsorted(known, keys) + np.searchsorted(known, keys, "right")) / 2
                counts[row, own] += np.abs(middle - np.searchsorted(known, first[own] + row * count))
        return counts

    @cached_property
    def partners(self) -> Floats:
        """For each sample, how many others are known to outlast it, and how many it is known to outlast."""
        return 2 * self.in_order(np.zeros(len(self.time)))

    @property
    def pair_count(self) -> float:
        return float(self.partners[0].sum())

    @property
    def comparable(self) -> bool:
        """Whether any sample is known to outlast an event."""
        return self.pair_count > 0

    @property
    def smaller_class(self) -> int:
        """The subjects on the rarer side of the comparable pairs: cases or controls, events or survivors."""
        return min(len(np.unique(self.subjects[side > 0])) for side in self.partners)


def _estimate(truth: Truth, score: Floats) -> tuple[float, Floats]:
    """The share of comparable pairs in the right order (ties ½), and each subject's influence on it."""
    right = truth.in_order(score[truth.rows].ravel()).sum(axis=0)
    value = float(right.sum() / (2 * truth.pair_count))
    influence = (right - value * truth.partners.sum(axis=0)) / truth.pair_count
    if truth.two_classes:
        alike = np.where(truth.event, truth.event.sum(), (~truth.event).sum())
        influence *= np.sqrt(alike / np.maximum(alike - 1, 1))
    return value, np.bincount(truth.subjects, influence).astype(np.float64)


def concordance(truth: Truth, score: Floats) -> tuple[float, list[float]]:
    """The share of comparable pairs in the right order, and its 95% interval.

    Notes
    -----
    The variance is the infinitesimal jackknife's, as in R's ``survival::concordance``. For two classes it has
    each class's factor n / (n − 1), which gives that of DeLong et al. (1988), Biometrics 44,
    837-845. A subject's samples count as one. That variance is too small where a class is small or the order
    nearly perfect, and there the interval is widened to hold the score interval too.

    Examples
    --------
    >>> truth = Truth.of_classes(np.ones(4, dtype=bool), np.array([True, True, False, False]), np.arange(4))
    >>> concordance(truth, np.array([4.0, 2, 3, 1]))[0]
    0.75
    """
    value, influence = _estimate(truth, score)
    margin = Z_95 * float(np.linalg.norm(influence))
    low, high = max(value - margin, 0.0), min(value + margin, 1.0)
    if truth.smaller_class < LARGE_CLASS or 2 * truth.smaller_class * min(value, 1 - value) < 3:
        wider = score_interval(truth, value)
        low, high = min(low, wider[0]), max(high, wider[1])
    return value, [low, high]


def score_interval(truth: Truth, value: float, inflation: float = 1.0) -> list[float]:
    """The concordances θ from which ``value`` lies within 1.96 of their own standard errors.

    For two classes this is method 5 of Newcombe (2006), Stat Med 25, 559-573. His variance is written here
    in terms of the variance under random scores, which censored times and repeated samples have too.

    >>> one_case = Truth.of_classes(np.ones(31, dtype=bool), np.arange(31) == 0, np.arange(31))
    >>> score_interval(one_case, 1.0)[0] < 0.5
    True
    """
    pairs, net = truth.pair_count, np.bincount(2 * truth.subjects + truth.event, np.subtract(*truth.partners))
    by_chance = (pairs + np.square(net).sum()) / (12 * pairs**2)
    theta = np.union1d(np.linspace(0, 1, 10_001), [value])
    shape = (1 - theta) / (2 - theta) + theta / (1 + theta)
    variance = inflation * theta * (1 - theta) * (1 / pairs + (6 * by_chance - 1.5 / pairs) * shape)
    inside = theta[np.square(value - theta) <= Z_95**2 * variance]
    return [float(inside[0]), float(inside[-1])]


def lead(truth: Truth, score: Floats, rivals: Floats) -> tuple[float, list[float]]:
    """How far a score's concordance exceeds the mean of its rivals', with a paired 95% interval.

    The interval uses DeLong's paired variance and Student's t for the smaller class. With too few subjects
    in that class it is −1 to 1. Several rivals are a random sample, whose own variance is added.
    """
    value, influence = _estimate(truth, score)
    values, influences = zip(*(_estimate(truth, rival) for rival in rivals), strict=True)
    difference = value - float(np.mean(values))
    if truth.smaller_class < MIN_TO_COMPARE:
        return difference, [-1.0, 1.0]
    among_rivals = np.std(values, ddof=1) / np.sqrt(len(values)) if len(values) > 1 else 0.0
    error = np.hypot(np.linalg.norm(influence - np.mean(influences, axis=0)), among_rivals)
    margin = stdtrit(truth.smaller_class - 1, 0.975) * error
    return difference, np.clip([difference - margin, difference + margin], -1, 1).round(12).tolist()


def lead_over_folds(differences: list[float]) -> dict[str, float]:
    """The mean of the folds' paired differences, with a 95% interval.

    Folds share training samples, so the variance has the correction of Nadeau and Bengio (2003), Machine
    Learning 52, 239-281.
    """
    count, mean = len(differences), float(np.mean(differences))
    margin = stdtrit(count - 1, 0.975) * np.sqrt((1 / count + 1 / (count - 1)) * np.var(differences, ddof=1))
    low, high = np.clip([mean - margin, mean + margin], -1, 1).round(12).tolist()
    return {"estimate": mean, "low": low, "high": high}


def added_value(truth: Truth, score: Floats, baseline: Floats | None) -> dict[str, object]:
    """The concordance of the covariates alone, if a model has any, and what its features add."""
    if baseline is None:
        return {}
    estimate, (low, high) = lead(truth, score, baseline[None])
    added = {"estimate": estimate, "low": low, "high": high}
    return {"baseline": _estimate(truth, baseline)[0], "added": added}


def metric_name(metric: str) -> str:
    return "AUC" if metric == "auc" else metric
