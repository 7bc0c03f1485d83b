"""Lint, help, the checks of parameters, the stubs, and use from a git URL or from another pipeline."""

import json
import os
import re
import shutil
import subprocess
from collections import Counter
from pathlib import Path

from generators import BIOCONTAINERS, submissions

from netmarker import __version__
from netmarker.commands import COMMANDS

HERE = Path(__file__).parent
GOOD = {"matrix": "data/matrix.tsv", "case": "case", "outdir": "out"}
VERDICTS = [
    ({"top-variable": "5", "maxQ": 0.1, "refit": "false", "covariates": ["a", "b"]}, "accepted"),
    ({"permutation": 10}, "There is no parameter --permutation. Did you mean --permutations?"),
    ({"matrix": None}, "Give the measurements with --matrix"),
    ({"outdir": None}, "--outdir"),
    ({"samples": "absent.tsv"}, "--samples: there is no file absent.tsv."),
    ({"samples": "sheet[1].tsv"}, "accepted"),
    ({"samples": "$sheet.tsv"}, "accepted"),
    ({"cohorts": "data/samples.tsv"}, "Leave out --matrix"),
    ({"max_qc_cv": 0.2}, "--max_qc_cv needs --qc_samples"),
    ({"case": None}, "Name the groups to compare"),
    ({"group": ["a", "b"]}, "--group takes a single value."),
    ({"case": None, "all_groups": True, "only": ["sex=f"]}, "accepted"),
    ({"case": None, "exposure": "age", "method": "both"}, "go with neither JDINAC"),
    ({"method": "all"}, "--method is one of indeed, jdinac, both, not 'all'."),
    ({"shards": "2.5"}, "--shards takes a whole number, not '2.5'."),
    ({"shards": "0"}, "--shards must be at least 1, not 0."),
    ({"max_q": "5"}, "--max_q must be at most 1, not 5."),
    ({"ridge": 1}, "--ridge must be less than 1, not 1."),
    ({"refit": "no"}, "--refit is true or false, not 'no'."),
    ({"contrasts": "data/samples.tsv"}, "Leave out --group, --case"),
    ({"horizon": 5, "time": "time"}, "needs both --time and --event"),
    ({"test_samples": "data/test-samples.tsv"}, "--test_samples needs --test_matrix"),
    ({"test_matrix": "data/test-matrix.tsv", "cv": 5}, "either a test cohort or --cv"),
    ({"y_randomise": 5}, "--y_randomise needs samples to score on"),
]


def test_lint_finds_nothing(strict):
    process = strict.start("lint", strict.root / "nextflow", strict.root / "nextflow.config", HERE)
    output, _ = process.communicate()
    assert process.returncode == 0, output
    assert "files had no errors" in output


def test_help_lists_the_parameters_and_starts_no_task(strict):
    run = strict.run("--help")
    assert "--permutations <integer>" in run.output and "Default: 1000." in run.output
    assert not run.trace


def test_a_misspelt_parameter_stops_the_run_before_any_task(oldest):
    run = oldest.run("-profile", "test", "--permutaions", "10", fails=True)
    assert "Did you mean --permutations?" in run.output
    assert not run.trace


def test_each_faulty_parameter_is_named(strict, folder):
    for name in ("sheet[1].tsv", "$sheet.tsv"):
        (folder / name).touch()
    (folder / "cases.json").write_text(json.dumps([GOOD | change for change, _ in VERDICTS]))
    output = strict.run("--cases", "cases.json", script=HERE / "refusals.nf").output
    verdicts = [line for line in output.splitlines() if line.startswith("VERDICT")]
    for verdict, (_, expected) in zip(verdicts, VERDICTS, strict=True):
        assert expected in verdict


def test_the_stubs_run_from_a_git_url(strict, folder):
    clone, bare = folder.parent / "clone", folder.parent / "netmarker.git"
    shutil.copytree(strict.root / "nextflow", clone / "nextflow")
    shutil.copytree(folder / "data", clone / "test-data")
    shutil.copy(strict.root / "nextflow.config", clone)
    git = ["git", "-C", clone, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for command in ("init -b main", "add .", "commit -m pipeline", f"clone --bare . {bare}"):
        subprocess.run([*git, *command.split()], check=True, capture_output=True)
    strict.without_containers()
    strict.environment["NXF_OFFLINE"] = "false"

    # There are only eight splits to share out, and plain correlations need no glasso-fit.
    arguments = ["-profile", "test", "-stub", "--outdir", "out", "--shards", "9", "--association", "pearson"]
    done = strict.run(*arguments, script=f"file://{bare}").tasks("COMPLETED")
    assert sum("PERM_DIFFNET_SHARD" in name for name in done) == 9
    assert sum("L1_CLASSIFY_SHARD" in name for name in done) == 8
    assert not any("GLASSO_FIT" in name for name in done)
    assert (folder / "out/report/study/report.html").exists()


def test_a_larger_study_asks_for_more_memory_and_time(oldest, folder):
    oldest.without_containers()
    sizes = 'echo \'{"samples": 1000, "features": 8000}\' > study/omics-prep.json'
    config = f"""
    trace {{ fields = 'name,status,memory,time'; raw = true }}
    executor {{ memory = 500.GB; cpus = 32 }}
    process {{ resourceLimits = [cpus: 4]; withName: OMICS_PREP {{ afterScript = {json.dumps(sizes)} }} }}
    """

    def asked(*options):
        study = ["--matrix", "data/matrix.tsv", "--case", "case", "--outdir", "out", "--method", "both"]
        trace = oldest.run("-stub", *study, *options, config=config).trace
        return {
            re.sub(r".*:| .*", "", t["name"]): (int(t["memory"]) / 1e9, int(t["time"]) / 3.6e6) for t in trace
        }

    narrowed, whole = asked("--cv", 5), asked("--network_features", "all", "--shards", 2)
    assert narrowed["OMICS_PREP"][0] < narrowed["DE_TEST"][0] < narrowed["PERM_DIFFNET"][0] < 4
    # glasso-fit itself refuses to start with under 26 bytes for each pair, and each thread takes 32 more.
    assert whole["GLASSO_FIT_SHARD"][0] > (26 + 4 * 32) * 8000**2 / 1e9
    assert whole["PERM_DIFFNET_SHARD"][1] > whole["PERM_DIFFNET"][1] > narrowed["PERM_DIFFNET"][1]
    assert narrowed["NETMARKER_JDINAC"][1] > 4 * whole["NETMARKER_JDINAC"][1]


def test_each_module_stands_alone_with_the_input_of_its_nf_test(strict, folder):
    """Under Docker with no user option, and with another registry configured, as in nf-core's pipelines."""
    runs = {}
    for path in sorted(strict.root.glob("nextflow/modules/*/tests/main.nf.test")):
        text, module = path.read_text(), path.parents[1].name
        setup = re.findall(r'run\("(\w+)"(?:, alias: "(\w+)")?\).*?input\[0\] = (.*?)\n', text, re.DOTALL)
        own = (module.upper(), "", re.findall(r"input\[0\] = (.*)", text)[-1])
        runs |= {alias or name: (name, given) for name, alias, given in [*setup, own]}
        shutil.copytree(path.parents[1], folder / module)
    lines = [f"include {{ {name} as {alias} }} from './{name.lower()}'" for alias, (name, _) in runs.items()]
    lines += ["workflow {", *(f"{alias}({given})" for alias, (_, given) in runs.items())]
    lines += [
        "channel.topic('versions').map { yml -> yml.text }.collectFile(name: 'all.yml', storeDir: '.')",
        "}",
    ]
    (folder / "main.nf").write_text("\n".join(lines))
    strict.as_docker()
    run = strict.run(
        script="main.nf", config="docker.enabled = true\ndocker.registry = 'registry.example.org'"
    )
    assert run.tasks("COMPLETED") == sorted(f"{alias} (test)" for alias in runs)
    assert (folder / "all.yml").read_text().count(f"netmarker: {__version__}") == len(runs)


def test_another_pipeline_can_include_modules_and_a_subworkflow(oldest, folder):
    oldest.as_docker()
    config = f"""
    docker.enabled = true
    process {{
        withName: '.*' {{ container = '{oldest.image}' }}
        withName: DIFFNET_SIMULATE {{ ext.args = '--n-per-group 30' }}
        withName: OMICS_PREP {{ ext.prefix = 'joined' }}
    }}
    """
    output = oldest.run(script=HERE / "reuse.nf", config=config).output
    assert "theirs: joined has 12 features" in output
    assert "theirs: 60 predictions" in output


def test_nf_cores_lint_misses_only_the_public_package_and_images(strict, folder):
    submissions.main(folder)
    modules, remote = folder / "nf-core-modules", folder.parent / "nf-core/modules.git"
    # The linter wants a clone of nf-core's repository. This one has empty schemas in place of theirs.
    (modules / ".nf-core.yml").write_text("repository_type: modules\norg_path: nf-core\n")
    for name in ("meta", "environment"):
        (modules / f"modules/{name}-schema.json").write_text("{}")
    (modules / "tests/config").mkdir(parents=True)
    git = ["git", "-C", modules, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for command in ("init -b master", "add .", "commit -m modules", f"clone --bare . {remote}"):
        subprocess.run([*git, *command.split()], check=True, capture_output=True)

    *offline, engine = strict.launcher
    linter = [*offline, strict.cache / "nf-core-4.2.1/bin/nf-core", "--hide-progress", "modules"]
    settings = {"PATH": f"{engine.parent}{os.pathsep}{os.environ['PATH']}", "NFCORE_NO_VERSION_CHECK": "1"}
    settings |= dict.fromkeys(["XDG_CONFIG_HOME", "XDG_CACHE_HOME"], str(folder.parent)) | {"COLUMNS": "300"}
    command = [*linter, "--git-remote", f"file://{remote}", "lint", "--all"]
    done = subprocess.run(
        command, cwd=modules, env=strict.environment | settings, capture_output=True, text=True
    )
    found = Counter(re.findall(r"│ netmarker/\w+ +│ [^│]+│ (\w+):", done.stdout + done.stderr))
    # The tags are looked up with a later Nextflow than the tests have.
    checks = [
        "bioconda_version",
        "docker_tag",
        "singularity_tag",
        *["container_links"] * (not BIOCONTAINERS["docker"]),
    ]
    assert found == dict.fromkeys(checks, len(COMMANDS)), done.stdout + done.stderr
