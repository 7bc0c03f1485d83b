"""The null of "one network in all groups": rows that can be exchanged, and groups drawn from them.

Centred samples are not exchangeable. The real groups are independent, while two permuted groups share the
directions that centring removed, and so look more alike. Each group is therefore turned into fewer,
uncorrelated rows with the same cross-products (Theil 1965, J Am Stat Assoc 60, 1067-1079), which are
permuted and not centred again.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.linalg import qr

from netmarker.arrays import Bools, Floats, Ints
from netmarker.errors import InputError
from netmarker.indeed.evening import real_share
from netmarker.indeed.standardise import MIN_GROUP, NetworkData, nuisance_basis
from netmarker.parallel import serial_blas
from netmarker.study.design import centred_ranks
from netmarker.study.relabel import Labels, Relabelling


@dataclass(frozen=True, eq=False)
class _Rows:
    """One group's uncorrelated rows. ``sample`` is the sample that each stands for."""

    values: Floats
    sample: Ints
    is_mean: Bools


class LabelNull:
    """Draws the groups anew under the null. ``relabelling`` gives the labels of its rows.

    Along an exposure, a row's label stands for u, its rank from −½ to ½. The high group weights each row's
    products by max(u, 0) and the low group by max(−u, 0).
    """

    def __init__(self, data: NetworkData, precision: Any = np.float64) -> None:
        used, preference = data.used, _preference(data)
        groups = [_uncorrelated(data, index, preference) for index in range(len(used.levels))]
        sizes, values = [len(rows.values) for rows in groups], np.vstack([rows.values for rows in groups])
        squares = np.square(values)
        kurtosis = np.square(squares).mean(axis=0) / np.maximum(squares.mean(axis=0) ** 2, 1e-30)
        # The variance of a heavy-tailed feature varies as that of fewer normal values would.
        self._freedom = np.outer(sizes, 2 / np.maximum(kurtosis - 1, 2))
        self._real, spreads = _real_spreads(data, values, sizes)
        self._rows = (values * np.repeat(spreads ** (1 - self._real), sizes, axis=0)).astype(precision)
        self._ends = np.cumsum(sizes)
        sample = np.concatenate([rows.sample for rows in groups])
        subjects, labels = used.subjects[sample], len(groups) - 1 - used.group[sample]
        unit = len(groups) * subjects + labels
        # A subject whose mean was used up is like no other, except another such.
        used_up = ~np.isin(unit, unit[np.concatenate([rows.is_mean for rows in groups])])
        self._shares, self._bands = np.eye(len(groups))[::-1], None
        if used.exposure is not None:
            ranks = pd.Series(centred_ranks(used.exposure[sample])).groupby(unit).transform("mean")
            distinct, first, labels = np.unique(ranks, return_index=True, return_inverse=True)
            self._bands = used.group[sample][first]
            self._shares = np.sqrt(np.array([distinct, -distinct]).clip(min=0))
            if (self._shares[:, labels] > 0).sum(axis=1).min() < MIN_GROUP - 1:
                raise InputError(
                    f"{used.study.sheet}: too few samples are left on one side of the exposure's median for "
                    "a network, once its trend is taken out. It needs more samples, or fewer covariates."
                )
            values = values * np.repeat(spreads, sizes, axis=0)
            self.observed = [
                (self._weighted(values[own > 0], own[own > 0], labels[own > 0]), subjects[own > 0])
                for own in self._shares[:, labels]
            ]
        self.relabelling = Relabelling(labels, 2 * subjects + used_up, 2 * used.batches[sample] + used_up)

    def draw(self, labels: Labels, rng: np.random.Generator) -> list[Floats]:
        """Each group's rows under these labels.

        Scaling gave each feature the same spread in all groups, which real samples never have. So each
        group's spreads first get back a chance variation, drawn from their chi-squared distribution.
        """
        spreads = (np.sqrt(rng.chisquare(self._freedom) / self._freedom) ** np.sqrt(self._real)).astype(
            self._rows.dtype
        )
        groups = []
        for shares in self._shares[:, labels]:
            rows = self._rows[members := np.flatnonzero(shares)]
            by_origin = np.split(rows, np.searchsorted(members, self._ends[:-1]))
            for part, spread in zip(by_origin, spreads, strict=True):
                part *= spread
            if self._bands is not None:
                rows = self._weighted(rows, shares[members], labels[members])
            groups.append(rows)
        return groups

    def _weighted(self, rows: Floats, shares: Floats, labels: Labels) -> Floats:
        """One side of an exposure. Real and permuted bands are scaled as far as their spreads differ."""
        assert self._bands is not None
        rows, bands = rows * shares[:, None].astype(rows.dtype), self._bands[labels]
        for band in np.unique(bands):
            part = rows[own := bands == band]
            squares = np.maximum(np.einsum("sf,sf->f", part, part), 1e-20)
            rows[own] = part * (np.square(shares[own]).sum() / squares) ** (self._real / 2)
        return rows


def _real_spreads(data: NetworkData, rows: Floats, sizes: list[int]) -> tuple[Floats, Floats]:
    """The share of each feature's differences in spread that is real, and each group's relative spread.

    Among many small groups most of the difference is chance, and related features share it. Drawing all of
    it anew, feature by feature, would make permuted groups too unlike, and hide real changes. So the rows
    keep that part.
    """
    if data.scales is None or (len(sizes) == 2 and data.used.exposure is None):
        return np.ones(1), np.ones((len(sizes), 1))
    roots, logs = np.sqrt(np.abs(rows)), np.log(data.scales)
    logs -= np.average(logs, axis=0, weights=sizes)
    noise = np.maximum(4 * roots.var(axis=0) / roots.mean(axis=0) ** 2, 1e-9)
    return real_share(np.dot(sizes, np.square(logs)) / noise, len(sizes), noise > 0), np.exp(logs)


@serial_blas()
def observed_groups(data: NetworkData) -> list[tuple[Floats, Ints]]:
    """The rows on which each group's network is fitted, and their subjects."""
    if data.used.exposure is not None:
        return LabelNull(data).observed
    return [(data.values[rows], data.used.subjects[rows]) for rows in data.used.members]


def _preference(data: NetworkData) -> Floats:
    """How well each sample suits being used up: it is spread over the other rows, so it should be typical.

    It is the same for all of a subject's samples, so that a pair is used up whole.
    """
    length = pd.Series(np.log(np.square(data.values).sum(axis=1) + 1e-12))
    unusual = (length - length.groupby(data.used.group).transform("median")).abs()
    in_both = pd.Series(data.used.group).groupby(data.used.subjects).transform("nunique") > 1
    score = unusual.groupby(data.used.subjects).transform("mean").round(6) + in_both
    return np.asarray(1 / (1 + score + 1e-9 * data.used.subjects))


def _uncorrelated(data: NetworkData, group: int, preference: Floats) -> _Rows:
    """Theil's BLUS residuals of one group, after splitting each subject into its mean and the rest."""
    samples = np.flatnonzero(data.used.group == group)
    subjects = data.used.subjects[samples]
    values, is_mean = _split_subjects(data.values[samples], subjects)
    basis, _ = _split_subjects(nuisance_basis(data.used, group), subjects)
    pivots = qr(basis.T * preference[samples], mode="r", pivoting=True)[1]
    spent, kept = pivots[: basis.shape[1]], np.sort(pivots[basis.shape[1] :])
    left, singular, right = np.linalg.svd(basis[spent])
    rows = values[kept] - (basis[kept] @ right.T / (1 + singular)) @ (left.T @ values[spent])
    return _Rows(rows, samples[kept], is_mean[kept])


def _split_subjects(values: Floats, subjects: Ints) -> tuple[Floats, Bools]:
    """Rotate each subject's m rows: the first becomes √m times their mean, and the rest are contrasts."""
    _, first, subject, sizes = np.unique(subjects, return_index=True, return_inverse=True, return_counts=True)
    is_mean = np.isin(np.arange(len(values)), first)
    if is_mean.all():
        return values, is_mean
    means, root = pd.DataFrame(values).groupby(subject).mean().to_numpy(), np.sqrt(sizes)[:, None]
    rotated = values - (means + (values[first] - means) / (root + 1))[subject]
    rotated[first] = root * means
    return rotated, is_mean
