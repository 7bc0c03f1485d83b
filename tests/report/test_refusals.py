"""Missing, damaged and mismatched files get exit status 2 and their name."""

import json
import shutil

import pytest

from netmarker.steps.findings import gather
from netmarker.steps.loading import read_folder


@pytest.fixture
def results(indeed, tmp_path):
    return shutil.copytree(indeed, tmp_path / "results")


@pytest.fixture
def refusal(cli, results, tmp_path):
    def run(*more, **options):
        message = cli("diffnet-report", results=[results, *more], out=tmp_path / "out", status=2, **options)
        assert not (tmp_path / "out").exists()
        return message

    return run


@pytest.mark.parametrize("name", ["edges.tsv", "predictions.tsv", "perm-diffnet.json", "de-test.json"])
def test_missing_file(results, refusal, name):
    (results / name).unlink()
    assert f"{name} is missing" in refusal()


@pytest.mark.parametrize("name", ["ranking.tsv", "lambda-cv.tsv", "l1-classify.json"])
@pytest.mark.parametrize("keep", [0, 200])
def test_truncated_file(results, refusal, name, keep):
    (results / name).write_bytes((results / name).read_bytes()[:keep])
    assert name in refusal()


@pytest.mark.parametrize(
    "change", [{"global_p": "small"}, {"global_null": None}, {"format": 2}, {"outputs": 1}, {"settings": {}}]
)
def test_record_of_the_wrong_shape(results, refusal, change):
    path = results / "perm-diffnet.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    assert "perm-diffnet.json" in refusal()


def test_folder_without_results(refusal, tmp_path):
    (tmp_path / "empty").mkdir()
    assert "empty holds no results" in refusal(tmp_path / "empty")


@pytest.mark.parametrize(
    ("command", "options", "other"),
    [
        ("perm-diffnet", {"lambda_": 0.3, "permutations": 5}, "activity-score.json"),
        ("de-test", {"test": "wilcoxon"}, "activity-score.json"),
        ("glasso-fit", {"lambda_": 0.3}, "perm-diffnet.json"),
    ],
)
def test_a_step_run_again_leaves_later_ones_stale(
    cli, cohorts, awkward, results, refusal, command, options, other
):
    cli(
        command, matrix=cohorts["matrix"], samples=cohorts["samples"], case=awkward[1], out=results, **options
    )
    message = refusal()
    assert f"{command}.json" in message
    assert other in message


@pytest.mark.parametrize(("prefix", "case", "why"), [("test_", 1, "different --matrix"), ("", 2, "--case")])
def test_results_of_another_study(cli, cohorts, awkward, refusal, tmp_path, prefix, case, why):
    study = {name: cohorts[prefix + name] for name in ("matrix", "samples")}
    cli("kde-pairs", **study, case=awkward[case], splits=2, out=tmp_path / "pairs")
    message = refusal(tmp_path / "pairs")
    assert "kde-pairs.json" in message
    assert why in message


def test_another_study_for_the_scatter_plots(cohorts, refusal):
    assert "test_matrix.tsv is not" in refusal(matrix=cohorts["test_matrix"], samples=cohorts["samples"])
    assert "Missing --samples" in refusal(matrix=cohorts["matrix"])
    assert "--samples needs --matrix" in refusal(samples=cohorts["samples"])


def test_labels_that_cannot_be_found(cohorts, refusal, tmp_path):
    names = tmp_path / "names.tsv"
    names.write_text("id\tsymbol\tdescription\na&b\tTP53\tguardian\n")
    assert "Did you mean --label symbol?" in refusal(annotations=names, label="Symbol")
    assert "--label" in refusal(annotations=names)
    assert "same kind of id" in refusal(annotations=cohorts["samples"], label="group")
    assert "--label needs --annotations" in refusal(label="symbol")


def test_a_chain_checks_its_labels_first(cli, cohorts, awkward, tmp_path):
    assert "no column 'symbol'" in cli(
        "indeed", **cohorts, case=awkward[1], label="symbol", out=tmp_path, status=2
    )
    assert list(tmp_path.iterdir()) == []


def test_one_folder_for_each_step_in_any_order_with_only_the_shown_files(
    cli, cohorts, awkward, indeed, tmp_path
):
    parts = []
    for step in read_folder(indeed):
        parts.append(tmp_path / step.executable)
        parts[-1].mkdir()
        for name in (f"{step.executable}.json", *step.content):
            shutil.copy(indeed / name, parts[-1])
    assert not list(tmp_path.glob("*/*.npz"))
    cli(
        "de-test",
        matrix=cohorts["test_matrix"],
        samples=cohorts["test_samples"],
        case=awkward[1],
        out=tmp_path,
    )
    apart = gather(step for part in [tmp_path, *parts[::-1], parts[0]] for step in read_folder(part))
    assert len(apart.steps) == 9
    assert [step.digest for step in apart.steps] == [
        step.digest for step in gather(read_folder(indeed)).steps
    ]


def test_chance_edges_need_only_the_record_of_the_shuffles(cli, cohorts, awkward, tmp_path):
    cli("jdinac", **cohorts, case=awkward[1], splits=2, y_randomise=1, no_report=True, out=tmp_path)
    for name in ("jdinac.json", "dropped.tsv"):
        (tmp_path / name).unlink()
    assert len(gather(read_folder(tmp_path)).steps[-1].chance_edges) == 2
