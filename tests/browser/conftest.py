"""The report's page in headless Chromium and Firefox. CHROMIUM and FIREFOX may name the programs."""

import os
import shutil

import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

NAMES = {
    "F31": "<img src=x onerror=alert(1)>",
    "F32": "</script><script>alert(2)",
    "F33": "a&b $x_1$",
    "F01": "AR",
    "F02": "PARP1",
    "F03": "EDNRB",
    "F04": "RB1",
    "F05": "Fusobacterium_nucleatum",
    "F06": "1,6-anhydro sugar",
    "F07": "=1+1",
    "F08": "遺伝子",
}
NO_OUTSIDE_CALLS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="session")
def names():
    return NAMES


@pytest.fixture(scope="session")
def results(tmp_path_factory, cli, test_data):
    """Both methods' results on the demo's study, and their report with and without values."""
    folder = tmp_path_factory.mktemp("report")
    study = {"matrix": test_data / "matrix.tsv", "samples": test_data / "samples.tsv"}
    test = {f"test_{name}": test_data / f"test-{name}.tsv" for name in study}
    pd.Series(NAMES, name="name").rename_axis("id").to_csv(folder / "names.tsv", sep="\t")
    (folder / "sets.gmt").write_text("My pathway\t-\t" + "\t".join(f"F{i}" for i in range(28, 38)) + "\n")
    options = study | {"case": "case", "no_report": True}
    cli("indeed", **options, **test, sets=folder / "sets.gmt", permutations=200, out=folder / "indeed")
    cli("jdinac", **options, splits=10, out=folder / "jdinac")
    shown = {"results": [folder / "indeed", folder / "jdinac"], "annotations": folder / "names.tsv"}
    cli("diffnet-report", **shown, **study, out=folder)
    cli("diffnet-report", **shown, **study, no_values=True, out=folder / "private")
    return folder


@pytest.fixture(scope="session")
def large(tmp_path_factory, cli):
    """A study with 8,385 edges, 129 for each feature."""
    folder = tmp_path_factory.mktemp("large")
    cli("diffnet-simulate", n_features=130, n_per_group=20, out=folder)
    study = {"matrix": folder / "matrix.tsv", "samples": folder / "samples.tsv"}
    cli("perm-diffnet", **study, case="case", association="pearson", permutations=19, out=folder)
    cli("diffnet-report", results=folder, **study, out=folder)
    return folder


@pytest.fixture(scope="session")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="session")
def engines():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session", params=["chromium", "firefox-esr"])
def browser(request, engines, downloads):
    variable = request.param.removesuffix("-esr").upper()
    program = shutil.which(os.environ.get(variable, request.param))
    assert program, f"Install {request.param}, or set {variable} to its path."
    if request.param == "chromium":
        return engines.chromium.launch(
            executable_path=program, downloads_path=downloads, args=NO_OUTSIDE_CALLS
        )
    # This channel drives an ordinary Firefox, through WebDriver BiDi.
    # It loses track of a page that Back takes from memory, so none is kept there.
    return engines.firefox.launch(
        executable_path=program,
        channel="moz-firefox",
        downloads_path=downloads,
        firefox_user_prefs={"browser.sessionhistory.max_total_viewers": 0},
    )


@pytest.fixture
def visit(browser):
    """Open a folder's page. Any request, dialog, error or warning fails the test."""
    contexts, faults = [], []

    def open_page(folder, scripts=True, **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.set_default_timeout(10_000)
        local = (folder.as_uri(), "data:", "blob:", "about:")
        page.on("request", lambda sent: sent.url.startswith(local) or faults.append(sent.url))
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.goto((folder / "report.html").as_uri())
        if scripts:
            page.wait_for_selector("html.ready")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(visit, results):
    return visit(results)


@pytest.fixture
def edges(results, table):
    return table(results / "indeed/edges.tsv")


@pytest.fixture(scope="session")
def column():
    return lambda listing, number: listing.locator(f"tbody td:nth-child({number})").all_text_contents()


@pytest.fixture
def saved(downloads):
    """The bytes of the file that a click saves. Firefox reports no event for it, so the folder is watched."""

    def click(control):
        before = set(downloads.iterdir())
        control.click()
        for _ in range(100):
            control.page.wait_for_timeout(100)
            new = list(set(downloads.iterdir()) - before)
            if len(new) == 1 and new[0].suffix not in (".part", ".crdownload") and new[0].stat().st_size:
                return new[0].read_bytes()
        pytest.fail("Nothing was saved.")

    return click
