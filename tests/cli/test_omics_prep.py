from dataclasses import replace

import numpy as np
import pytest


@pytest.fixture(scope="module")
def counts(study):
    depth = np.linspace(0.5, 4, 160)[:, None]
    return replace(study, values=np.random.default_rng(0).poisson(depth * np.exp(study.values)).astype(float))


def test_with_no_options_it_only_tidies(cli, test_data, tmp_path):
    cli("omics-prep", matrix=test_data / "matrix.tsv", samples=test_data / "samples.tsv", out=tmp_path)
    for name in ("matrix.tsv", "samples.tsv"):
        assert (tmp_path / name).read_bytes() == (test_data / name).read_bytes()
    assert (tmp_path / "dropped.tsv").read_text() == "id\tkind\treason\n"


def test_preparing_first_gives_the_same_edges(cli, save, counts, table, tmp_path):
    files, recipe = save(counts, tmp_path), {"transform": "clr", "top_variable": 6}
    test = {"case": "case", "lambda": 0.05, "permutations": 9}
    assert "--transform" in cli("perm-diffnet", **files, **test, out=tmp_path, status=2)
    cli("perm-diffnet", **files, **recipe, **test, out=tmp_path)
    ready = tmp_path / "ready"
    cli("omics-prep", **files, **recipe, out=ready)
    cli("perm-diffnet", matrix=ready / "matrix.tsv", samples=ready / "samples.tsv", **test, out=ready)
    assert (ready / "edges.tsv").read_bytes() == (tmp_path / "edges.tsv").read_bytes()
    assert table(ready / "dropped.tsv").reason.value_counts().to_dict() == {
        "not among the 6 most variable": 54
    }


def test_layers_join_on_shared_samples(cli, save, study, counts, table, tmp_path):
    first = save(study.take_features(np.arange(3)), tmp_path / "a")
    second = save(counts.take_features(np.arange(2, 5)).take_samples(np.arange(159, 9, -1)), tmp_path / "b")
    matrices = [first["matrix"], second["matrix"]]
    cli(
        "omics-prep",
        matrix=matrices,
        samples=first["samples"],
        names="rna,taxa",
        transform="none,log2",
        out=tmp_path,
    )
    matrix = table(tmp_path / "matrix.tsv").set_index("feature")
    assert list(matrix.index) == ["F01", "F02", "F04", "F05", "rna:F03", "taxa:F03"]
    np.testing.assert_array_equal(matrix.loc["rna:F03"], study.values[10:, 2])
    np.testing.assert_allclose(matrix.loc["taxa:F03"], np.log2(np.maximum(counts.values[10:, 2], 0.5)))
    assert list(table(tmp_path / "dropped.tsv").id) == study.sample_ids[:10]


def test_a_test_cohort_is_filled_from_the_training_cohort(cli, save, study, table, tmp_path):
    test = replace(study, values=np.where(np.eye(160, 60) == 1, np.nan, study.values + 5))
    files = save(study, tmp_path) | save(test, tmp_path, "test-")
    cli("omics-prep", **files, impute="median", out=tmp_path / "out")
    filled = table(tmp_path / "out/test-matrix.tsv").set_index("feature").to_numpy().diagonal()
    np.testing.assert_allclose(filled, np.median(study.values, axis=0))
