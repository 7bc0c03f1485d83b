"""Whole runs in the image, each held against the chain that it spreads over tasks."""

import json
import os
import signal
import time

import pandas as pd

from netmarker import __version__

TRAINING = ["--matrix", "data/matrix.tsv", "--samples", "data/samples.tsv"]
COHORTS = [*TRAINING, "--test-matrix", "data/test-matrix.tsv", "--test-samples", "data/test-samples.tsv"]
LEVELS = ["Crohn's β >5%", '$(id) `id` "x" \\n', "007"]


def settings_of(path):
    return json.loads(path.read_bytes())["settings"]


def relabel(folder, groups):
    for path in folder.glob("data/*samples.tsv"):
        sheet = pd.read_csv(path, sep="\t", dtype=str)
        sheet.assign(group=groups(sheet)).to_csv(path, sep="\t", index=False)


def test_four_shards_give_the_chains_tables_though_one_fails_once(oldest, folder):
    fail_once = """
    process { withName: PERM_DIFFNET_SHARD {
        beforeScript = { task.index == 2 && task.attempt == 1 ? 'exit 137' : 'true' }
    } }
    process.resourceLimits = [cpus: 1, memory: 2500.MB]
    executor.memory = 64.GB
    trace.fields = 'name,status,attempt,memory'
    """
    run = oldest.run("-profile", f"test,{oldest.profile}", "--outdir", "out", config=fail_once)

    (failed,) = run.tasks("FAILED")
    tries = {task["attempt"]: task["memory"] for task in run.trace if task["name"] == failed}
    assert tries == {"1": "1.5 GB", "2": "2.4 GB"}
    for step in ("GLASSO_FIT", "PERM_DIFFNET", "REWIRE_SCAN", "SET_DIFFNET", "KDE_PAIRS", "L1_CLASSIFY"):
        assert sum(f"{step}_SHARD" in name for name in run.tasks("COMPLETED")) == 4

    study = [*COHORTS, "--case", "case", "--no-report", "--quiet"]
    oldest.in_image("netmarker", "indeed", *study, "--top", 15, "--permutations", 200, "--out", "indeed")
    oldest.in_image("netmarker", "jdinac", *study, "--splits", 8, "--max-pairs", 100, "--out", "jdinac")
    oldest.assert_same_tables("out/indeed/study", "indeed", ["sets.tsv", "scan.tsv", "edge-replication.tsv"])
    oldest.assert_same_tables("out/jdinac/study", "jdinac", ["pair-edges.tsv", "predictions.tsv"])
    page = (folder / "out/report/study/report.html").read_text()
    assert "JDINAC" in page and "INDEED" in page
    assert list((folder / "out/report/study/figures").glob("*.svg"))
    assert not list((folder / "out").rglob("shard-*"))
    assert f"netmarker: {__version__}" in (folder / "out/versions.yml").read_text()


def test_contrasts_arrive_unchanged_and_resume_redoes_only_what_it_must(strict, folder):
    relabel(folder, lambda sheet: [LEVELS[number % 3] for number in range(len(sheet))])
    matrix = (folder / "data/matrix.tsv").rename(folder / "data/it's (my) $HOME matrix [1] & more.tsv")
    contrasts = pd.DataFrame(
        [["first", "group", LEVELS[1], LEVELS[0], ""], ["007", "group", LEVELS[0], LEVELS[2], "age;sex"]],
        columns=["id", "variable", "reference", "target", "blocking"],
    )
    (folder / "ids.txt").write_text("".join(f"F{number:02}\n" for number in range(1, 13)))
    study = [
        *("--matrix", matrix.relative_to(folder), *COHORTS[2:], "--features", "ids.txt"),
        *("--transform", "rank-normal", "--min-variance", 0.9, "--permutations", 40, "--random-sets", 2),
    ]
    arguments = [
        *("-profile", strict.profile, "--outdir", "my $results", "--contrasts", "my contrasts.csv"),
        *(*study, "--shards", 2, "--leave_one_out", "false"),
    ]
    # The ranking's task waits while this file exists, so that the run is always killed at one place.
    hold = folder / "hold"
    config = f"""
    process {{
        withName: ACTIVITY_SCORE {{
            beforeScript = 'if [ -e "{hold}" ]; then echo held > "{hold}"; sleep 300; exit 1; fi'
        }}
        withName: DIFFNET_REPORT {{ ext.when = false }}
        resourceLimits = [cpus: 1]
    }}
    """

    contrasts[:1].to_csv(folder / "my contrasts.csv", index=False)
    hold.touch()
    with strict.start_run(*arguments, config=config) as process:
        try:
            # The scan and the sets do not wait for the ranking. Every task that can end must do so.
            while not hold.read_text() or len(list(folder.glob("work/*/*/.exitcode"))) < 17:
                assert process.poll() is None, process.stdout.read()
                time.sleep(0.2)
            time.sleep(2)
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
    hold.unlink()

    resumed = strict.run(*arguments, "-resume", config=config)
    assert resumed.tasks("COMPLETED") == [
        f"{name} (first)"
        for name in ("FINISH:NETMARKER_INDEED", "INDEED:ACTIVITY_SCORE", "INDEED:L1_CLASSIFY")
    ]

    contrasts.to_csv(folder / "my contrasts.csv", index=False)
    extended = strict.run(*arguments, "-resume", config=config)
    assert extended.tasks("CACHED") == sorted(
        task["name"] for task in resumed.trace if "(first" in task["name"]
    )
    assert [name for name in extended.tasks("COMPLETED") if "(007" not in name] == [
        "STUDIES:NETMARKER_CONTRASTS (contrasts)"
    ]

    first = settings_of(folder / "my $results/indeed/first/l1-classify.json")
    assert (first["case"], first["control"], first["leave_one_out"]) == (LEVELS[0], LEVELS[1], False)
    contrast = ["--case", "007", "--control", LEVELS[0], "--covariates", "age,sex"]
    strict.in_image("netmarker", "indeed", *study, *contrast, "--no-report", "--quiet", "--out", "chain")
    strict.assert_same_tables("my $results/indeed/007", "chain", ["edges.tsv", "test-de.tsv"])


def test_survival_with_nested_cross_validation_from_a_parameter_file(strict, folder):
    sheet = pd.read_csv(folder / "data/samples.tsv", sep="\t", dtype=str)
    sheet["event"] = sheet.event.map({"1": LEVELS[0], "0": "007"})
    sheet.rename(columns={"time": "$(id) years"}).to_csv(folder / "data/samples.tsv", sep="\t", index=False)
    shared = {"time": "$(id) years", "event": "event", "event_level": LEVELS[0], "horizon": 5}
    shared |= {"cv": 2, "y_randomise": 1, "resamples": 2, "annotations": "names.tsv", "label": "symbol"}
    (folder / "names.tsv").write_text("id\tsymbol\n" + "".join(f"F{n:02}\tgene {n}\n" for n in range(1, 61)))
    (folder / "sets.gmt").write_text("star\t\t" + "\t".join(f"gene {n}" for n in range(1, 16)) + "\n")
    own = {
        "indeed": {
            "permutations": 40,
            "min_selected": 12,
            "random_sets": 2,
            "lambda": 0.2,
            "sets": "sets.gmt",
        },
        "jdinac": {"splits": 4, "max_pairs": 20},
    }
    (folder / "run.json").write_text(json.dumps(shared | own["indeed"] | own["jdinac"] | {"method": "both"}))
    run = strict.run(
        *(
            "-profile",
            strict.profile,
            "-params-file",
            "run.json",
            *TRAINING,
            "--outdir",
            "out",
            "--shards",
            2,
        ),
        config="process.resourceLimits = [cpus: 1, memory: 1.GB]",
    )
    for method in ("INDEED", "JDINAC"):
        assert sum(f"NETMARKER_{method}_SHARD" in name for name in run.tasks("COMPLETED")) == 2

    for method, table in (("indeed", "cox.tsv"), ("jdinac", "pair-edges.tsv")):
        (folder / "chain.json").write_text(json.dumps(shared | own[method]))
        strict.in_image(
            "netmarker",
            method,
            *TRAINING,
            "--params",
            "chain.json",
            "--no-report",
            "--quiet",
            "--out",
            method,
        )
        strict.assert_same_tables(f"out/{method}/study", method, [table, "stability.tsv", "cv.json"])
    report = json.loads((folder / "out/report/study/diffnet-report.json").read_bytes())
    assert {name.rsplit("-", 1)[0] for name in report["inputs"]} >= {"cv", "jdinac-cv", "cox-model"}
    assert "pair-weights" in report["figures"]
    assert (folder / "out/jdinac/study/chance-edges.tsv").exists()
    assert "gene 1" in (folder / "out/indeed/study/edges.tsv").read_text()


def test_a_sheet_of_cohorts_with_layers_gives_each_ones_tables_and_joins_them(oldest, folder):
    rows = ["id,layer,matrix,samples,transform"]
    for cohort, prefix in (("north", ""), ("south", "test-")):
        matrix = pd.read_table(folder / f"data/{prefix}matrix.tsv", index_col=0)
        matrix[:8].to_csv(folder / f"data/{cohort}-genes.csv")
        (2 ** matrix[8:16]).to_csv(folder / f"data/{cohort} $proteins.csv")
        rows += [f"{cohort},genes,{cohort}-genes.csv,{prefix}samples.tsv,none"]
        rows += [f"{cohort},proteins,{cohort} $proteins.csv,,log2"]
    (folder / "data/cohorts.csv").write_text("\n".join(rows) + "\n")
    analysis = ["--exposure", "age", "--permutations", 40, "--no-sets"]
    oldest.run(
        *("-profile", oldest.profile, "--cohorts", "data/cohorts.csv", "--outdir", "out", *analysis),
        config="process { withName: DIFFNET_REPORT { ext.when = { meta.id == 'study' } } }",
    )

    for cohort, prefix in (("north", ""), ("south", "test-")):
        layers = ["--matrix", f"data/{cohort}-genes.csv", "--matrix", f"data/{cohort} $proteins.csv"]
        layers += ["--names", "genes,proteins", "--transform", "none,log2"]
        oldest.in_image(
            "omics-prep", *layers, "--samples", f"data/{prefix}samples.tsv", "--out", prefix + "in"
        )
        joined = ["--matrix", f"{prefix}in/matrix.tsv", "--samples", f"{prefix}in/samples.tsv"]
        oldest.in_image("netmarker", "indeed", *joined, *analysis, "--no-report", "--out", cohort)
        oldest.assert_same_tables(f"out/indeed/{cohort}", cohort, ["edges.tsv", "coefficients.tsv"])
    oldest.in_image("cohort-meta", "--results", "north", "--results", "south", "--out", "both")
    for table in folder.glob("both/*.tsv"):
        assert (folder / "out/cohorts/study" / table.name).read_bytes() == table.read_bytes()
    assert "south" in (folder / "out/cohorts/study/cohort-effects.tsv").read_text()
    assert (folder / "out/cohorts/study/report.pdf").exists()


def test_levels_on_the_command_line_stay_text_and_a_wrong_one_gets_the_executables_message(oldest, folder):
    relabel(folder, lambda sheet: sheet.group.map({"case": "1", "control": "007"}))
    only_de = "process { withName: '.*(QC|GLASSO_FIT|SCAN|SET_DIFFNET)' { ext.when = false } }"
    arguments = ["-profile", oldest.profile, *TRAINING, "--outdir", "out", "--case", "1"]

    oldest.run(*arguments, "--control", "007", config=only_de)
    settings = settings_of(next(folder.glob("work/*/*/study/de-test.json")))
    assert (settings["case"], settings["control"]) == ("1", "007")

    wrong = oldest.run(*arguments, "--control", "healthy", config=only_de, fails=True)
    assert "samples.tsv, column 'group': no level 'healthy'" in wrong.output
    assert wrong.tasks("FAILED") == ["INDEED:DE_TEST (study)"]
