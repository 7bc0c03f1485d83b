"""Each set's own networks, and how far they lie apart."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from netmarker.arrays import Floats, Ints
from netmarker.errors import ConvergenceError
from netmarker.solvers import _glasso
from netmarker.solvers.glasso import unit_columns

SWEEPS = 2
"""Two sweeps of the solver give a set's sum to about 0.1%. The test stays exact, as all fits are alike."""
MAX_PENALTY = 0.6


@dataclass(frozen=True, eq=False)
class FeatureSet:
    """``members`` are places among the features. A regulator comes first, and its targets follow."""

    name: str
    kind: str
    members: Ints

    @property
    def has_hub(self) -> bool:
        return self.kind == "regulator"

    @property
    def size(self) -> int:
        return len(self.members) - self.has_hub


def usual_penalty(features: int, samples: int) -> float:
    """√(log p / n), the order of the largest chance correlation.

    >>> usual_penalty(25, 100)
    0.179
    """
    return round(min(float(np.sqrt(np.log(features) / samples)), MAX_PENALTY), 3)


class SetNetworks:
    """Many sets, laid out for the compiled solver. ``penalties`` has a row for each, and a column a group."""

    def __init__(self, sets: Sequence[FeatureSet], penalties: Floats) -> None:
        members = np.concatenate([np.empty(0, dtype=np.int64), *(each.members for each in sets)])
        self._used, self._members = np.unique(members, return_inverse=True)
        self.starts = np.cumsum([0, *(len(each.members) for each in sets)])
        self._hubs, self._penalties = np.array([each.has_hub for each in sets], dtype=np.uint8), penalties

    def squares(self, groups: list[Floats], weights: Floats) -> Floats:
        """Each member's sum of squared deltas in its set: a row for partial correlations, and one for plain.

        In a regulator's set, only the edge to the regulator counts.
        """
        unit = np.vstack([unit_columns(rows[:, self._used]) for rows in groups])
        sums = _glasso.set_changes(
            np.ascontiguousarray(unit.T, dtype=np.float32),
            np.cumsum(list(map(len, groups))),
            weights,
            self._members,
            self.starts,
            self._hubs,
            self._penalties,
            SWEEPS,
        )
        if sums is None:
            raise ConvergenceError("The graphical lasso did not converge on a set. Give a larger --lambda.")
        return sums.astype(np.float64)

    def scores(self, squares: Floats) -> Floats:
        """The root of each set's sum. An edge was counted at both of its ends, unless one is a regulator."""
        return np.asarray(np.sqrt(np.add.reduceat(squares, self.starts[:-1], axis=1) / (2 - self._hubs)))
