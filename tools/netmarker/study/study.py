"""A study in memory: values, sample sheet and feature annotations."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from netmarker.arrays import Bools, Floats, Ints
from netmarker.errors import InputError, listing
from netmarker.settings import Layout


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """Dense values with a row for each sample and a column for each feature; NaN is missing.

    ``samples`` and ``features`` are indexed by id, and hold text or missing values. ``zeros`` marks
    the cells that were zero before a transform untied them. ``sheet`` names the sample sheet in messages.
    ``on_scale`` says that a transform was chosen, or that the values were found to need none.
    """

    values: Floats
    samples: pd.DataFrame
    features: pd.DataFrame
    zeros: Bools | None = None
    sheet: str = "the sample sheet"
    on_scale: bool = False

    def __repr__(self) -> str:
        return _described(self)

    @property
    def sample_ids(self) -> list[str]:
        return list(self.samples.index)

    @property
    def feature_ids(self) -> list[str]:
        return list(self.features.index)

    @property
    def empty_samples(self) -> Bools:
        return np.asarray(np.isnan(self.values).all(axis=1))

    def values_of(self, features: Sequence[str]) -> Floats:
        columns = self.features.index.get_indexer(features)
        if unknown := [feature for feature, column in zip(features, columns, strict=True) if column < 0]:
            raise InputError(
                f"The study has no feature {listing(unknown)}. It has {listing(self.feature_ids, 3)}."
            )
        return self.values[:, columns]

    def take_samples(self, rows: Ints | Bools) -> Self:
        zeros = None if self.zeros is None else self.zeros[rows]
        return replace(self, values=self.values[rows], samples=self.samples.iloc[rows], zeros=zeros)

    def take_features(self, columns: Ints | Bools) -> Self:
        # Row-major whatever the route here, since a sum's last bit follows the memory order.
        values = np.ascontiguousarray(self.values[:, columns])
        zeros = None if self.zeros is None else self.zeros[:, columns]
        return replace(self, values=values, features=self.features.iloc[columns], zeros=zeros)

    def sorted(self) -> Self:
        """Samples and features in order of id, so that random draws do not follow a file's order."""
        if self.samples.index.is_monotonic_increasing and self.features.index.is_monotonic_increasing:
            return self
        return self.take_samples(self.samples.index.argsort()).take_features(self.features.index.argsort())


@dataclass(frozen=True, eq=False)
class Origin:
    """How a study was read, and its sheet and features at that time. Only files have ``digests``."""

    digests: dict[str, str]
    layout: Layout
    samples: pd.DataFrame
    features: pd.Index

    def require_order(self, study: "RawStudy") -> None:
        """Refuse a study whose ids no longer stand beside their values. They may have been renamed."""
        for then, now in ((self.samples.index, study.samples.index), (self.features, study.features.index)):
            if len(then) != len(now) or (now.isin(then) & (now != then)).any():
                raise InputError(
                    "The study's samples or features were sorted or dropped in place, so they no longer "
                    "match their values. Read it again, with a sheet of the samples that you want."
                )

    def is_unchanged(self, study: "RawStudy") -> bool:
        return bool(self.samples.equals(study.samples) and self.features.equals(study.features.index))


@dataclass(frozen=True, eq=False, repr=False)
class RawStudy:
    """A study as it was read, which may be too large to hold dense.

    ``matrix`` has samples in rows and can be indexed by an array of rows: an array, a CSR matrix, or
    one still on disk. Sample ``i`` of ``samples`` is its row ``rows[i]``. ``notes`` tell the user
    what the reader set aside or matched loosely; they name no file, since they go into results.
    ``aggregated`` says that a recipe's rows or cells have been joined.
    """

    matrix: Any
    rows: Ints
    samples: pd.DataFrame
    features: pd.DataFrame
    name: str = "the matrix"
    sheet: str = "the sample sheet"
    notes: tuple[str, ...] = ()
    aggregated: bool = False
    on_scale: bool = False
    origin: Origin | None = None

    def __repr__(self) -> str:
        return _described(self)

    @property
    def values(self) -> Floats:
        """All values, dense and read-only."""
        values = self.block(np.arange(len(self.rows))).view()
        values.flags.writeable = False
        return values

    def block(self, samples: Ints) -> Floats:
        """A dense copy of some samples' values."""
        part = self.matrix[self.rows[samples]]
        return np.ascontiguousarray(part.toarray() if sparse.issparse(part) else part, dtype=np.float64)

    def take_samples(self, samples: Ints | Bools) -> Self:
        return replace(self, rows=self.rows[samples], samples=self.samples.iloc[samples], origin=None)


def _described(study: Study | RawStudy) -> str:
    columns = listing(study.samples.columns, 10) or "none"
    return (
        f"Study of {len(study.samples):,} samples and {len(study.features):,} features. Columns: {columns}."
    )
