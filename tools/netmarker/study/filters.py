"""Choosing features by their gaps, zeros and variance, without looking at any outcome."""

from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from netmarker.arrays import Floats
from netmarker.errors import InputError, listing
from netmarker.study.normaliser import Normaliser
from netmarker.study.study import RawStudy


def choose_features(
    raw: RawStudy, scale: Normaliser, wanted: Collection[str] | None, unfit: Mapping[str, str]
) -> dict[str, str]:
    """The reason for each dropped feature. The ``unfit`` ones have theirs already."""
    recipe, ids = scale.recipe, pd.Index(scale.features)
    reasons = pd.Series(unfit, index=ids, dtype=object).fillna("")

    def drop(mask: object, reason: str) -> None:
        reasons[(reasons == "") & mask] = reason

    if wanted is not None:
        if not ids.isin(wanted).any():
            raise InputError(
                f"--features: none of its ids ({listing(wanted, 3) or 'the list is empty'}) is in "
                f"{raw.name} ({listing(ids, 3)}). A file needs one id on each line."
            )
        drop(~ids.isin(wanted), "not in --features")
    limits = (recipe.max_missing, recipe.max_zeros, recipe.min_prevalence, recipe.min_variance)
    if any(limit is not None for limit in (*limits, recipe.top_variable)):
        missing, zeros, detected, variance = _describe(raw, scale)
        if recipe.max_missing is not None:
            drop(missing > recipe.max_missing, f"missing in over {recipe.max_missing:.4g} of samples")
        if recipe.max_zeros is not None:
            drop(zeros > recipe.max_zeros, f"zero in over {recipe.max_zeros:.4g} of samples")
        if recipe.min_prevalence is not None:
            drop(
                detected < recipe.min_prevalence, f"detected in under {recipe.min_prevalence:.4g} of samples"
            )
        if recipe.min_variance is not None:
            drop(variance < recipe.min_variance, f"variance under {recipe.min_variance:.4g}")
        if recipe.top_variable is not None:
            # Under clr a feature that was never seen still varies, with the sequencing depth.
            order = np.argsort(np.where(reasons == "", -variance * (detected > 0), np.inf), kind="stable")
            drop(order.argsort() >= recipe.top_variable, f"not among the {recipe.top_variable} most variable")
    if (reasons != "").all():
        causes = "; ".join(f"{count:,} {reason}" for reason, count in reasons.value_counts().items())
        raise InputError(f"{raw.name}: the filters leave no feature ({causes}). Loosen them.")
    return dict(reasons[reasons != ""].items())


def _describe(raw: RawStudy, scale: Normaliser) -> tuple[Floats, Floats, Floats, Floats]:
    """Each feature's shares of missing, zero and detected samples, and its variance after the transform."""
    samples = 0
    count, zeros, mean, squares = np.zeros((4, len(scale.features)))
    for block in scale.blocks(raw):
        samples += len(block.samples)
        zeros += block.zeros.sum(axis=0)
        # Chan's update joins each block's mean and sum of squares without cancellation.
        present = ~np.isnan(block.values)
        added = present.sum(axis=0)
        block_mean = block.values.sum(axis=0, where=present) / np.maximum(added, 1)
        weight = added / np.maximum(count + added, 1)
        squares += np.square(block.values - block_mean).sum(axis=0, where=present)
        squares += (block_mean - mean) ** 2 * count * weight
        mean += (block_mean - mean) * weight
        count += added
    variance = squares / np.maximum(count - 1, 1)
    return (samples - count) / samples, zeros / samples, (count - zeros) / samples, variance
