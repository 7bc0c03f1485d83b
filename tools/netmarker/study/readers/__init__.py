"""The one reader of users' files."""

from collections.abc import Collection
from pathlib import Path

import numpy as np
import pandas as pd

from netmarker.errors import InputError, listing
from netmarker.settings import Layout
from netmarker.study.study import RawStudy

MISSING = frozenset({"", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "#N/A", "[Not Available]"})


def read_table(path: Path) -> pd.DataFrame:
    """A small table, with every cell as text."""
    table = pd.read_csv(path, sep=None, engine="python", dtype=str, keep_default_na=False)
    return table if isinstance(table.index, pd.RangeIndex) else table.reset_index(names="")


def read_ids(path: Path) -> list[str]:
    """One id from each line."""
    return [line.strip() for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]


def read_study(
    matrix: Path,
    samples: Path | None,
    layout: Layout = Layout(),  # noqa: B008
    *,
    columns: Collection[str] = (),
    known_features: Collection[str] = (),
) -> RawStudy:
    """Read a matrix and its sample sheet, matched by id."""
    table = read_table(matrix)
    table = table.set_index(table.columns[0]).rename_axis(None)
    sheet = pd.DataFrame(index=table.columns)
    if samples is not None:
        sheet = read_table(samples)
        sheet = sheet.set_index(sheet.columns[0]).rename_axis(None)
    if table.columns.isin(sheet.index).sum() >= table.index.isin(sheet.index).sum():
        table = table.T
    table = table[table.index.isin(sheet.index)]
    if table.empty:
        raise InputError(f"{matrix.name} has none of the samples {listing(sheet.index)}.")
    values = table.mask(table.isin(MISSING)).to_numpy(dtype=np.float64)
    sheet = sheet.mask(sheet.isin(MISSING)).loc[table.index]
    features = pd.DataFrame(index=table.columns)
    return RawStudy(values, np.arange(len(values)), sheet, features, matrix.name, (samples or matrix).name)
