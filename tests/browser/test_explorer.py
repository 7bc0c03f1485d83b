"""The network's explorer shows what its controls say."""

from itertools import combinations
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect


@pytest.fixture
def explorer(page):
    return page.locator("#explore-network")


def find(explorer, text):
    explorer.get_by_label("Find a feature").fill(text)
    explorer.get_by_label("Find a feature").press("Enter")


def drawn(explorer):
    return explorer.locator(".canvas .edge")


def own(edges, feature):
    return edges[(edges.feature_a == feature) | (edges.feature_b == feature)]


def test_thresholds_choose_the_edges(explorer, edges):
    candidates, slider = edges.query("p_value < 0.05 or q_value <= 0.1"), explorer.get_by_role("slider")
    expect(drawn(explorer)).to_have_count(significant := int((edges.q_value <= 0.1).sum()))
    explorer.locator("select").select_option(index=1)
    slider.press("Home")
    expect(drawn(explorer)).to_have_count(len(candidates))
    expect(explorer.locator(".edge [stroke-dasharray]")).to_have_count(len(candidates) - significant)
    slider.press("End")
    expect(drawn(explorer)).to_have_count(1)
    assert float(explorer.locator("output").text_content()) == round(candidates.delta.abs().max(), 4)


def test_a_feature_keeps_its_place_under_the_slider(explorer, edges, names):
    explorer.locator("select").select_option(index=0)
    find(explorer, "f31")
    expect(drawn(explorer)).to_have_count(len(own(edges, "F31")))
    explorer.get_by_role("slider").press("End")
    expect(drawn(explorer)).to_have_count(1)
    expect(explorer.get_by_label("Find a feature")).to_have_value(names["F31"])
    expect(explorer.locator(".status")).to_contain_text(
        f"1 of {len(own(edges, 'F31'))} edges of {names['F31']}"
    )


def test_a_search_that_fails_or_is_unclear_shows_no_network(explorer):
    explorer.locator("select").select_option(index=0)
    find(explorer, "fusobacterium nucleatum")
    expect(explorer.locator(".status")).to_contain_text("of Fusobacterium_nucleatum")
    find(explorer, "nothing")
    expect(explorer.locator(".canvas")).to_have_text("No feature in this network matches “nothing”.")
    find(explorer, "RB")
    assert set(explorer.locator(".canvas button").all_text_contents()) == {"EDNRB", "RB1"}
    explorer.locator(".canvas").get_by_role("button", name="RB1").click()
    expect(explorer.locator(".status")).to_contain_text("of RB1")


def test_an_empty_selection_says_why(explorer, edges):
    significant = edges[edges.q_value <= 0.1]
    feature = max({*edges.feature_a} - {*significant.feature_a, *significant.feature_b})
    find(explorer, feature)
    expect(explorer.locator(".canvas")).to_contain_text(
        f"There are {len(own(edges, feature))} under “All edges”"
    )
    expect(explorer.get_by_role("button", name="Save SVG")).to_be_hidden()


def test_every_partner_is_drawn_or_the_limit_is_named(visit, large):
    explorer = visit(large).locator("#explore-network")
    explorer.locator("select").select_option(index=0)
    explorer.get_by_role("slider").press("Home")
    expect(explorer.locator(".status")).to_contain_text("600 of 8,385 edges")
    find(explorer, "F077")
    expect(drawn(explorer)).to_have_count(129)


def test_back_restores_the_view_with_its_controls(page, explorer, results):
    before = drawn(explorer).count()
    explorer.locator("select").select_option(index=0)
    find(explorer, "AR")
    chosen = drawn(explorer).count()
    page.goto((results / "private/report.html").as_uri())
    # Going back inside evaluate() can end the page before the call has returned.
    page.evaluate("addEventListener('keyup', () => history.back())")
    page.keyboard.press("b")
    expect(explorer.locator(".status")).to_contain_text("of AR under “All edges”")
    expect(explorer.locator("select")).to_have_value("All edges")
    expect(drawn(explorer)).to_have_count(chosen)
    page.evaluate("history.go(-2)")
    expect(explorer.locator("select")).to_have_value("Significant (q ≤ 0.1)")
    expect(drawn(explorer)).to_have_count(before)
    expect(page.locator("#details")).to_be_hidden()


@pytest.mark.parametrize("name", ["network", "pairs"])
def test_clicking_a_node_chooses_it_and_overview_goes_back(page, name):
    explorer = page.locator(f"#explore-{name}")
    before, node = drawn(explorer).count(), explorer.locator(".node").first
    label = node.get_attribute("aria-label")
    node.click()
    expect(explorer.get_by_label("Find a feature")).to_have_value(label)
    expect(page.locator("#details h2")).to_contain_text(label)
    assert 0 < drawn(explorer).count() < before
    explorer.get_by_role("button", name="Overview").click()
    expect(drawn(explorer)).to_have_count(before)


def test_the_network_zooms_and_pans(page, explorer):
    def places():
        return explorer.locator(".node").evaluate_all("(nodes) => nodes.map((node) => node.cx.baseVal.value)")

    explorer.locator(".canvas").hover(position={"x": 5, "y": 5})
    before, box = places(), explorer.locator(".canvas").bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + 105, box["y"] + 5, steps=10)
    page.mouse.up()
    assert places()[0] == pytest.approx(before[0] + 100, abs=2)
    explorer.get_by_label("Zoom in").click()
    assert max(places()) - min(places()) == pytest.approx(1.4 * (max(before) - min(before)), rel=0.01)


def test_labels_are_legible_and_apart(explorer):
    explorer.locator("select").select_option(index=0)
    explorer.get_by_role("slider").press("Home")
    boxes = [label.bounding_box() for label in explorer.locator(".label:visible").all()]
    assert len(boxes) > 30
    assert min(box["height"] for box in boxes) >= 11
    for pair in combinations(boxes, 2):
        shared = [
            min(box[start] + box[size] for box in pair) - max(box[start] for box in pair)
            for start, size in (("x", "width"), ("y", "height"))
        ]
        # A box includes the white outline of its letters.
        assert min(shared) <= 4


def test_the_present_view_is_saved_with_its_key(explorer, saved, names):
    explorer.locator("select").select_option(index=0)
    find(explorer, "F32")
    svg = ElementTree.fromstring(saved(explorer.get_by_role("button", name="Save SVG")))
    texts = {each.text for each in svg.iterfind(".//{*}text")}
    assert {names["F32"], "Not significant", "More positive in case"} <= texts
    assert len(svg.findall(".//{*}g[@class='edge']")) == drawn(explorer).count()
    png = saved(explorer.get_by_role("button", name="Save PNG"))
    assert png.startswith(b"\x89PNG")
    assert int.from_bytes(png[16:20]) == pytest.approx(float(svg.get("width")) * 300 / 96, abs=2)
