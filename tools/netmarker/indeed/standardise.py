"""From a contrast to the values that networks are fitted on, alike in both groups but for their network."""

from dataclasses import dataclass

import numpy as np

from netmarker.arrays import Bools, Floats
from netmarker.errors import InputError, counted, listing
from netmarker.parallel import serial_blas, stream
from netmarker.study.covariates import orthonormal_basis
from netmarker.study.design import Contrast
from netmarker.study.transforms import constant, mostly_missing, unit_columns

MAX_FEATURES = 25_000
MIN_GROUP = 4


@dataclass(frozen=True, eq=False)
class NetworkData:
    """Values standardised within each group, on the features that can enter the networks."""

    contrast: Contrast
    features: list[str]
    values: Floats
    left_out: dict[str, str]
    notes: tuple[str, ...]

    def of_group(self, index: int) -> Floats:
        return np.asarray(self.values[self.contrast.group == index])


def require_network_size(features: int, limit: int = MAX_FEATURES) -> None:
    if features > limit:
        raise InputError(
            f"{features:,} features is past the limit of {limit:,} in a network. Choose fewer, with "
            "--top-variable or --features; a few hundred to 2,000 is usual."
        )


def network_data(contrast: Contrast) -> NetworkData:
    """Even out floors and gaps, take out covariates, and standardise within each group.

    Notes
    -----
    A detection floor, or a gap filled with the mean, weakens a feature's correlations. If one group had
    more of either, that alone would read as a changed network, so every group gets the largest share.
    Covariates are taken out by one fit of ``feature ~ group + covariates``: a fit for each group leaves
    a different error in each, which the permutations would not share.
    """
    study = contrast.study
    require_network_size(len(study.features))
    contrast.require(MIN_GROUP, "for a network")
    groups = [contrast.group == index for index in range(len(contrast.levels))]
    values, ids = study.values.copy(), study.features.index
    reasons = np.full(len(ids), "", dtype=object)

    def drop(mask: Bools, reason: str) -> None:
        reasons[(reasons == "") & mask] = reason

    zeros = np.zeros(values.shape, dtype=bool) if study.zeros is None else study.zeros
    for level, rows in zip(contrast.levels, groups, strict=True):
        drop(mostly_missing(values[rows]), f"mostly missing in '{level}'")
        drop(constant(values[rows]) | zeros[rows].all(axis=0), f"constant in '{level}'")
    usable = np.flatnonzero(reasons == "")
    gaps = int(np.isnan(values[:, usable]).sum())
    floored = 0
    if len(groups) > 1:
        for index, feature in enumerate(usable):
            floored += _even_floor(values[:, feature], zeros[:, feature], groups)
            _even_gaps(values[:, feature], groups, index)
        for rows in groups:
            drop(constant(values[rows]), "too few values above its floor")
    with serial_blas():
        values[:, reasons == ""] = _residuals(values[:, reasons == ""], contrast, groups)
    for rows in groups:
        drop(~values[rows].any(axis=0), "wholly explained by the covariates")

    kept, left_out = reasons == "", dict(zip(ids[reasons != ""], reasons[reasons != ""], strict=True))
    notes = [*contrast.notes]
    for reason in dict.fromkeys(left_out.values()):
        names = ids[reasons == reason]
        notes.append(f"Left out of the networks, {reason}: {listing(names)}.")
    if kept.sum() < 2:
        raise InputError(
            f"A network needs two usable features, and there are {kept.sum()}. {' '.join(notes)}"
        )
    if floored:
        notes.append(
            f"Censored all groups alike in {counted(floored, 'feature')} with values tied at a floor."
        )
    if gaps:
        notes.append(f"Filled {counted(gaps, 'missing value')} with the group's mean, for the networks.")
    return NetworkData(
        contrast, list(ids[kept]), np.ascontiguousarray(values[:, kept]), left_out, tuple(notes)
    )


def _even_floor(values: Floats, zeros: Bools, groups: list[Bools]) -> bool:
    """Censor one feature, in place, at the largest share of floor values that any group has."""
    present = ~np.isnan(values)
    floor = zeros if zeros.any() else values == values[present].min()
    if floor.sum() < 2 and not zeros.any():
        return False
    shares = [floor[rows & present].mean() for rows in groups]
    worst = groups[int(np.argmax(shares))] & present
    # The step from the floor up to the lowest measured value is part of the feature's shape.
    step = max(values[worst & ~floor].min(initial=np.inf) - values[worst & floor].mean(), 0)
    if not np.isfinite(step):
        values[:] = 0
        return True
    for rows in groups:
        lowest_first = np.where(floor, -np.inf, values)[rows & present]
        count = min(round(max(shares) * len(lowest_first)), len(lowest_first) - 1)
        limit = np.partition(lowest_first, count)[count]
        values[rows & present] = np.where(lowest_first < limit, limit - step, lowest_first)
    return True


def _even_gaps(values: Floats, groups: list[Bools], index: int) -> None:
    """Blank values of one feature at random, in place, until all groups miss the same share."""
    missing = np.isnan(values)
    if missing.any():
        share = max(missing[rows].mean() for rows in groups)
        luck = stream(0, "gaps", index).random(len(values))
        for rows in groups:
            candidates = np.flatnonzero(rows & ~missing)
            more = round(share * rows.sum()) - missing[rows].sum()
            values[candidates[np.argsort(luck[candidates])[:more]]] = np.nan


def _residuals(values: Floats, contrast: Contrast, groups: list[Bools]) -> Floats:
    covariates = orthonormal_basis(contrast.covariates)
    for rows in groups:
        values[rows] = np.nan_to_num(values[rows] - np.nanmean(values[rows], axis=0))
        covariates[rows] -= covariates[rows].mean(axis=0)
    values /= values.std(axis=0)
    basis = orthonormal_basis(covariates)
    values -= basis @ (basis.T @ values)
    for rows in groups:
        unit = unit_columns(values[rows])
        # The standard deviation would shrink a group by its own outliers. Permuted groups would then be
        # tamer than the real ones, and heavy tails would read as rewiring. This scale barely feels them.
        values[rows] = unit / np.maximum(np.sqrt(np.abs(unit)).mean(axis=0) ** 2, 1e-10)
    return values


def correlation(values: Floats) -> Floats:
    """The correlation matrix of standardised values, in which a constant feature stands alone."""
    unit = unit_columns(values)
    matrix: Floats = unit.T @ unit
    np.fill_diagonal(matrix, 1)
    return matrix
