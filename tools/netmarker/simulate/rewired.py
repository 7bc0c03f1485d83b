"""Gaussian networks made of small modules, every third of which is rewired between the groups.

A shared module is a chain. A rewired one is a star, whose edges are in turn gained, lost or flipped
in the case group. Features that do not fill a module are independent.
"""

from functools import partial

import numpy as np

from netmarker.arrays import Bools, Floats, Ints

MODULE = 5
STRENGTH = 0.4
SHIFT = 0.7
_CHAIN = np.array([(0, 1), (1, 2), (2, 3), (3, 4)])
_STAR = np.array([(0, 1), (0, 2), (0, 3), (0, 4)])
_CHANGES = ((1, 0), (0, 1), (1, -1))  # the sign in (case, control)


def _starts(n_features: int) -> range:
    return range(0, n_features - MODULE + 1, MODULE)


def changed_edges(n_features: int) -> Ints:
    return np.array([_STAR + start for start in _starts(n_features)[::3]]).reshape(-1, 2)


def shared_edges(n_features: int) -> Ints:
    starts = _starts(n_features)
    return np.array([_CHAIN + start for start in starts if start not in starts[::3]]).reshape(-1, 2)


def markers(n_features: int) -> Ints:
    """Each star's hub and two of its leaves."""
    return np.array([start + np.arange(3) for start in _starts(n_features)[::3]], dtype=np.int64).ravel()


def draw_group(n_features: int, count: int, case: bool, rng: np.random.Generator) -> Floats:
    """Samples of one group's network, with means of 0 and variances of 1."""
    values = rng.standard_normal((count, n_features))
    for module, start in enumerate(_starts(n_features)):
        edges, sign = (_CHAIN, 1) if module % 3 else (_STAR, _CHANGES[module // 3 % 3][not case])
        precision = np.eye(MODULE)
        precision[edges[:, 0], edges[:, 1]] = precision[edges[:, 1], edges[:, 0]] = -sign * STRENGTH
        root = np.linalg.cholesky(np.linalg.inv(precision))
        span = slice(start, start + MODULE)
        values[:, span] = values[:, span] @ (root / np.linalg.norm(root, axis=1, keepdims=True)).T
    return values


def _draw(
    n_features: int, n_per_group: int, rng: np.random.Generator, *, differ: bool
) -> tuple[Floats, Bools, Ints]:
    cases, controls = (draw_group(n_features, n_per_group, case, rng) for case in (differ, False))
    cases[:, markers(n_features)] += SHIFT * differ
    pairs = changed_edges(n_features)[: None if differ else 0]
    return np.vstack([cases, controls]), np.repeat([True, False], n_per_group), pairs


SCENARIOS = {"rewired": partial(_draw, differ=True), "null": partial(_draw, differ=False)}
