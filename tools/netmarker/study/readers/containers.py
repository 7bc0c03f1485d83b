"""A study from BIOM, h5ad or a 10x folder, where the format itself says which are the samples."""

import atexit
import io
import json
import tempfile
import warnings
import weakref
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import IO, Any
from zipfile import ZipFile

import numpy as np
import pandas as pd
from scipy import sparse

from netmarker.arrays import Ints
from netmarker.errors import InputError, listing
from netmarker.study.readers import files
from netmarker.study.readers.cells import as_text
from netmarker.study.readers.samples import check_ids
from netmarker.study.study import RawStudy

# A matrix with more stored values than this stays on disk.
HELD_VALUES = 20_000_000


@dataclass(frozen=True, eq=False)
class StoredMatrix:
    """A matrix in memory or on disk. Rows are checked as they are read."""

    values: Any
    samples: pd.Index
    features: pd.Index
    name: str
    file: Any = None

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.samples), len(self.features)

    def __getitem__(self, rows: Ints) -> Any:
        # HDF5 reads rows only in increasing order, and a run of them far faster as a slice.
        wanted, back = np.unique(rows, return_inverse=True)
        run = len(wanted) and wanted[-1] - wanted[0] == len(wanted) - 1
        index = slice(int(wanted[0]), int(wanted[-1]) + 1) if run else wanted
        with files.damage_reported(self.name, "a matrix"):
            if sparse.issparse(part := self.values[index]):
                part.check_format(full_check=True)
        if np.isinf(part.data if sparse.issparse(part) else part).any():
            cells = sparse.coo_array(part)
            at = np.isinf(cells.data).argmax()
            raise InputError(
                f"{self.name}, sample '{self.samples[wanted[cells.row[at]]]}', feature "
                f"'{self.features[cells.col[at]]}': the value is infinite. If it is the logarithm of zero, "
                "give unlogged values and --transform."
            )
        return part if np.array_equal(wanted, rows) else part[back]


def read_container(path: Path, kind: files.Kind, layer: str | None) -> RawStudy:
    """BIOM 1.0 (JSON), BIOM 2.1 alone or in a qza, h5ad, or a 10x folder's matrix."""
    if kind == "mtx":
        return _read_10x(path)
    if kind == "json":
        return _read_biom(path.name, _load_json(path))
    import hdf5plugin  # noqa: F401  (registers zstd and the other filters that anndata can compress with)

    with files.damage_reported(path.name, "HDF5"):
        # Through a Python file HDF5 takes no lock, which read-only and network folders may refuse.
        stream = _in_qza(path) if kind == "qza" else files.seekable(path, files.MAX_UNPACKED_BYTES)
        file = _open_hdf5(stream, "r")
        if "observation" in file and "sample" in file:
            return _read_biom(path.name, file)
        if "obs" not in file or "var" not in file:
            raise InputError(
                f"{path.name} is HDF5, but neither BIOM nor h5ad: it holds {listing(file)}. Save it as h5ad."
            )
    with files.damage_reported(path.name, "h5ad"), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return _read_h5ad(path, file, layer)


def _in_qza(path: Path) -> IO[bytes]:
    with ZipFile(path) as archive:
        member = next(each for each in archive.infolist() if each.filename.endswith("/feature-table.biom"))
        files.check_size(path.name, member.file_size, files.MAX_PARSED_BYTES)
        return io.BytesIO(archive.read(member))


def _read_10x(path: Path) -> RawStudy:
    from scipy.io import mmread

    def beside(*stems: str) -> pd.DataFrame:
        start = path.name.rpartition("matrix")[0]
        names = [f"{start}{stem}.tsv{end}" for stem in stems for end in ("", ".gz")]
        if not (found := [file for name in names if (file := path.with_name(name)).is_file()]):
            raise InputError(
                f"{path.name} is a Matrix Market file, which holds no ids, and {names[0]} is not beside it. "
                "Give the whole 10x folder, or save the study as h5ad."
            )
        table = pd.read_table(found[0], header=None, index_col=0, dtype=str, keep_default_na=False)
        return table.rename(columns={1: "symbol", 2: "feature_type"})

    with files.damage_reported(path.name, "a 10x matrix"), files.opened(path) as (stream, _):
        samples, features = beside("barcodes"), beside("features", "genes")
        return assemble(sparse.csr_array(mmread(stream).T), samples, features, path.name)


def _open_hdf5(stream: IO[bytes], mode: str) -> Any:
    """If it is still open at exit, close it. HDF5 would do so later, by calling Python, and crash."""
    import h5py

    file = h5py.File(stream, mode)
    atexit.register(lambda alive: (held := alive()) and held.close(), weakref.ref(file))
    return file


def biom_study(table: Any, name: str) -> RawStudy:
    """A ``biom.Table`` as a study."""
    samples, features = (
        pd.DataFrame([dict(entry or {}) for entry in table.metadata(axis=axis) or ()], dtype=object)
        .reindex(range(table.length(axis)))
        .set_axis(list(table.ids(axis)))
        for axis in ("sample", "observation")
    )
    return assemble(table.matrix_data.T.tocsr(), samples, features, name)


def anndata_study(data: Any, layer: str | None, name: str) -> RawStudy:
    """An ``AnnData`` in memory as a study."""
    held = {"X": data.X, **data.layers, **({} if data.raw is None else {"raw": data.raw.X})}
    chosen = _choose_layer([key for key, matrix in held.items() if matrix is not None], layer, name)
    matrix = held[chosen].tocsr() if sparse.issparse(held[chosen]) else held[chosen]
    features = data.raw.var if chosen == "raw" and data.raw is not None else data.var
    return assemble(matrix, data.obs, features, name)


def assemble(
    values: Any, samples: pd.DataFrame, features: pd.DataFrame, name: str, file: Any = None
) -> RawStudy:
    """A study from a matrix with samples in rows and its typed annotations."""
    samples, features = as_text(samples), as_text(features)
    shape = tuple(values.shape)
    if shape != (len(samples), len(features)) or 0 in shape:
        raise InputError(
            f"{name} names {len(samples):,} samples and {len(features):,} features, and has values for "
            f"{shape[0]:,} and {shape[1]:,}. Save the study again, with its values."
        )
    if values.dtype.kind not in "biuf":
        raise InputError(f"{name} holds values of type {values.dtype}. Save them as real numbers.")
    check_ids(list(samples.index), name)
    matrix = StoredMatrix(values, samples.index, features.index, name, file)
    return RawStudy(matrix, np.arange(len(samples)), samples, features, name, name)


def _load_json(path: Path) -> Any:
    with files.seekable(path, files.MAX_PARSED_BYTES) as file, files.damage_reported(path.name, "BIOM 1.0"):
        files.check_size(path.name, file.seek(0, 2), files.MAX_PARSED_BYTES)
        file.seek(0)
        content = json.load(file)
    if not {"rows", "columns", "data"} <= content.keys():
        raise InputError(f"{path.name} is JSON, but not a BIOM table: it holds {listing(content)}.")
    # R boxes a lone value in a list, and gives a lineage no name. Fields that only describe may be absent.
    for field in ("type", "matrix_type", "matrix_element_type", "generated_by", "date"):
        value = content.get(field) or ("float" if field == "matrix_element_type" else None)
        content[field] = value[0] if isinstance(value, list) else value
    for row in content["rows"]:
        if isinstance(row, dict) and isinstance(row.get("metadata"), list):
            row["metadata"] = {"taxonomy": row["metadata"]} if row["metadata"] else None
    return content


def _read_biom(name: str, content: Any) -> RawStudy:
    import biom

    # Repeated ids are judged as in every other format, so biom must let them through.
    with files.damage_reported(name, "BIOM"), biom.err.errstate(obsdup="ignore", sampdup="ignore"):
        if isinstance(content, dict):
            return biom_study(biom.Table.from_json(content), name)
        # The library asks for groups of metadata even where they would be empty.
        whole = _open_hdf5(io.BytesIO(), "w")
        whole.attrs.update({"id": "", "creation-date": "", "generated-by": "", "type": "", **content.attrs})
        ids = {}
        for axis in ("observation", "sample"):
            content.copy(axis, whole)
            for group in ("metadata", "group-metadata"):
                whole[axis].require_group(group)
            # biom 2.1.17 reads only ASCII ids, so it is given numbers, and the ids are put back.
            stored = whole[axis].pop("ids")
            ids[axis] = {str(number): each.decode() for number, each in enumerate(stored[:])}
            whole[axis]["ids"] = np.array(list(ids[axis]), dtype=object) if ids[axis] else stored
        table = biom.Table.from_hdf5(whole)
        for axis, names in ids.items():
            table = table.update_ids(names, axis, inplace=False) if names else table
        return biom_study(table, name)


def _read_h5ad(path: Path, file: Any, layer: str | None) -> RawStudy:
    import anndata
    import h5py

    if isinstance(file["obs"], h5py.Dataset) or "encoding-type" not in file["obs"].attrs:
        # The layout before anndata 0.7, which anndata reads only whole.
        return anndata_study(anndata.read_h5ad(path), layer, path.name)
    stored = {"X": "X", **{name: f"layers/{name}" for name in file.get("layers", ())}, "raw": "raw/X"}
    stored = {name: key for name, key in stored.items() if _holds_matrix(file, key)}
    key = stored[_choose_layer(list(stored), layer, path.name)]
    samples = anndata.io.read_elem(file["obs"])
    features = anndata.io.read_elem(file["raw/var" if key == "raw/X" else "var"])
    if isinstance(file[key], h5py.Dataset):
        held = file[key].size <= HELD_VALUES
        return assemble(
            file[key][:] if held else file[key], samples, features, path.name, None if held else file
        )
    matrix = anndata.io.sparse_dataset(file[key])
    if len(file[key]["data"]) <= HELD_VALUES:
        whole = matrix.to_memory()
        whole.check_format(full_check=True)
        return assemble(whole.tocsr(), samples, features, path.name)
    if matrix.format == "csr":
        return assemble(matrix, samples, features, path.name, file)
    scratch = _open_hdf5(tempfile.TemporaryFile(), "w")  # noqa: SIM115
    return assemble(_by_rows(matrix, file[key]["indptr"][:], scratch), samples, features, path.name, scratch)


def _holds_matrix(file: Any, key: str) -> bool:
    try:
        return bool(file[key].attrs.get("encoding-type") != "null")
    except KeyError:
        return False


def _by_rows(matrix: Any, starts: Ints, scratch: Any) -> Any:
    """Rewrite a matrix that is stored by columns, so that reading a few rows does not read all of it.

    Neither it nor its transpose fits in memory, so bands of columns are turned one by one and then joined.
    """
    import anndata

    def cuts(starts: Ints) -> Iterator[tuple[int, int]]:
        inner = np.flatnonzero(np.diff(starts[:-1] // HELD_VALUES)) + 1
        return pairwise([0, *inner.tolist(), len(starts) - 1])

    bands, row_starts = [], np.zeros(matrix.shape[0] + 1, dtype=np.int64)
    with _open_hdf5(tempfile.TemporaryFile(), "w") as turned:
        for start, stop in cuts(starts):
            band = matrix[:, start:stop]
            band.check_format(full_check=True)
            anndata.io.write_elem(turned, str(start), band := band.tocsr())
            bands.append(anndata.io.sparse_dataset(turned[str(start)]))
            row_starts += band.indptr
        whole = scratch.create_group("X")
        whole.attrs.update(
            {"encoding-type": "csr_matrix", "encoding-version": "0.1.0", "shape": matrix.shape}
        )
        whole["indptr"] = row_starts
        whole.create_dataset("data", (row_starts[-1],), matrix.dtype)
        whole.create_dataset("indices", (row_starts[-1],), np.int32)
        for start, stop in cuts(row_starts):
            rows = sparse.hstack([band[start:stop] for band in bands], format="csr")
            for name in ("data", "indices"):
                whole[name][row_starts[start] : row_starts[stop]] = getattr(rows, name)
    return anndata.io.sparse_dataset(whole)


def _choose_layer(present: list[str], layer: str | None, name: str) -> str:
    if (layer or "X") not in present:
        advice = f"Give --layer one of {listing(present, 20)}." if present else "It holds no values at all."
        raise InputError(f"{name} has no layer '{layer or 'X'}'. {advice}")
    return layer or "X"
