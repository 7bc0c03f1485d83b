"""Technical variation: taking batches out of the values, and features that vary in pooled samples."""

from dataclasses import replace

import numpy as np
import pandas as pd

from netmarker.arrays import Bools, Floats
from netmarker.errors import InputError, counted, listing, suggestion
from netmarker.settings import Cleaning, Design, Recipe
from netmarker.study import columns
from netmarker.study.covariates import orthonormal_basis
from netmarker.study.design import group_labels
from netmarker.study.normaliser import learn_scale, require_logged
from netmarker.study.prepare import ZERO_VALUE
from netmarker.study.study import RawStudy, Study
from netmarker.study.transforms import unlogged_kind

REMOVED_BATCH = "removed_batch"
"""The sheet's column that tells later steps which batches were taken out.

The shifts were estimated with the help of the groups. A test or a model that took the new values as if they
had been measured would find differences that are not there, so later steps adjust for this column.
"""
_LEAST_POOLED = 3


def without_batches(study: Study, design: Design) -> Study:
    """Each feature less its batches' shifts, fitted together with the groups. Its mean stays as it was."""
    require_logged(study)
    batches, where = columns.batch_labels(study, design.batch), columns.place(study, str(design.batch))
    if batches.hasnans:
        raise InputError(
            f"{where}: {listing(batches.index[batches.isna()])} have no batch. Fill these cells in."
        )
    grouped = design.horizon is not None or design.group != Design.group or design.group in study.samples
    groups = group_labels(study, design).fillna("") if grouped else pd.Series("", batches.index)
    kept, taken = (pd.get_dummies(each).to_numpy(np.float64) for each in (groups, batches))
    own, others, both = (orthonormal_basis(each).shape[1] for each in (kept, taken, np.c_[kept, taken]))
    if both < own + others:
        raise InputError(
            f"{where}: some group has its batches to itself, so taking them out would take its effect too. "
            "Leave that group out with --exclude, or do without --batch."
        )
    values, gaps = study.values.copy(), np.isnan(study.values)
    pattern_of = np.unique(np.packbits(gaps, axis=0), axis=1, return_inverse=True)[1].ravel()
    for alike in np.split(np.argsort(pattern_of), np.cumsum(np.bincount(pattern_of))[:-1]):
        if (rows := ~gaps[:, alike[0]]).any():
            values[np.ix_(rows, alike)] -= _shifts(values[np.ix_(rows, alike)], kept[rows], taken[rows])
    sheet = study.samples.drop(columns=[name for name in study.samples if name.startswith(ZERO_VALUE)])
    return replace(study, values=values, samples=sheet.assign(**{REMOVED_BATCH: batches}), zeros=None)


def _shifts(values: Floats, groups: Floats, batches: Floats) -> Floats:
    within = batches - groups @ (groups.T @ batches / groups.sum(axis=0).clip(1)[:, None])
    shifts = batches @ np.linalg.lstsq(within, values, rcond=1e-9)[0]
    return np.asarray(shifts - shifts.mean(axis=0))


def pooled_samples(raw: RawStudy, condition: str, *, lenient: bool = False) -> Bools:
    """The samples that COLUMN=LEVEL names. A test cohort is ``lenient``, and may have none."""
    name, _, level = map(str.strip, condition.partition("="))
    if not (name and level):
        raise InputError(f"--qc-samples takes COLUMN=LEVEL, such as type=QC, and not '{condition}'.")
    if lenient and name not in raw.samples:
        return np.zeros(len(raw.samples), dtype=bool)
    cells = columns.column(raw, name, "--qc-samples")
    pooled = (cells.map(columns.spelling, na_action="ignore") == columns.spelling(level)).to_numpy()
    if not lenient and (pooled.sum() < _LEAST_POOLED or pooled.all()):
        raise InputError(
            f"{columns.place(raw, name)}: --qc-samples needs at least {_LEAST_POOLED} samples with "
            f"'{level}', and others beside them. Its levels are {columns.level_counts(cells)}."
            + suggestion(
                "--qc-samples", condition, (f"{name}={each}" for each in set(cells.dropna()) - {level})
            )
        )
    return np.asarray(pooled)


def unsteady_features(
    pooled: RawStudy, recipe: Recipe, settings: Cleaning, batch: str | None
) -> dict[str, str]:
    """The reason for dropping each feature whose normalised, unlogged values vary too much in these samples.

    With a ``batch``, which is about to be taken out, only the variation within batches counts.
    """
    if (pooled.values < 0).any() or not (recipe.transform or unlogged_kind(pooled.values)):
        raise InputError(
            f"{pooled.name}: a coefficient of variation needs unlogged values, and these may be logarithms. "
            "If they are not, say so with --transform log2, or with --transform none to keep them as they "
            "are."
        )
    normalise = recipe.normalise or ("total" if recipe.transform in ("clr", "log-cpm") else None)
    scale = learn_scale(pooled, replace(recipe, transform=None, normalise=normalise))
    values = pd.concat(
        pd.DataFrame(block.values, pooled.samples.index[block.samples], scale.features)
        for block in scale.blocks(pooled)
    )
    batches = columns.batch_labels(pooled, batch).fillna("")
    relative = values / values.groupby(batches).transform("mean")
    free = (relative.groupby(batches).count() - 1).clip(lower=0).sum()
    variation = np.sqrt(((relative - 1) ** 2).sum() / free)
    reasons = dict.fromkeys(
        variation.index[variation > settings.max_qc_cv],
        f"coefficient of variation over {settings.max_qc_cv:.4g} in the quality-control samples",
    )
    unseen = f"measured in under {counted(_LEAST_POOLED, 'quality-control sample')}"
    return reasons | dict.fromkeys(free.index[free < _LEAST_POOLED - 1], unseen)
