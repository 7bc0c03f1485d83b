"""The report's page in headless Chromium, which must be on the PATH or named by CHROMIUM."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

NAMES = {"F31": "<img src=x onerror=alert(1)>", "F32": "</script><script>alert(2)", "F33": "a&b $x_1$"}
NO_OUTSIDE_CALLS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def results(tmp_path_factory, cli, test_data):
    """Both methods' results on the demo's study, and their report."""
    folder = tmp_path_factory.mktemp("report")
    study = {"matrix": test_data / "matrix.tsv", "samples": test_data / "samples.tsv"}
    names = folder / "names.tsv"
    names.write_text("id\tname\n" + "".join(f"{key}\t{name}\n" for key, name in NAMES.items()))
    cli("indeed", **study, case="case", permutations=200, no_report=True, out=folder / "indeed")
    cli("jdinac", **study, case="case", splits=10, no_report=True, out=folder / "jdinac")
    cli(
        "diffnet-report",
        results=[folder / "indeed", folder / "jdinac"],
        **study,
        annotations=names,
        out=folder,
    )
    return folder


@pytest.fixture(scope="module")
def browser():
    program = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    assert program, "Install Chromium, or set CHROMIUM to its path."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=NO_OUTSIDE_CALLS)


@pytest.fixture
def page(request, browser, results):
    """The open page. Any request, dialog, error or warning fails the test."""
    context = browser.new_context(offline=True, **getattr(request, "param", {}))
    page, address, faults = context.new_page(), (results / "report.html").as_uri(), []
    page.on(
        "request", lambda sent: sent.url == address or sent.url.startswith("data:") or faults.append(sent.url)
    )
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.goto(address)
    yield page
    context.close()
    assert faults == []


@pytest.fixture
def edges(results, table):
    return table(results / "indeed/edges.tsv")


def column(listing, number):
    return listing.locator(f"tbody td:nth-child({number})").all_text_contents()


def in_graph(explorer, expression):
    return explorer.evaluate(f"({{ graph }}) => {expression}")


def test_a_column_sorts_all_rows_by_value_in_both_directions(page, results, table):
    listing, ranking = page.locator("#table-ranking"), table(results / "indeed/ranking.tsv")
    for ascending in (True, False):
        listing.get_by_role("button", name="Own p").click()
        assert column(listing, 3) == list(ranking.sort_values("p_value", ascending=ascending).feature[:10])
    listing.get_by_role("button", name="Id").click()
    assert column(listing, 3) == sorted(ranking.feature)[:10]


def test_search_finds_ids_and_names_beyond_the_first_rows(page):
    listing = page.locator("#table-ranking")
    listing.get_by_role("button", name="Show more").click()
    assert len(column(listing, 1)) == 40
    for typed, found in (("f60", ["F60"]), ("<IMG", [NAMES["F31"]]), ("f32", [NAMES["F32"]]), ("[(", [])):
        listing.get_by_role("searchbox").fill(typed)
        assert column(listing, 2) == found


def test_finding_a_feature_shows_its_neighbours(page, edges):
    explorer = page.locator("#explore-network")
    search = explorer.get_by_label("Find a feature")
    search.fill("f31")
    search.press("Enter")
    own = edges.query("p_value < 0.05 and (feature_a == 'F31' or feature_b == 'F31')")
    expected = {NAMES.get(feature, feature) for feature in {*own.feature_a, *own.feature_b} - {"F31"}}
    assert set(column(explorer, 1)) == expected
    assert in_graph(explorer, "graph.nodes().length") == len(expected) + 1
    explorer.get_by_role("button", name=NAMES["F33"]).click()
    expect(search).to_have_value(NAMES["F33"])
    search.fill("nothing")
    search.press("Enter")
    expect(explorer.locator(".status")).to_contain_text("No feature")


@pytest.mark.parametrize("name", ["network", "pairs"])
def test_clicking_a_node_chooses_it_and_overview_goes_back(page, name):
    explorer = page.locator(f"#explore-{name}")
    before = in_graph(explorer, "graph.edges().length")
    label, place = in_graph(explorer, "[graph.nodes()[0].data('name'), graph.nodes()[0].renderedPosition()]")
    explorer.locator(".canvas").click(position=place)
    expect(explorer.get_by_label("Find a feature")).to_have_value(label)
    assert 0 < in_graph(explorer, "graph.edges().length") == len(column(explorer, 1)) < before
    explorer.get_by_role("button", name="Overview").click()
    assert in_graph(explorer, "graph.edges().length") == before


def test_thresholds_choose_the_edges(page, edges):
    explorer, candidates = page.locator("#explore-network"), edges.query("p_value < 0.05")
    slider = explorer.get_by_role("slider")
    slider.press("Home")
    assert in_graph(explorer, "graph.edges().length") == (edges.q_value <= 0.1).sum()
    explorer.locator("select").select_option(index=1)
    slider.press("Home")
    assert in_graph(explorer, "graph.edges().length") == len(candidates)
    slider.press("End")
    assert in_graph(explorer, "graph.edges().length") == 1
    assert float(explorer.locator("output").text_content()) == round(candidates.delta.abs().max(), 4)
    explorer.locator("select").select_option(index=2)
    assert in_graph(explorer, "graph.edges().length") == (candidates.q_value <= 0.1).sum()


def test_the_network_zooms_and_pans(page):
    explorer = page.locator("#explore-network")
    zoom = in_graph(explorer, "graph.zoom()")
    explorer.locator(".canvas").hover(position={"x": 5, "y": 5})
    pan, box = in_graph(explorer, "graph.pan().x"), explorer.locator(".canvas").bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + 105, box["y"] + 5, steps=10)
    page.mouse.up()
    assert in_graph(explorer, "graph.pan().x") > pan + 50
    explorer.get_by_label("Zoom in").click()
    assert in_graph(explorer, "graph.zoom()") == pytest.approx(1.4 * zoom)


@pytest.mark.parametrize("page", [{"java_script_enabled": False}], indirect=True)
def test_the_page_reads_with_scripts_off(page, results, table):
    expect(page.locator(".verdict").first).to_have_text("Yes.")
    assert column(page.locator("#table-ranking"), 3) == list(
        table(results / "indeed/ranking.tsv").feature[:10]
    )
    expect(page.locator("#table-ranking")).to_contain_text("The first 10 of 60 rows")
    expect(page.locator("figure img:visible")).to_have_count(len(list((results / "figures").glob("*.svg"))))
    expect(page.locator("button:visible, input:visible, select:visible")).to_have_count(0)


@pytest.mark.parametrize("page", [{"viewport": {"width": 400, "height": 800}}], indirect=True)
def test_every_figure_loads_and_the_page_fits_a_phone(page):
    assert page.evaluate("[...document.images].every((image) => image.naturalWidth > 0)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 400


def test_print_leaves_out_the_controls(page):
    page.emulate_media(media="print")
    expect(page.locator("nav:visible, input:visible, .explorer:visible")).to_have_count(0)
    expect(page.locator("#table-ranking th").first).to_be_visible()
