"""The wrappers and workflows on a real Galaxy. The slowest tests come first, so that they overlap."""

import json
import shlex
from pathlib import Path

import bioblend
import pytest
from conftest import PATIENCE_SECONDS, WRAPPERS
from galaxy.tool_util.verify.interactor import GalaxyInteractorApi, verify_tool

CASE = "Crohn's β >5%"
TOOLS = sorted(path.stem for path in WRAPPERS.glob("tools/*.xml") if path.read_text().startswith("<tool "))
GROUPS = f'--samples samples.csv --group status --case "{CASE}"'
SURVIVAL = "--time time --event event --horizon 5"
TEST_COHORT = "--test-matrix test-matrix.tsv --test-samples test-samples.csv"
VALIDATED = f"{TEST_COHORT} --permutations 200 --top 4"
# For each workflow's own test: the same analysis as one command, and the outputs that must be equal.
CHAINS = {
    "indeed-survival": (
        f"indeed --matrix matrix.h5ad {SURVIVAL} --transform rank-normal {VALIDATED}",
        {"Ranking": "ranking.tsv", "Risk scores": "risk.tsv"},
    ),
    "indeed-classification": (
        f"indeed --matrix matrix.xlsx {GROUPS} --covariates age {VALIDATED}",
        {"Ranking": "ranking.tsv", "Predictions": "predictions.tsv"},
    ),
    "jdinac": (
        f"jdinac --matrix matrix.tsv {GROUPS} --dependence-only",
        {"Selected pairs": "pair-edges.tsv"},
    ),
}


def study(history, prefix=""):
    return {
        name: history.examples[prefix + file]
        for name, file in [("matrix", "matrix.tsv"), ("samples", "samples.csv")]
    }


def groups(within="", case=CASE):
    return {f"{within}groups|group": "status", f"{within}groups|case": case}


def sharded(history, tool, inputs, within=""):
    plan = history.filled(history.run("plan_shards", {"count": 2})["shards"])
    choice = f"{within}shards|shards_selector"
    each = {choice: "one", f"{within}shards|shard": {"batch": True, "values": [plan]}}
    shards = history.run(tool, inputs | each)["shard_result"]
    return history.run(tool, inputs | {choice: "merge", f"{within}shards|merge": {"values": [shards]}})


@pytest.mark.parametrize("name", CHAINS)
def test_workflow_passes_its_test_and_equals_the_command_line(name, galaxy, planemo, command_line, tmp_path):
    server = ["--engine", "external_galaxy", "--galaxy_url", galaxy.base_url, "--no_shed_install"]
    server += ["--galaxy_admin_key", galaxy.key, "--galaxy_user_key", galaxy.key]
    planemo("test", *server, "--test_output_json", "test.json", WRAPPERS / f"workflows/{name}.gxwf.yml")
    (test,) = json.loads(Path(tmp_path, "test.json").read_text())["tests"]
    invocation = test["data"]["invocation_details"]["details"]["invocation_id"]
    outputs = galaxy.invocations.show_invocation(invocation)["outputs"]
    arguments, files = CHAINS[name]
    in_galaxy = "".join(galaxy.datasets.download_dataset(outputs[label]["id"]).decode() for label in files)
    assert in_galaxy == command_line([*shlex.split(arguments), "--no-report"], files.values())


def test_jdinac_in_shards_gives_a_classifier_that_can_be_applied(history, command_line):
    densities = history.run("kde_pairs", study(history) | groups() | {"estimation|splits": 4})["densities"]
    terms = {"task|terms|terms_selector": "densities", "task|terms|densities": densities}
    joined = sharded(history, "l1_classify", study(history) | groups("task|") | terms, "task|terms|")
    saved = {"task|task_selector": "apply", "task|model": joined["classifier"]}
    applied = history.text(history.run("l1_classify", study(history, "test-") | saved)["predictions"])

    whole = f"jdinac --matrix matrix.tsv {GROUPS} {TEST_COHORT} --splits 4 --no-report"
    expected = command_line(shlex.split(whole), ["predictions.tsv"])
    assert applied.splitlines()[1:] == [line for line in expected.splitlines() if "\ttest\t" in line]


def test_permutations_in_shards_equal_one_run(history, command_line):
    network = {"network|network_selector": "penalty", "network|lambda": "0.2", "permutations": 200}
    joined = sharded(history, "perm_diffnet", study(history) | groups() | network)
    whole = f"perm-diffnet --matrix matrix.tsv {GROUPS} --lambda 0.2 --permutations 200"
    assert history.text(joined["edges"]) == command_line(shlex.split(whole), ["edges.tsv"])


def test_wrong_level_turns_the_dataset_red_with_the_message(history):
    level = 'Crohn\'s $(β) "5%"'
    dataset = history.finished(history.run("de_test", study(history) | groups(case=level))["p_values"])
    assert dataset["state"] == "error"
    assert f"samples.csv, column 'status': no level '{level}'" in dataset["misc_info"]
    assert f"'{CASE}' (60)" in dataset["misc_info"]


def test_the_preselected_matrix_is_refused_as_a_ranking(history):
    ranking = {"task|terms|ranking": history.examples["matrix.tsv"]}
    with pytest.raises(bioblend.ConnectionError, match="This is not a ranking"):
        history.run("l1_classify", study(history) | groups("task|") | ranking)


@pytest.mark.parametrize("name", TOOLS)
def test_wrapper_passes_its_tests(name, galaxy):
    interactor = GalaxyInteractorApi(
        galaxy_url=galaxy.base_url, master_api_key=galaxy.key, api_key=galaxy.key
    )
    tests = interactor.get_tool_tests(f"netmarker_{name}")
    assert tests
    for index in range(len(tests)):
        verify_tool(f"netmarker_{name}", interactor, test_index=index, maxseconds=PATIENCE_SECONDS)


def test_wrappers_pass_lint(planemo):
    planemo("lint", "--fail_level", "warn", WRAPPERS / "tools")


def test_workflows_pass_lint(planemo):
    planemo("workflow_lint", "--fail_level", "warn", *WRAPPERS.glob("workflows/*.gxwf.yml"))
