"""The one reader of users' files, whose kinds are told apart by content."""

import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import pandas as pd

from netmarker.errors import InputError
from netmarker.option import within_10x
from netmarker.settings import Layout
from netmarker.study.readers import files, words
from netmarker.study.readers.cells import MISSING
from netmarker.study.readers.containers import read_container
from netmarker.study.readers.samples import sample_sheet, with_sheet
from netmarker.study.readers.sheets import read_ids, read_table
from netmarker.study.readers.tabular import read_tabular
from netmarker.study.study import RawStudy

__all__ = ["MISSING", "read_ids", "read_study", "read_table"]

_PLAIN = Layout()


def read_study(
    matrix: Path | str,
    samples: Path | str | pd.DataFrame | None = None,
    layout: Layout = _PLAIN,
    *,
    columns: Collection[str] = (),
    known_features: Collection[str] = (),
) -> RawStudy:
    """Read a matrix and its sample sheet, and keep the samples that are in both.

    Parameters
    ----------
    matrix
        Delimited text, a workbook, Parquet, BIOM 1.0 or 2.1, qza, h5ad or a 10x folder; compressed or not.
    samples
        The sample sheet, whose ids also settle which way round the matrix is. Without it, the
        samples have only the annotations that the matrix file carries.
    layout
        What settles a file that can be read in more than one way. A setting for another format
        is ignored, so that one layout serves several files.
    columns
        The columns of the sheet that the analysis will ask for. A row or column of the matrix with
        such a name is an annotation, even if it holds numbers.
    known_features
        The features of a saved model or a training cohort. They settle the orientation where
        there is no sheet, and are never taken for annotations.

    Returns
    -------
    RawStudy
        Ids are as the matrix spells them, and annotations are text or NaN. Feature ids may repeat.
        Its ``notes`` say what was set aside or matched loosely.

    Raises
    ------
    InputError
        For a file that is damaged, too large, or open to two readings.
    """
    matrix = within_10x(Path(matrix))
    kind, sheet = files.kind_of(matrix), sample_sheet(samples, columns)
    if kind in ("text", "workbook", "parquet"):
        raw = read_tabular(matrix, sheet, layout, frozenset(columns), frozenset(known_features))
    else:
        raw = with_sheet(read_container(matrix, kind, layout.layer), sheet)
    if "" in raw.samples.index or "" in raw.features.index:
        raise InputError(f"{raw.name} has a sample or feature with an empty id. Give each one an id.")
    return replace(raw, features=_with_taxonomy(raw.features))


def _with_taxonomy(features: pd.DataFrame) -> pd.DataFrame:
    """Give a column of lineages one name and one separator, whatever wrote it."""
    for name in sorted(features.columns, key=lambda name: name != "taxonomy"):
        if words.key(name) in words.TAXONOMY:
            joined = features[name].map(
                lambda text: re.sub(r"\s*;\s*", "; ", text).strip(), na_action="ignore"
            )
            return features.assign(**{name: joined.astype(object)}).rename(columns={name: "taxonomy"})
    return features
