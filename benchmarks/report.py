"""CPU time and size of the report, for the demo's study and for one of 2,000 features."""

import resource
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from netmarker.results.record import read_record

NETMARKER = Path(sys.executable).with_name("netmarker")
DEMO = Path(__file__).parents[1] / "test-data"


def run(*arguments: object) -> float:
    """The CPU seconds of one command."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([NETMARKER, *map(str, arguments), "--threads", "1", "--quiet"], check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(name: str, data: Path, out: Path, *settings: object) -> None:
    study = ["--matrix", data / "matrix.tsv", "--samples", data / "samples.tsv"]
    test = ["--test-matrix", data / "test-matrix.tsv", "--test-samples", data / "test-samples.tsv"]
    run("indeed", *study, *test, "--case", "case", *settings, "--no-report", "--out", out)
    seconds = run("diffnet-report", "--results", out, *study, "--out", out)
    record = read_record(out / "perm-diffnet.json")
    sizes = [(out / file).stat().st_size / 1e6 for file in ("report.html", "report.pdf", "results.xlsx")]
    cells = [name, f"{len(record['features']):,}", f"{record['edges']:,}", f"{seconds:.1f}"]
    print("|", " | ".join([*cells, *(f"{size:.1f}" for size in sizes)]), "|", flush=True)


def main() -> None:
    print("| study | features | edges | CPU seconds | page, MB | PDF, MB | workbook, MB |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    with TemporaryDirectory() as scratch:
        large = Path(scratch, "large")
        measure("demo", DEMO, Path(scratch, "demo"), "--top", 15)
        run(
            "diffnet-simulate",
            "--scenario",
            "rewired",
            "--n-features",
            2000,
            "--n-per-group",
            100,
            "--out",
            large,
        )
        measure("simulated", large, large / "results", "--lambda", 0.22, "--permutations", 40)


if __name__ == "__main__":
    main()
