"""The cores and the memory that this process may use, in a container or a Slurm job too."""

import math
import os
import resource
from contextlib import suppress
from pathlib import Path

MB = 2**20
_PROC, _CGROUPS = Path("/proc/self"), Path("/sys/fs/cgroup")
# Each thread reserves address space that it may never touch: a stack, a heap and a buffer for BLAS.
_RESERVED_BY_THREAD = 200 * MB


def cores() -> int:
    """The tightest of the processor affinity, a container's quota and Slurm's allocation."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quotas = _cgroup_limits("cpu", ["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"])
    limits = [math.ceil(quota / period) for quota, period in quotas if quota > 0]
    return min(usable, _slurm("CPUS_PER_TASK") or usable, *limits)


def free_memory(threads: int = 1) -> int:
    """The bytes that are left under the tightest limit, with this many threads running."""
    page, mapped, resident = os.sysconf("SC_PAGE_SIZE"), 0, 0
    with suppress(OSError):
        mapped, resident = (int(pages) * page for pages in (_PROC / "statm").read_text().split()[:2])
    job = _slurm("MEM_PER_NODE") or _slurm("MEM_PER_CPU") * (
        _slurm("CPUS_PER_TASK") or _slurm("CPUS_ON_NODE") or 1
    )
    limits = [os.sysconf("SC_PHYS_PAGES") * page, *([job * MB] if job else [])]
    limits += [size for (size,) in _cgroup_limits("memory", ["memory.max"], ["memory.limit_in_bytes"])]
    free, address_space = min(limits) - resident, resource.getrlimit(resource.RLIMIT_AS)[0]
    if address_space == resource.RLIM_INFINITY:
        return free
    return min(free, address_space - mapped - (threads - 1) * _RESERVED_BY_THREAD)


def _slurm(name: str) -> int:
    """A count, or megabytes. 0 stands for no limit, as it does in Slurm."""
    value = os.environ.get(f"SLURM_{name}", "")
    return int(value) if value.isdigit() else 0


def _cgroup_limits(controller: str, version_2: list[str], version_1: list[str]) -> list[list[int]]:
    """The numbers in these files, for this process's group and each ancestor that sets a limit."""
    limits = []
    with suppress(OSError):
        for line in (_PROC / "cgroup").read_text().splitlines():
            _, controllers, group = line.split(":", 2)
            if controllers and controller not in controllers.split(","):
                continue
            root, names = (controller, version_1) if controllers else ("", version_2)
            place = Path(group.lstrip("/"))
            for each in (place, *place.parents):
                with suppress(OSError, ValueError):
                    text = " ".join((_CGROUPS / root / each / name).read_text() for name in names)
                    limits.append([int(word) for word in text.split()])
    return limits
