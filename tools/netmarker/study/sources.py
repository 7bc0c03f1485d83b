"""A study from whatever the caller has: a path, a DataFrame, an AnnData, a BIOM table or a study."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from netmarker.errors import InputError, listing
from netmarker.settings import Layout
from netmarker.study.aggregate import with_annotations
from netmarker.study.prepare import as_raw
from netmarker.study.readers import read_study
from netmarker.study.readers.containers import anndata_study, assemble, biom_study
from netmarker.study.readers.samples import Sheet, link_sheet, sample_sheet, with_sheet
from netmarker.study.study import RawStudy, Study


@dataclass(frozen=True, eq=False)
class StudySource:
    matrix: Any
    samples: Any
    layout: Layout

    def read(self, columns: Collection[str] = (), known: Collection[str] = ()) -> RawStudy:
        """``columns`` and the ``known`` features are as in `read_study`. A column's case does not matter."""
        raw = self._read(columns, known)
        for name in (name for name in columns if name not in raw.samples):
            if len(alike := [each for each in raw.samples if str(each).casefold() == name.casefold()]) == 1:
                sheet = raw.samples.assign(**{name: raw.samples[alike[0]]})
                raw = replace(raw, samples=sheet if alike[0] in columns else sheet.drop(columns=alike))
        return raw

    def _read(self, columns: Collection[str], known: Collection[str]) -> RawStudy:
        data = self.matrix
        if isinstance(data, str | PathLike):
            return read_study(str(data), self.samples, self.layout, columns=columns, known_features=known)
        sheet = sample_sheet(self.samples, columns)
        if isinstance(data, RawStudy | Study):
            raw = data if isinstance(data, RawStudy) else as_raw(data)
            if self.layout not in (Layout(), raw.origin and raw.origin.layout):
                raise InputError("The study has been read already. Give --layer and the like to `read`.")
        elif isinstance(data, pd.DataFrame):
            raw = _frame_study(data.T if self._samples_in_columns(sheet, known) else data)
        elif hasattr(data, "obs"):
            raw = anndata_study(data.to_memory() if data.isbacked else data, self.layout.layer, "The AnnData")
        elif hasattr(data, "matrix_data"):
            raw = biom_study(data, "The BIOM table")
        else:
            raise InputError(
                f"--matrix: a {type(data).__name__} has no ids. Give a path, a DataFrame, an AnnData or a "
                "biom.Table."
            )
        return with_annotations(with_sheet(raw, sheet), columns)

    def _samples_in_columns(self, sheet: Sheet | None, known: Collection[str]) -> bool:
        """A frame has its samples in rows, unless the layout or the ids show otherwise."""
        rows, columns = (list(map(str, axis)) for axis in self.matrix.axes)
        if sheet and isinstance(self.matrix.index, pd.RangeIndex):
            # Row numbers could match any column of whole numbers in the sheet.
            if isinstance(self.matrix.columns, pd.RangeIndex) or not sheet.cells.isin(columns).any(axis=None):
                raise InputError(
                    "The frame's rows are only numbered, and samples are matched by id, never by position. "
                    "Give it an index of sample ids that the sheet has too."
                )
            rows = []
        if self.layout.samples_in:
            return self.layout.samples_in == "columns"
        if sheet is None:
            return len(set(rows) & set(known)) > len(set(columns) & set(known))
        in_rows, in_columns = (
            link.size if link else 0 for link in link_sheet(sheet, [rows, columns], "The frame")
        )
        return in_columns > in_rows


def _frame_study(frame: pd.DataFrame) -> RawStudy:
    """Columns of text, of categories and of truth values are annotations."""
    frame = frame.infer_objects()
    measured = np.array([kind.kind in "iuf" for kind in frame.dtypes], dtype=bool)
    values, annotations = frame.loc[:, measured], frame.loc[:, ~measured]
    numbers = values.to_numpy(np.float64, na_value=np.nan, copy=True)
    raw = assemble(numbers, annotations, pd.DataFrame(index=values.columns), "The frame")
    note = f"Set aside {listing(annotations.columns)}, as these columns do not hold numbers."
    return replace(raw, notes=(note,)) if annotations.shape[1] else raw


def values_digest(raw: RawStudy) -> str:
    """What stands for a matrix file's digest where there is no file."""
    running = hashlib.sha256(repr([list(raw.samples.index), list(raw.features.index)]).encode())
    for rows in np.array_split(raw.rows, 1 + len(raw.rows) // 256):
        part = raw.matrix[rows]
        for array in (part.data, part.indices, part.indptr) if sparse.issparse(part) else (part,):
            running.update(array.tobytes())
    return running.hexdigest()
