"""How the time and memory of netmarker jdinac grow, and whether screening keeps the planted pairs.

Usage: python -m benchmarks.jdinac_scale
"""

import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.runs import netmarker, record, simulated

STUDIES = [("null", 200, 100), ("jdinac-2", 200, 100), ("jdinac-2", 2000, 100), ("jdinac-2", 200, 1000)]


def main() -> None:
    print(
        "| scenario | features | samples | CPU, s | memory, MB | edges | of them planted | planted pairs "
        "| planted among the 10 heaviest | test AUC |\n" + "|---" * 10 + "|"
    )
    for scenario, features, per_group in STUDIES:
        with tempfile.TemporaryDirectory() as name:
            folder, out = Path(name), Path(name, "out")
            usage = netmarker("jdinac", *simulated(folder, scenario, features, per_group), "--out", out)
            found, truth = record(out), pd.read_csv(folder / "truth.tsv", sep="\t")
            edges = pd.read_csv(out / "pair-edges.tsv", sep="\t")[: found["edges"]]
            print(
                f"| {scenario} | {features:,} | {2 * per_group:,} | {usage.seconds:.0f} | "
                f"{usage.megabytes:.0f} | {len(edges)} | {len(edges.merge(truth))} | {len(truth)} | "
                f"{len(edges[:10].merge(truth))} | {found['test']['auc']:.2f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
