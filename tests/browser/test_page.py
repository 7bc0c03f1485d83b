"""The page as a whole: links between its parts, plots of samples, the keyboard, a phone, and no scripts."""

import numpy as np
import pytest
from playwright.sync_api import expect


@pytest.fixture
def details(page):
    return page.locator("#details")


def points(details):
    script = "(dots) => dots.map((dot) => [dot.cx.baseVal.value, -dot.cy.baseVal.value])"
    return [
        np.array(group.locator("circle").evaluate_all(script)) for group in details.locator(".samples").all()
    ]


def test_any_pair_shows_each_groups_samples(page, details, study):
    page.locator("#table-ranking").get_by_label("Search table").fill("F50")
    page.locator("#table-ranking tbody td.number").first.click()
    details.get_by_label("Plot against").fill("rb1")
    details.get_by_label("Plot against").press("Enter")
    expect(details.locator("h2")).to_have_text("F50 and RB1")
    for level, drawn in zip(("case", "control"), points(details), strict=True):
        values = study.values_of(["F50", "F04"])[study.samples.group == level]
        assert np.corrcoef(drawn.T)[0, 1] == pytest.approx(np.corrcoef(values.T)[0, 1], abs=0.002)
    expect(details.locator(".fit")).to_have_count(2)


def test_a_pair_of_jdinac_shows_densities(page, details, saved):
    page.locator("#table-pair-edges").get_by_role("button", name="Plot").first.click()
    expect(details.locator(".density")).to_have_count(4)
    assert b"control (80)" in saved(details.get_by_role("button", name="Save SVG"))
    details.get_by_role("button", name="Show lines").click()
    expect(details.locator(".density")).to_have_count(0)


def test_a_click_on_an_edge_opens_its_pair(page, details):
    edge = page.locator("#explore-network .edge").last
    pair = edge.locator("title").text_content()
    edge.click(force=True)
    expect(details.locator("h2")).to_have_text(pair.replace(" – ", " and "))


def test_links_lead_from_a_pathway_to_the_other_cohort(page, details, edges, names):
    page.locator("#table-sets").get_by_role("button", name="My pathway").click()
    expect(details.locator(".members button")).to_have_count(10)
    details.get_by_role("button", name="Show in the network", exact=True).click()
    expect(page.locator("#explore-network .status")).to_contain_text("within My pathway")
    details.locator(".members").get_by_role("button", name=names["F31"]).click()
    own = edges.query("feature_a == 'F31' or feature_b == 'F31'").sort_values(["q_value", "p_value"])
    expect(details.locator("tbody tr").first).to_contain_text(own.change.iloc[0])
    details.get_by_role("button", name=f"Show all {len(own)} in").first.click()
    expect(page.locator("#table-edges [role=status]")).to_contain_text(f"of {len(own)} rows that match")
    details.get_by_role("button", name="Plot").first.click()
    expect(details).to_contain_text("Second cohort")
    page.evaluate("history.back()")
    expect(details.locator("h2")).to_have_text(f"{names['F31']} F31")


def test_values_can_be_left_out(visit, results):
    expect(visit(results).locator(".note.values")).to_contain_text("holds the samples' values")
    page = visit(results / "private")
    page.locator("#table-edges").get_by_role("button", name="Plot").first.click()
    expect(page.locator("#details")).to_contain_text("holds no values")
    expect(page.locator(".note.values, #details svg, #figure-edge-evidence")).to_have_count(0)


def test_figures_and_the_workbook_are_saved(page, results, saved):
    figure = page.locator("#figure-network")
    assert (
        saved(figure.get_by_role("button", name="Save SVG")) == (results / "figures/network.svg").read_bytes()
    )
    assert int.from_bytes(saved(figure.get_by_role("button", name="Save PNG"))[16:20]) == pytest.approx(
        2100, abs=4
    )
    assert (
        saved(page.get_by_role("link", name="Save the workbook")) == (results / "results.xlsx").read_bytes()
    )


def test_the_keyboard_opens_and_closes_the_details(page, details):
    plot = page.locator("#table-edges").get_by_role("button", name="Plot").first
    plot.press("Enter")
    expect(details).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(details.get_by_label("Plot against")).to_be_visible()
    page.keyboard.press("Escape")
    expect(details).to_be_hidden()
    expect(plot).to_be_focused()
    page.locator("#explore-network .node").first.press("Enter")
    expect(details).to_be_focused()


def test_the_page_reads_the_same_without_scripts(page, visit, results, tmp_path):
    # Firefox cannot be told to turn scripts off, so they are taken out.
    text = (results / "report.html").read_text("utf-8")
    (tmp_path / "report.html").write_text(text[: text.index("<script")], "utf-8")
    plain = visit(tmp_path, scripts=False)
    for cells in (".listing tbody td.number", ".listing tbody td.text"):
        assert plain.locator(cells).all_text_contents() == page.locator(cells).all_text_contents()
    assert "The first 10 of 60 rows" in plain.locator("#table-ranking").text_content()
    assert plain.locator("figure img:visible").count() == len(list((results / "figures").glob("*.svg")))
    assert plain.locator("button:visible, input:visible, select:visible").count() == 0


def test_every_figure_loads_and_the_page_fits_a_phone(visit, results):
    page = visit(results, viewport={"width": 375, "height": 700})
    assert page.evaluate("[...document.images].every((image) => image.naturalWidth > 0)")
    page.locator("#explore-network .node").first.click()
    for part in ("#details svg", "#explore-network .canvas > svg"):
        box = page.locator(part).bounding_box()
        assert 300 < box["x"] + box["width"] <= 375
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    page.get_by_role("button", name="Close").click()
    expect(page.locator("#details")).to_be_hidden()


def test_print_leaves_out_the_controls(page):
    # Firefox cannot be told to emulate print, so the rules for it are switched on.
    rules = "[...document.styleSheets[0].cssRules].find((rule) => rule.conditionText === 'print')"
    page.evaluate(f"{rules}.media.mediaText = 'all'")
    expect(page.locator("nav:visible, input:visible, .explorer:visible, .saving:visible")).to_have_count(0)
    expect(page.locator("#table-ranking th").first).to_be_visible()
