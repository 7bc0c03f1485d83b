"""Convert a `Study` from and to pandas, AnnData and BIOM, for use in notebooks."""

from typing import Any

import numpy as np
import pandas as pd

from netmarker.errors import InputError, listing
from netmarker.study.readers import files
from netmarker.study.readers.cells import as_text
from netmarker.study.readers.containers import anndata_study, assemble, biom_study
from netmarker.study.readers.samples import check_ids
from netmarker.study.study import RawStudy, Study


def from_frame(values: pd.DataFrame, samples: pd.DataFrame | None = None) -> Study:
    """A study from a frame of numbers.

    Parameters
    ----------
    values
        A row for each sample and a column for each feature. It may be the other way round where the
        index of ``samples`` shows that.
    samples
        Annotations indexed by sample id. Only the samples in both frames are kept.

    Examples
    --------
    >>> values = pd.DataFrame({"TP53": [1.5, 2.0], "MYC": [0.5, 0.7]}, index=["s1", "s2"])
    >>> study = from_frame(values, pd.DataFrame({"dose": [10.0, 0.0]}, index=["s2", "s1"]))
    >>> study.feature_ids, list(study.samples["dose"])
    (['TP53', 'MYC'], ['0', '10'])
    """
    rows, columns = (as_text(pd.DataFrame(index=axis)).index for axis in values.axes)
    values = values.set_axis(rows).set_axis(columns, axis=1)
    sheet = pd.DataFrame(index=rows)
    if samples is not None:
        sheet = as_text(samples)
        check_ids(list(sheet.index), "The frame of samples")
        if columns.isin(sheet.index).sum() > rows.isin(sheet.index).sum():
            values = values.T
        values = values[values.index.isin(sheet.index)]
        if len(values) == 0:
            raise InputError(
                f"The frames have no sample id in common. The values have {listing(rows, 3)}; the samples "
                f"have {listing(sheet.index, 3)}. Index the samples by id."
            )
        sheet = sheet.loc[values.index]
    if text := [name for name, kind in values.dtypes.items() if not pd.api.types.is_numeric_dtype(kind)]:
        raise InputError(f"The columns {listing(text)} are not numeric. Move annotations to the samples.")
    numbers = values.to_numpy(np.float64, na_value=np.nan)
    return _dense(assemble(numbers, sheet, pd.DataFrame(index=values.columns), "The frame"))


def to_frame(study: Study) -> pd.DataFrame:
    """The values, with a row for each sample. Annotations are in ``study.samples``."""
    return pd.DataFrame(study.values, study.samples.index, study.features.index, copy=True)


def from_anndata(data: Any, layer: str | None = None) -> Study:
    """A study from the ``X`` of an ``AnnData``, or from one of its layers, or from ``"raw"``."""
    return _dense(anndata_study(data.to_memory() if data.isbacked else data, layer, "The AnnData"))


def to_anndata(study: Study) -> Any:
    """An ``AnnData`` with the annotations in ``obs`` and ``var``, as numbers or as categories."""
    import anndata

    obs, var = (
        pd.DataFrame({name: _typed(cells) for name, cells in frame.items()}, frame.index)
        for frame in (study.samples, study.features)
    )
    return anndata.AnnData(study.values.copy(), obs=obs, var=var)


def _typed(cells: pd.Series) -> pd.Series:
    """Numbers, unless that would lose a leading zero or make two different cells alike."""
    numbers = pd.to_numeric(cells, errors="coerce")
    faithful = numbers.nunique() == cells.nunique() and numbers.count() == cells.count()
    return numbers if faithful and not cells.astype(str).str.match(r"0\d").any() else cells.astype("category")


def from_biom(table: Any) -> Study:
    """A study from a ``biom.Table``, with its sample metadata and taxonomy."""
    return _dense(biom_study(table, "The BIOM table"))


def to_biom(study: Study) -> Any:
    """A ``biom.Table``, with the taxonomy as a list of ranks and '' for a missing annotation."""
    import biom

    features, samples = (
        frame.where(frame.notna(), "").to_dict("records") if frame.shape[1] else None
        for frame in (study.features, study.samples)
    )
    for feature in features or ():
        if "taxonomy" in feature:
            feature["taxonomy"] = feature["taxonomy"].split("; ")
    return biom.Table(study.values.T, study.feature_ids, study.sample_ids, features, samples)


def _dense(raw: RawStudy) -> Study:
    files.check_cells(raw.name, len(raw.samples) * len(raw.features))
    ids = raw.features.index
    if ids.has_duplicates:
        raise InputError(
            f"{raw.name} has duplicate feature ids {listing(ids[ids.duplicated()])}. Merge them."
        )
    return Study(raw.block(np.arange(len(raw.samples))).copy(), raw.samples, raw.features)
