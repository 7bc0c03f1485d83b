"""The recipes' commands work as they are printed.

Files from GitHub are replaced by small simulated ones of the same layout.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from netmarker.simulate.scenarios import simulate

RECIPES = Path(__file__).parents[2] / "docs/recipes"


@pytest.fixture
def follow(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")

    def run(name):
        """What the page's commands print, and the lines that the page says they print."""
        page = (RECIPES / f"{name}.md").read_text()
        commands, quoted = (
            re.findall(rf"^```{kind}\n(.*?)^```", page, re.M | re.S) for kind in ("sh", "text")
        )
        script = "".join(block for block in commands if "curl " not in block)
        done = subprocess.run(
            ["bash", "-ec", script], stderr=subprocess.STDOUT, stdout=subprocess.PIPE, text=True
        )
        assert done.returncode == 0, done.stdout
        return done.stdout, "".join(quoted).splitlines()

    return run


def small_study(per_group):
    """Values with a row for each sample, and which samples are cases."""
    study = simulate("rewired", 20, per_group).train
    values = pd.DataFrame(study.values, study.samples.index, study.features.index)
    return values, (study.samples.group == "case").to_numpy()


def test_rna_seq(follow):
    values, is_case = small_study(60)
    values.T.to_csv("expression.csv")
    sheet = pd.DataFrame({"group": np.where(is_case, "tumor", "normal")}, values.index)
    sheet.assign(patient=sheet.groupby("group").cumcount().map("P{}".format)).to_csv("samples.csv")
    Path("genes.txt").write_text("\n".join([*values.columns[:18], "ABSENT"]))
    Path("reactome.gmt").write_text(
        "".join(f"set{i}\t\t" + "\t".join(values.columns[i::3]) + "\n" for i in range(3))
    )
    printed, _ = follow("rna-seq")
    assert "The networks differ between the groups" in printed
    assert "set\tsize\trelative_q_value\tshift_q_value\n" in printed


def test_metabolomics(follow):
    values, is_case = small_study(30)
    runs = (100 * 2**values).assign(Class=np.where(is_case, "GC", "HE"))
    noise = np.random.default_rng(0).normal(1, 0.05, (6, values.shape[1]))
    runs = pd.concat([runs, pd.DataFrame(100 * noise, columns=values.columns).assign(Class="QC")])
    runs = runs.sample(frac=1, random_state=0)[["Class", *values.columns]]
    runs.insert(0, "SampleID", [f"sample_{i}" for i in range(len(runs))])
    runs.insert(0, "Idx", range(1, len(runs) + 1))
    with pd.ExcelWriter("GastricCancer_NMR.xlsx") as book:
        runs.to_excel(book, sheet_name="Data", index=False)
        names = pd.DataFrame({"Name": values.columns, "Label": "acid " + values.columns})
        names.to_excel(book, sheet_name="Peak", index=False)
    printed, _ = follow("metabolomics")
    assert "Left out 6 quality-control samples" in printed
    assert "probability of GC =" in printed
    assert len(json.loads(Path("panel/cv.json").read_text())["folds"]) == 5


def test_microbiome(follow):
    values, is_case = small_study(75)
    np.exp(values).div(np.exp(values).sum(axis=1), axis=0).T.to_csv("species.csv")
    cohort = np.resize(["FengQ", "HanniganGD", "VogtmannE", "YuJ", "ZellerG"], len(values))
    columns = {"group": np.where(is_case, "CRC", "control"), "cohort": cohort, "country": cohort}
    pd.DataFrame(columns, values.index).to_csv("samples.csv")
    printed, _ = follow("microbiome")
    assert "Joined 5 cohorts with 150 samples" in printed
    assert Path("all/figures/forest.svg").exists()
    assert json.loads(Path("pooled/cv.json").read_text())["held_out"] == sorted(set(cohort))


def test_single_cells(follow):
    printed, quoted = follow("single-cells")
    assert [line for line in quoted if line not in printed] == []
