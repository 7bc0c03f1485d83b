"""One study in every format, and what is particular to workbooks, BIOM and h5ad."""

import gzip
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import anndata
import h5py
import hdf5plugin
import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy import sparse

from netmarker.errors import InputError
from netmarker.settings import Layout
from netmarker.study import convert
from netmarker.study.readers import containers, read_study, read_table
from netmarker.study.study import Study

SAMPLES = pd.DataFrame({"group": list("abab"), "event": list("1001")}, ["001", "NA", "1e5", "s 4"])
FEATURES = pd.DataFrame({"taxonomy": ["k__A; p__B"] * 5}, ["HLA-A", "β-alanine", "7", 'a,"b"', "x|y;z"])
# Six decimals, since BIOM's JSON writer keeps no more.
VALUES = np.random.default_rng(0).lognormal(size=(4, 5)).round(6) * (np.arange(20).reshape(4, 5) % 3 > 0)
STUDY = Study(VALUES, SAMPLES, FEATURES)
TABLE = pd.concat([SAMPLES.astype({"event": float}), convert.to_frame(STUDY)], axis=1).rename_axis("sample")


def save_workbook(path, **tables):
    book = openpyxl.Workbook()
    for name, table in tables.items():
        sheet = book.create_sheet(name)
        for row in [[table.index.name, *table.columns], *table.itertuples()]:
            sheet.append(list(row))
    book.save(path)


def save_biom(path):
    with h5py.File(path, "w") as file:
        convert.to_biom(STUDY).to_hdf5(file, "test")


def save_h5ad(path, storage=np.asarray, values=VALUES):
    data = convert.to_anndata(STUDY)
    data.X, data.obs["event"] = storage(values), SAMPLES["event"].astype(float)
    data.write_h5ad(path)


SAVERS = {
    "csv": lambda path: TABLE.astype({"event": int}).to_csv(path),
    "tsv": lambda path: TABLE.astype({"event": int}).T.to_csv(path, sep="\t"),
    "xlsx": lambda path: save_workbook(path, Data=TABLE),
    "biom 1.0": lambda path: path.write_text(convert.to_biom(STUDY).to_json("test")),
    "biom 2.1": save_biom,
    "dense h5ad": save_h5ad,
    "csr h5ad": lambda path: save_h5ad(path, sparse.csr_matrix),
    "csc h5ad": lambda path: save_h5ad(path, sparse.csc_matrix),
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "dataset.dat"


def assert_the_study(raw):
    assert list(raw.features.index) == STUDY.feature_ids
    pd.testing.assert_frame_equal(
        raw.samples[["group", "event"]], SAMPLES, check_dtype=False, check_index_type=False
    )
    for rows in [0, 1, 2, 3], [3, 0, 3], [2]:
        np.testing.assert_array_equal(raw.block(np.array(rows)), VALUES[rows])


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("kind", SAVERS)
def test_every_format_gives_the_same_bits(path, kind, pack):
    SAVERS[kind](path)
    path.write_bytes(pack(path.read_bytes()))
    path.chmod(0o444)
    link = path.with_name("misleading.gz")
    link.symlink_to(path)
    raw = read_study(link, None, columns=["group", "event"])
    assert_the_study(raw)
    assert kind in ("csv", "tsv", "xlsx") or list(raw.features["taxonomy"]) == list(FEATURES["taxonomy"])


@pytest.mark.parametrize("kind", SAVERS)
def test_every_format_is_matched_with_a_sheet(path, kind):
    SAVERS[kind](path)
    (sheet := path.with_name("sheet.csv")).write_text("id,group\nS 4,x\n001,y\n1e5,z\nother,x\n")
    raw = read_study(path, sheet, columns=["event"])
    assert raw.samples["group"].to_dict() == {"001": "y", "1e5": "z", "s 4": "x"}
    np.testing.assert_array_equal(raw.block(np.arange(3)), VALUES[[0, 2, 3]])


@pytest.mark.parametrize("kind", ["xlsx", "biom 1.0", "biom 2.1", "csr h5ad"])
def test_a_container_cut_short_is_refused(path, kind):
    SAVERS[kind](path)
    whole = path.read_bytes()
    for size in np.linspace(10, len(whole) - 30, 8, dtype=int):
        path.write_bytes(whole[:size])
        with pytest.raises(InputError, match="cut short"):
            read_study(path, None)


@pytest.mark.parametrize("kind", ["csr h5ad", "csc h5ad"])
def test_a_large_sparse_matrix_stays_on_disk(path, kind, monkeypatch):
    monkeypatch.setattr(containers, "HELD_VALUES", 4)
    SAVERS[kind](path)
    raw = read_study(path, None)
    assert not sparse.issparse(raw.matrix.values)
    assert_the_study(raw)


def test_layers(path):
    data = convert.to_anndata(STUDY)
    data.raw = data
    data = data[:, :2].copy()
    data.layers["doubled"] = 2 * data.X
    data.write_h5ad(path)
    assert_the_study(read_study(path, None, Layout(layer="raw")))
    doubled = read_study(path, None, Layout(layer="doubled"))
    np.testing.assert_array_equal(doubled.block(np.arange(4)), 2 * VALUES[:, :2])
    with pytest.raises(InputError, match="`layer` one of 'X', 'doubled', 'raw'"):
        read_study(path, None, Layout(layer="counts"))


@pytest.mark.parametrize("storage", [np.asarray, sparse.csr_matrix])
def test_an_infinite_value_is_named(path, storage):
    save_h5ad(path, storage, np.where(np.arange(20).reshape(4, 5) == 11, -np.inf, VALUES))
    with pytest.raises(InputError, match="sample '1e5', feature 'β-alanine': the value is infinite"):
        read_study(path, None).block(np.array([3, 2]))


def test_worksheets(path):
    names = pd.DataFrame({"label": list("vwxyz")}, FEATURES.index.rename("peak"))[::-1]
    save_workbook(path, Peaks=names, Samples=SAMPLES.rename_axis("id"), Data=TABLE.iloc[:, 2:])
    for sheet in None, path:
        raw = read_study(path, sheet, columns=["group"])
        assert_the_study(raw)
        assert list(raw.features["label"]) == list("vwxyz")
    with pytest.raises(InputError, match="tables in the worksheets"):
        read_table(path)
    save_workbook(path, Raw=TABLE.assign(**{"7": 0}), Scaled=TABLE)
    for wanted in None, "Other":
        with pytest.raises(InputError, match=r"`sheet` one of.*'Raw', 'Scaled'"):
            read_study(path, None, Layout(sheet=wanted))
    assert_the_study(read_study(path, None, Layout(sheet="Scaled")))


def test_a_formula_error_is_no_missing_value(path):
    save_workbook(path, Data=TABLE.assign(**{"7": [1, "#DIV/0!", 2, 3]}))
    with pytest.raises(InputError, match="worksheet 'Data', row 3, row 'NA', column '7': '#DIV/0!'"):
        read_study(path, None)


def test_a_label_merged_down_a_column_belongs_to_each_row(path):
    book = openpyxl.Workbook()
    for row in [], ["Title"], ["id", "group"], ["s1", "a"], ["s2"], ["s3", "b"]:
        book.active.append(row)
    book.active.merge_cells("A2:B2")
    book.active.merge_cells("B4:B5")
    book.save(path)
    assert read_table(path).to_dict("list") == {"id": ["s1", "s2", "s3"], "group": ["a", "a", "b"]}


def test_other_archives_are_named(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("data/feature-table.biom", "")
    with pytest.raises(InputError, match=r"Unzip it.*feature-table\.biom"):
        read_study(path, None)
    with h5py.File(path, "w") as file:
        file["matrix"] = [1]
    with pytest.raises(InputError, match="neither BIOM nor h5ad"):
        read_study(path, None)


@pytest.mark.parametrize(
    "there_and_back",
    [
        lambda: convert.from_anndata(convert.to_anndata(STUDY)),
        lambda: convert.from_biom(convert.to_biom(STUDY)),
        lambda: convert.from_frame(convert.to_frame(STUDY), SAMPLES[::-1]),
        lambda: convert.from_frame(convert.to_frame(STUDY).T, SAMPLES),
    ],
)
def test_conversion_returns_the_study(there_and_back):
    study = there_and_back()
    np.testing.assert_array_equal(study.values, VALUES)
    assert study.samples.to_dict() == SAMPLES.to_dict()
    assert study.feature_ids == STUDY.feature_ids


def test_typed_annotations_become_text():
    obs = pd.DataFrame(
        {"dose": np.float32([0.1, 2]), "alive": [True, False], "n": pd.array([3, None]), "g": ["NA", "None"]},
        ["a", "b"],
    )
    samples = convert.from_anndata(anndata.AnnData(np.eye(2), obs=obs)).samples.fillna("?")
    assert samples.to_numpy().tolist() == [["0.1", "TRUE", "3", "?"], ["2", "FALSE", "?", "None"]]


def test_a_frame_is_checked():
    with pytest.raises(InputError, match="'group' are not numeric"):
        convert.from_frame(TABLE)
    with pytest.raises(InputError, match="no sample id in common"):
        convert.from_frame(convert.to_frame(STUDY), SAMPLES.reset_index())


def test_an_h5ad_compressed_with_zstd_is_read_by_a_fresh_process(tmp_path):
    values = np.random.default_rng(0).normal(size=(40, 50)).round(1)
    anndata.AnnData(values).write_h5ad(tmp_path / "z.h5ad", compression=hdf5plugin.FILTERS["zstd"])
    start = [sys.executable, "-c", "from netmarker.cli.main import netmarker; netmarker()"]
    subprocess.run([*start, "omics-prep", "--matrix", tmp_path / "z.h5ad", "--out", tmp_path], check=True)
    assert list(pd.read_table(tmp_path / "matrix.tsv", index_col=0)["7"].sort_index()) == list(values[7])


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize("marker", [".zgroup", "zarr.json"])
def test_a_zarr_store_is_named_with_its_way_out(cli, tmp_path, marker, zipped):
    store = tmp_path / "cells.zarr"
    store.mkdir()
    (store / marker).write_text("{}")
    path = Path(shutil.make_archive(store, "zip", store)) if zipped else store
    assert "anndata.read_zarr" in cli("omics-prep", matrix=path, out=tmp_path / "out", status=2)
    with pytest.raises(InputError, match="zarr store"):
        read_study(path, None)


@pytest.mark.parametrize("layer", ["X", "absent"])
def test_a_process_that_still_holds_an_h5ad_ends_cleanly(test_data, layer):
    code = """
import gc, sys, netmarker, netmarker.study.readers.containers as containers
containers.HELD_VALUES = 0
try:
    held = [netmarker.read(sys.argv[1], layer=sys.argv[2])]
except netmarker.InputError as error:
    held = [error]
held.append(held)
gc.freeze()
"""
    assert subprocess.run([sys.executable, "-c", code, test_data / "study.h5ad", layer]).returncode == 0


def test_a_small_h5ad_may_be_rewritten_once_it_is_read(tmp_path):
    anndata.AnnData(np.ones((40, 50))).write_h5ad(tmp_path / "cells.h5ad")
    raw = read_study(tmp_path / "cells.h5ad")
    anndata.AnnData(np.zeros((40, 50))).write_h5ad(tmp_path / "cells.h5ad")
    assert raw.values.all()
