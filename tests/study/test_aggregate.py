import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from netmarker.errors import InputError
from netmarker.study import aggregate
from netmarker.study.aggregate import collapse_rank, merge_duplicates, sum_cells
from netmarker.study.study import RawStudy


@pytest.fixture(params=["dense", "sparse, in small blocks"])
def study(request, monkeypatch):
    def study(values, ids, samples=None, **annotations):
        # An unused first row shows whether ``rows`` is respected.
        matrix = np.array([[99] * len(ids), *values], dtype=float)
        if request.param != "dense":
            matrix = sparse.csr_array(matrix)
            monkeypatch.setattr(aggregate, "BLOCK_CELLS", 1)
        sheet = pd.DataFrame(samples, [f"s{i}" for i in range(len(values))])
        return RawStudy(matrix, np.arange(len(values)) + 1, sheet, pd.DataFrame(annotations, ids))

    return study


def table(raw):
    values = raw.block(np.arange(len(raw.samples)))
    return pd.DataFrame(values, columns=raw.features.index).fillna(-1).to_dict("list")


@pytest.mark.parametrize(("how", "merged"), [("sum", [4, 5, -1]), ("mean", [2, 5, -1]), ("max", [3, 5, -1])])
def test_duplicates_merge_over_the_values_present(study, how, merged):
    values = [[1, 7, 3], [np.nan, 8, 5], [np.nan, 9, np.nan]]
    raw = merge_duplicates(study(values, list("aba"), gene=list("XYX"), probe=list("123")), how)
    assert table(raw) == {"a": merged, "b": [7, 8, 9]}
    assert raw.features.fillna("?").to_dict("list") == {"gene": ["X", "Y"], "probe": ["?", "2"]}


@pytest.mark.parametrize("marks", [("k__", "p__", "c__"), ("D_0__", "D_1__", "D_2__"), ("", "", "")])
def test_taxa_of_one_name_stay_apart_and_the_unassigned_are_kept(study, marks):
    k, p, c = marks
    taxonomy = [
        f"{k}B; {p}F; {c}X",
        f"{k}B;{p}F;{c}X;",
        f"{k}B; {p}G; {c}X",
        f"{k}B; {p}F; {c}",
        f"{k}B; {p}F",
        None,
    ]
    raw = collapse_rank(study([[1, 2, 4, 8, 16, 32]], list("uvwxyz"), taxonomy=taxonomy), "class")
    assert table(raw) == {
        f"{k}B;{p}F;{c}X": [3],
        f"{k}B;{p}G;{c}X": [4],
        f"{k}B;{p}F;unassigned": [24],
        "unassigned": [32],
    }


def test_a_column_for_each_rank(study):
    raw = study([[1, 2, 4]], list("xyz"), Domain=["B"] * 3, Phylum=["F", "F", None], Class=list("XYZ"))
    assert table(collapse_rank(raw, "phylum")) == {"B;F": [3], "B;unassigned": [4]}


STACKED = ["UNKNOWN", "k__B", "k__B|p__F", "k__B|p__F|c__X", "k__B|p__F|c__Y", "k__B|p__G"]


def test_stacked_ranks_are_counted_once(study):
    raw = study([[10, 90, 60, 40, 19.99999, 30], [0, 100, 100, 50, 50, 0]], STACKED)
    assert table(collapse_rank(raw, "phylum")) == {
        "k__B;p__F": [60, 100],
        "k__B;p__G": [30, 0],
        "unassigned": [10, 0],
    }
    assert table(collapse_rank(raw, "class")) == {
        "k__B;p__F;c__X": [40, 50],
        "k__B;p__F;c__Y": [19.99999, 50],
        "k__B;p__G;unassigned": [30, 0],
        "unassigned": [10, 0],
    }


def test_what_a_stacked_taxon_has_beyond_its_children_is_unassigned(study):
    assert table(collapse_rank(study([[0, 90, 90, 40, 20, 0]], STACKED), "class"))[
        "k__B;p__F;unassigned"
    ] == [30]


def test_a_short_lineage_that_is_less_than_its_children_is_no_total(study):
    assert table(collapse_rank(study([[1, 5], [9, 2]], ["B;F", "B;F;X"]), "phylum")) == {"B;F": [6, 11]}
    with pytest.raises(InputError, match="less than the sum"):
        collapse_rank(study([[1, 5]], ["k__B", "k__B|p__F"]), "phylum")


def test_a_rank_needs_lineages(study):
    with pytest.raises(InputError, match="names no taxon at the rank kingdom"):
        collapse_rank(study([[1, 2]], ["otu1", "otu2"]), "kingdom")


def test_cells_are_summed_for_each_combination(study):
    sheet = {
        "donor": ["q", "p", "q", "q", None],
        "kind": list("TTTBT"),
        "sex": list("fmfff"),
        "n": list("12345"),
    }
    raw = sum_cells(study([[1, 0], [2, 1], [4, 1], [8, 0], [16, 1]], ["g", "h"], sheet), ["donor", "kind"])
    assert table(raw) == {"g": [2, 8, 5], "h": [1, 0, 1]}
    assert list(raw.samples.index) == ["p_T", "q_B", "q_T"]
    assert raw.samples.to_dict("list") == {"donor": list("pqq"), "kind": list("TBT"), "sex": list("mff")}
    assert "left out (1)" in raw.notes[1]


def test_summing_needs_its_column_and_distinct_ids(study):
    raw = study([[1], [2]], ["g"], {"x": ["a_b", "a"], "y": ["c", "b_c"]})
    with pytest.raises(InputError, match="no column 'z'"):
        sum_cells(raw, ["z"])
    with pytest.raises(InputError, match="both be called 'a_b_c'"):
        sum_cells(raw, ["x", "y"])
