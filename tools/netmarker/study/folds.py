"""Folds that keep each stratum's share and never split a subject."""

import numpy as np

from netmarker.arrays import Bools, Ints


def assign_folds(stratum: Bools | Ints, subjects: Ints, count: int, rng: np.random.Generator) -> Ints:
    """Each sample's fold, from 0 to ``count`` - 1.

    Subjects are shuffled, ordered by their samples' mean stratum, and dealt out in
    turn. Unlike scikit-learn's grouped folds this is exact in balance and takes microseconds, which
    matters inside an ensemble.
    """
    _, subject = np.unique(subjects, return_inverse=True)
    sizes = np.bincount(subject)
    # Subjects seen in both strata stand between the others, so each stratum is one unbroken run.
    order = np.lexsort((rng.permutation(len(sizes)), sizes, np.bincount(subject, stratum) / sizes))
    fold = np.empty(len(order), dtype=np.int64)
    fold[order] = np.arange(len(order)) % count
    return fold[subject]
