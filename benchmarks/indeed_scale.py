"""How the time and memory of INDEED's steps grow, and a projection from shards to 20,000 genes."""

import argparse
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.runs import netmarker, print_table, record, simulated, training

PENALTY = 0.3
GENES = {500: 100, 1250: 20, 2500: 8, 5000: 4}
"""Each size of network, and how many permutations its shard has."""


def growth(out: Path) -> None:
    print("| step | features | samples | permutations | CPU, s | memory, MB |\n|---|---|---|---|---|---|")
    for features, per_group, permutations in [
        (100, 100, 1000),
        (1000, 100, 1000),
        (100, 1000, 1000),
        (100, 100, 10000),
    ]:
        options = ["--case", "case", "--lambda", 0.2, "--permutations", permutations, "--out", out]
        used = netmarker(
            "perm-diffnet", *simulated(out / "study", "rewired", features, per_group)[:2], *options
        )
        sizes = f"{features:,} | {2 * per_group:,} | {permutations:,}"
        print(f"| `perm-diffnet` | {sizes} | {used.seconds:.1f} | {used.megabytes:.0f} |", flush=True)
    study = [
        *simulated(out / "study", "rewired", 20_000, 100)[:2],
        "--case",
        "case",
        "--time",
        "time",
        "--event",
        "event",
    ]
    for test in ("welch", "logistic", "cox"):
        used = netmarker("de-test", *study, "--test", test, "--out", out)
        print(
            f"| `de-test --test {test}` | 20,000 | 200 | | {used.seconds:.1f} | {used.megabytes:.0f} |",
            flush=True,
        )


def transcriptome(folder: Path, out: Path) -> None:
    print("\n| genes | edges | CPU per permutation, s | memory on one thread, MB |\n|---|---|---|---|")
    study = [*training(folder), "--case", "high_risk", "--lambda", PENALTY, "--out", out]
    measured = []
    for genes, permutations in GENES.items():
        test = ["perm-diffnet", *study, "--top-variable", genes, "--permutations"]
        # The difference between two shards leaves out reading and the observed fit.
        short, long = (netmarker(*test, 2 * count, "--shard", "1/2") for count in (1, 1 + permutations))
        measured.append(((long.seconds - short.seconds) / permutations, long.megabytes))
        whole = netmarker(*test, 2, threads=2)
        edges = record(out, "perm-diffnet")["edges"]
        print(f"| {genes:,} | {edges:,} | {measured[-1][0]:.3g} | {long.megabytes:,.0f} |", flush=True)
    sizes, (seconds, megabytes) = np.array(list(GENES)), np.array(measured).T
    power = np.polyfit(np.log(sizes[1:]), np.log(seconds[1:]), 1)[0]
    each = seconds[-1] * (20_000 / sizes[-1]) ** power
    memory = np.polyval(np.polyfit(sizes**2.0, megabytes, 1), 20_000**2)
    print(f"\nAll {sizes[-1]:,} genes on two threads take {whole.megabytes:,.0f} MB.")
    print_table(
        ["genes", "time grows with the power", "s a permutation", "core-hours for 1,000", "GB a thread"],
        [["20,000", f"{power:.1f}", f"{each:,.0f}", f"{each / 3.6:,.0f}", f"{memory / 1024:.1f}"]],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    with tempfile.TemporaryDirectory() as scratch:
        growth(Path(scratch))
        transcriptome(data / "breast-survival-wide", Path(scratch))


if __name__ == "__main__":
    main()
