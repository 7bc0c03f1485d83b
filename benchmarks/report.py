"""CPU time and size of the report, for the demo's study and for one of 2,000 features."""

import shutil
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from benchmarks.runs import cohorts, netmarker, record, simulated

NO_OUTSIDE_CALLS = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
DEMO = Path(__file__).parents[1] / "test-data"


def in_browser(page: Path) -> list[str]:
    """Seconds until the page can be used, and for the first search of its edges."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=NO_OUTSIDE_CALLS)
        tab = browser.new_context(offline=True).new_page()
        start = time.perf_counter()
        tab.goto(page.as_uri())
        tab.wait_for_selector("html.ready")
        opened = time.perf_counter()
        tab.locator("#table-edges").get_by_label("Search table").fill("F0011")
        return [f"{opened - start:.1f}", f"{time.perf_counter() - opened:.2f}"]


def row(name: str, study: list[object], out: Path, *settings: object) -> None:
    netmarker("indeed", *study, *settings, "--no-report", "--out", out)
    seconds = netmarker("diffnet-report", "--results", out, *study[:2], "--out", out).seconds
    network = record(out, "perm-diffnet")
    sizes = [(out / file).stat().st_size / 1e6 for file in ("report.html", "report.pdf", "results.xlsx")]
    cells = [name, f"{len(network['features']):,}", f"{network['edges']:,}", f"{seconds:.1f}"]
    print(
        "|",
        " | ".join([*cells, *(f"{size:.1f}" for size in sizes), *in_browser(out / "report.html")]),
        "|",
        flush=True,
    )


def main() -> None:
    print("| study | features | edges | CPU, s | page, MB | PDF, MB | workbook, MB | opens, s | filters, s |")
    print("|---|" + "--:|" * 8)
    with TemporaryDirectory() as scratch:
        row("demo", cohorts(DEMO), Path(scratch, "demo"), "--case", "case", "--top", 15)
        large = simulated(Path(scratch), "rewired", 2000, 100)
        row("simulated", large, Path(scratch, "large"), "--lambda", 0.22, "--permutations", 40)


if __name__ == "__main__":
    main()
