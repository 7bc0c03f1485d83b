"""Drives real Nextflow engines, with tasks in the suite image. Run by `make test-nextflow`."""

import csv
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from generators import IMAGE as DEFAULT_IMAGE

ROOT = Path(__file__).parents[2]
CACHE = Path(
    os.environ.get("NETMARKER_CACHE")
    or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "netmarker")
)
CONTAINER_ENGINE = os.environ.get("CONTAINER_ENGINE") or ("docker" if shutil.which("docker") else "podman")
IMAGE = os.environ.get("NETMARKER_IMAGE", DEFAULT_IMAGE)
# The newer engine is set to behave as Nextflow does from 26.04 on.
ENGINES = {
    "oldest": ("24.10.0", {}),
    "strict": ("25.04.0", {"NXF_SYNTAX_PARSER": "v2", "NXF_DISABLE_PARAMS_TYPE_DETECTION": "true"}),
}
STUDY = {"matrix.tsv", "samples.tsv", "test-matrix.tsv", "test-samples.tsv"}
LOOPBACK_ONLY = ["unshare", "-n", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
OFFLINE_TASKS = """
// The strict parser of 25.04.0 knows only the names of the profiles in the last file that it read.
profiles { test {}; podman {}; docker {} }
podman.runOptions = '--network none --pull=never'
docker.runOptions = '--network none --pull=never'
"""


@dataclass
class Run:
    output: str
    trace: list[dict[str, str]]

    def tasks(self, state):
        return sorted(task["name"] for task in self.trace if task["status"] == state)


class Nextflow:
    """An engine, started in one launch folder."""

    root = ROOT
    profile = CONTAINER_ENGINE
    image = IMAGE
    cache = CACHE

    def __init__(self, engine, folder):
        version, settings = ENGINES[engine]
        self.folder = folder
        self.launcher = [*LOOPBACK_ONLY * (os.geteuid() == 0), CACHE / f"nextflow-{version}" / "nextflow"]
        self.environment = {
            **os.environ,
            **settings,
            "NXF_OFFLINE": "true",
            "NXF_ANSI_LOG": "false",
            "NXF_HOME": str(folder / ".home"),
            "LC_ALL": "C.UTF-8",
        }

    def without_containers(self):
        """Let tasks find the executables of this Python environment."""
        self.environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

    def start(self, *arguments):
        return subprocess.Popen(
            [*self.launcher, *map(str, arguments)],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            start_new_session=True,
        )

    def start_run(self, *arguments, script=ROOT, config=""):
        (self.folder / "test.config").write_text(OFFLINE_TASKS + config)
        (self.folder / "trace.tsv").unlink(missing_ok=True)
        return self.start("run", script, "-c", "test.config", "-with-trace", "trace.tsv", *arguments)

    def run(self, *arguments, fails=False, **how):
        process = self.start_run(*arguments, **how)
        try:
            output, _ = process.communicate(timeout=1800)
        finally:
            process.terminate()
        assert bool(process.returncode) == fails, output
        trace = self.folder / "trace.tsv"
        rows = list(csv.DictReader(trace.read_text().splitlines(), delimiter="\t")) if trace.exists() else []
        return Run(output, rows)

    def in_image(self, *command):
        """Run a command in the suite image, in the launch folder."""
        user = "0" if CONTAINER_ENGINE == "podman" else f"{os.getuid()}:{os.getgid()}"
        options = ["--rm", "--pull=never", "--network=none", f"--user={user}", f"-v={self.folder}:/data"]
        subprocess.run([CONTAINER_ENGINE, "run", *options, IMAGE, *map(str, command)], check=True)

    def assert_same_tables(self, ours, theirs, expected):
        """The pipeline's folder ``ours`` has the chain's files, with the same bytes in every table."""
        ours, theirs = (
            {path.name: path for path in (self.folder / each).iterdir()} for each in (ours, theirs)
        )
        assert set(expected) <= set(theirs)
        assert set(ours) == set(theirs)
        for name, path in theirs.items():
            if path.suffix in (".tsv", ".txt", ".graphml") or name in ("cv.json", "y-randomise.json"):
                assert ours[name].read_bytes() == path.read_bytes(), name

    def as_docker(self):
        """Use Nextflow's Docker support, with podman answering to that name if need be."""
        if CONTAINER_ENGINE == "podman":
            (self.folder.parent / "docker").symlink_to(shutil.which("podman"))
            self.environment["PATH"] = f"{self.folder.parent}{os.pathsep}{os.environ['PATH']}"


@pytest.fixture
def folder(tmp_path):
    path = tmp_path / "launch folder"
    shutil.copytree(ROOT / "test-data", path / "data", ignore=lambda _, names: set(names) - STUDY)
    return path


@pytest.fixture
def oldest(folder):
    return Nextflow("oldest", folder)


@pytest.fixture
def strict(folder):
    return Nextflow("strict", folder)
