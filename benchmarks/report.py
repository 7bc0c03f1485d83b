"""CPU time and size of the report, for the demo's study and for one of 2,000 features."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.runs import cohorts, netmarker, record, simulated

DEMO = Path(__file__).parents[1] / "test-data"


def row(name: str, study: list[object], out: Path, *settings: object) -> None:
    netmarker("indeed", *study, *settings, "--no-report", "--out", out)
    seconds = netmarker("diffnet-report", "--results", out, *study[:2], "--out", out).seconds
    network = record(out, "perm-diffnet")
    sizes = [(out / file).stat().st_size / 1e6 for file in ("report.html", "report.pdf", "results.xlsx")]
    cells = [name, f"{len(network['features']):,}", f"{network['edges']:,}", f"{seconds:.1f}"]
    print("|", " | ".join([*cells, *(f"{size:.1f}" for size in sizes)]), "|", flush=True)


def main() -> None:
    print("| study | features | edges | CPU seconds | page, MB | PDF, MB | workbook, MB |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    with TemporaryDirectory() as scratch:
        row("demo", cohorts(DEMO), Path(scratch, "demo"), "--case", "case", "--top", 15)
        large = simulated(Path(scratch), "rewired", 2000, 100)
        row("simulated", large, Path(scratch, "large"), "--lambda", 0.22, "--permutations", 40)


if __name__ == "__main__":
    main()
