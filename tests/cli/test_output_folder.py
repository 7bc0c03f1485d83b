"""A command replaces only its own earlier files, clears its outdated ones, and loses none when it fails."""

import errno
import shutil
from pathlib import Path

import pytest

DATA = Path(__file__).parents[2] / "test-data"
STORED = DATA / "stored/format-1"
FILES = {"matrix": DATA / "matrix.tsv", "samples": DATA / "samples.tsv", "features": STORED / "features.txt"}
TESTED = FILES | {"test_matrix": DATA / "test-matrix.tsv", "test_samples": DATA / "test-samples.tsv"}
CASE, SURVIVAL = {"case": "case"}, {"time": "time", "event": "event"}
INDEED = {"lambda_": 0.2, "permutations": 9, "random_sets": 1, "top": 4}
NEW = {"matrix": DATA / "test-matrix.tsv"}
RANKED = {"ranking": STORED / "indeed/ranking.tsv", "random_sets": 1}
TABLES = {"edges": STORED / "indeed/edges.tsv", "pvalues": STORED / "indeed/de.tsv"}
# Each job's command and options, and an option that changes its results.
JOBS = {
    "simulate": ("diffnet-simulate", {"n_features": 10, "n_per_group": 5}, {"seed": 2}),
    "prepare": ("omics-prep", TESTED, {"top_variable": 4}),
    "test": ("de-test", FILES | CASE, {"top_variable": 4}),
    "fit": ("glasso-fit", FILES | {"lambda_": 0.2}, {"lambda_": 0.1}),
    "permute": ("perm-diffnet", FILES | CASE | {"lambda_": 0.2, "permutations": 9}, {"lambda_": 0.1}),
    "shard": ("perm-diffnet", FILES | CASE | {"lambda_": 0.2, "shard": "1/200"}, {"seed": 2}),
    "rank": ("activity-score", TABLES | {"test_pvalues": STORED / "indeed/test-de.tsv"}, {"max_edge_p": 0.5}),
    "pairs": ("kde-pairs", TESTED | CASE | {"splits": 2, "write_features": True}, {"seed": 2}),
    "classify": ("l1-classify", TESTED | CASE | RANKED, {"top": 1}),
    "products": ("l1-classify", FILES | CASE | {"products": True}, {"top_variable": 4}),
    "apply": ("l1-classify", NEW | {"model": STORED / "jdinac/classifier.npz"}, {"matrix": FILES["matrix"]}),
    "cox": ("survival-eval", TESTED | SURVIVAL | RANKED, {"top": 1}),
    "report": ("diffnet-report", {"results": STORED / "products"}, {"results": STORED / "survival"}),
    "indeed": ("indeed", TESTED | CASE | INDEED | {"y_randomise": 1}, {"top_variable": 4, "no_report": True}),
    "jdinac": (
        "jdinac",
        FILES | CASE | {"splits": 2, "cv": 2, "y_randomise": 1},
        {"seed": 2, "no_report": True},
    ),
}


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


@pytest.fixture(scope="module")
def first_runs(cli, tmp_path_factory):
    done = {}

    def run(job):
        if job not in done:
            done[job] = tmp_path_factory.mktemp(job)
            cli(JOBS[job][0], **JOBS[job][1], out=done[job])
        return done[job]

    return run


@pytest.fixture
def used(first_runs, tmp_path):
    """A folder that a job has written in."""
    return lambda job: shutil.copytree(first_runs(job), tmp_path / "used")


@pytest.mark.parametrize("job", JOBS)
def test_a_users_file_is_refused_before_the_work(cli, first_runs, tmp_path, monkeypatch, job):
    command, options, _ = JOBS[job]
    names = [name for name in contents(first_runs(job)) if job != "report" or "/" not in name]
    monkeypatch.setattr("netmarker.steps.call.Call.deliver", lambda *_: pytest.fail("it ran"))
    for index, name in enumerate(names):
        (tmp_path / f"{index}/figures").mkdir(parents=True)
        (tmp_path / f"{index}" / name).write_text("mine")
        said = cli(command, **options, out=tmp_path / f"{index}", status=2)
        assert f"'{name}'" in said
        assert "--force" in said
        assert contents(tmp_path / f"{index}") == {name: b"mine"}


@pytest.mark.parametrize("job", JOBS)
def test_a_rerun_survives_a_full_disk_and_a_kill_and_leaves_only_its_own(
    cli, used, tmp_path, monkeypatch, job
):
    command, options, change = JOBS[job]
    folder, again = used(job), options | change
    (folder / "notes.txt").write_text("mine")
    before = contents(folder)
    write, move = Path.write_bytes, Path.replace

    def fill_up(path, content):
        if ".writing-" in str(path) and path.suffix in (".json", ".npz"):
            write(path, content[:10])
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, content)

    def die_before_the_records(path, target):
        if target.suffix == ".json" or target.name.startswith("shard"):
            raise KeyboardInterrupt
        return move(path, target)

    monkeypatch.setattr("netmarker.chains.checkpoints.SECONDS_BETWEEN_SAVES", 1e9)
    with monkeypatch.context() as patched:
        patched.setattr(Path, "write_bytes", fill_up)
        assert "No space left on device" in cli(command, **again, out=folder, status=1)
    assert contents(folder) == before
    with monkeypatch.context() as patched:
        patched.setattr(Path, "replace", die_before_the_records)
        cli(command, **again, out=folder, status=130)
    cli(command, **again, out=folder)
    cli(command, **again, out=tmp_path / "fresh")
    assert contents(folder) == contents(tmp_path / "fresh") | {"notes.txt": b"mine"} != before


@pytest.mark.parametrize(
    ("first", "second"),
    [("classify", "apply"), ("indeed", "jdinac"), ("simulate", "prepare"), ("products", "classify")],
)
def test_another_jobs_files_are_replaced_only_by_force(cli, used, first, second):
    folder, (command, options, _) = used(first), JOBS[second]
    before = contents(folder)
    cli(command, **options, out=folder, status=2)
    assert contents(folder) == before
    cli(command, **options, out=folder, force=True)
    assert set(contents(folder)) >= {name for name in before if not name.startswith("figures/")}
    assert contents(folder) != before


def test_an_edited_result_is_the_users(cli, used):
    folder, (command, options, _) = used("test"), JOBS["test"]
    (folder / "selected.txt").write_text("F01\n")
    assert "'selected.txt'" in cli(command, **options, out=folder, status=2)
    options = options | {"features": folder / "selected.txt"}
    assert "an input" in cli(command, **options, force=True, out=folder, status=2)


def test_a_chain_clears_the_steps_that_it_no_longer_has(cli, used, tmp_path):
    folder = used("indeed")
    cli("indeed", **TESTED, **SURVIVAL, **INDEED, horizon=5, no_report=True, out=folder)
    assert {"cox-model.npz", "replication.tsv"} <= set(contents(folder))
    plain = FILES | CASE | {"association": "pearson", "permutations": 9, "no_report": True}
    for out in (folder, tmp_path / "fresh"):
        cli("indeed", **plain, out=out)
    assert contents(folder) == contents(tmp_path / "fresh")


def test_a_chain_keeps_a_model_that_was_added_by_hand(cli, used):
    folder = used("indeed")
    cli("survival-eval", **FILES, **SURVIVAL, ranking=folder / "ranking.tsv", out=folder)
    said = cli("indeed", **JOBS["indeed"][1] | JOBS["indeed"][2], out=folder)
    assert (folder / "cox-model.npz").exists()
    assert "'survival-eval' in --out came from files that this run replaced" in said


def test_a_chain_runs_again_in_a_released_versions_folder(cli, tmp_path):
    folder = shutil.copytree(STORED / "indeed", tmp_path / "used")
    cli("indeed", **TESTED, **CASE, **INDEED, no_report=True, out=folder)
    assert (folder / "test-de.tsv").read_bytes() != (STORED / "indeed/test-de.tsv").read_bytes()


def test_cross_validation_is_credited_only_to_the_model_that_it_judged(cli, tmp_path):
    cli("indeed", **FILES, **CASE, **INDEED, cv=3, no_report=True, out=tmp_path)
    for top, credited in ((INDEED["top"], True), (1, False)):
        cli(
            "l1-classify",
            **FILES,
            **CASE,
            ranking=tmp_path / "ranking.tsv",
            top=top,
            random_sets=1,
            out=tmp_path,
        )
        said = cli("diffnet-report", results=tmp_path, out=tmp_path)
        assert ("inside each of 3 folds" in (tmp_path / "report.html").read_text()) == credited
        assert ("Left out cv.json" in said) != credited
