"""Times by the clock: two threads beside one, and start-up."""

import sys
import tempfile
import timeit
from functools import partial
from pathlib import Path

from benchmarks.indeed_speed import permutation_test
from benchmarks.runs import measure, netmarker, print_table
from netmarker.cli.main import netmarker as suite


def quickest(*command: object) -> float:
    return min(timeit.repeat(partial(measure, *command), number=1, repeat=5))


def main(data: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        test, _ = permutation_test(data / "tcga-brca", Path(scratch))
        one, two = (timeit.timeit(partial(netmarker, *test, threads=count), number=1) for count in (1, 2))
    programs = [Path(sys.executable).with_name(name) for name in ["netmarker", *suite.commands]]
    slowest = max(quickest(program, "--help") for program in programs if program.exists())
    pandas = quickest(sys.executable, "-c", "import pandas")
    rows = [
        ("`perm-diffnet`, two threads", two, "one thread", one),
        ("the slowest executable's `--help`", slowest, "`import pandas`", pandas),
    ]
    print_table(
        ["work", "s", "beside", "s", "times as fast"],
        [
            (work, f"{ours:.3g}", peer, f"{theirs:.3g}", f"{theirs / ours:.3g}")
            for work, ours, peer, theirs in rows
        ],
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
