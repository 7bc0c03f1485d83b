import json

import pandas as pd
import pytest
from click.testing import CliRunner

from netmarker.cli.main import netmarker

HEADER = "id,variable,reference,target,blocking\n"


def read(sheet):
    return CliRunner().invoke(netmarker, ["contrasts", "--contrasts", str(sheet), "--out", str(sheet.parent)])


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx"])
@pytest.mark.parametrize(
    ("reference", "target"),
    [("Crohn's β >5%", '$(id) "x"'), ("007", "1.50"), ("NA", "TRUE"), ("a, b", "c;d"), ("#1", "0")],
)
def test_levels_arrive_unchanged(tmp_path, suffix, reference, target):
    rows = [["01", "status", reference, target, "age; sex"], ["b", "arm", target, reference, "NA"]]
    table, sheet = pd.DataFrame(rows, columns=HEADER.strip().split(",")), tmp_path / f"sheet.{suffix}"
    if suffix == "xlsx":
        table.to_excel(sheet, index=False)
    else:
        table.to_csv(sheet, sep="," if suffix == "csv" else "\t", index=False)
    assert read(sheet).exit_code == 0
    assert json.loads((tmp_path / "contrasts.json").read_bytes())["contrasts"] == [
        {
            "id": "01",
            "options": {
                "group": "status",
                "case": target,
                "control": reference,
                "covariates": ["age", "sex"],
            },
        },
        {"id": "b", "options": {"group": "arm", "case": reference, "control": target, "covariates": []}},
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,variable,target\na,g,x\n", "no column 'reference'"),
        ("id,variable,reference,target,blockng\na,g,x,y,age\n", "'blockng' would have no effect"),
        (HEADER + "a,g,x,y,\nb,g,,y,\n", "contrast 2: 'reference' is empty"),
        (HEADER + "../a,g,x,y,\n", "cannot name a folder"),
        (HEADER + "a,g,x,y,\nA,g,x,z,\n", "contrast 2: the id 'A' is taken"),
        (HEADER + "a,g,x,x,\n", "both 'x'"),
        (HEADER, "sheet.csv"),
    ],
)
def test_a_faulty_sheet_is_refused(tmp_path, text, message):
    (tmp_path / "sheet.csv").write_text(text)
    result = read(tmp_path / "sheet.csv")
    assert result.exit_code == 2
    assert message in result.stderr
