"""Folds that keep each stratum's share and never split a subject."""

import numpy as np

from netmarker.arrays import Bools, Ints


def assign_folds(stratum: Bools, subjects: Ints, count: int, rng: np.random.Generator) -> Ints:
    """Each sample's fold, from 0 to ``count`` - 1.

    Subjects are shuffled, ordered by how many samples they have in each stratum, and dealt out in
    turn. Unlike scikit-learn's grouped folds this is exact in balance and takes microseconds, which
    matters inside an ensemble.
    """
    _, subject = np.unique(subjects, return_inverse=True)
    inside, outside = np.bincount(subject, stratum), np.bincount(subject, ~stratum)
    # Subjects seen in both strata stand between the others, so each stratum is one unbroken run.
    order = np.lexsort((rng.permutation(len(inside)), inside + outside, inside / (inside + outside)))
    fold = np.empty(len(order), dtype=np.int64)
    fold[order] = np.arange(len(order)) % count
    return fold[subject]
