"""The wrappers and workflows on a real Galaxy. The slowest tests come first, so that they overlap."""

import io
import json
import zipfile
from pathlib import Path

import bioblend
import pytest
from conftest import PATIENCE_SECONDS, WRAPPERS
from galaxy.tool_util.verify.interactor import GalaxyInteractorApi, verify_tool

CASE = "Crohn's β >5%"
TOOLS = sorted(path.stem for path in WRAPPERS.glob("tools/*.xml") if path.read_text().startswith("<tool "))
GROUPS = f'--samples samples.csv --group status --case "{CASE}"'
TEST_COHORT = "--test-matrix test-matrix.tsv --test-samples test-samples.csv"
SURVIVAL = "--time time --event event --horizon 5"
INDEED = "netmarker indeed --no-report --out /tmp/out"
SECOND = GROUPS.replace("samples.csv", "test-samples.csv")
# For each workflow's own test, the same analysis on the command line.
CHAINS = {
    "several-cohorts": f"""
        netmarker indeed --no-report --matrix matrix.tsv {GROUPS} --out /tmp/out/north
        netmarker indeed --no-report --matrix test-matrix.tsv {SECOND} --out /tmp/out/south
        cohort-meta --results /tmp/out/north --results /tmp/out/south --out /tmp/out""",
    "indeed-layers": f"""
        omics-prep --matrix matrix.tsv --matrix taxa.tsv --transform none,clr --samples samples.csv --out /tmp
        {INDEED} --matrix /tmp/matrix.tsv {GROUPS} --samples /tmp/samples.tsv""",
    "indeed-survival": f"{INDEED} --matrix matrix.h5ad {SURVIVAL} --transform rank-normal {TEST_COHORT}",
    "indeed-classification": f"{INDEED} --matrix matrix.xlsx {GROUPS} --covariates age {TEST_COHORT}",
    "indeed-all-groups": f"{INDEED} --matrix matrix.tsv --samples stages.csv --group stage --all-groups",
    "indeed-exposure": f"{INDEED} --matrix matrix.h5ad --exposure age --cv 2",
    "pathway-rewiring": f"""
        {INDEED} --matrix matrix.tsv {GROUPS} --sets named-sets.gmt --annotations names.tsv --label symbol""",
    "jdinac": f"netmarker jdinac --no-report --out /tmp/out --matrix matrix.tsv {GROUPS} --cv 2",
}
JOINED = {
    "Pooled features": "meta-features",
    "Combined edges": "meta-edges",
    "Combined rewiring": "meta-rewiring",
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


def tables_of(galaxy, invocation):
    """Every table that a run of a workflow gave, by its path on the command line less the suffix."""

    def members(collection, folder=""):
        for each in collection["elements"]:
            name, member = folder + each["element_identifier"], each["object"]
            yield from members(member, f"{name}/") if "elements" in member else [(name, member["id"])]

    run = galaxy.invocations.show_invocation(invocation)
    found = dict(
        members(
            galaxy.dataset_collections.show_dataset_collection(run["output_collections"]["All tables"]["id"])
        )
    )
    found |= {JOINED[label]: output["id"] for label, output in run["outputs"].items() if label in JOINED}
    return {name: galaxy.datasets.download_dataset(dataset).decode() for name, dataset in found.items()}


@pytest.mark.parametrize("name", CHAINS)
def test_workflow_passes_its_test_and_equals_the_command_line(name, galaxy, planemo, command_line, tmp_path):
    server = ["--engine", "external_galaxy", "--galaxy_url", galaxy.base_url, "--no_shed_install"]
    server += ["--galaxy_admin_key", galaxy.key, "--galaxy_user_key", galaxy.key]
    planemo("test", *server, "--test_output_json", "test.json", WRAPPERS / f"workflows/{name}/{name}.ga")
    (test,) = json.loads(Path(tmp_path, "test.json").read_text())["tests"]
    expected = command_line(CHAINS[name])
    # These two tables of cohort-meta are in the workbook, and are no outputs of their own.
    expected = {name: text for name, text in expected.items() if name not in ("cohort-effects", "meta-sets")}
    assert tables_of(galaxy, test["data"]["invocation_details"]["details"]["invocation_id"]) == expected


def test_every_workflow_is_compared():
    assert set(CHAINS) == {path.stem for path in WRAPPERS.glob("workflows/*/*.ga")}


def test_settings_that_are_changed_in_the_expanded_form_reach_every_step(galaxy, history, command_line):
    workflow = galaxy.workflows.get_workflows(name="INDEED with classification")[-1]["id"]
    steps = galaxy.workflows.show_workflow(workflow)["steps"]
    (plan,) = [number for number, step in steps.items() if step["tool_id"] == "netmarker_plan_analysis"]
    files = {"Measurements": "matrix.tsv", "Sample sheet": "samples.csv"}
    inputs = {label: history.examples[file] for label, file in files.items()}
    inputs |= {"Group column": "status", "Case group": CASE, "Cross-validation folds": 2}
    changes = {
        "repeats|y_randomise": 2,
        "repeats|resamples": 2,
        "method|permutations": 50,
        "chosen|only": "sex=male",
    }
    changes |= {"method|more|lambda": "0.2", "method|more|seed": 7}
    run = galaxy.workflows.invoke_workflow(workflow, inputs, {plan: changes}, history.id, inputs_by="name")
    galaxy.invocations.wait_for_invocation(run["id"], PATIENCE_SECONDS, interval=1, check=False)
    page = history.finished(galaxy.invocations.show_invocation(run["id"])["outputs"]["Web page"])
    with zipfile.ZipFile(io.BytesIO(galaxy.datasets.download_dataset(page["id"]))) as download:
        assert b"On shuffled outcomes" in download.read(download.namelist()[0])
    options = "--cv 2 --y-randomise 2 --resamples 2 --permutations 50 --only sex=male --lambda 0.2 --seed 7"
    assert tables_of(galaxy, run["id"]) == command_line(f"{INDEED} --matrix matrix.tsv {GROUPS} {options}")


def test_jdinac_in_shards_gives_a_classifier_that_can_be_applied(history, command_line):
    densities = sharded(history, "kde_pairs", study(history) | groups() | {"estimation|splits": 4})[
        "densities"
    ]
    terms = {"task|terms|terms_selector": "densities", "task|terms|densities": densities}
    joined = sharded(history, "l1_classify", study(history) | groups("task|") | terms, "task|terms|")
    saved = {"task|task_selector": "apply", "task|model": joined["classifier"]}
    applied = history.text(history.run("l1_classify", study(history, "test-") | saved)["predictions"])

    whole = (
        f"netmarker jdinac --matrix matrix.tsv {GROUPS} {TEST_COHORT} --splits 4 --no-report --out /tmp/out"
    )
    expected = command_line(whole)["predictions"]
    assert applied.splitlines()[1:] == [line for line in expected.splitlines() if "\ttest\t" in line]


def test_permutations_in_shards_equal_one_run(history, command_line):
    network = {"network|network_selector": "penalty", "network|lambda": "0.2", "permutations": 200}
    joined = sharded(history, "perm_diffnet", study(history) | groups() | network)
    whole = f"perm-diffnet --matrix matrix.tsv {GROUPS} --lambda 0.2 --permutations 200 --out /tmp/out"
    assert history.text(joined["edges"]) == command_line(whole)["edges"]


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


def test_the_repository_passes_the_tool_sheds_lint(planemo):
    # The one check that is skipped asks the public Tool Shed for earlier versions.
    planemo("shed_lint", "--fail_level", "warn", "--skip", "version_bumped", WRAPPERS / "tools")


def test_workflows_pass_the_iwcs_lint(planemo):
    planemo("workflow_lint", "--iwc", "--fail_level", "warn", *WRAPPERS.glob("workflows/*"))
