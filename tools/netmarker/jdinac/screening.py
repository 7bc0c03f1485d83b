"""The best of all pairs, found tile by tile so that memory follows the pairs kept."""

from collections.abc import Iterator
from itertools import combinations_with_replacement

import numpy as np

from netmarker.arrays import Floats, Ints, Singles
from netmarker.jdinac.densities import (
    CELLS,
    Reference,
    chunks,
    class_kernels,
    contrast_weights,
    log_ratio,
    pair_scores,
)

TILE = 384


def all_pairs(features: int) -> Ints:
    return np.column_stack(np.triu_indices(features, 1))


def tiles(features: int) -> Iterator[tuple[slice, slice]]:
    """Ranges of features whose crossings cover every pair i < j."""
    return combinations_with_replacement(chunks(features, TILE), 2)


class Leaders:
    """The ``count`` pairs of highest score so far, best first. A tie goes to the earlier pair.

    >>> leaders = Leaders(2)
    >>> leaders.add_tile(slice(0, 3), slice(0, 3), np.array([[9.0, 1, 2], [1, 9, 3], [2, 3, 9]]))
    >>> leaders.pairs.tolist()
    [[1, 2], [0, 2]]
    """

    def __init__(self, count: int) -> None:
        self._count = count
        self.pairs: Ints = np.empty((0, 2), dtype=np.int64)
        self._scores: Floats = np.empty(0)

    def add(self, pairs: Ints, scores: Floats | Singles) -> None:
        pairs, merged = np.concatenate([self.pairs, pairs]), np.append(self._scores, scores.astype(float))
        best = np.lexsort((pairs[:, 1], pairs[:, 0], -merged))[: self._count]
        self.pairs, self._scores = pairs[best], merged[best]

    def add_tile(self, rows: slice, columns: slice, scores: Floats | Singles) -> None:
        contender = scores >= (self._scores[-1] if len(self._scores) == self._count else -np.inf)
        i, j = np.nonzero(np.triu(contender, 1) if rows == columns else contender)
        self.add(np.column_stack([i + rows.start, j + columns.start]), scores[i, j])


def screen(
    reference: Reference, subjects: Ints, count: int, dependence_only: bool, among: Ints | None = None
) -> Ints:
    """The ``count`` best of all pairs, or of those in ``among``, in order of their features.

    Pairs are taken in turn from two rankings: by the dependence part of `pair_scores`, and by the whole
    score. A feature that differs on its own, if only by chance, lifts the whole score of every pair that it
    is in, so that ranking alone would spend the count on a few features.
    """
    by_dependence, by_score = Leaders(count), Leaders(count)

    def add(pairs: Ints) -> None:
        score, marginal = pair_scores(reference, subjects, pairs)
        by_score.add(pairs, score)
        by_dependence.add(pairs, score - marginal)

    if among is not None:
        add(among)
    elif reference.on_grid:
        for rows, columns in tiles(reference.values.shape[1]):
            crossed = np.mgrid[rows, columns].reshape(2, -1).T
            add(crossed[crossed[:, 0] < crossed[:, 1]])
    else:
        for rows, columns in tiles(reference.values.shape[1]):
            whole, dependence = _tile_scores(reference, subjects, rows, columns)
            by_score.add_tile(rows, columns, whole)
            by_dependence.add_tile(rows, columns, dependence)
    rankings = [by_dependence.pairs] if dependence_only else [by_dependence.pairs, by_score.pairs]
    pairs, turn = np.unique(np.stack(rankings, axis=1).reshape(-1, 2), axis=0, return_index=True)
    return pairs[np.sort(np.argsort(turn)[:count])]


def _tile_scores(
    reference: Reference, subjects: Ints, rows: slice, columns: slice
) -> tuple[Singles, Singles]:
    """The score of every pair between two ranges of features, and its dependence part."""
    height, width = rows.stop - rows.start, columns.stop - columns.start
    tile = reference.take_features(rows if rows == columns else np.r_[rows, columns])
    weights = contrast_weights(reference.is_case).astype(np.float32)
    size = max(1, CELLS // max(height * width, tile.values.size))
    sums = np.zeros((2, height, width), dtype=np.float32)
    densities = np.empty((2, size, height, width), dtype=np.float32)
    for batch, *classes in class_kernels(tile, tile.values, size, subjects):
        f, g = densities[:, : batch.stop - batch.start]
        joint = [
            (side.values[:, :height] / side.counts[..., None], side.values[:, -width:]) for side in classes
        ]
        # A product of marginals is a matrix product too. BLAS takes it once a column of zeros is added.
        padded = [side.marginals()[..., None] * np.array([1, 0], dtype=np.float32) for side in classes]
        independent = [(side[:, :height].copy(), side[:, -width:]) for side in padded]
        for total, factors in zip(sums, (joint, independent), strict=True):
            for (left, right), density in zip(factors, (f, g), strict=True):
                np.matmul(left, right.transpose(0, 2, 1), out=density)
            ratios = log_ratio(f, g, reference.floor)
            ratios *= weights[batch, None, None]
            for ratio in ratios:
                total += ratio
    return sums[0], sums[0] - sums[1]
