"""The Nextflow modules name only the options and outputs that the executables have."""

import json
import re
import tomllib
from contextlib import chdir
from fnmatch import filter as matching
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner
from generators.nextflow_modules import modules

from netmarker.chains.indeed import MIN_SELECTED
from netmarker.cli.main import netmarker
from netmarker.settings import NARROWED_NETWORK, WHOLE_NETWORK

ROOT = Path(__file__).parents[2]
PIPELINE = ROOT / "nextflow"
MODULES = {path.parent.name: path.read_text() for path in sorted(PIPELINE.glob("modules/*/main.nf"))}

STUDY = "--matrix diffnet-simulate-0/matrix.tsv --samples diffnet-simulate-0/samples.tsv"
SECOND = "--test-matrix diffnet-simulate-0/test-matrix.tsv --test-samples diffnet-simulate-0/test-samples.tsv"
COHORTS = f"{STUDY} {SECOND}"
NETWORKS = f"{STUDY} --case case --lambda 0.2 --permutations 10"
SCANNED = f"{STUDY} --case case --permutations 10"
ENSEMBLE = f"{STUDY} --case case --densities kde-pairs-0/densities.npz"
RANKED = f"{COHORTS} --ranking activity-score-0/ranking.tsv --random-sets 1"
EDGES = "--edges perm-diffnet-0/edges.tsv --pvalues de-test-0/de.tsv"
# Between them, a command's runs write every file that it can.
RUNS = {
    "diffnet-simulate": ["--n-features 5 --n-per-group 30"],
    "contrasts": ["--contrasts contrasts.csv"],
    "cohorts": ["--cohorts cohorts.csv"],
    "omics-prep": [STUDY, COHORTS],
    "study-qc": [STUDY],
    "de-test": [
        f"{STUDY} --case case",
        f"{COHORTS} --case case",
        f"{SECOND.replace('--test-', '--')} --case case",
    ],
    "cohort-meta": ["--results de-test-0 --results de-test-2"],
    "glasso-fit": [STUDY, f"{STUDY} --lambda 0.2", f"{STUDY} --shard 1/2"],
    "perm-diffnet": [NETWORKS, f"{NETWORKS} {SECOND}", f"{NETWORKS} --shard 1/2"],
    "rewire-scan": [SCANNED, f"{SCANNED} --shard 1/2"],
    "set-diffnet": [f"{SCANNED} {SECOND}", f"{SCANNED} --shard 1/2"],
    "activity-score": [EDGES, f"{EDGES} --test-pvalues de-test-0/de.tsv"],
    "kde-pairs": [
        f"{STUDY} --case case --splits 2",
        f"{COHORTS} --case case --splits 2 --write-features",
        f"{STUDY} --case case --splits 2 --shard 1/2",
    ],
    "l1-classify": [f"{RANKED} --case case", ENSEMBLE, f"{ENSEMBLE} --shard 1/2"],
    "survival-eval": [
        f"{RANKED} --time time --event event",
        f"{STUDY} --model survival-eval-0/cox-model.npz",
    ],
    "diffnet-report": ["--results de-test-0"],
    "indeed": [f"{NETWORKS} --no-report", f"{NETWORKS} --results indeed-0 --shard 1/2"],
    "jdinac": [
        f"{STUDY} --case case --splits 2 {how}" for how in ("--no-report", "--results jdinac-0 --shard 1/2")
    ],
}


def commands_of(module):
    return [each.command for each in modules() if each.folder == module]


def flags_of(module):
    return {
        flag for name in commands_of(module) for each in netmarker.commands[name].params for flag in each.opts
    }


def meta_of(module):
    return yaml.safe_load((PIPELINE / "modules" / module / "meta.yml").read_text())


def outputs_of(module):
    """For each channel of results: its pattern of file names, and whether it is optional."""
    found = re.findall(r'path\("\$\{prefix\}/(.+?)"\), emit: (\w+)(, optional: true)?', MODULES[module])
    return {name: (pattern, bool(optional)) for pattern, name, optional in found}


def test_every_executable_has_a_module():
    scripts = set(tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["scripts"])
    assert scripts - {name for module in MODULES for name in commands_of(module)} == {"netmarker"}


@pytest.mark.parametrize("module", MODULES)
def test_a_module_names_only_its_executables_options(module):
    script, meta = MODULES[module].split("input:")[1], meta_of(module)
    assert re.search(rf"^    (netmarker )?{commands_of(module)[0]} \\\\$", script, re.MULTILINE)
    named = set(re.findall(r"(?<![\w-])--[a-z][\w-]*", script + json.dumps(meta)))
    for entry in meta["input"][0]:
        example = json.loads(entry.get("options", {}).get("example", "{}"))
        named |= {f"--{key.replace('_', '-')}" for key in example}
    assert {"--out", "--threads"} <= named <= flags_of(module)


@pytest.mark.parametrize("module", MODULES)
def test_meta_yml_describes_the_modules_channels_and_leaves_defaults_to_the_executable(module):
    meta, inputs = meta_of(module), MODULES[module].split("input:")[1].split("output:")[0]
    assert [name for entry in meta["input"][0] for name in entry] == re.findall(
        r"(?:val|path)\((\w+)", inputs
    )
    assert list(meta["output"]) == re.findall(r"emit: (\w+)", MODULES[module])
    for name, (pattern, _) in outputs_of(module).items():
        assert list(meta["output"][name][0][1]) == ["${prefix}/" + pattern]
    assert "default" not in json.dumps(meta).lower()
    assert not re.search(r"--[\w-]+ +\d", MODULES[module].split("input:")[1])


def test_the_executables_write_the_modules_outputs(tmp_path):
    (tmp_path / "contrasts.csv").write_text("id,variable,reference,target\na,group,control,case\n")
    (tmp_path / "cohorts.csv").write_text("id,matrix\na,matrix.tsv\n")
    written = {name: [] for name in RUNS}
    with chdir(tmp_path):
        for name, runs in RUNS.items():
            for number, arguments in enumerate(runs):
                out = f"{name}-{number}"
                result = CliRunner().invoke(netmarker, f"{name} {arguments} --threads 1 --out {out}")
                assert result.exit_code == 0, result.output
                written[name].append([path.name for path in Path(out).iterdir()])
    for module in MODULES:
        runs = [files for name in commands_of(module) for files in written[name]]
        if "shard" not in outputs_of(module):
            runs = [files for files in runs if not matching(files, "shard-*")]
        for pattern, optional in outputs_of(module).values():
            choices = pattern.strip("{}").split(",")
            assert all(any(matching(files, choice) for files in runs) for choice in choices), (
                module,
                pattern,
            )
            assert optional or all(any(matching(files, each) for each in choices) for files in runs), pattern


def test_the_survival_subworkflow_selects_as_many_features_as_the_chain():
    assert f"[min_selected: {MIN_SELECTED}]" in (PIPELINE / "subworkflows/indeed/main.nf").read_text()


def test_the_pipeline_expects_networks_as_large_as_the_chains():
    studies = (PIPELINE / "subworkflows/studies/main.nf").read_text()
    assert f"features > {WHOLE_NETWORK} ? {NARROWED_NETWORK} :" in studies
