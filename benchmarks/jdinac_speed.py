"""JDINAC beside the paper's procedure in R, at the sizes of its Table 3: 100 + 100 samples, one core.

Usage: python -m benchmarks.jdinac_speed

R runs with two grids: KernSmooth's default of 51 x 51, and the 10 x 10 that is the least in the authors'
script. It fits all 20 splits at 100 features on the default grid; elsewhere 2, whose time is scaled up.
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.runs import measure, netmarker, simulated

SPLITS = 20
# Reading, densities, models, predictions and the result files' bytes, with Python's start left out.
ANALYSIS = """
import sys, time
from pathlib import Path
import netmarker as nm
import netmarker.api.functions, netmarker.chains.jdinac, sklearn.metrics

start, paths = time.process_time(), [Path(sys.argv[1], name + ".tsv") for name in sys.argv[2:]]
result = nm.run_jdinac(*paths[:2], test_matrix=paths[2], test_samples=paths[3], case="case", threads=1)
files = [step.files for step in result.steps]
print(time.process_time() - start)
"""


def peer_seconds(folder: Path, features: int, points: int) -> float:
    """R's time for all splits, without its start."""
    splits = SPLITS if (features, points) == (100, 51) else 2
    script = Path(__file__).with_name("jdinac_baseline.R")
    return float(measure("Rscript", script, folder, splits, points).output.split()[1]) * SPLITS / splits


def own_seconds(folder: Path, study: list[object]) -> list[float]:
    files, line = (
        ("matrix", "samples", "test-matrix", "test-samples"),
        ("jdinac", *study, "--out", folder / "out"),
    )
    analysis = float(measure(sys.executable, "-c", ANALYSIS, folder, *files).output)
    return [analysis, netmarker(*line, "--no-report").seconds, netmarker(*line).seconds]


def main() -> None:
    print(
        "| features | R's grid | R | analysis alone | command, `--no-report` | command |\n" + "|---" * 6 + "|"
    )
    for features in (100, 80, 60, 40):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            ours = own_seconds(folder, simulated(folder, "jdinac-2", features, 100))
            for points in (51, 10):
                peer = peer_seconds(folder, features, points)
                cells = " | ".join(f"{seconds:.1f} s, {peer / seconds:.0f}×" for seconds in ours)
                print(f"| {features} | {points} × {points} | {peer:.0f} s | {cells} |", flush=True)


if __name__ == "__main__":
    main()
