"""Files of sets as people save them, and damaged ones."""

import gzip

import pandas as pd
import pytest

from netmarker.errors import InputError
from netmarker.study.readers.collections import read_sets

SETS = {"a, b; and c": ["A", "B", "C"], "β path": ["C", "D", "unknown", "007"]}
KNOWN = {"A", "B", "C", "D", "007"}
GMT = "".join("\t".join([name, "about, it", *members]) + "\n" for name, members in SETS.items())
TABLE = pd.DataFrame([(name, each) for name in SETS for each in SETS[name]], columns=["set", "feature"])
SAVED = {
    "plain": GMT.encode(),
    "windows": GMT.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": GMT.encode("utf-16"),
    "gzip": gzip.compress(GMT.encode()),
    "padded": GMT.replace("C\n", "C\t\n").encode(),
    "no description": GMT.replace("about, it", "").encode(),
    "comments and blank lines": f"# made by hand\n\n{GMT}\n\n".encode(),
    "twice": (GMT * 2).encode(),
    "table": TABLE.to_csv(index=False).encode(),
    "no header": TABLE.to_csv(index=False, header=False, sep="\t").encode(),
    "turned round": TABLE[["feature", "set"]].to_csv(index=False, header=False).encode(),
    "row names": TABLE.to_csv().encode(),
    "msigdbr": TABLE.set_axis(["gs_name", "gene_symbol"], axis=1)
    .assign(gs_cat="H")
    .iloc[:, ::-1]
    .to_csv(index=False)
    .encode(),
}


@pytest.mark.parametrize("form", SAVED)
def test_every_form_gives_the_same_sets(form, tmp_path):
    (path := tmp_path / "file.dat").write_bytes(SAVED[form])
    assert read_sets(path, KNOWN) == SETS


def test_a_workbook_does_too(tmp_path):
    TABLE.to_excel(tmp_path / "sets.xlsx", index=False)
    assert read_sets(tmp_path / "sets.xlsx", KNOWN) == SETS


@pytest.mark.parametrize(
    "text", ["tf,confidence,target\nA,B,C\nA,B,D\n", "target,regulator\nC,A\nD,A\n", "A,C\nA,D\n"]
)
def test_regulators_are_told_from_their_targets(text, tmp_path):
    (path := tmp_path / "file.csv").write_text(text)
    assert read_sets(path, KNOWN) == {"A": ["C", "D"]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty|is not text"),
        (f"{GMT}cut short".encode(), "line 3: the set 'cut short' has no members"),
        (f"{GMT}\tabout\tA\n".encode(), "line 3: the set has no name"),
        (f"{GMT}β path\tabout\tA\n".encode(), "line 3: another set is called 'β path'"),
        (b"one\tA\tB\tC\ntwo\tB\tC\tD\t007\n", "stand in second place"),
        (gzip.compress(GMT.encode() * 50)[:-20], "cut short"),
        (b"set,feature\none,A\none,\n", "line 3: a cell is empty"),
        (b'{"one": ["A"]}', "is JSON"),
    ],
)
def test_a_damaged_file_is_refused_with_its_cause(content, message, tmp_path):
    (path := tmp_path / "sets.gmt").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_sets(path, KNOWN)
