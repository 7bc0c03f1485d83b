"""Covariates as columns of numbers, coded the same way for training and new samples."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from netmarker.arrays import Bools, Floats
from netmarker.errors import InputError, listing
from netmarker.study.columns import as_numbers, column, known_spelling, levels_of, numbers, place
from netmarker.study.study import Study

MAX_CODED_LEVELS = 12
_OPTION = "--covariates"
_WITH_UNIT = r"^\s*([-+]?\d+(?:\.\d+)?)\s*([^\W\d][^\d\s]*|%)\s*$"


@dataclass(frozen=True)
class Covariate:
    """A numeric covariate, or with ``levels`` a categorical one whose first level is the baseline.

    ``unit`` may follow a number in the sheet. ``coded`` says that the levels are whole numbers.
    """

    name: str
    levels: tuple[str, ...] = ()
    unit: str | None = None
    coded: bool = False

    @property
    def terms(self) -> list[str]:
        return [f"{self.name}={level}" for level in self.levels[1:]] if self.levels else [self.name]

    @property
    def notes(self) -> list[str]:
        notes = (
            [f"Read column '{self.name}' as numbers, without the unit '{self.unit}'."] if self.unit else []
        )
        if self.coded:
            notes.append(
                f"Adjusted for '{self.name}' as {len(self.levels)} levels, not as a straight line, since it "
                "holds a few repeated whole numbers."
            )
        return notes

    def encode(self, study: Study) -> Floats:
        cells = column(study, self.name, _OPTION)
        if self.coded or not self.levels:
            values = numbers(study, self.name, _OPTION, _without_unit(cells, self.unit))
            if not self.coded:
                return values[:, None]
            # A number that training never saw lies between its neighbours.
            known = np.array(self.levels, dtype=float)
            return np.column_stack([np.interp(values, known, term) for term in np.eye(len(known))[1:]])
        cells = known_spelling(cells, self.levels)
        if unseen := sorted(set(cells.dropna()) - set(self.levels)):
            raise InputError(
                f"{place(study, self.name)}: the training samples had {listing(self.levels)}, never "
                f"{listing(unseen)}. Correct the spelling. For a site or batch, fit with --batch instead."
            )
        indicators = cells.to_numpy()[:, None] == np.array(self.levels[1:], dtype=object)
        return np.where(cells.isna().to_numpy()[:, None], np.nan, indicators)


def _split_unit(cells: pd.Series) -> tuple[pd.Series, pd.Series]:
    """The number and the unit of each cell like '72 years', with 'Year' and 'years' alike."""
    parts = cells.astype("string").str.extract(_WITH_UNIT)
    return parts[0].astype(object), parts[1].str.casefold().str.replace(r"(?<=..)s$", "", regex=True)


def _without_unit(cells: pd.Series, unit: str | None) -> pd.Series:
    number, units = _split_unit(cells)
    return cells.mask(units.isin([unit]) & units.notna(), number)


def learn_covariate(study: Study, name: str) -> Covariate:
    """Decide whether a column holds a quantity or levels. One that a typo makes ambiguous is refused."""
    cells = column(study, name, _OPTION).dropna()
    each_unit = _split_unit(cells)[1]
    units = each_unit.dropna().unique()
    # A unit on only some cells may mark another unit than the rest have. For an age in years it does not.
    sure = len(units) == 1 and (each_unit.notna().all() or units[0] in ("year", "yr"))
    unit = str(units[0]) if sure else None
    values = as_numbers(_without_unit(cells, unit))
    is_number, distinct = ~np.isnan(values), np.unique(values[~np.isnan(values)])
    few = 3 <= len(distinct) <= min(MAX_CODED_LEVELS, len(values) / 3)
    if is_number.all() and few and not (distinct % 1).any():
        return Covariate(name, tuple(f"{level:.0f}" for level in distinct), unit, coded=True)
    # Numbers with a stray word among them are a typing slip, which encoding then reports.
    if is_number.all() or (
        is_number.mean() > 0.5 and (len(distinct) > 5 or any(len(each) > 1 for each in units))
    ):
        return Covariate(name, unit=unit)
    counts = levels_of(study, name, _OPTION).value_counts()
    if len(units) > 1 and _split_unit(cells)[0].nunique() > MAX_CODED_LEVELS:
        raise InputError(
            f"{place(study, name)}: its numbers have different units, {listing(sorted(units))}. Give them "
            "all in one unit."
        )
    if (counts == 1).sum() > max(len(cells) / 2, 2):
        raise InputError(
            f"{place(study, name)}: most samples have a level of their own, such as "
            f"{listing(sorted(counts.index[counts == 1]), 3)}. Write a quantity as plain numbers, or leave "
            "the column out of --covariates."
        )
    return Covariate(name, tuple(sorted(counts.index)))


def encode(coding: tuple[Covariate, ...], study: Study) -> Floats:
    return np.hstack([np.empty((len(study.samples), 0)), *(covariate.encode(study) for covariate in coding)])


def has_covariates(study: Study, names: tuple[str, ...]) -> Bools:
    present = [column(study, name, _OPTION).notna().to_numpy() for name in names]
    return np.asarray(np.all([np.ones(len(study.samples), dtype=bool), *present], axis=0))


def orthonormal_basis(columns: Floats) -> Floats:
    """An orthonormal basis of the centred columns, so that units and collinearity do not matter."""
    varying = columns[:, np.ptp(columns, axis=0) > 0]
    centred = varying - varying.mean(axis=0)
    left, singular, _ = np.linalg.svd(centred / np.linalg.norm(centred, axis=0), full_matrices=False)
    return left[:, singular > 1e-8]
