"""Covariates as columns of numbers, coded the same way for training and new samples."""

from dataclasses import dataclass

import numpy as np

from netmarker.arrays import Bools, Floats
from netmarker.errors import InputError, listing
from netmarker.study.columns import as_numbers, column, numbers, place
from netmarker.study.study import Study


@dataclass(frozen=True)
class Covariate:
    """A numeric covariate, or with ``levels`` a categorical one whose first level is the baseline."""

    name: str
    levels: tuple[str, ...] = ()

    @property
    def terms(self) -> list[str]:
        return [f"{self.name}={level}" for level in self.levels[1:]] if self.levels else [self.name]

    def encode(self, study: Study) -> Floats:
        if not self.levels:
            return numbers(study, self.name, "--covariates")[:, None]
        cells = column(study, self.name, "--covariates")
        if unseen := sorted(set(cells.dropna()) - set(self.levels)):
            raise InputError(
                f"{place(study, self.name)}: the training samples had {listing(self.levels)}, never "
                f"{listing(unseen)}. Correct the spelling, or fit without this covariate."
            )
        indicators = cells.to_numpy()[:, None] == np.array(self.levels[1:], dtype=object)
        return np.where(cells.isna().to_numpy()[:, None], np.nan, indicators)


def learn_covariate(study: Study, name: str) -> Covariate:
    cells = column(study, name, "--covariates").dropna()
    is_number = ~np.isnan(as_numbers(cells))
    # Numbers with a stray word among them are a typing slip, which encoding then reports.
    if is_number.all() or (is_number.mean() > 0.5 and cells[is_number].nunique() > 5):
        return Covariate(name)
    return Covariate(name, tuple(sorted(set(cells))))


def encode(coding: tuple[Covariate, ...], study: Study) -> Floats:
    return np.hstack([np.empty((len(study.samples), 0)), *(covariate.encode(study) for covariate in coding)])


def has_covariates(study: Study, names: tuple[str, ...]) -> Bools:
    present = [column(study, name, "--covariates").notna().to_numpy() for name in names]
    return np.asarray(np.all([np.ones(len(study.samples), dtype=bool), *present], axis=0))


def orthonormal_basis(columns: Floats) -> Floats:
    """An orthonormal basis of the centred columns, so that units and collinearity do not matter."""
    varying = columns[:, np.ptp(columns, axis=0) > 0]
    centred = varying - varying.mean(axis=0)
    left, singular, _ = np.linalg.svd(centred / np.linalg.norm(centred, axis=0), full_matrices=False)
    return left[:, singular > 1e-8]
