"""Recognising training patients among new samples: by their subject, and by their values under another id."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd
from scipy import sparse

from netmarker.arrays import Bools, Floats, Ints
from netmarker.parallel import serial_blas
from netmarker.study import columns
from netmarker.study.study import RawStudy, Study
from netmarker.validation.standardiser import Standardiser

_MIN_DISTINCT = 10
_MAX_DIMENSIONS = 32
_NEIGHBOURS = _MOST_PATIENTS = 1000
_BLOCK = 256
# An id that a column of ages, grades or sexes would not hold by chance.
_DISTINCTIVE = re.compile(r"(?=.*[^\W\d])(?=.*\d).*|.*[^\W\d].{4,}")


def digests(ids: Iterable[str]) -> list[str]:
    return [hashlib.sha256(each.encode()).hexdigest()[:16] for each in ids]


def patient_digests(raw: RawStudy, pair: str | None) -> str:
    """Digests of some samples' ids, subjects and values, by which results show that two cohorts overlap.

    Ids that only count the samples are left out, since every site may number its own from 1.
    """
    ids = pd.Series(raw.samples.index, raw.samples.index)
    subjects = raw.samples[pair].dropna().map(str) if pair in raw.samples else ids[:0]
    found = {each for cells in (ids, subjects) if not _are_counted(cells) for each in digests(cells.unique())}
    if isinstance(raw.matrix, np.ndarray) or sparse.issparse(raw.matrix):
        order = raw.features.index.argsort()
        for sample in np.argsort(digests(ids))[:_MOST_PATIENTS]:
            values = np.nan_to_num(raw.block(np.array([sample]))[0, order]).astype(np.float32) + 0
            if len(np.unique(values[values != 0][:1000])) >= _MIN_DISTINCT:
                found.add(hashlib.sha256(values.tobytes()).hexdigest())
    return " ".join(each[:12] for each in sorted(found)[: 2 * _MOST_PATIENTS])


def _are_counted(cells: pd.Series) -> bool:
    """Whether ids are like S1, S2 or case_01_a: their numbers are hardly larger than their count."""
    numbers = [re.findall(r"\d+", cell) for cell in cells.unique()]
    return all(each and max(map(float, each)) <= 3 * len(numbers) + 100 for each in numbers)


@dataclass(frozen=True, eq=False)
class Fingerprints:
    """What a model keeps of its training patients. It holds no id, and too little to restore any value.

    ``subjects`` are digests of the subjects' ids. ``sketches`` has a few weighted sums of each sample's
    standardised values, and another sample within ``radii`` of them is taken for a copy.
    """

    subjects: tuple[str, ...]
    sketches: Floats
    radii: Floats

    @classmethod
    def learn(cls, study: Study, scaling: Standardiser, pair: str | None, subjects: Ints) -> "Fingerprints":
        """Without ``pair``, a column named like 'patient' gives the subjects, if its ids are distinctive."""
        name = columns.subject_column(study, pair)
        ids = {cell for cell in _ids(study, name) if pair or _DISTINCTIVE.fullmatch(cell)} if name else set()
        sketches = _sketches(study, scaling)
        some = np.arange(0, len(sketches), 1 + len(sketches) // _NEIGHBOURS)
        apart = _distances(sketches, sketches[some])
        apart[subjects[:, None] == subjects[some]] = np.inf
        nearest, dimensions = np.nan_to_num(apart.min(axis=1), posinf=0), sketches.shape[1]
        # In d dimensions a stranger comes r times as close as the nearest neighbour once in 1 / r^d. Real
        # features are correlated, so they span fewer dimensions than the sketch has.
        share = min((1e-7 * len(some) / len(sketches)) ** (1.5 / dimensions), dimensions / 128)
        # Samples with few different values can agree by chance.
        varied = (np.diff(np.sort(study.values, axis=1)) > 0).sum(axis=1) + 1 >= _MIN_DISTINCT
        radii = np.where(varied, share * nearest.clip(max=np.median(nearest)) + 1e-3, -1)
        return cls(tuple(sorted(digests(ids))), sketches.round(5), radii.round(5))

    def of_subjects(self, study: Study, pair: str | None) -> Bools:
        """The samples of training subjects.

        With no column for them, a distinctive id counts wherever it stands: in any column, or as a sample's.
        """
        named = [pair] if pair else columns.subject_columns(study)
        places = [(name, name in named) for name in ([pair] if pair else [None, *study.samples])]
        found = pd.Series(False, study.samples.index)
        for name, sure in places if self.subjects else []:
            ids = _ids(study, name)
            known = pd.Index(digests(ids.unique())).isin(self.subjects)
            hits = [each for each in ids.unique()[known] if sure or _DISTINCTIVE.fullmatch(each)]
            found[ids.index[ids.isin(hits)]] = True
        return np.asarray(found)

    def of_copies(self, study: Study, scaling: Standardiser) -> Bools:
        """The samples whose values are those of a training sample, or nearly so, as after rounding."""
        known, radii = self.sketches[self.radii >= 0], self.radii[self.radii >= 0]
        # |a − b| ≤ r where 2ab + r² − |b|² ≥ |a|², so one product decides for a block of samples.
        terms = np.column_stack([2 * known, np.square(radii) - np.square(known).sum(axis=1)])
        sketches = np.pad(_sketches(study, scaling), ((0, 0), (0, 1)), constant_values=1)
        best = np.full(len(sketches), -np.inf)
        with serial_blas():
            for row, column in product(range(0, len(sketches), _BLOCK), range(0, len(terms), _BLOCK)):
                rows, found = (
                    slice(row, row + _BLOCK),
                    terms[column : column + _BLOCK] @ sketches[row : row + _BLOCK].T,
                )
                best[rows] = np.maximum(best[rows], found.max(axis=0))
        return np.asarray(best >= np.square(sketches[:, :-1]).sum(axis=1))


def _ids(study: Study, name: str | None) -> pd.Series:
    """A column's ids, or the samples' own, with no regard to case, spacing or a trailing '.0'."""
    cells = study.samples.index.to_series() if name is None else study.samples[name].dropna().map(str)
    return cells.map({cell: columns.spelling(cell) for cell in cells.unique()})


@serial_blas()
def _sketches(study: Study, scaling: Standardiser) -> Floats:
    """The weights come from the features' ids, so they are the same in every version and order."""
    dimensions = int(np.clip(len(scaling.features) // 2, 1, _MAX_DIMENSIONS))
    standardised = scaling.apply(study, "training")
    hashes = b"".join(hashlib.sha256(each.encode()).digest() for each in standardised.feature_ids)
    weights = np.frombuffer(hashes, dtype=np.uint8).reshape(-1, 32)[:, :dimensions] / 127.5 - 1
    return np.asarray(standardised.values.clip(-5, 5) @ weights / np.sqrt(len(scaling.features)))


@serial_blas()
def _distances(rows: Floats, others: Floats) -> Floats:
    squares = np.square(rows).sum(axis=1)[:, None] + np.square(others).sum(axis=1) - 2 * rows @ others.T
    return np.asarray(np.sqrt(squares.clip(min=0)))
