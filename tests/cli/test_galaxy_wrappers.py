"""Galaxy's wrappers name only the options, choices, defaults and outputs that their executables have."""

import json
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import click
import pytest
from generators.galaxy_forms import shown_default, tokens, wrapper

from netmarker import __version__
from netmarker.cli.main import netmarker

TOOLS = Path(__file__).parents[2] / "galaxy_wrappers/tools"
SCRIPTS = tomllib.loads((TOOLS.parents[1] / "pyproject.toml").read_text())["project"]["scripts"]
EXECUTABLES = [name for name in SCRIPTS if name != "netmarker"]
SET_BY_GALAXY = {"--out", "--params", "--threads", "--quiet", "--force", "--version"}
# Galaxy has no empty choice for one layer among several, so the form states what the default means.
SPELT_OUT_DEFAULTS = {("omics-prep", "--transform"): "none"}


def disagreements(executable, tool):
    command = netmarker.commands[executable]
    context = click.Context(command)
    options = {
        each.opts[0]: each for each in command.params if each.opts[0] not in SET_BY_GALAXY and not each.hidden
    }
    inputs, offered = tool.find("inputs"), {}
    # A branch of the form may exist in order to set one option, which then differs from its default.
    purposes = [*inputs.findall(".//param[@type='hidden']"), *inputs.findall(".//when[@value='plain']/param")]
    for field in inputs.iter("param"):
        flag = field.get("argument")
        if flag is None and field.get("name").endswith(("_selector", "settings")):
            continue
        if flag not in options or field.get("name"):
            yield f"no option {flag or field.get('name')}"
            continue
        option = options[flag]
        offered.setdefault(flag, set()).update(each.get("value") for each in field.iter("option"))
        if isinstance(option.type, click.Path) != (field.get("type") == "data") and flag != "--shard":
            yield f"{flag}: file or not"
        if field.get("type") == "boolean" and not option.is_flag:
            yield f"{flag}: not a flag"
        default, ours = option.to_info_dict()["default"], shown_default(field)
        default = SPELT_OUT_DEFAULTS.get((executable, flag), default)
        if field not in purposes and ours not in (None, str(default).lower()):
            yield f"{flag}: default {ours}"
        shown = ours is not None or f"If empty: {default}." in field.get("help", "")
        if field.get("type") in ("integer", "float") and default is not None and not shown:
            yield f"{flag}: default not shown"
        if field.get("type") == "select":
            for choice in field.iter("option"):
                try:
                    option.type.convert(choice.get("value"), option, context)
                except click.BadParameter:
                    yield f"{flag}: choice {choice.get('value')}"
    # A field that stands outside every branch must be the only one for its option, or it would win.
    flags = [field.get("argument") for field in inputs.iter("param")]
    for field in inputs.findall("section/param[@argument]"):
        if flags.count(field.get("argument")) > 1:
            yield f"{field.get('argument')}: offered twice"
    for flag, option in options.items():
        if flag not in offered:
            yield f"{flag}: not offered"
        for choice in set(getattr(option.type, "choices", ())) - offered.get(flag, set()) - {option.default}:
            yield f"{flag}: choice {choice} not offered"


@pytest.mark.parametrize("executable", EXECUTABLES)
def test_form_agrees_with_its_executable(executable):
    assert list(disagreements(executable, wrapper(executable))) == []


@pytest.mark.parametrize(
    ("place", "attribute", "value", "expected"),
    [
        ("param[@argument='--max-q']", "argument", "--max-fdr", "no option --max-fdr"),
        ("param[@argument='--max-q']", "value", "0.1", "--max-q: default 0.1"),
        ("option[@value='welch']", "value", "limma", "--test: choice limma"),
    ],
)
def test_a_wrapper_that_drifts_is_caught(place, attribute, value, expected):
    tool = wrapper("de-test")
    tool.find(f"inputs//{place}").set(attribute, value)
    assert expected in disagreements("de-test", tool)


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    """A folder for each executable, with every file that it can write."""
    folder, data = tmp_path_factory.mktemp("results"), TOOLS / "test-data"
    cohort = ["--matrix", data / "matrix.h5ad"]
    both = [*cohort, "--test-matrix", data / "test-matrix.tsv", "--test-samples", data / "test-samples.csv"]
    groups = ["--group", "status", "--case", "Crohn's β >5%"]
    p_values = ["--pvalues", data / "de.tsv", "--test-pvalues", data / "de.tsv"]
    runs = {
        "diffnet-simulate": ["--n-features", 5, "--n-per-group", 5],
        "omics-prep": both,
        "study-qc": [*cohort, *groups],
        "de-test": [*both, *groups],
        "glasso-fit": [*cohort, *groups, "--lambda", 0.3],
        "perm-diffnet": [*both, *groups, "--lambda", 0.3, "--permutations", 2],
        "rewire-scan": [*cohort, *groups, "--permutations", 2],
        "set-diffnet": [*cohort, *groups, "--sets", data / "sets.gmt", "--permutations", 2],
        "activity-score": ["--edges", data / "edges.tsv", *p_values],
        "kde-pairs": [*both, *groups, "--splits", 2, "--write-features"],
        "l1-classify": [*cohort, *groups, "--densities", folder / "kde-pairs/densities.npz"],
        "survival-eval": [*cohort, "--time", "time", "--event", "event"],
        "cohort-meta": ["--results", folder / "de-test", "--results", folder / "second"],
        "diffnet-report": ["--results", folder / "de-test"],
    }
    shutil.unpack_archive(data / "test-de-test.zip", folder / "second")
    for name, arguments in runs.items():
        line = [name, *arguments, "--out", folder / name, "--threads", 1, "--quiet"]
        assert not netmarker(list(map(str, line)), standalone_mode=False)
    linear = ["l1-classify", *cohort, *groups, "--out", folder / "linear", "--quiet"]
    assert not netmarker(list(map(str, linear)), standalone_mode=False)
    shutil.copytree(folder / "linear", folder / "l1-classify", dirs_exist_ok=True)
    return folder


@pytest.mark.parametrize("executable", EXECUTABLES)
def test_outputs_are_files_that_the_executable_writes(executable, written):
    outputs = wrapper(executable).findall("outputs/data[@from_work_dir]")
    named = {each.get("from_work_dir").removeprefix("outputs/") for each in outputs}
    assert named
    assert named <= {path.name for path in (written / executable).iterdir()}


def test_wrappers_have_the_version_of_the_package():
    assert tokens()["TOOL_VERSION"] == __version__


@pytest.mark.parametrize("chain", ["indeed", "jdinac"])
def test_a_chains_options_are_in_the_plan_or_are_files_of_the_last_step(chain):
    def offered(tool):
        return {field.get("argument") for field in wrapper(tool).iter("param")}

    flags = {each.opts[0] for each in netmarker.commands[chain].params if not each.hidden} - SET_BY_GALAXY
    # Contrasts are runs of their own in Galaxy, and a workflow's steps are fixed.
    without = {"--contrasts", "--no-report", "--no-scan", "--no-sets", "--check"}
    assert flags - offered("plan-analysis") - offered("finish-analysis") <= without


@pytest.mark.parametrize(("chain", "other"), [("indeed", "jdinac"), ("jdinac", "indeed")])
def test_the_plan_agrees_with_each_chain(chain, other):
    tool = wrapper("plan-analysis")
    method = tool.find("inputs/conditional[@name='method']")
    method.remove(method.find(f"when[@value='{other}']"))
    found = {each for each in disagreements(chain, tool) if not each.endswith(": not offered")}
    assert found == ({"no option --all-groups", "no option --exposure"} if chain == "jdinac" else set())


def dataset(name, path):
    return {"element_identifier": name, "source_path": path and str(path)}


def params_of(folder, form, *arguments):
    (folder / "form").write_text(json.dumps(form))
    command = [sys.executable, TOOLS / "write_params.py", "form", *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    return done.stderr or json.loads((folder / "params.json").read_text())


def test_a_step_takes_the_settings_that_it_knows_and_misses_no_file(tmp_path):
    study = {"matrix": dataset("a", TOOLS / "test-data/matrix.tsv")}
    plan = study | {"sets": dataset("b", TOOLS / "test-data/sets.gmt"), "case": "β", "lambda": "0.2", "cv": 5}
    params_of(tmp_path, plan, "indeed", "kept")
    form = study | {"case": "old", "seed": 2, "more": {"settings": dataset("c", tmp_path / "kept")}}
    options = params_of(tmp_path, form, "glasso-fit")
    assert options | {"matrix": ""} == {"matrix": "", "case": "β", "lambda": "0.2", "seed": 2}
    assert "lambda" not in params_of(tmp_path, form | {"fit": study["matrix"]}, "perm-diffnet")
    assert "plan-analysis was given --sets" in params_of(tmp_path, form, "set-diffnet")
    wrong = study | {"settings": dataset("d", TOOLS / "test-data/perm-diffnet.json")}
    assert "not from plan-analysis" in params_of(tmp_path, wrong, "de-test")


def test_a_form_becomes_flat_options_with_its_text_unaltered(tmp_path):
    form = {
        "layers": [
            {
                "matrix": dataset("../a/b.tsv", "/one.dat"),
                "names": "x, y",
                "test_matrix": dataset(None, None),
            },
            {"matrix": dataset("..", "/two.dat"), "names": "z", "test_matrix": dataset(None, None)},
        ],
        "groups": {"groups_selector": "column", "case": "Crohn's β >5% $HOME", "control": None},
    }
    options = params_of(tmp_path, form, "omics-prep")
    links = [tmp_path / path for path in options.pop("matrix")]
    assert options == {"names": ["x, y", "z"], "case": "Crohn's β >5% $HOME"}
    assert [(link.name, str(link.readlink())) for link in links] == [
        ("_a_b.tsv", "/one.dat"),
        ("dataset", "/two.dat"),
    ]
