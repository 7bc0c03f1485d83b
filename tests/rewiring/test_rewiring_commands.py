"""rewire-scan, set-diffnet and the test of shapes as commands, and in the chains and the report."""

import json

import numpy as np
import pandas as pd
import pytest

import netmarker as nm
from netmarker import settings
from netmarker.chains import checkpoints
from netmarker.rewiring.sets import SetTest

GMT = "".join(
    "\t".join([name, "", *(f"F{number:02}" for number in members)]) + "\n"
    for name, members in {
        "NA": range(1, 6),
        "<b>star</b> and more": [*range(1, 7), 99],
        "the same": range(1, 6),
        "chain": range(6, 11),
        "wide": range(21, 31),
        "tiny": [11, 12],
    }.items()
)


@pytest.fixture(scope="module")
def given(test_data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sets")
    (folder / "sets.gmt").write_text(GMT)
    rows = [f"F{hub:02},F{hub + step:02}\n" for hub in (6, 31) for step in range(1, 7)]
    (folder / "regulators.csv").write_text("".join(["regulator,target\n", *rows, "F99,F01\n"]))
    study = {"matrix": test_data / "matrix.tsv", "samples": test_data / "samples.tsv", "case": "case"}
    return study | {"permutations": 99}, {
        "sets": folder / "sets.gmt",
        "regulators": folder / "regulators.csv",
    }


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("name", ["rewire-scan", "set-diffnet", "modules", "partial", "shape"])
def test_threads_and_shards_give_the_same_bytes(name, cli, given, tmp_path):
    command, more = {
        "rewire-scan": (name, {}),
        "set-diffnet": (name, given[1]),
        "modules": ("set-diffnet", {}),
        "partial": ("perm-diffnet", {"lambda_": 0.2, "network_features": 30}),
        "shape": ("perm-diffnet", {"association": "shape"}),
    }[name]
    options = given[0] | more | {"covariates": "age", "batch": "sex"}
    cli(command, **options, threads=1, out=tmp_path / "one")
    cli(command, **options, threads=3, out=tmp_path / "three")
    # There are more shards than sets.
    for part in range(1, 8):
        cli(command, **options, shard=f"{part}/7", out=tmp_path / "parts")
    cli(command, **options, merge=tmp_path / "parts", out=tmp_path / "joined")
    assert contents(tmp_path / "one") == contents(tmp_path / "three") == contents(tmp_path / "joined")
    refused = cli(command, **options, seed=2, merge=tmp_path / "parts", out=tmp_path / "other", status=2)
    assert "seed was 1" in refused


def test_sets_and_regulators_are_matched_tested_and_grouped(cli, given, tmp_path):
    said = cli("set-diffnet", **given[0], **given[1], out=tmp_path)
    assert "In the file of sets, 22 of 23 ids matched a feature, and 5 of 6 sets had a size" in said
    table = nm.load(tmp_path).sets.set_index("set")
    assert " ".join(table.columns[:9]) == (
        "size z p_value q_value relative_p_value relative_q_value shift_p_value shift_q_value leading"
    )
    assert set(table.index[table.q_value <= 0.05]) == {"NA", "<b>star</b> and more", "the same", "F31"}
    assert table.represented_by[table.q_value <= 0.05].nunique() == 2
    assert "F01" in table.leading["NA"]
    assert table["size"]["F31"] == 6
    assert set(table.leading["F31"]) <= {"F32", "F33", "F34", "F35"}
    assert table.shift_q_value["NA"] < 0.001 < table.shift_q_value["chain"]


def test_ids_are_matched_through_an_annotation_column(cli, given, tmp_path):
    names = pd.DataFrame({"id": [f"F{number:02}" for number in range(1, 61)], "about": "text"})
    names.assign(symbol=names.id.str.replace("F", "G") + " /// other").to_csv(
        tmp_path / "names.csv", index=False
    )
    (tmp_path / "symbols.gmt").write_text(GMT.replace("\tF", "\tG"))
    options = given[0] | {"sets": tmp_path / "symbols.gmt"}
    assert "none of its ids ('G01'" in cli("set-diffnet", **options, out=tmp_path / "out", status=2)
    cli("set-diffnet", **options, annotations=tmp_path / "names.csv", match_by="symbol", out=tmp_path / "out")
    cli("set-diffnet", **given[0], sets=given[1]["sets"], out=tmp_path / "plain")
    assert (tmp_path / "out/sets.tsv").read_bytes() == (tmp_path / "plain/sets.tsv").read_bytes()


@pytest.mark.parametrize("command", ["set-diffnet", "indeed"])
@pytest.mark.parametrize(
    ("text", "message"),
    [
        (GMT.lower(), "differ only in capitals"),
        (GMT + "broken\n", "line 7: the set 'broken' has no members"),
        ("one\t\tF01\tF02\n", "no set has from 5 to 500 usable features"),
    ],
)
def test_unusable_sets_are_refused_before_any_work(command, text, message, cli, given, tmp_path):
    (tmp_path / "bad.gmt").write_text(text)
    assert message in cli(command, **given[0], sets=tmp_path / "bad.gmt", out=tmp_path / "out", status=2)
    assert not (tmp_path / "out").exists()


def test_the_chain_equals_its_steps_and_reports_each_level(cli, given, table, tmp_path):
    study, sets, chain, steps = *given, tmp_path / "chain", tmp_path / "steps"
    cli("indeed", **study, **sets, lambda_=0.2, out=chain)
    cli("rewire-scan", **study, out=steps)
    cli("set-diffnet", **study, **sets, lambda_=0.2, out=steps)
    tables = {"edges": chain / "edges.tsv", "pvalues": chain / "de.tsv", "rewiring": chain / "rewiring.tsv"}
    cli("activity-score", **tables, out=tmp_path / "ranked")
    assert (tmp_path / "ranked/ranking.tsv").read_bytes() == (chain / "ranking.tsv").read_bytes()
    assert contents(steps).items() <= {name: (chain / name).read_bytes() for name in contents(steps)}.items()
    classes = table(chain / "ranking.tsv").set_index("feature")["class"]
    assert classes["F01"] == "both"
    assert set(classes) == {"neither", "shifted", "rewired", "both"}
    page = (chain / "report.html").read_text()
    first = page[page.index('id="summary"') : page.index('id="study"')]
    assert "Rewired, but not shifted: " in first
    assert any(feature in first for feature in classes.index[classes == "rewired"])
    assert "Which sets are rewired?" in first and "Which regulators are rewired?" in first
    assert "&lt;b&gt;star" in page and "<b>star" not in page
    figures = {path.stem for path in chain.glob("figures/*.svg")}
    assert {"shift-rewiring", "shift-scan", "set-ranking", "set-networks", "regulator-networks"} <= figures

    cli("indeed", **study, lambda_=0.2, no_scan=True, no_sets=True, out=chain)
    assert not [*chain.glob("*scan*"), *chain.glob("set*"), *chain.glob("figures/set*")]


def test_the_papers_null_classes_no_feature(given):
    result = nm.run_indeed(**given[0], lambda_=0.2, as_published=True, no_sets=True, no_scan=True)
    assert "class" not in result.ranking
    assert not any("are rewired" in line for line in result.summary)


def test_a_wide_study_narrows_only_its_networks_and_says_so(given, monkeypatch):
    monkeypatch.setattr(settings, "WHOLE_NETWORK", 50)
    monkeypatch.setattr(settings, "NARROWED_NETWORK", 20)
    result = nm.run_indeed(**given[0], lambda_=0.2)
    assert (len(result.rewiring), len(result.scan), len(result.ranking)) == (20, 60, 60)
    assert "Edges were tested among the 20 most variable of the 60 features." in result.notes
    assert result.global_p == result["perm-diffnet"].global_p
    for chosen in ({"network_features": "all"}, {"top_variable": 60}):
        assert len(nm.run_indeed(**given[0], lambda_=0.2, no_sets=True, **chosen).rewiring) == 60


def test_features_chosen_from_a_scan_of_the_same_samples_are_caught(
    cli, record, table, write_study, tmp_path
):
    values = np.random.default_rng(0).normal(size=(40, 400))
    study = write_study(values, group=["a", "b"] * 20) | {"case": "a", "permutations": 200}
    cli("rewire-scan", **study, out=tmp_path / "scan")
    lists = {
        True: table(tmp_path / "scan/scan.tsv").feature[:30],
        False: [f"F{each:03}" for each in range(30)],
    }
    for circular, ids in lists.items():
        (tmp_path / "ids.txt").write_text("\n".join(ids))
        for command, more in (("perm-diffnet", {"association": "pearson"}), ("rewire-scan", {})):
            said = cli(command, **study, **more, features=tmp_path / "ids.txt", out=tmp_path / "again")
            assert (
                ("are not valid" in said)
                == record(tmp_path / "again", command).get("circular", False)
                == circular
            )


def test_an_interrupted_chain_goes_on_from_its_sets_permutations(cli, given, monkeypatch, tmp_path):
    options = given[0] | given[1] | {"lambda_": 0.2, "no_report": True, "threads": 1}
    cli("indeed", **options, out=tmp_path / "whole")
    monkeypatch.setattr(checkpoints, "SECONDS_BETWEEN_SAVES", 0)
    with monkeypatch.context() as patch:
        patch.setattr(SetTest, "_random", lambda *_: (_ for _ in ()).throw(KeyboardInterrupt))
        cli("indeed", **options, out=tmp_path / "resumed", status=130)
    monkeypatch.setattr("netmarker.indeed.scores.NullScores.of", None)
    assert "Going on" in cli("indeed", **options, out=tmp_path / "resumed")
    assert contents(tmp_path / "whole") == contents(tmp_path / "resumed")


def test_jdinac_tells_changed_relations_from_shifted_levels(cli, record, table, write_study, tmp_path):
    rng = np.random.default_rng(1)
    values = rng.normal(size=(200, 12))
    values[:100, 1] = (values[:100, 0] ** 2 - 1) * 0.65 + 0.4 * values[:100, 1]
    values[:100, 2:4] += 1.2
    study = write_study(values, group=["a"] * 100 + ["b"] * 100) | {"case": "a"}
    cli("jdinac", **study, out=tmp_path / "chain")
    pairs = table(tmp_path / "chain/pair-edges.tsv").set_index(["feature_a", "feature_b"])
    assert pairs.basis["F000", "F001"] == "changed relation"
    assert pairs.basis["F002", "F003"] == "own levels"
    assert record(tmp_path / "chain")["shape"]["pairs"] == 66
    assert "F002 × F003 (own levels)" in (tmp_path / "chain/report.html").read_text()
    cli("perm-diffnet", **study, association="shape", permutations=200, out=tmp_path / "step")
    assert (
        contents(tmp_path / "step").items()
        <= {name: (tmp_path / "chain" / name).read_bytes() for name in contents(tmp_path / "step")}.items()
    )

    cli("diffnet-report", results=tmp_path / "step", out=tmp_path / "step")
    assert "network" in json.loads((tmp_path / "step/diffnet-report.json").read_text())["figures"]
    cli("jdinac", **study, shape_permutations=0, no_report=True, out=tmp_path / "chain")
    assert "q_value" not in table(tmp_path / "chain/pair-edges.tsv")
    assert not (tmp_path / "chain/edges.tsv").exists()
