"""Threads fit in memory, a long run is announced, and what cannot fit is refused at once."""

import itertools

import numpy as np
import pytest

from netmarker import resources
from netmarker.parallel import Workers
from netmarker.resources import MB


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """Stand-ins for the kernel's files, for a process that has no memory yet."""
    monkeypatch.setattr(resources, "_PROC", tmp_path)
    monkeypatch.setattr(resources, "_CGROUPS", tmp_path)

    def write(files, **slurm):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")
        for name, value in slurm.items():
            monkeypatch.setenv(f"SLURM_{name}", str(value))

    return write


@pytest.mark.parametrize(
    ("files", "slurm"),
    [
        ({"cgroup": "0::/", "memory.max": 500 * MB}, {}),
        ({"cgroup": "0::/job/step", "job/step/memory.max": "max", "job/memory.max": 500 * MB}, {}),
        ({"cgroup": "5:cpu:/a\n4:memory:/docker/1\n0::/", "memory/memory.limit_in_bytes": 500 * MB}, {}),
        ({"cgroup": "0::/", "memory.max": 900 * MB}, {"MEM_PER_NODE": 500}),
        ({}, {"MEM_PER_CPU": 125, "CPUS_PER_TASK": 4}),
    ],
)
def test_the_tightest_limit_bounds_the_threads(machine, files, slurm):
    machine(files, **slurm)
    assert resources.free_memory() == 500 * MB
    assert [Workers(32).within(each * MB).threads for each in (10, 100, 1000)] == [32, 4, 1]


@pytest.mark.parametrize(
    ("files", "slurm", "cores"),
    [
        ({}, {"CPUS_PER_TASK": 3}, 3),
        ({"cgroup": "0::/a/b", "a/b/cpu.max": "max 100000", "a/cpu.max": "150000 100000"}, {}, 2),
        (
            {"cgroup": "3:cpu,cpuacct:/", "cpu/cpu.cfs_quota_us": 400000, "cpu/cpu.cfs_period_us": 100000},
            {},
            4,
        ),
        ({"cgroup": "3:cpu:/", "cpu/cpu.cfs_quota_us": -1, "cpu/cpu.cfs_period_us": 100000}, {}, 64),
    ],
)
def test_the_tightest_limit_bounds_the_cores(machine, monkeypatch, files, slurm, cores):
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(64), raising=False)
    machine(files, **slurm)
    assert resources.cores() == cores


@pytest.fixture
def wide(write_study):
    values = np.random.default_rng(0).normal(size=(120, 1500))
    return write_study(values, group=np.repeat(["case", "control"], 60)) | {"case": "case"}


def stop(*_, **__):
    raise KeyboardInterrupt


def test_a_network_runs_on_the_threads_that_fit(cli, machine, wide, monkeypatch, tmp_path):
    machine({}, MEM_PER_NODE=400)
    used = []
    monkeypatch.setattr(Workers, "map", lambda workers, *_: used.append(workers.threads) or stop())
    cli("perm-diffnet", **wide, lambda_=0.5, threads=32, out=tmp_path / "out", status=130)
    assert used == [4]


@pytest.mark.parametrize("command", ["indeed", "glasso-fit"])
def test_networks_that_cannot_fit_are_refused(cli, machine, wide, tmp_path, command):
    machine({}, MEM_PER_NODE=50)
    said = cli(command, **wide, threads=1, out=tmp_path / "out", status=2)
    assert "1,500 features need at least" in said
    assert "--top-variable 950 or fewer" in said
    assert "threads" not in said


@pytest.mark.parametrize(
    ("command", "first_step", "forecast"),
    [
        (
            "indeed",
            "chains.indeed.choose_penalty",
            "Networks of 1,500 features will take very roughly 3.5 h.",
        ),
        (
            "jdinac",
            "steps.kde_pairs.estimate_densities",
            "1,500 features in 120 samples will take very roughly 96 s.",
        ),
    ],
)
def test_a_long_run_is_announced_before_it_starts(
    cli, wide, monkeypatch, tmp_path, command, first_step, forecast
):
    clock = itertools.count(0, 0.5)
    monkeypatch.setattr("netmarker.steps.forecast.thread_time", lambda: next(clock))
    monkeypatch.setattr(f"netmarker.{first_step}", stop)
    said = cli(command, **wide, threads=1, out=tmp_path / "out", status=130)
    assert forecast in said
    assert "--top-variable" in said


def test_one_thread_is_not_told_to_use_fewer(cli, wide, monkeypatch, tmp_path):
    def run_out(*_, **__):
        raise MemoryError

    monkeypatch.setattr("netmarker.chains.indeed.network_data", run_out)
    assert "threads" not in cli("indeed", **wide, threads=1, out=tmp_path / "out", status=1)
