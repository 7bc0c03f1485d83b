"""The cores and the memory that this process may use, in a container or a Slurm job too."""

import os
import resource
from contextlib import suppress
from pathlib import Path

MB = 2**20
_PROC, _CGROUPS = Path("/proc/self"), Path("/sys/fs/cgroup")
# Each thread reserves address space that it may never touch: a stack, a heap and a buffer for BLAS.
_RESERVED_BY_THREAD = 200 * MB


def cores() -> int:
    from joblib import cpu_count

    return int(min(cpu_count(), _slurm("CPUS_PER_TASK") or cpu_count()))


def free_memory(threads: int = 1) -> int:
    """The bytes that are left under the tightest limit, with this many threads running."""
    page, mapped, resident = os.sysconf("SC_PAGE_SIZE"), 0, 0
    with suppress(OSError):
        mapped, resident = (int(pages) * page for pages in (_PROC / "statm").read_text().split()[:2])
    job = _slurm("MEM_PER_NODE") or _slurm("MEM_PER_CPU") * (
        _slurm("CPUS_PER_TASK") or _slurm("CPUS_ON_NODE") or 1
    )
    limits = [os.sysconf("SC_PHYS_PAGES") * page, *_cgroup_limits(), *([job * MB] if job else [])]
    free, address_space = min(limits) - resident, resource.getrlimit(resource.RLIMIT_AS)[0]
    if address_space == resource.RLIM_INFINITY:
        return free
    return min(free, address_space - mapped - (threads - 1) * _RESERVED_BY_THREAD)


def _slurm(name: str) -> int:
    """A count, or megabytes. 0 stands for no limit, as it does in Slurm."""
    value = os.environ.get(f"SLURM_{name}", "")
    return int(value) if value.isdigit() else 0


def _cgroup_limits() -> list[int]:
    """Those of this process's group and of its ancestors, in versions 2 and 1 of the interface."""
    limits = []
    with suppress(OSError):
        for line in (_PROC / "cgroup").read_text().splitlines():
            _, controllers, group = line.split(":", 2)
            if controllers and "memory" not in controllers.split(","):
                continue
            root, name = ("memory", "memory.limit_in_bytes") if controllers else ("", "memory.max")
            place = Path(group.lstrip("/"))
            for each in (place, *place.parents):
                with suppress(OSError, ValueError):
                    limits.append(int((_CGROUPS / root / each / name).read_text()))
    return limits
