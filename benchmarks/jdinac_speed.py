"""JDINAC beside the paper's procedure in R, at the sizes of its Table 3: 100 + 100 samples, one core.

Usage: python -m benchmarks.jdinac_speed

R runs with two grids: KernSmooth's default of 51 x 51, and the 10 x 10 that is the least in the authors'
script. At 100 features it fits all 20 splits; on smaller studies it fits 2, and their time is scaled up.
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.jdinac_runs import figures, measure, netmarker, simulated

SPLITS = 20
# Reading, densities, models, predictions and the result files' bytes, with Python's start left out.
ANALYSIS = """
import sys, time
from pathlib import Path
from netmarker.chains.inputs import Files, read_inputs
from netmarker.chains.jdinac import JdinacSettings, run_jdinac
from netmarker.settings import Design, Layout, Recipe

start, paths = time.process_time(), [Path(sys.argv[1], name + ".tsv") for name in sys.argv[2:]]
files = Files(*paths[:2], None, *paths[2:])
run_jdinac(read_inputs(files, Layout(), Recipe(), Design(case="case")), JdinacSettings())
print(time.process_time() - start)
"""


def main() -> None:
    print(
        "| features | R's grid | R, s | analysis, s | ratio | command, s | ratio | test error, R and ours |\n"
        + "|---" * 8
        + "|"
    )
    for features in (100, 80, 60, 40):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            study = simulated(folder, "jdinac-2", features, 100)
            command = netmarker("jdinac", *study, "--out", folder / "out").seconds
            files = ("matrix", "samples", "test-matrix", "test-samples")
            analysis = float(measure(sys.executable, "-c", ANALYSIS, folder, *files).output)
            ours = 1 - figures(folder / "out")["test"]["accuracy"]
            for points in (51, 10):
                splits = SPLITS if features == 100 else 2
                peer = measure(
                    "Rscript", Path(__file__).with_name("jdinac_baseline.R"), folder, splits, points
                )
                error, work = map(float, peer.output.split())
                scaled = work * SPLITS / splits
                whole = scaled + peer.seconds - work
                errors = f"{error:.1%}, {ours:.1%}" if splits == SPLITS else ""
                print(
                    f"| {features} | {points} | {scaled:.0f} | {analysis:.2f} | {scaled / analysis:.0f} | "
                    f"{command:.1f} | {whole / command:.0f} | {errors} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
