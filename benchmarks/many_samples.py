"""How both chains grow with the samples, up to the size of a single-cell study."""

import tempfile
from pathlib import Path

from benchmarks.runs import netmarker, record, simulated

FEATURES = 50


def main() -> None:
    print(
        "| chain | samples | CPU, s | times the row above | memory, MB | test AUC |\n|---" + "|--:" * 5 + "|"
    )
    for chain, scenario in ("indeed", "rewired"), ("jdinac", "jdinac-2"):
        before = None
        for samples in 500, 5000, 50_000:
            with tempfile.TemporaryDirectory() as scratch:
                study, out = simulated(Path(scratch), scenario, FEATURES, samples // 2), Path(scratch, "out")
                used = netmarker(chain, *study, "--out", out)
                growth = f"{used.seconds / before:.1f}" if before else ""
                auc = record(out)["test"]["auc"]
                cells = f"{used.seconds:.1f} | {growth} | {used.megabytes:,.0f} | {auc:.3f}"
                print(f"| `netmarker {chain}` | {samples:,} | {cells} |", flush=True)
                before = used.seconds


if __name__ == "__main__":
    main()
