"""One class's densities from a grid, for studies so large that exact kernels would take too long.

Exact kernels cost the product of the samples and the queries, and a grid their sum.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from netmarker.arrays import Floats, Ints, Singles
from netmarker.solvers._splines import kernel_sums

_PLACE = np.dtype([("node", np.intc), ("offset", np.float32)])
# Two cubic splines have a variance of 2/3 of a step squared. Times this, their peak is that of a Gaussian.
_PEAK = np.sqrt(4 * np.pi / 3)
# Only the steps that hold samples get nodes. A feature with more than this has its emptiest left out.
_MOST_STEPS = 200


class Grid:
    """``samples`` and ``queries`` have a row for each feature, and are in units of √2 bandwidths.

    ``own`` is as in `kernel_sums`. Each feature's kernel is as high as its entry in ``peaks``.
    """

    def __init__(self, samples: Floats, queries: Floats, peaks: Floats, own: Ints) -> None:
        # A last feature that is the same in all samples makes each marginal the density of a pair.
        self._samples, self._queries = (
            np.zeros((len(each) + 1, each.shape[1]), _PLACE) for each in (samples, queries)
        )
        self._sizes, self._own = np.full(len(samples) + 1, 4), own
        for feature, values in enumerate(samples):
            steps, counts = np.unique(np.floor(_in_steps(values)), return_counts=True)
            nodes = np.unique(
                steps[np.argsort(-counts, kind="stable")[:_MOST_STEPS], None] + np.arange(-3, 7)
            )
            self._sizes[feature] = len(nodes)
            self._samples[feature], self._queries[feature] = (
                _places(values, nodes),
                _places(queries[feature], nodes),
            )
        self._heights = np.append(_PEAK * peaks, 2).astype(np.float32)
        self._counts = np.full(queries.shape[1], samples.shape[1], dtype=np.float32)
        changes = np.zeros(len(self._counts) + 1, dtype=np.float32)
        changes[own[:, 0]] += own[:, 3] - own[:, 2]
        changes[own[:, 1]] -= own[:, 3] - own[:, 2]
        self._counts -= changes.cumsum()[:-1]
        self._marginals: Singles | None = None

    def joint(self, pairs: Ints) -> Singles:
        """Queries x pairs."""
        sums = kernel_sums(self._samples, self._queries, self._sizes, np.ascontiguousarray(pairs), self._own)
        sums *= self._heights[pairs].prod(axis=1, keepdims=True)
        sums /= self._counts
        return sums.T

    def independent(self, pairs: Ints) -> Singles:
        if self._marginals is None:
            features = np.arange(len(self._sizes) - 1)
            self._marginals = self.joint(np.column_stack([features, np.full_like(features, len(features))])).T
        return np.asarray((self._marginals[pairs[:, 0]] * self._marginals[pairs[:, 1]]).T)


def _in_steps(positions: Floats) -> Floats:
    return np.asarray((positions * (2 / np.sqrt(3))).clip(-1e15, 1e15))


def _places(positions: Floats, nodes: Floats) -> NDArray[Any]:
    steps = np.floor(exact := _in_steps(positions))
    first = np.searchsorted(nodes, steps).clip(max=len(nodes) - 4)
    places = np.empty(len(steps), _PLACE)
    places["node"] = np.where((nodes[first] == steps) & (nodes[first + 3] == steps + 3), first, -1)
    places["offset"] = exact - steps
    return places


def own_ranges(queries: Ints, samples: Ints) -> Ints:
    """For each subject that has samples, its range of queries and of samples. Both are sorted by subject."""
    subjects = np.unique(samples)
    return np.column_stack(
        [np.searchsorted(each, subjects, side) for each in (queries, samples) for side in ("left", "right")]
    )
