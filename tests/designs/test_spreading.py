"""Work that is spread over shards, or over steps that run apart, joins to the bytes of one run."""

import json
import shutil

import pytest

import netmarker as nm
from netmarker.commands import COMMANDS
from netmarker.indeed import penalty
from netmarker.simulate.scenarios import simulate

QUICK = {"permutations": 30, "random_sets": 2, "splits": 4, "max_pairs": 20, "shape_permutations": 20}
SURVIVAL = {"time": "time", "event": "event", "horizon": 5}


@pytest.fixture(scope="module")
def files(save, tmp_path_factory):
    folder, drawn = tmp_path_factory.mktemp("spreading"), simulate("rewired", 12, 50)
    (folder / "names.tsv").write_text("id\tsymbol\n" + "".join(f"F{n:02}\tgene {n}\n" for n in range(1, 13)))
    (folder / "sets.gmt").write_text("star\t\t" + "\t".join(f"gene {n}" for n in range(1, 7)) + "\n")
    named = {"annotations": folder / "names.tsv", "label": "symbol"}
    return save(drawn.train, folder), save(drawn.test, folder, "test_"), named, {"sets": folder / "sets.gmt"}


def taken(command, options):
    return {name: value for name, value in options.items() if name in COMMANDS[command].options}


def in_shards(cli, command, count, out, **options):
    for part in range(1, count + 1):
        cli(command, **options, shard=f"{part}/{count}", out=out / "shards")
    cli(command, **options, merge=out / "shards", out=out / "joined")
    return out / "joined"


def run_steps(cli, chain, options, out):
    def step(command, **more):
        cli(command, **taken(command, options) | more, out=out)

    step("study-qc")
    if chain == "jdinac":
        step("kde-pairs")
        step("l1-classify", densities=out / "densities.npz", random_sets=None)
        return
    chosen = {"features": out / "selected.txt"} if "time" in options else {}
    step("de-test", min_selected=100 if chosen else None)
    step("glasso-fit", **chosen)
    step("perm-diffnet", fit=out / "glasso-fit.json", **chosen)
    step("rewire-scan")
    step("set-diffnet")
    again = out / "test-de.tsv" if "test_matrix" in options else None
    step("activity-score", edges=out / "edges.tsv", pvalues=out / "de.tsv", test_pvalues=again)
    model = "survival-eval" if chosen else "l1-classify"
    step(model, ranking=out / "ranking.tsv", **taken(model, {"shape_permutations": None}))


@pytest.mark.parametrize("count", [2, 31])
def test_the_penaltys_folds_in_shards_leave_the_join_little_to_do(
    cli, files, contents, tmp_path, monkeypatch, count
):
    options, fits = {**files[0], "case": "case", "threads": 1}, []
    loss = penalty._held_out_loss
    monkeypatch.setattr(penalty, "_held_out_loss", lambda *given: fits.append(1) or loss(*given))
    cli("glasso-fit", **options, out=tmp_path / "one")
    alone = len(fits)
    assert contents(in_shards(cli, "glasso-fit", count, tmp_path, **options)) == contents(tmp_path / "one")
    fits.clear()
    cli("glasso-fit", **options, merge=tmp_path / "shards", out=tmp_path / "again")
    assert len(fits) < alone / 4


@pytest.mark.parametrize("count", [3, 5])
def test_pair_densities_in_shards(cli, files, contents, tmp_path, count):
    options = {**files[0], **files[1], "case": "case", "splits": 4, "max_pairs": 20, "write_features": True}
    cli("kde-pairs", **options, out=tmp_path / "one")
    assert contents(in_shards(cli, "kde-pairs", count, tmp_path, **options)) == contents(tmp_path / "one")
    other = options | {"bandwidth": 2, "merge": tmp_path / "shards", "out": tmp_path / "other"}
    assert "bandwidth was 1.5" in cli("kde-pairs", **other, status=2)


@pytest.mark.parametrize(
    ("chain", "design", "tested"),
    [
        ("indeed", {"case": "case", "y_randomise": 2, "resamples": 4, "top": 5}, True),
        ("indeed", {**SURVIVAL, "cv": 2, "resamples": 2}, False),
        ("indeed", {"exposure": "age", "cv_by": "sex", "y_randomise": 1}, False),
        ("jdinac", {"case": "case", "cv": 2, "y_randomise": 2, "resamples": 2}, False),
    ],
)
def test_steps_and_shards_of_repeats_give_the_chains_files(
    cli, files, contents, tmp_path, chain, design, tested
):
    options = taken(chain, QUICK | files[0] | (files[1] if tested else {}) | files[2] | files[3] | design)
    cli(chain, **options, no_report=True, out=tmp_path / "one")
    run_steps(cli, chain, options, tmp_path / "steps")
    joined = in_shards(cli, chain, 3, tmp_path, **options, results=tmp_path / "steps", no_report=True)
    ours, theirs = contents(joined), contents(tmp_path / "one")
    assert ours.keys() == theirs.keys()
    assert b"gene 1" in ours["edges.tsv"]
    assert "set-stability.tsv" in ours or not tested
    repeats = {"cv.json", "y-randomise.json", "stability.json"}
    assert [
        name for name in ours if ours[name] != theirs[name] and (name in repeats or ".json" not in name)
    ] == []


@pytest.fixture(scope="module")
def finished(cli, files, tmp_path_factory):
    out, options = tmp_path_factory.mktemp("finished"), {**files[0], "case": "case", "permutations": 30}
    cli("indeed", **options, no_report=True, out=out)
    return options | {"results": out, "no_report": True}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"permutations": 40}, "perm-diffnet.json was made with another --permutations"),
        ({"covariates": "age"}, "another --covariates"),
        ({"top": 3}, "another --top"),
        ({"results": None, "shard": "1/2"}, "--shard needs --results"),
    ],
)
def test_steps_of_another_analysis_are_refused(cli, finished, tmp_path, change, message):
    assert message in cli("indeed", **finished | change, out=tmp_path, status=2)


@pytest.mark.parametrize(
    ("lost", "message"),
    [("scan.tsv rewire-scan.json", "no result of rewire-scan"), ("classifier.npz", "is missing")],
)
def test_missing_steps_and_files_are_named(cli, finished, tmp_path, lost, message):
    copy = shutil.copytree(
        finished["results"], tmp_path / "copy", ignore=shutil.ignore_patterns(*lost.split())
    )
    assert message in cli("indeed", **finished | {"results": copy}, out=tmp_path / "out", status=2)


def test_another_cohort_is_not_taken_for_the_one_that_was_analysed(cli, files, finished, tmp_path):
    other = {name.removeprefix("test_"): path for name, path in files[1].items()}
    assert "another --matrix" in cli("indeed", **finished | other, out=tmp_path, status=2)
    assert "another --test-matrix" in cli("indeed", **finished | files[1], out=tmp_path, status=2)


@pytest.mark.parametrize("chain", ["indeed", "jdinac"])
def test_a_check_finds_faults_and_writes_nothing(cli, files, tmp_path, chain):
    options = {**files[0], "case": "case", "check": True, "out": tmp_path / "out"}
    assert "Samples used: 100 (50 case, 50 control). Features: 12." in cli(chain, **options)
    assert "--cv 60" in cli(chain, **options, cv=60, status=2)
    own = files[3] if chain == "indeed" else {"splits": 3}
    assert ("sets.gmt" if chain == "indeed" else "is odd") in cli(chain, **options, **own, status=2)
    assert not (tmp_path / "out").exists()


def test_folds_can_be_added_to_an_analysis_in_python(files):
    options = {**files[0], "case": "case", "permutations": 30}
    later = nm.run_indeed(**options, cv=2, results=nm.run_indeed(**options))
    at_once = nm.run_indeed(**options, cv=2)
    assert {step.digest for step in later.steps[:-1]} == {step.digest for step in at_once.steps[:-1]}


def test_a_sheet_of_cohorts_gives_each_ones_layers(cli, tmp_path):
    rows = [
        "id;layer;matrix;samples;transform",
        "a;rna;1.tsv;a.csv;log-cpm",
        "b;;3.h5ad;NA;",
        "a;taxa;2.tsv;;clr",
    ]
    (tmp_path / "sheet.csv").write_text("\n".join(rows) + "\n")
    cli("cohorts", cohorts=tmp_path / "sheet.csv", out=tmp_path)
    assert json.loads((tmp_path / "cohorts.json").read_text())["cohorts"] == [
        {
            "id": "a",
            "files": {"matrix": ["1.tsv", "2.tsv"], "samples": ["a.csv"]},
            "options": {"names": ["rna", "taxa"], "transform": "log-cpm,clr"},
        },
        {"id": "b", "files": {"matrix": ["3.h5ad"]}, "options": {}},
    ]


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("id,matrix\na,1\nA,2", "Give each cohort its own id"),
        ("id,matrix,layer,samples\na,1,x,s\na,2,y,t", "layers differ in samples"),
        ("id,matrix,layer,transform\na,1,x,clr\na,2,y,", "only some layers"),
        ("id,matrix,transform\na,1,log", "cohort 1: "),
        ("id,matrix,sample\na,1,s", "'sample' would have no effect"),
    ],
)
def test_a_faulty_sheet_of_cohorts_is_refused(cli, tmp_path, sheet, message):
    (tmp_path / "sheet.csv").write_text(sheet + "\n")
    assert message in cli("cohorts", cohorts=tmp_path / "sheet.csv", out=tmp_path, status=2)
