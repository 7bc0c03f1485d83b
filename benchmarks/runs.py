"""The commands as the benchmarks run them: each in a fresh process, by default on one thread."""

import json
import os
import subprocess
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Usage:
    seconds: float
    megabytes: float
    output: str


# A process inherits its parent's peak memory, so a small one has to start the program.
_LAUNCH = """
import os, sys
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print(f"\\n{usage.ru_utime + usage.ru_stime} {usage.ru_maxrss / 1024}", end="")
sys.exit(status != 0)
"""


def measure(*command: object) -> Usage:
    """A program's CPU time, peak resident memory (on Linux) and standard output."""
    serial = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    line = [sys.executable, "-c", _LAUNCH, *map(str, command)]
    done = subprocess.run(line, env=serial, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode:
        raise SystemExit(f"This failed: {command}")
    output, _, used = done.stdout.rpartition("\n")
    return Usage(*map(float, used.split()), output)


def netmarker(*arguments: object, threads: int = 1) -> Usage:
    return measure(Path(sys.executable).with_name("netmarker"), *arguments, "--threads", threads, "--quiet")


def cohorts(folder: Path, matrix: str = "matrix.tsv", samples: str = "samples.tsv") -> list[object]:
    """The options for a folder's training and test cohorts."""
    files = {"matrix": matrix, "samples": samples}
    return [
        f"--{prefix}{key}={folder / (prefix + name)}"
        for prefix in ("", "test-")
        for key, name in files.items()
    ]


def training(folder: Path, matrix: str = "matrix.tsv.gz") -> list[object]:
    return cohorts(folder, matrix)[:2]


def simulated(folder: Path, scenario: str, features: int, per_group: int) -> list[object]:
    """Write a study, and give the options that name it."""
    sizes = ("--n-features", features, "--n-per-group", per_group)
    netmarker("diffnet-simulate", "--scenario", scenario, *sizes, "--seed", 1000, "--out", folder)
    return [*cohorts(folder), "--case", "case"]


def print_table(header: Sequence[object], rows: Iterable[Iterable[object]]) -> None:
    """With an empty line on each side, so that it never joins another."""
    lines = (f"| {' | '.join(map(str, row))} |" for row in [header, ["---"] * len(header), *rows])
    print("", *lines, "", sep="\n", flush=True)


def record(out: Path, executable: str = "l1-classify") -> dict:
    return json.loads((out / f"{executable}.json").read_text())
