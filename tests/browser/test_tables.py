"""Sorting, filtering and saving the page's tables."""

import io

import pandas as pd
import pytest
from playwright.sync_api import expect


def test_a_column_sorts_all_rows_by_value_in_both_directions(page, results, table, column):
    listing, ranking = page.locator("#table-ranking"), table(results / "indeed/ranking.tsv")
    for ascending in (True, False):
        listing.get_by_role("button", name="Own p").click()
        assert column(listing, 3) == list(ranking.sort_values("p_value", ascending=ascending).feature[:10])
    listing.locator("th").get_by_role("button", name="Id").click()
    assert column(listing, 3) == sorted(ranking.feature)[:10]


def test_names_match_whole_and_in_lists(page, column):
    listing = page.locator("#table-ranking")
    listing.get_by_role("button", name="Show more").click()
    assert len(column(listing, 1)) == 40
    for typed, found, said in (
        ("f60", {"F60"}, "1 row"),
        ("AR", {"F01"}, "1 row"),
        ("<IMG", {"F31"}, "as a part"),
        ("RB", {"F03", "F04"}, "Nothing is called exactly"),
        (
            "fusobacterium nucleatum, 1,6-anhydro sugar F10;TP53",
            {"F05", "F06", "F10"},
            "Not in this table: TP53.",
        ),
        ("[(", set(), "0 rows"),
    ):
        listing.get_by_label("Search table").fill(typed)
        assert set(column(listing, 3)) == found
        expect(listing.get_by_role("status")).to_contain_text(said)


def test_filters_combine_and_the_rows_are_saved_unrounded(page, edges, saved):
    listing = page.locator("#table-edges")
    listing.get_by_label("Filter by p", exact=True).fill("< 0,2")
    listing.get_by_label("Filter by Difference").fill("-1..0")
    listing.get_by_label("Filter by Change").fill("lost, gained")
    wanted = edges.query("p_value < 0.2 and -1 <= delta <= 0 and change in ('lost', 'gained')")
    found = pd.read_table(
        io.BytesIO(saved(listing.get_by_role("button", name="Save rows"))), float_precision="round_trip"
    )
    assert len(wanted) > 10
    pd.testing.assert_frame_equal(
        *(each[list(edges)].sort_values(list(edges), ignore_index=True) for each in (found, wanted))
    )
    listing.get_by_label("Filter by q", exact=True).fill("small")
    expect(listing.get_by_role("status")).to_contain_text("is not a number")


def test_a_saved_name_is_no_formula(page, saved):
    assert (
        "\t'=1+1\t" in saved(page.locator("#table-ranking").get_by_role("button", name="Save rows")).decode()
    )


def test_significant_edges_come_first(page, edges, saved):
    found = pd.read_table(
        io.BytesIO(saved(page.locator("#table-edges").get_by_role("button", name="Save rows")))
    )
    assert list(found.q_value) == pytest.approx(sorted(edges.q_value))


def test_no_row_of_a_long_table_is_missing(visit, large):
    listing = visit(large).locator("#table-edges")
    listing.get_by_label("Search table").fill("F077")
    expect(listing.get_by_role("status")).to_have_text("Showing 10 of 129 rows that match, among 8,385.")
