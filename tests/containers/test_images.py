"""The built images, under the harshest settings that a cluster imposes. Run by `make test-containers`."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pandas as pd
import pytest
from generators import IMAGE

from netmarker import __version__

ROOT = Path(__file__).parents[2]
ENGINE = os.environ.get("CONTAINER_ENGINE") or ("docker" if shutil.which("docker") else "podman")
SUITE = os.environ.get("NETMARKER_IMAGE", IMAGE)
EXECUTABLES = set(tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["scripts"]) - {"netmarker"}
CONFINED = ["--rm", "--pull=never", "--network=none", "--read-only", "--tmpfs=/tmp", "--user=54321:54321"]
CONFINED += ["--env=HOME=/nonexistent"]

STUDY = "--matrix study/matrix.tsv --samples study/samples.tsv"
COHORTS = f"{STUDY} --test-matrix study/test-matrix.tsv --test-samples study/test-samples.tsv"
STEPS = {
    "diffnet-simulate": "--n-features 12 --n-per-group 40 --out study",
    "study-qc": f"{STUDY} --out checks",
    "omics-prep": f"{STUDY} --top-variable 8 --out prepared",
    "de-test": f"{STUDY} --case case --out results",
    "glasso-fit": f"{STUDY} --case case --out results",
    "perm-diffnet": f"{STUDY} --case case --fit results/glasso-fit.json --permutations 50 --out results",
    "rewire-scan": f"{STUDY} --case case --permutations 50 --out results",
    "set-diffnet": f"{STUDY} --case case --permutations 50 --out results",
    "activity-score": "--edges results/edges.tsv --pvalues results/de.tsv --out results",
    "kde-pairs": f"{STUDY} --case case --splits 4 --out results",
    "l1-classify": f"{COHORTS} --case case --densities results/densities.npz --out results",
    "survival-eval": f"{COHORTS} --time time --event event --out survival",
    "cohort-meta": "--results results --results second --out meta",
    "diffnet-report": f"{STUDY} --results results --out report",
}


def image_of(executable):
    name, _, tag = SUITE.rpartition(":")
    return f"{name}-{executable}:{tag}"


def call(*command, folder=None):
    """A command's output, provided that it succeeds with no warning."""
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, ""), command
    return done.stdout


def inspect(image):
    return json.loads(call(ENGINE, "image", "inspect", image))[0]


def outside(executable, folder):
    call(Path(sys.executable).with_name(executable), *STEPS[executable].split(), "--quiet", folder=folder)


def assert_same_results(inside, expected):
    """The same files, with the same tables. Another build of a library may differ in the last digits."""
    names = sorted(path.relative_to(expected) for path in expected.rglob("*"))
    assert sorted(path.relative_to(inside) for path in inside.rglob("*")) == names
    tables = [name for name in names if name.suffix == ".tsv"]
    assert tables
    for name in tables:
        ours, theirs = (pd.read_csv(folder / name, sep="\t") for folder in (inside, expected))
        pd.testing.assert_frame_equal(ours, theirs, rtol=1e-4, atol=1e-8, obj=str(name))


@pytest.fixture
def folders(tmp_path):
    inside, expected = tmp_path / "inside", tmp_path / "outside"
    inside.mkdir()
    inside.chmod(0o777)
    expected.mkdir()
    return inside, expected


def test_each_executables_image_gives_the_results_of_outside(folders):
    assert set(STEPS) == EXECUTABLES
    inside, expected = folders
    for line in (
        "diffnet-simulate --n-features 12 --seed 9 --out other",
        "de-test --matrix other/test-matrix.tsv --samples other/test-samples.tsv --case case --out second",
    ):
        for folder in folders:
            call(Path(sys.executable).with_name("netmarker"), *line.split(), "--quiet", folder=folder)
    for executable, arguments in STEPS.items():
        call(
            ENGINE,
            "run",
            *CONFINED,
            f"-v={inside}:/data",
            image_of(executable),
            *arguments.split(),
            "--quiet",
        )
        outside(executable, expected)
    assert_same_results(inside, expected)
    assert (inside / "report/report.pdf").read_bytes().startswith(b"%PDF")


def test_the_images_share_all_layers_and_only_the_suite_has_no_entry_point():
    suite = inspect(SUITE)
    assert not suite["Config"].get("Entrypoint")
    assert suite["Config"]["Labels"]["org.opencontainers.image.version"] == __version__
    for executable in EXECUTABLES:
        image = inspect(image_of(executable))
        assert image["RootFS"] == suite["RootFS"]
        assert image["Config"]["Entrypoint"] == [executable]


def test_the_suite_has_bash_and_ps_and_a_writable_folder_but_no_compiler_and_no_root():
    script = """
    set -e
    ps -o pid= $$ >/dev/null
    pip check --no-cache-dir >/dev/null
    echo log >.command.log
    if command -v cc gcc cython; then exit 1; fi
    id -u
    """
    assert (
        call(ENGINE, "run", "--rm", "--pull=never", "--network=none", SUITE, "bash", "-c", script)
        == "10001\n"
    )


def test_the_label_names_the_licences_that_the_libraries_declare():
    probe = (
        "from importlib.metadata import distributions;"
        "print(*(each.metadata.get('License-Expression', '') for each in distributions()))"
    )
    declared = set(re.findall(r"[\w.-]+", call(ENGINE, "run", *CONFINED, SUITE, "python", "-c", probe)))
    named = inspect(SUITE)["Config"]["Labels"]["org.opencontainers.image.licenses"].split()
    assert "MPL-2.0" in declared
    assert declared - {"OR"} <= set(named)


def test_a_memory_limit_lowers_the_thread_count():
    probe = "from netmarker.parallel import Workers; print(Workers(32).within(100 * 2**20).threads)"
    assert 2 <= int(call(ENGINE, "run", *CONFINED, "--memory=600m", SUITE, "python", "-c", probe)) <= 5


def test_the_default_thread_count_follows_a_cpu_limit():
    probe = "from netmarker.resources import cores; print(cores())"
    limited, free = (
        int(call(ENGINE, "run", *CONFINED, *limit, SUITE, "python", "-c", probe))
        for limit in (["--cpus=1"], [])
    )
    assert limited == 1 < free


def test_the_suite_runs_under_apptainer(folders, tmp_path):
    inside, expected = folders
    # A folder image takes no time to compress, and no FUSE to mount.
    image = tmp_path / "image"
    subprocess.run([ROOT / "containers/build-sif", "--sandbox", image], check=True)
    confined = ["--no-privs", "--containall", f"--bind={inside}:/data", "--pwd=/data"]
    for executable in ("diffnet-simulate", "glasso-fit"):
        call("apptainer", "exec", *confined, image, executable, *STEPS[executable].split(), "--quiet")
        outside(executable, expected)
    shutil.rmtree(image)
    assert_same_results(inside, expected)
