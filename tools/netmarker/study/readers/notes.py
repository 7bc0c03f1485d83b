"""Tell the user what the reader of a table decided, and what deserves a second look."""

import re

import numpy as np

from netmarker.errors import listing
from netmarker.study.readers.grid import Grid
from netmarker.study.readers.orientation import Orientation
from netmarker.study.readers.samples import Sheet
from netmarker.study.study import RawStudy

_DATE = re.compile(r"\d{1,2}-(Mar|Sep|Oct|Dec)|\d{4}-(03|09|10|12)-\d\d")
_EDGE = 5


def reading_notes(
    raw: RawStudy, grid: Grid, way: Orientation, set_aside: tuple[list[str], list[str]], sheet: Sheet | None
) -> tuple[str, ...]:
    """``set_aside`` names the rows and the columns that were taken for annotations."""
    notes = []
    for kind, names in zip(("Rows", "Columns"), set_aside, strict=True):
        if names:
            notes.append(f"{kind} read as annotations, not as values ({len(names):,}): {listing(names, 12)}.")
    samples, features = raw.samples.index, raw.features.index
    if sheet is None or set_aside[way.samples_in_rows]:
        notes.append(
            f"The matrix has {len(samples):,} samples in {'rows' if way.samples_in_rows else 'columns'}, "
            f"'{samples[0]}' to '{samples[-1]}', and {len(features):,} features, "
            f"'{features[0]}' to '{features[-1]}'."
        )
    doubtful = {
        *features[_whole_among_fractions(raw)],
        *features.intersection(sheet.cells.columns if sheet else []),
    }
    if doubtful:
        notes.append(
            f"Read as features, though they may describe the samples: {listing(sorted(doubtful))}. "
            "--set-aside sets such rows or columns aside."
        )
    flags = [
        name for name, column in raw.features.items() if set(column.dropna()) == {"+"} and column.hasnans
    ]
    if flags:
        flagged = int(raw.features[flags].notna().any(axis=1).sum())
        notes.append(f"Features flagged '+' under {listing(flags)} were kept ({flagged:,}).")
    if dates := sorted(filter(_DATE.fullmatch, features)):
        notes.append(f"A spreadsheet may have turned gene symbols into these dates: {listing(dates)}.")
    if not grid.ended:
        notes.append("The matrix's last line has no line end. If it was cut short, its last value is wrong.")
    return tuple(notes)


def _whole_among_fractions(raw: RawStudy) -> list[int]:
    """The first and last features that hold only whole numbers, as codes do, among features of fractions."""
    count = len(raw.features)
    probed = np.unique(np.r_[0 : min(count, 100), max(count - 100, 0) : count])
    values = raw.matrix[np.ix_(raw.rows[:1000], probed)]
    fraction = np.isfinite(values) & (values != np.round(values))
    whole = probed[~fraction.any(axis=0) & (values > 0).any(axis=0)]
    at_edge = (whole < _EDGE) | (whole >= count - _EDGE)
    return whole.tolist() if at_edge.all() and fraction.mean() > 0.5 else []
