import pytest

from netmarker.errors import InputError
from netmarker.study.matching import match_ids, match_parts


@pytest.mark.parametrize(
    ("matrix", "sheet", "pairs"),
    [
        (["a", "A"], ["A", "a"], {0: 1, 1: 0}),
        (["X001", "TCGA.A1", "b.c"], ["b c", "TCGA-A1", "001"], {0: 2, 1: 1, 2: 0}),
        (["A.1"], ["A-1", "A 1"], {}),
        (["ab", "AB"], ["Ab"], {}),
        (["A.1", "A-1"], ["A-1"], {1: 0}),
        (["001", ""], ["1", ""], {}),
    ],
)
def test_loose_ids_match_only_where_unambiguous(matrix, sheet, pairs):
    assert match_ids(matrix, sheet).pairs == pairs


def test_only_loose_matches_are_noted():
    assert match_ids(["a"], ["a"]).notes == ()
    assert "'a.1' in the matrix and 'a-1'" in match_ids(["a.1"], ["a-1"]).notes[0]


@pytest.mark.parametrize(
    ("matrix", "sheet", "pairs"),
    [
        (["/run/HBR_1/HBR_1.bam", "/run/HBR_10/HBR_10.bam"], ["HBR_10", "HBR_1"], {0: 1, 1: 0}),
        (["P-A1-01", "P-A2-01"], ["P-A2", "P-A3"], {1: 0}),
        (["s1", "s2"], ["s2.fastq.gz", "s1.fastq.gz"], {0: 1, 1: 0}),
        (["out/12.sorted.bam"], ["12"], {0: 0}),
        (["tumour_1", "normal_2"], ["1", "2"], {}),
        (["a_vs_b"], ["a", "b"], {}),
        (["s12"], ["s1"], {}),
    ],
)
def test_an_id_may_be_part_of_another(matrix, sheet, pairs):
    assert match_parts(matrix, sheet).pairs == pairs


def test_a_patient_with_two_samples_is_refused():
    with pytest.raises(InputError, match="'P1' is part of several in the matrix: 'P1-01', 'P1-11'"):
        match_parts(["P1-01", "P1-11", "P2-01"], ["P1", "P2"])
