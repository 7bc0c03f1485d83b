"""Small files with the quirks of each producer, and the files that must be refused."""

import gzip
import re

import numpy as np
import pytest

from netmarker.errors import InputError
from netmarker.settings import Layout
from netmarker.study.readers import files, read_study

VALUES = [[1.5, 3.0, 5.5], [2.0, 4.25, 6.0]]
PLAIN = "gene|s1|s2\ng1|1.5|2\ng2|3|4.25\ng3|5.5|6\n"
SHEET = "sample|group\ns2|b\ns1|a\n"


@pytest.fixture
def read(tmp_path):
    """Read a matrix and a sheet given as text, in which '|' stands for a tab."""

    def read(matrix, sheet=None, columns=(), known=(), **layout):
        for name, text in ("matrix.dat", matrix), ("sheet.dat", sheet or ""):
            (tmp_path / name).write_bytes(
                text if isinstance(text, bytes) else text.replace("|", "\t").encode()
            )
        samples = None if sheet is None else tmp_path / "sheet.dat"
        return read_study(
            tmp_path / "matrix.dat", samples, Layout(**layout), columns=columns, known_features=known
        )

    return read


def values(raw):
    return raw.block(np.arange(len(raw.samples))).tolist()


def assert_plain(raw):
    assert (list(raw.samples.index), list(raw.features.index)) == (["s1", "s2"], ["g1", "g2", "g3"])
    assert values(raw) == VALUES


GEO = (
    '!Series_title|"A study, of sorts"\n\n!Sample_title|"first"|"second"\n!Sample_type|"RNA"|"RNA"\n'
    '!Sample_characteristics_ch1|"stage: II"|"months: 7"\n!Sample_characteristics_ch1|"months: 12"|""\n'
    '!series_matrix_table_begin\n"ID_REF"|"s1"|"s2"\n"g1"|1.5|2\n"g2"|3|4.25\n"g3"|5.5|6\n'
    "!series_matrix_table_end\n"
)
GCT = "#1.2\n3|2\nNAME|Description|s1|s2\ng1|na|1.5|2\ng2|na|3|4.25\ng3|na|5.5|6\n"
LAYOUTS = {
    "plain": PLAIN,
    "label row": "Sample,s1,s2\nLabel,a,b\ng1,1.5,2\ng2,3,4.25\ng3,5.5,6\n",
    "numeric label row": "name,s1,s2\nDose (mg),0,10\ng1,1.5,2\ng2,3,4.25\ng3,5.5,6\n",
    "hashed label row": "#NAME|s1|s2\n#CLASS|a|b\ng1|1.5|2\ng2|3|4.25\ng3|5.5|6\n",
    "samples in rows": '"Patient ID","Muscle loss",g1,g2,g3\ns1,a,1.5,3,5.5\ns2,b,2,4.25,6\n',
    "counter before ids": "Idx,SampleID,Class,Age,g1,g2,g3\n1,s1,a,61,1.5,3,5.5\n2,s2,b,48,2,4.25,6\n",
    "labels after values": "sample,g1,g2,g3,arm,bmi\ns1,1.5,3,5.5,a,21.5\ns2,2,4.25,6,b,30\n",
    "feature ids last": "s1,s2,gene\n1.5,2,g1\n3,4.25,g2\n5.5,6,g3\n",
    "sample ids last": "g1,g2,g3,sample,arm\n1.5,3,5.5,s1,a\n2,4.25,6,s2,b\n",
    "GEO": GEO,
    "GCT 1.2": GCT,
    "GCT 1.3": "#1.3\n3|2|1|1\nid|k|s1|s2\nconc|na|1|2\ng1|7|1.5|2\ng2|8|3|4.25\ng3|9|5.5|6\n",
    "cBioPortal": "Hugo_Symbol|Entrez_Gene_Id|s1|s2\ng1|90|1.5|2\ng2|62|3|4.25\ng3||5.5|6\n",
    "QIIME": "# Constructed from biom file\n#OTU ID|s1|s2\ng1|1.5|2.0\ng2|3.0|4.25\ng3|5.5|6.0",
    "write.table": '"s1" "s2"\n"g1" 1.5 2\n"g2" 3 4.25\n"g3" 5.5 6\n',
    "write.csv": '"","s1","s2"\n"g1",1.5,2\n"g2",3,4.25\n"g3",5.5,6\n',
    "write.csv2, numbered": '"";"gene";"s1";"s2"\n"1";"g1";1,5;2\n"2";"g2";3;4,25\n"3";"g3";5,5;6\n',
    "featureCounts": '# Program:x; Command:"x" "-p"\nGeneid|Chr|Start|Strand|Length|s1|s2\n'
    "g1|1|10|+|90|1.5|2\ng2|2;2|5;9|-;-|80|3|4.25\ng3|3|7|-|70|5.5|6\n",
    "HTSeq totals": PLAIN + "__no_feature|70|80\nTotal|80|92.25\n",
    "titles and margins": ",Table S1,,,\n,Saved:,May,,\n,,,,\n,gene,s1,s2,\n"
    ",g1,1.5,2,\n,,,,\n,g2,3,4.25,\n,g3,5.5,6,\n",
    "trailing separators": "gene,s1,s2\ng1,1.5,2,\ng2,3,4.25,\ng3,5.5,6,\n",
    "aligned by spaces": "gene   s1  s2\n  g1  1.5  2\n  g2  3    4.25\n  g3  5.5  6\n",
    "quoted decimal commas": 'gene,s1,s2\ng1,"1,5",2\ng2,3,"4,25"\ng3,"5,5",6\n',
    "note of two lines": 'gene,note,s1,s2\ng1,"one,\ntwo",1.5,2\ng2,x,3,4.25\ng3,y,5.5,6\n',
    "separator hint": "sep=;\ngene;s1;s2\ng1;1,5;2\ng2;3;4,25\ng3;5,5;6\n",
}


@pytest.mark.parametrize("sheet", [None, SHEET])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout_gives_the_plain_values(read, layout, sheet):
    raw = read(LAYOUTS[layout], sheet)
    assert_plain(raw)
    assert sheet is None or list(raw.samples["group"]) == ["a", "b"]


SHEETS = {
    "cBioPortal": "#Patient Identifier|Group\n#STRING|STRING\n#1|1\nPATIENT_ID|group\ns1|a\ns2|b\n",
    "QIIME 1": "#SampleID|group\n#A remark\ns1|a\ns2|b\n",
    "QIIME 2": "sample-id|group\n#q2:types|categorical\ns1|a\ns2|b\n",
    "comment with a comma": "# made in May, by hand\ntube,group\ns1,a\ns2,b\n",
    "title": "My samples\ntube,group\ns1,a\ns2,b\n",
    "ids last": "age,group,tube\n50,b,s2\n60,a,s1\n",
    "row numbers": '"","tube","group"\n"1","s2","b"\n"2","s1","a"\n',
    "row names": '"group"\n"s1"|"a"\n"s2"|"b"\n"s3"|"a"\n',
    "no corner": ",group\ns1,a\ns2,b\n",
    "short lines": "sample|group|remark\ns1|a\ns2|b|late\n",
    "case and spaces": "sample,group\n S1 , a\nS2,b \n",
}


@pytest.mark.parametrize("sheet", SHEETS)
def test_sheet_gives_the_groups(read, sheet):
    assert read(PLAIN, SHEETS[sheet]).samples["group"].to_dict() == {"s1": "a", "s2": "b"}


def test_annotations_are_kept_and_named(read):
    raw = read(LAYOUTS["featureCounts"])
    assert list(raw.features["Length"]) == ["90", "80", "70"]
    assert "'Length'" in raw.notes[0]
    raw = read(LAYOUTS["numeric label row"], SHEET)
    assert raw.samples.to_dict("list") == {"group": ["a", "b"], "Dose (mg)": ["0", "10"]}
    assert "'Dose (mg)'" in raw.notes[0]


def test_geo_characteristics_go_by_key_not_by_line(read):
    samples = read(gzip.compress(GEO.replace("|", "\t").encode())).samples.fillna("")
    assert samples.to_dict("list") == {
        "title": ["first", "second"],
        "stage": ["II", ""],
        "months": ["12", "7"],
    }


def test_a_numeric_row_is_an_annotation_if_an_option_names_it(read):
    matrix = PLAIN.replace("g1|", "packs|01|30\ng1|")
    for raw in read(matrix, columns=["packs", "absent"]), read(matrix, set_aside="packs"):
        assert_plain(raw)
        assert list(raw.samples["packs"]) == ["01", "30"]


def test_a_code_among_fractions_is_pointed_out(read):
    raw = read("gene|s1|s2\npacks|0|30\ng1|1.5|2.5\ng2|3.5|4.5\n", SHEET)
    assert "'packs'" in raw.notes[0]


def test_the_sheet_wins_a_clash_and_the_rest_are_counted(read):
    raw = read("id|s1|s2|s3\ngroup|x|y|z\ng1|1|2|oops\ng2|3|4|5\n", SHEET + "s8|a\ns9|a\n")
    assert raw.samples.to_dict() == {"group": {"s1": "a", "s2": "b"}}
    assert values(raw) == [[1, 3], [2, 4]]
    assert "(1): 's3'" in raw.notes[-2] and "(2): 's8', 's9'" in raw.notes[-1]


def test_missing_values(read):
    sheet = "sample|group|age|er\nNA|None|[Not Available]|-\ns2|none|41,5|+\ns3|N/A||-\n"
    raw = read("gene|NA|s2|s3\nNA|NA||1\nnull|#N/A|-|NaN\ng3|1|2|3\n", sheet)
    assert list(raw.features.index) == ["NA", "null", "g3"]
    assert np.isnan(values(raw)).sum(axis=0).tolist() == [2, 3, 0]
    assert raw.samples.fillna("?").to_dict("index") == {
        "NA": {"group": "None", "age": "?", "er": "-"},
        "s2": {"group": "none", "age": "41.5", "er": "+"},
        "s3": {"group": "?", "age": "?", "er": "-"},
    }


def test_numbers_of_a_sheet_get_a_point_and_lose_their_grouping(read):
    sheet = "sample;age;reads;cells;visits\ns1;41,5;1.365.884;1\u00a0200;1,2,3\ns2;7,125;12.000;80;4\n"
    assert read(PLAIN, sheet).samples.to_numpy().tolist() == [
        ["41.5", "1365884", "1200", "1,2,3"],
        ["7.125", "12000", "80", "4"],
    ]


def test_known_features_settle_one_new_sample(read):
    for matrix in "id,g1,g2,g3\nnew,1,2,3\n", "id,new\ng1,1\ng2,2\ng3,3\n", '"new"\n"g1"|1\n"g2"|2\n"g3"|3\n':
        raw = read(matrix, known=["g1", "g2", "g3"])
        assert (list(raw.samples.index), values(raw)) == (["new"], [[1, 2, 3]])


def test_duplicate_features_pass_and_another_id_column_can_be_named(read):
    matrix = "symbol|entrez|s1|s2\nA|007|1|2\nA|8|3|4\n"
    assert list(read(matrix, SHEET).features.index) == ["A", "A"]
    assert read(matrix, SHEET, id_column="entrez").features.to_dict() == {"symbol": {"007": "A", "8": "A"}}


def test_quotes_that_a_tab_separated_file_leaves_bare(read):
    raw = read('gene|s1|s2\n"a|1|2\nb"|3|4\n"c" d|5|6\n"5\\"-e"|7|8\n')
    assert list(raw.features.index) == ['"a', 'b"', '"c" d', '5"-e']


def test_several_quantities_for_each_sample(read):
    quantities = [
        f"{kind} ev-{i}" for kind in ("Peptides", "Intensity", "LFQ intensity") for i in range(1, 13)
    ]
    names = ["Protein IDs", *quantities[:12], "Type", *quantities[12:], "Reverse"]
    rows = [
        [name, *"1" * 12, "MS", *"2" * 12, *"3" * 12, flag] for name, flag in (("P1;P2", ""), ("REV", "+"))
    ]
    matrix = "".join("|".join(row) + "\n" for row in [names, *rows])
    sheet = "sample|group\nev-1|a\nev-10|b\n"
    for given in None, sheet:
        with pytest.raises(InputError, match=r"`sample_prefix`.*'LFQ intensity'"):
            read(matrix, given)
    assert values(read(matrix, sample_prefix="LFQ intensity")) == [[3, 3]] * 12
    raw = read(matrix, sheet, sample_prefix="LFQ intensity")
    assert raw.samples["group"].to_dict() == {"LFQ intensity ev-1": "a", "LFQ intensity ev-10": "b"}
    assert any("'Reverse' were kept (1)" in note for note in raw.notes)


@pytest.mark.parametrize(
    ("cells", "decimal", "expected"),
    [
        ("1,234|12", "comma", [1.234, 12]),
        ("1,234|12", "point", [1234, 12]),
        ("1,234|0,5", None, [1.234, 0.5]),
        ("1,234|1,234.5", None, [1234, 1234.5]),
        ("1.234|1.234,5", None, [1234, 1234.5]),
        ("1.234|12", None, [1.234, 12]),
        ("1\u00a0234,5|−1,5E-3", None, [1234.5, -0.0015]),
    ],
)
def test_decimal_marks(read, cells, decimal, expected):
    assert np.ravel(values(read(f"gene|s1|s2\ng1|{cells}\n", decimal=decimal))).tolist() == expected


REFUSED = [
    (PLAIN.replace("4.25", "high"), SHEET, "line 3, row 'g2', column 's2': 'high' is not a number"),
    (PLAIN.replace("1.5", "high"), None, "row 'g1', column 's1': 'high'"),
    (PLAIN.replace("1.5|2", "<LOD|<LOD"), SHEET, "row 'g1', column 's1': '<LOD'"),
    (PLAIN.replace("3|4.25", "x|y"), SHEET, "text in the row 'g2'"),
    (PLAIN.replace("1.5|2", "-Inf|-Inf"), SHEET, "row 'g1', column 's1': '-Inf' is infinite"),
    (PLAIN.replace("4.25", "1e999"), SHEET, "is infinite"),
    (PLAIN.replace("4.25", "4,250"), SHEET, "'4,250' is not a number with a decimal point"),
    ("gene|s1|s2\ng1|1|x\ng2|2|y\n", SHEET, "row 'g1', column 's2': 'x'"),
    ("gene|s1|s2\ng1|1,234|12\n", SHEET, "decimal='comma'"),
    ("gene;s1;s2\ng1;1.234;12\n", SHEET, "decimal='comma'"),
    (PLAIN.replace("s2", "s1"), SHEET, "matrix.dat: duplicate sample ids 's1'"),
    (PLAIN, SHEET + "s1|b\n", "sheet.dat, column 'sample': duplicate sample ids 's1'"),
    (PLAIN, "sample|group\nx|a\ny|b\n", "such as 's1', 's2' or 'g1', 'g2', 'g3'; the sheet has 'x', 'y'"),
    (PLAIN, "s1|a\ns2|b\n", "has no header"),
    ("s1|1.5|2.5\ns2|3|4\n", SHEET, "has no header"),
    ("s1|s2\n1|2\n3|4\n", SHEET, "no column of feature ids"),
    ("g1|1.5|2.5\ng2|3|4\n", None, "header that is missing"),
    (PLAIN, "2 2 1\n# a b\na b\n", "gives classes by position"),
    (PLAIN, "sample|group|group\ns1|a|b\ns2|b|a\n", "two columns called 'group'"),
    (PLAIN, "sample|group\ns1|1,250\ns2|80\n", "column 'group': in '1,250'"),
    (PLAIN, "tube|mate|group\ns1|s2|a\ns2|s1|b\n", "both hold the matrix's ids"),
    (",g1,g2\n0,1,2\n1,3,4\n", ",tube,group\n0,s2,b\n1,s1,a\n", "no sample id in common"),
    ("id|1|2\n1|5|6\n2|7|8\n", "sample|group\n1|a\n2|b\n", "samples_in='rows'"),
    ("name|Class|x|y\na|PC|1|2\nb|PE|3|4\n", None, "samples_in='rows'"),
    ("sample|packs|arm|g1|g2\ns1|3|a|1|2\ns2|0|b|3|4\n", SHEET, "numbers in 'packs'"),
    (PLAIN.replace("g2", ""), SHEET, "line 3 has values but no id"),
    ("s1,s2,\ng1,1,2\ng2,3,4\n", None, "column 3 has values but no name"),
    (PLAIN.replace("|s1", ""), None, "one cell shorter"),
    (PLAIN.replace("4.25", "4|25"), SHEET, "line 3 ('g2') has 4 cells"),
    (PLAIN[:-3], SHEET, "line 4 ('g3') has 2 cells"),
    (PLAIN, "sample|group|age\ns1|a|50\ns2|b", "cut short"),
    ('gene,s1,s2\ng1,1,2\n"g2,3,4\n', SHEET, "line 3: a quote opens"),
    (GEO[: GEO.index('"g3"')], None, "cut short"),
    (GCT[: GCT.index("g3")], None, "declares 3 features"),
    (PLAIN + "\0" * 8, None, "damaged|not text"),
    (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), None, "not text"),
    ("<!DOCTYPE html>\n<html>\n", None, "web page"),
    ('{"name": 1}', None, "not a BIOM table"),
    ("", None, "is empty"),
    ("gene|s1|s2\n", SHEET, "no rows"),
    ("gene\ng1\ng2\n", None, "no column of ids with columns of values"),
    (SHEET, None, "no measurements"),
]


@pytest.mark.parametrize(("matrix", "sheet", "message"), REFUSED, ids=[case[2] for case in REFUSED])
def test_refusal_names_the_cause(read, matrix, sheet, message):
    with pytest.raises(InputError, match="|".join(map(re.escape, message.split("|")))):
        read(matrix, sheet, columns=["group"])


def test_options_settle_what_was_refused(read):
    numbered = "id|1|2\n1|5|6\n2|7|8\n", "sample|group\n1|a\n2|b\n"
    assert values(read(*numbered, samples_in="rows")) == [[5, 6], [7, 8]]
    assert values(read(*numbered, samples_in="columns")) == [[5, 7], [6, 8]]
    parted = "sample|packs|arm|g1|g2\ns1|3|a|1|2\ns2|0|b|3|4\n"
    assert list(read(parted, set_aside="packs").features.index) == ["g1", "g2"]
    assert list(read(parted, set_aside="arm").features.index) == ["packs", "g1", "g2"]


@pytest.mark.parametrize("option", ["id_column", "set_aside", "sample_prefix"])
@pytest.mark.parametrize("sheet", [None, SHEET])
def test_an_option_that_names_nothing_is_refused(read, option, sheet):
    with pytest.raises(InputError, match="'nothing'"):
        read(PLAIN, sheet, **{option: "nothing"})


def test_a_table_past_the_limit_is_refused_from_its_start(read, monkeypatch):
    header, half = "gene" + "".join(f"|s{j}" for j in range(999)) + "\n", ("g" + "|10" * 999 + "\n") * 1500
    monkeypatch.setattr(files, "MAX_CELLS", 2_000_000)
    with pytest.raises(InputError, match=r"more than 2,000,000 cells.*`top_variable`"):
        # The short line, which comes before the limit, would be named if the reader got that far.
        read(header + half + "short|1\n" + half)


def test_blank_lines_count_towards_the_limit(read, monkeypatch):
    monkeypatch.setattr("netmarker.study.readers.rows.MAX_LINES", 1000)
    with pytest.raises(InputError, match="more than 1,000 lines"):
        read(gzip.compress((" " * 99 + "\n").encode() * 20_000 + PLAIN.encode()))


def test_text_beyond_the_first_block_and_the_leading_columns(read):
    header = "otu" + "".join(f"|s{j}" for j in range(300)) + "|Consensus Lineage\n"
    rows = [f"o{i}" + f"|{i}.5" * 300 + f"|k__A;p__{i}\n" for i in range(900)]
    raw = read(header + "".join(rows))
    assert raw.features["taxonomy"].iloc[-1] == "k__A; p__899"
    assert values(raw) == [[i + 0.5 for i in range(900)]] * 300
    with pytest.raises(InputError, match="line 901, row 'o899', column 's0': 'x'"):
        read(header + "".join(rows).replace("|899.5", "|x", 1))
