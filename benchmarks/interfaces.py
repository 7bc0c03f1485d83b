"""Every executable, both chains and the Python API, on a small study and on two larger ones."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.runs import measure, netmarker, simulated

SIZES = ((50, 200), (500, 200), (50, 2000))
REPORTED = (
    "study-qc",
    "de-test",
    "glasso-fit",
    "perm-diffnet",
    "rewire-scan",
    "set-diffnet",
    "activity-score",
    "l1-classify",
)
API = """
import sys
import netmarker as nm

files = dict(zip(("matrix", "samples", "test_matrix", "test_samples"), sys.argv[2:], strict=True))
getattr(nm, sys.argv[1])(**files, case="case", threads=1, quiet=True)
"""


def timings(folder: Path, features: int, samples: int) -> Iterator[tuple[str, float]]:
    study = simulated(folder, "rewired", features, samples // 2)
    files = [str(option).partition("=")[2] for option in study[:4]]
    training, steps, other = [*study[:2], "--case", "case"], folder / "steps", folder / "other"
    netmarker("de-test", "--matrix", files[2], "--samples", files[3], "--case", "case", "--out", other)
    ranking = ["--ranking", steps / "ranking.tsv"]
    commands = {
        "omics-prep": study[:2],
        "study-qc": training,
        "de-test": training,
        "glasso-fit": training,
        "perm-diffnet": [*training, "--fit", steps / "glasso-fit.json"],
        "rewire-scan": training,
        "set-diffnet": training,
        "activity-score": ["--edges", steps / "edges.tsv", "--pvalues", steps / "de.tsv"],
        "l1-classify": [*study, *ranking],
        "survival-eval": [*study[:4], *ranking, "--time", "time", "--event", "event"],
        "cohort-meta": ["--results", steps, "--results", other],
        "kde-pairs": training,
        "l1-classify --densities": [folder / "kde-pairs/densities.npz", *study],
        "diffnet-report": ["--results", steps, *study[:2]],
        "diffnet-simulate": ["--n-features", features, "--n-per-group", samples // 2],
        "indeed": study,
        "jdinac": study,
    }
    for name, options in commands.items():
        out = steps if name in REPORTED else folder / name
        used = netmarker(*name.split(), *options, "--out", out)
        yield f"netmarker {name}" if name in ("indeed", "jdinac") else name, used.seconds
    for name in ("run_indeed", "run_jdinac"):
        yield f"nm.{name}", measure(sys.executable, "-c", API, name, *files).seconds


def main() -> None:
    columns = []
    for size in SIZES:
        with tempfile.TemporaryDirectory() as scratch:
            columns.append(dict(timings(Path(scratch), *size)))
    titles = [f"{features} features, {samples:,} samples" for features, samples in SIZES]
    print("| command |", " | ".join(titles), "|\n|---" + "|--:" * len(SIZES) + "|")
    for name in columns[0]:
        print(f"| `{name}` |", " | ".join(f"{column[name]:.1f}" for column in columns), "|")


if __name__ == "__main__":
    main()
