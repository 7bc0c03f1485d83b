"""However a table is saved, it reads back to the same ids and bits; however it is damaged, no traceback."""

import bz2
import csv
import gzip
import io
import lzma

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from netmarker.errors import InputError
from netmarker.settings import Layout
from netmarker.study.readers import read_ids, read_study, read_table

AWKWARD = ["001", "NA", "1e5", "HLA-A", "SEPT2", "(+)-catechin", "µ-opioid", 'a "b"', '"c"', "1,6-x", "k|p;c"]
FEATURES = [*AWKWARD, "5'-AMP", "#7", "73.02799", "two words", "TRUE", "=A1"]
SAMPLES = ["01", "2", "3.10", "nan", "S 4", "é5", "a,b", "c;d", "T-1", "x'y"]
NUMBERS = (
    st.floats(allow_infinity=False)
    | st.integers(0, 50).map(float)
    | st.floats(-99, 99).map(lambda x: round(x, 2))
)
PACKERS = [bytes, gzip.compress, bz2.compress, lzma.compress]


@st.composite
def studies(draw):
    features = draw(st.lists(st.sampled_from(FEATURES), min_size=2, max_size=6, unique=True))
    samples = draw(st.lists(st.sampled_from(SAMPLES), min_size=2, max_size=6, unique=True))
    row = st.lists(NUMBERS, min_size=len(features), max_size=len(features))
    values = np.array(draw(st.lists(row, min_size=len(samples), max_size=len(samples))))
    values[0, 0] = 0.25
    return samples, features, values


@st.composite
def savers(draw):
    """A way to save rows of text and numbers, as some program or person might."""
    separator = draw(st.sampled_from("\t,;"))
    mark = draw(st.sampled_from(".,"))
    encoding = draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    ending = draw(st.sampled_from(["\n", "\r\n", "\r"]))
    quoting = draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
    missing, pad = draw(st.sampled_from(["", "NA"])), draw(st.sampled_from(["", " "]))
    title, margin, gaps = (draw(st.booleans()) for _ in range(3))
    pack = draw(st.sampled_from(PACKERS))

    def spell(cell):
        return (
            cell
            if isinstance(cell, str)
            else missing
            if np.isnan(cell)
            else repr(float(cell)).replace(".", mark)
        )

    def save(path, rows):
        rows = [[pad + spell(cell) + pad for cell in row] for row in rows]
        blank = [""] * len(rows[0])
        rows = [rows[0], blank, *rows[1:], blank] if gaps else rows
        rows = [["Results", *blank[1:]], blank, *rows] if title else rows
        rows = [["", *row, ""] for row in rows] if margin else rows
        text = io.StringIO()
        csv.writer(text, delimiter=separator, lineterminator=ending, quoting=quoting).writerows(rows)
        path.write_bytes(pack(text.getvalue().encode(encoding)))
        return path

    return save


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("saved")


def matrix_rows(rows, columns, values):
    return [["key", *columns], *([name, *row] for name, row in zip(rows, values, strict=True))]


@settings(max_examples=200)
@given(studies(), savers(), savers(), st.booleans())
def test_any_saving_gives_the_same_study(folder, study, save_matrix, save_sheet, samples_in_rows):
    samples, features, values = study
    rows = (
        matrix_rows(samples, features, values)
        if samples_in_rows
        else matrix_rows(features, samples, values.T)
    )
    sheet = [[name, "ab"[i % 2], i + 0.5] for i, name in enumerate(samples)]
    raw = read_study(
        save_matrix(folder / "matrix.dat", rows),
        save_sheet(folder / "sheet.dat", [["tube", "group", "age"], *sheet[::-1]]),
    )
    assert list(raw.features.index) == features
    assert raw.samples.reset_index().to_numpy().tolist() == [[name, g, str(age)] for name, g, age in sheet]
    np.testing.assert_array_equal(raw.block(np.arange(len(samples))), values)


def text_of(values):
    rows = matrix_rows([f"g{i}" for i in range(len(values))], ["s1", "s2", "s3"], values.astype(str))
    return "".join("\t".join(row) + "\n" for row in rows).encode()


@pytest.mark.parametrize("pack", PACKERS[1:])
def test_a_compressed_file_cut_anywhere_is_refused(folder, pack):
    whole = pack(text_of(np.arange(12.0).reshape(4, 3)))
    for size in range(len(whole)):
        (folder / "cut.dat").write_bytes(whole[:size])
        with pytest.raises(InputError):
            read_study(folder / "cut.dat", None)


def test_text_cut_within_a_line_is_refused_or_pointed_out(folder):
    whole = text_of(np.arange(12.0).reshape(4, 3) + 0.125)
    for size in range(len(whole)):
        (folder / "cut.dat").write_bytes(cut := whole[:size])
        if cut.endswith(b"\n"):
            continue
        if cut.count(b"\n") and cut.rpartition(b"\n")[2].count(b"\t") == 3:
            assert "no line end" in read_study(folder / "cut.dat", None).notes[-1]
        else:
            with pytest.raises(InputError):
                read_study(folder / "cut.dat", None)


PIECES = st.sampled_from(
    [*'\t\t\t\n\n,; "#!', "s1", "s2", "g1", "1", "2.5", "NA", "id", "group", "#1.2\n", "é"]
)


@settings(max_examples=300)
@given(st.lists(st.tuples(st.integers(0, 60), st.integers(0, 12), PIECES), max_size=6), st.integers(0, 2))
def test_damage_gives_a_study_or_a_message(folder, edits, target):
    texts = [text_of(np.arange(9.0).reshape(3, 3)).decode(), "id\tgroup\ns1\ta\ns2\tb\ns3\ta\n"]
    for at, length, piece in edits:
        texts[target % 2] = texts[target % 2][:at] + piece + texts[target % 2][at + length :]
    for name, text in zip(("matrix.dat", "sheet.dat"), texts, strict=True):
        (folder / name).write_text(text, encoding="utf-8")
    try:
        raw = read_study(folder / "matrix.dat", folder / "sheet.dat" if target < 2 else None)
    except InputError as error:
        assert ".dat" in str(error)
    else:
        values = raw.block(np.arange(len(raw.samples)))
        assert values.shape == (len(raw.samples), len(raw.features))
        assert values.size and raw.samples.index.is_unique and not np.isinf(values).any()


@given(savers())
def test_a_small_table_keeps_its_text(folder, save):
    rows = [[name, 0.5, "NA" if i else ""] for i, name in enumerate(AWKWARD)]
    table = read_table(save(folder / "table.dat", [["feature", "p", "remark"], *rows]))
    assert list(table.columns) == ["feature", "p", "remark"]
    assert table.to_numpy().tolist() == [[name, "0.5", remark] for name, _, remark in rows]


def test_an_accent_past_the_part_that_tells_the_encoding_is_never_misread(folder, monkeypatch):
    monkeypatch.setattr("netmarker.study.readers.rows.ENCODING_SAMPLE", 200)
    text = "gene\tsample1\tsample2\n" + "".join(f"gene{i}\t1\t2\n" for i in range(50)) + "café\t1\t2\n"
    (folder / "late.dat").write_bytes(text.encode())
    assert read_study(folder / "late.dat", None).features.index[-1] == "café"
    (folder / "late.dat").write_bytes(text.encode("cp1252"))
    with pytest.raises(InputError, match="Save it again as UTF-8"):
        read_study(folder / "late.dat", None)


@pytest.mark.parametrize("width", [1, 700])
@pytest.mark.parametrize("name", ["stool of patient {}", "k__A; p__B; c__{}", "1,2-di {}, x"])
@pytest.mark.parametrize("separator", "\t,;")
def test_punctuation_in_ids_is_not_taken_for_the_separator(folder, separator, name, width):
    values = np.random.default_rng(0).lognormal(3, 1, (8, width)).round(2)
    table = pd.DataFrame(values, map(name.format, range(8)), [f"run {j}" for j in range(width)])
    table.rename_axis("the id").to_csv(folder / "wide.dat", sep=separator, decimal=",")
    raw = read_study(folder / "wide.dat", None, Layout(samples_in="columns"))
    assert list(raw.features.index) == list(table.index)
    np.testing.assert_array_equal(raw.block(np.arange(width)), values.T)


def test_a_short_header_leaves_the_row_names_unnamed(folder):
    (folder / "de.txt").write_text('"logFC" "P.Value"\n"001" -1.50 1e-05\n"g 2" 2 NA\n')
    expected = {"": ["001", "g 2"], "logFC": ["-1.50", "2"], "P.Value": ["1e-05", "NA"]}
    assert read_table(folder / "de.txt").to_dict("list") == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_ids_are_whole_lines(folder, encoding):
    ids = [*FEATURES, "β-alanine"]
    (folder / "ids.txt").write_bytes(" \r\n\r\n".join(ids).encode(encoding))
    assert read_ids(folder / "ids.txt") == ids
