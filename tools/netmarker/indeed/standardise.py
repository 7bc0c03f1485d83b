"""From a contrast to the values that networks are fitted on, alike in both groups but for their network."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import eval_legendre

from netmarker.arrays import Bools, Floats, Ints
from netmarker.errors import InputError, counted, listing
from netmarker.indeed import evening
from netmarker.indeed.exposure import in_bands
from netmarker.parallel import serial_blas
from netmarker.study.covariates import orthonormal_basis
from netmarker.study.design import Contrast
from netmarker.study.transforms import constant, mostly_missing

MAX_FEATURES = 25_000
MIN_GROUP = 4


@dataclass(frozen=True, eq=False)
class NetworkData:
    """Values standardised within each group, on the features that can enter the networks.

    Their rows are the samples of ``used``, which is ``contrast`` less any that were left out. Along an
    exposure, its groups are bands. ``evened`` has the values before they were standardised, and ``scales``
    what each group's were divided by. ``strict`` says that floors were evened out in full.
    """

    contrast: Contrast
    used: Contrast
    features: list[str]
    values: Floats
    left_out: dict[str, str]
    notes: tuple[str, ...]
    censored: bool
    evened: Floats
    scales: Floats | None
    strict: bool

    @property
    def levels(self) -> tuple[str, ...]:
        return self.contrast.levels

    @property
    def weights(self) -> Floats:
        """How much each group counts in an edge's squares about the mean: in proportion to its subjects.

        Those of two groups make their squared difference.
        """
        sizes = np.array([len(np.unique(self.used.subjects[rows])) for rows in self.used.members])
        return np.full(2, 2.0) if len(self.levels) == 2 else 4 * sizes / sizes.sum()

    def mildly_evened(self) -> "NetworkData":
        """The same features, with floors evened out only beyond chance."""
        study = self.contrast.study
        kept = study.take_features(study.features.index.isin(self.features))
        return network_data(replace(self.contrast, study=kept), plain=True)

    def of_group(self, index: int) -> Floats:
        return np.asarray(self.values[self.used.group == index])

    def most_variable(self, count: int) -> Bools:
        """The features of greatest variance over all samples, which owes nothing to their labels."""
        return most_variable(self.used.study.values_of(self.features), count)

    @serial_blas()
    def ranked(self, degree: int = 1) -> "NetworkData":
        """With ranks within each group in place of the values.

        A higher ``degree`` adds a block of columns for each further Legendre polynomial of the ranks.

        Covariates are first taken out by one fit for all groups. A fit for each would order tied values by
        its own error, and give each group dependences of its own. Values at a floor stay tied.
        """
        used, table = self.used, pd.DataFrame(self.evened)
        if used.nuisance.shape[1]:
            terms = pd.DataFrame(used.nuisance)
            centred = [each - each.groupby(used.group).transform("mean") for each in (terms, table)]
            basis = orthonormal_basis(centred[0].to_numpy().round(12))
            residuals = centred[1] - basis @ (basis.T @ centred[1].fillna(0).to_numpy())
            floor = evening.at_floor(self.evened, np.zeros(table.shape, dtype=bool), used.members)
            table = (residuals / residuals.std()).round(10).mask(floor, -np.inf)
        by_group = table.groupby(used.group)
        ranks = ((2 * by_group.rank() - 1) / by_group.transform("count") - 1).to_numpy()
        polynomials = np.hstack([eval_legendre(each + 1, ranks) for each in range(degree)])
        return replace(self, values=_standardised(polynomials, used)[0], scales=None)


def most_variable(values: Floats, count: int) -> Bools:
    variance = pd.DataFrame(values).var().fillna(0)
    return np.asarray(variance.rank(method="first", ascending=False) <= count)


def require_network_size(features: int, limit: int = MAX_FEATURES) -> None:
    if features > limit:
        raise InputError(
            f"{features:,} features is past the limit of {limit:,} in a network. Choose fewer, with "
            "--top-variable or --features; a few hundred to 2,000 is usual."
        )


def network_data(
    contrast: Contrast, *, as_published: bool = False, most: int | None = None, plain: bool = False
) -> NetworkData:
    """Even the groups out, take out covariates and batches, and standardise within each group.

    With ``most``, only that many features enter, the most variable ones.

    Notes
    -----
    A detection floor, or a gap filled with the mean, weakens a feature's correlations. If one group had
    more of either, that alone would read as a changed network, so every group gets the largest share.
    For ``plain`` correlations only the part of a floor's share that is beyond chance is evened out. Censoring
    is a small change of its own, and over all pairs of features it would add up to a false difference.
    So too among many groups, of which one has a large share by chance.
    The paper evens out nothing, and neither does ``as_published``.
    """
    contrast.require(MIN_GROUP, "for a network")
    even = len(contrast.levels) > 1 and not as_published
    used, others = (_narrowed(contrast, most)) if most else (contrast, {})
    used = used if used.exposure is None else in_bands(used)
    used = _comparable_samples(used) if even else used
    study, groups = used.study, used.members
    values, ids = study.values.copy(), study.features.index
    reasons = np.full(len(ids), "", dtype=object)

    def drop(mask: Bools, reason: str) -> None:
        reasons[(reasons == "") & mask] = reason

    zeros = np.zeros(values.shape, dtype=bool) if study.zeros is None else study.zeros
    for level, rows in zip(used.levels, groups, strict=True):
        drop(mostly_missing(values[rows]), f"mostly missing in '{level}'")
        drop(constant(values[rows]) | zeros[rows].all(axis=0), f"constant in '{level}'")
    gaps, floored = int(np.isnan(values[:, reasons == ""]).sum()), 0
    strict = not plain and len(groups) == 2
    if even:
        floor = evening.at_floor(values, zeros, groups)
        spent = 0 if used.exposure is None else 2
        drop(evening.rarely_detected(values, floor, groups, spent), "too few values above its floor")
        extents = np.ones(len(ids)) if strict else evening.beyond_chance(values, floor, groups)
        for index, feature in enumerate(np.flatnonzero(reasons == "")):
            if floor[:, feature].any():
                evening.even_floor(values[:, feature], floor[:, feature], groups, extents[feature])
                floored += 1
            evening.even_gaps(values[:, feature], groups, index)
        for rows in groups:
            drop(constant(values[rows]), "too few values above its floor")
    usable = reasons == ""
    standardised, scales = _standardised(values[:, usable], used)
    varying = np.all([standardised[rows].any(axis=0) for rows in groups], axis=0)
    reasons[np.flatnonzero(usable)[~varying]] = "wholly explained by the covariates"

    kept, left_out = reasons == "", dict(zip(ids[reasons != ""], reasons[reasons != ""], strict=True))
    notes = [*used.notes]
    for reason in dict.fromkeys(left_out.values()):
        names = ids[reasons == reason]
        notes.append(f"Left out of the networks, {reason}: {listing(names)}.")
    if kept.sum() < 2:
        raise InputError(
            f"A network needs two usable features, and there are {kept.sum()}. {' '.join(notes)}"
        )
    if floored:
        notes.append(
            f"Evened out the groups' shares of zeros or lowest values in {counted(floored, 'feature')}, "
            "since unequal shares would look like rewiring."
        )
    if gaps:
        notes.append(f"Filled {counted(gaps, 'missing value')} with the group's mean, for the networks.")
    evened, values = values[:, kept], np.ascontiguousarray(standardised[:, varying])
    return NetworkData(
        contrast,
        used,
        list(ids[kept]),
        values,
        left_out | others,
        tuple(notes),
        floored > 0,
        evened,
        scales[:, varying],
        strict and floored > 0,
    )


def _narrowed(contrast: Contrast, most: int) -> tuple[Contrast, dict[str, str]]:
    """The contrast on its most variable features, and the reason for leaving out each of the others."""
    study, kept = contrast.study, most_variable(contrast.study.values, most)
    note = f"Edges were tested among the {most:,} most variable of the {len(kept):,} features."
    others = dict.fromkeys(study.features.index[~kept], f"not among the {most:,} most variable")
    return replace(contrast, study=study.take_features(kept), notes=(*contrast.notes, note)), others


def _comparable_samples(contrast: Contrast) -> Contrast:
    """The contrast less its gross outliers and surplus samples, with a note on each."""
    outlying = np.zeros(len(contrast.group), dtype=bool)
    for index in range(len(contrast.levels)):
        rows = contrast.group == index
        found = evening.gross_outliers(contrast.study.values[rows])
        outlying[rows] = found & (len(np.unique(contrast.subjects[rows][~found])) >= MIN_GROUP)
    if outlying.any():
        contrast = contrast.without(
            outlying,
            f"Left {counted(outlying.sum(), 'sample')} out of the networks, for lying far from the rest of "
            f"the group in most features: {listing(contrast.study.samples.index[outlying], 10)}.",
        )
    surplus = evening.surplus_samples(contrast.group, contrast.subjects)
    if surplus.any():
        contrast = contrast.without(
            surplus,
            f"Left {counted(surplus.sum(), 'sample')} out of the networks at random, so that the groups' "
            "subjects have similar numbers of samples.",
        )
    return contrast


def _weights(contrast: Contrast, group: int) -> Floats:
    """A column of factors for a group's rows, by which every subject counts the same."""
    subjects = contrast.subjects[contrast.group == group]
    return np.asarray(1 / np.sqrt(np.bincount(subjects)[subjects, None]))


def nuisance_basis(contrast: Contrast, group: int) -> Floats:
    """An orthonormal basis of what is taken out of a group's rows: its mean, covariates and batches."""
    terms = orthonormal_basis(contrast.nuisance[contrast.group == group])
    return np.asarray(
        np.linalg.qr(np.column_stack([np.ones(len(terms)), terms]) * _weights(contrast, group))[0]
    )


@serial_blas()
def _standardised(values: Floats, contrast: Contrast) -> tuple[Floats, Floats]:
    """Each group's residuals from its own fit, in place, and their scales. A feature with none is zeros."""
    scales = []
    for group, level in enumerate(contrast.levels):
        rows = contrast.group == group
        basis = nuisance_basis(contrast, group)
        weights = _weights(contrast, group)
        freedom = len(basis) - basis.shape[1]
        if freedom < MIN_GROUP - 1:
            raise InputError(
                f"{contrast.study.sheet}: group '{level}' has {len(basis)} samples, too few for a network "
                f"after adjusting for {counted(basis.shape[1] - 1, 'term')}. Use fewer covariates or batches."
            )
        centred = np.nan_to_num(values[rows] - np.nanmean(values[rows], axis=0))
        spread = centred.std(axis=0)
        centred *= weights / np.where(
            spread > 1e-12 * np.nanmax(np.abs(values[rows]), axis=0), spread, np.inf
        )
        residuals = centred - basis @ (basis.T @ centred)
        scale = _robust_scale(residuals / weights, contrast.subjects[rows]) * np.sqrt(len(basis) / freedom)
        values[rows] = residuals / np.where(scale > 1e-10, scale, np.inf)
        scales.append(spread * scale)
    return values, np.array(scales)


def _robust_scale(residuals: Floats, subjects: Ints) -> Floats:
    """The squared mean of √|residual|, which outliers barely move.

    The standard deviation would shrink a group by its own outliers. Permuted groups would then be tamer
    than the real ones, and heavy tails would read as rewiring. With repeated samples, the scales between
    and within subjects are averaged by their degrees of freedom, so that a few subjects do not decide it.
    """
    _, subject, sizes = np.unique(subjects, return_inverse=True, return_counts=True)
    overall: Floats = np.sqrt(np.abs(residuals)).mean(axis=0) ** 2
    if sizes.max() == 1:
        return overall
    means, size = pd.DataFrame(residuals).groupby(subject).mean().to_numpy(), sizes[subject, None]
    within = ((residuals - means[subject]) * np.sqrt(size / np.maximum(size - 1, 1)))[size[:, 0] > 1]
    # Neither part may vanish, as it does for duplicates or for a feature that is flat within subjects.
    parts = [np.maximum(np.sqrt(np.abs(part)).mean(axis=0) ** 2, overall / 10) for part in (means, within)]
    share = len(sizes) / len(subjects)
    return np.asarray(parts[0] ** share * parts[1] ** (1 - share))
