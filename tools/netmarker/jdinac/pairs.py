"""What can be said of single pairs without a model: their scores and their log ratios."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from netmarker.arrays import Floats, Ints
from netmarker.errors import InputError
from netmarker.jdinac.densities import Reference, chunks, pair_scores
from netmarker.jdinac.screening import all_pairs
from netmarker.jdinac.splits import MAX_RATIOS, Densities
from netmarker.parallel import SERIAL, Workers
from netmarker.settings import Kernel
from netmarker.study.design import Contrast

BLOCK = 5000


def listed_pairs(densities: Densities, features: int, among: Ints | None = None) -> Ints:
    """Every candidate, unless they outnumber what the splits together may keep: then the kept ones."""
    candidates = math.comb(features, 2) if among is None else len(among)
    if candidates > densities.kernel.splits * densities.kernel.max_pairs:
        return densities.kept_pairs()
    return all_pairs(features) if among is None else among


def name_pairs(features: Sequence[str], pairs: Ints) -> pd.DataFrame:
    return pd.DataFrame(np.array(features, dtype=object)[pairs], columns=["feature_a", "feature_b"])


def score_table(contrast: Contrast, kernel: Kernel, pairs: Ints, workers: Workers = SERIAL) -> pd.DataFrame:
    """The pairs' scores on all samples, in the order given. They describe pairs, and no model uses them."""
    reference = Reference.of(contrast.study.values, contrast.is_case, kernel.bandwidth, kernel.pseudo_count)
    parts = workers.map(
        lambda part: pair_scores(reference, contrast.subjects, pairs[part]), chunks(len(pairs), BLOCK)
    )
    score, marginal = np.hstack([np.empty((2, 0)), *parts]).round(6)
    table = name_pairs(contrast.study.feature_ids, pairs)
    return table.assign(score=score, marginal_score=marginal, dependence_score=(score - marginal).round(6))


def mean_log_ratios(
    contrast: Contrast,
    densities: Densities,
    pairs: Ints,
    queries: Floats | None = None,
    workers: Workers = SERIAL,
) -> Floats:
    """Log ratios of some pairs, averaged over splits.

    Without ``queries`` they are the training samples', each from the splits whose densities left it out.
    """
    values = contrast.study.values
    count = len(values if queries is None else queries)
    if count * len(pairs) > MAX_RATIOS:
        raise InputError(
            f"--write-features would write {len(pairs):,} pairs for {count:,} samples, and the limit is "
            f"{MAX_RATIOS:,} values. Lower --max-pairs."
        )

    def block(part: slice) -> Floats:
        total = np.zeros((count, part.stop - part.start))
        for split in densities.splits:
            rows, source = (~split.in_density, values) if queries is None else (slice(None), queries)
            listed = replace(split, pairs=pairs[part])
            total[rows] += listed.log_ratios(values, contrast.is_case, source[rows], densities.kernel)
        return np.asarray(total * (2 if queries is None else 1) / len(densities.splits))

    return np.hstack([np.empty((count, 0)), *workers.map(block, chunks(len(pairs), BLOCK), "Log ratios")])
