"""The functions do what the commands do, on files or on what a notebook holds."""

import inspect
import pickle
import subprocess
import sys

import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import netmarker as nm
from netmarker.commands import COMMANDS
from netmarker.study.convert import to_anndata, to_biom

QUICK = {"case": "case", "permutations": 60, "lambda_": 0.2, "top": 8, "random_sets": 2}


def contents(folder, pattern="*"):
    return {path.name: path.read_bytes() for path in folder.glob(pattern) if path.is_file()}


@pytest.fixture(scope="module")
def files(test_data):
    names = ("matrix", "samples", "test_matrix", "test_samples")
    return {name: str(test_data / f"{name.replace('_', '-')}.tsv") for name in names}


@pytest.fixture(scope="module")
def cohorts(files):
    return nm.read(files["matrix"], files["samples"]), nm.read(files["test_matrix"], files["test_samples"])


@pytest.fixture(scope="module")
def indeed(cohorts):
    return nm.run_indeed(cohorts[0], test_matrix=cohorts[1], **QUICK)


@pytest.fixture(scope="module")
def jdinac(cohorts):
    return nm.run_jdinac(cohorts[0], test_matrix=cohorts[1], case="case", splits=4, top_variable=12)


def test_saving_gives_the_files_of_the_command(cli, files, indeed, jdinac, tmp_path):
    cli("indeed", **files, **QUICK, no_report=True, out=tmp_path / "a")
    cli("jdinac", **files, case="case", splits=4, top_variable=12, no_report=True, out=tmp_path / "b")
    for result, name in ((indeed, "a"), (jdinac, "b")):
        result.save(str(tmp_path / "saved" / name))
        assert contents(tmp_path / "saved" / name) == contents(tmp_path / name)


def test_a_loaded_result_is_the_saved_one(files, indeed, tmp_path):
    indeed.save(tmp_path / "first")
    loaded = nm.load(str(tmp_path / "first"))
    loaded.save(tmp_path / "second")
    assert contents(tmp_path / "first") == contents(tmp_path / "second")
    assert (loaded.global_p, loaded.test, repr(loaded).count("\n")) == (
        indeed.global_p,
        indeed.test,
        repr(indeed).count("\n"),
    )
    for name in ("edges", "ranking", "de", "coefficients", "replication"):
        pd.testing.assert_frame_equal(getattr(loaded, name), getattr(indeed, name), check_dtype=False)
    page = loaded.report(tmp_path / "a", matrix=files["matrix"], samples=files["samples"])
    assert page.read_bytes() == indeed.report(tmp_path / "b").read_bytes()


def test_the_steps_one_by_one_give_the_chain(cohorts, indeed, jdinac):
    study, both = cohorts[0], {"test_matrix": cohorts[1], "case": "case"}
    de, fit = nm.de_test(study, **both), nm.glasso_fit(study, case="case", lambda_=0.2)
    parts = [nm.perm_diffnet(study, case="case", fit=fit, permutations=60, shard=f"{k}/2") for k in (1, 2)]
    network = nm.perm_diffnet(study, case="case", fit=fit, permutations=60, merge=parts)
    ranking = nm.activity_score(network, de, test_pvalues=de, rewiring=network, top=8)
    model = nm.l1_classify(study, **both, ranking=ranking, top=8, random_sets=2)
    assert (ranking.global_p, ranking.replicated, model.test) == (
        indeed.global_p,
        indeed.replicated,
        indeed.test,
    )
    pd.testing.assert_frame_equal(ranking.ranking, indeed.ranking)
    assert nm.activity_score(network.edges, de.de.set_index("feature")).leading[0] == indeed.leading[0]
    densities = nm.kde_pairs(study, case="case", splits=4, top_variable=12)
    assert nm.l1_classify(study, **both, top_variable=12, densities=densities).test == jdinac.test
    assert nm.l1_classify(cohorts[1], model=indeed).test == indeed.test


def test_every_form_of_a_study_gives_the_same_table(files, study):
    frame, sheet = pd.read_table(files["matrix"], index_col=0), pd.read_table(files["samples"], index_col=0)
    cells = to_anndata(study)
    cells.layers["kept"], cells.X = sparse.csr_matrix(cells.X), 0 * cells.X
    forms = [
        ((study,), {}),
        ((frame, sheet), {}),
        ((frame.T, sheet.reset_index()), {}),
        ((frame, files["samples"]), {}),
        ((files["matrix"], sheet), {}),
        ((frame.T.join(sheet[["group", "age"]]),), {}),
        ((nm.read(frame.T.join(sheet[["group", "age"]])),), {}),
        ((cells,), {"layer": "kept"}),
        ((to_biom(study),), {}),
        ((nm.omics_prep(study),), {}),
    ]
    expected = nm.de_test(files["matrix"], files["samples"], case="case", covariates="age").de
    for inputs, options in forms:
        pd.testing.assert_frame_equal(
            nm.de_test(*inputs, case="case", covariates=["age"], **options).de, expected
        )


def test_an_edited_sheet_is_used_and_is_not_taken_for_the_file(files):
    study = nm.read(files["matrix"], files["samples"])
    before = nm.de_test(study, case="case")["de-test"]
    study.samples["group"] = np.where(study.samples.age.astype(int) > 60, "case", "control")
    after = nm.de_test(study, case="case")["de-test"]
    assert after.study.groups != before.study.groups
    assert after.inputs["samples"] != before.inputs["samples"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"case": "Case"}, "Did you mean case='case'?"),
        ({"permutation": 5}, "no keyword `permutation`. Did you mean `permutations`?"),
        ({"max_q": 2}, "max_q: 2.0 is not in the range"),
        ({"y_randomise": 2}, "`y_randomise` needs samples to score on: give a test cohort, or cv=5."),
        ({"features": "absent.txt"}, "features: File 'absent.txt' does not exist."),
        ({"features": ["TP53"]}, "`features`: none of its ids"),
        ({"matrix": np.ones((5, 5))}, "a ndarray has no ids"),
        ({"matrix": None}, "needs `matrix`"),
    ],
)
def test_an_error_names_keywords(study, options, message):
    with pytest.raises(nm.InputError) as raised:
        nm.run_indeed(**{"matrix": study, "case": "case"} | options)
    assert message in str(raised.value)
    assert "--" not in str(raised.value)


def test_the_guards_of_the_commands_hold(study, indeed, tmp_path):
    frame = pd.DataFrame(study.values, study.sample_ids, study.feature_ids)
    with pytest.raises(nm.InputError, match=r"unlogged.*transform='log2'"):
        nm.de_test(1e5 * np.exp(frame), study.samples, case="case")
    with pytest.raises(nm.InputError, match="in the training cohort too"):
        nm.l1_classify(study, case="case", test_matrix=study)
    (tmp_path / "edges.tsv").write_text("mine")
    with pytest.raises(nm.InputError, match=r"would replace 'edges.tsv'.*`force`"):
        indeed.save(tmp_path)
    assert contents(tmp_path) == {"edges.tsv": b"mine"}
    indeed.save(tmp_path, force=True)
    assert nm.load(tmp_path).global_p == indeed.global_p


def test_a_result_shows_briefly_and_as_text(study):
    sheet = study.samples.assign(group=study.samples.group.replace("case", "<b>ill"))
    result = nm.run_indeed(pd.DataFrame(study.values, study.sample_ids), sheet, **QUICK | {"case": "<b>ill"})
    assert "<b>ill" in repr(result)
    assert "&lt;b&gt;ill" in result._repr_html_()
    assert len(repr(result)) < 1500
    assert "1 alarm" in repr(result)
    assert len(repr(study)) < 200


@pytest.mark.parametrize(
    ("method", "name", "label"),
    [
        ("indeed", "volcano", "−log₁₀ p"),
        ("indeed", "roc", "Sensitivity"),
        ("jdinac", "pair-weights", "Pairs of"),
    ],
)
def test_a_plot_is_a_figure(request, method, name, label):
    assert request.getfixturevalue(method).plot(name).axes[0].get_ylabel().startswith(label)


def test_networks_are_plotted_and_a_wrong_name_gets_the_choices(indeed, jdinac):
    assert "F01" in [text.get_text() for text in indeed.plot("network").axes[0].texts]
    assert jdinac.plot("network").axes[0].texts
    with pytest.raises(nm.InputError, match=r"No such figure.*'edge-evidence'"):
        indeed.plot("heatmap")


def test_an_empty_network_is_drawn_as_a_sentence(study):
    figure = nm.perm_diffnet(study, case="case", lambda_=1, permutations=9).plot("network")
    assert "No edge passed" in figure.axes[0].texts[0].get_text()


def test_a_layer_cannot_be_chosen_after_reading(study):
    with pytest.raises(nm.InputError, match="Give `layer` and the like to `read`"):
        nm.de_test(nm.read(to_anndata(study)), case="case", layer="counts")


def test_results_go_back_into_an_anndata(study, indeed, jdinac, tmp_path):
    cells = to_anndata(study)[:, ::-1].copy()
    indeed.annotate(cells)
    jdinac.annotate(cells, key="pairs")
    cells.write_h5ad(tmp_path / "cells.h5ad")
    cells, edge = anndata.read_h5ad(tmp_path / "cells.h5ad"), indeed.edges.iloc[0]
    a, b = cells.var_names.get_indexer([edge.feature_a, edge.feature_b])
    assert cells.varp["netmarker_delta"][a, b] == cells.varp["netmarker_delta"][b, a] == edge.delta
    assert cells.varp["netmarker_significant_delta"].nnz == 2 * indeed.significant_edges
    assert cells.varp["pairs_weight"].sum() == 2 * jdinac.pair_edges.weight.sum()
    assert cells.var.netmarker_rank.idxmin() == indeed.ranking.feature[0]
    assert cells.uns["netmarker"]["global_p"] == indeed.global_p
    nm.de_test(study, case="case").annotate(cells)
    assert "netmarker_rank" not in cells.var
    assert list(cells.varp) == ["pairs_weight"]


def test_stored_results_of_format_1_load_whole(test_data, tmp_path):
    for name in ("indeed", "jdinac", "products", "survival"):
        stored = test_data / "stored/format-1" / name
        nm.load(stored).save(tmp_path / name)
        assert contents(tmp_path / name) == contents(stored)
    assert "3 of the top 3 features have q < 0.05 in the test cohort" in repr(nm.load(tmp_path / "indeed"))


def test_each_command_is_a_function_with_its_options():
    assert (
        len(set(dir(nm)) & {"run_indeed", "run_jdinac", *(name.replace("-", "_") for name in COMMANDS)}) == 18
    )
    parameters = inspect.signature(nm.perm_diffnet).parameters
    assert list(parameters)[:2] == ["matrix", "samples"]
    assert (parameters["permutations"].default, parameters["lambda_"].default) == (1000, ())
    assert "How many permutations" in nm.perm_diffnet.__doc__


def test_importing_and_help_load_no_heavy_library():
    code = (
        "import sys, netmarker.cli.main; print(*{'numpy', 'pandas', 'sklearn', 'msgspec'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b""


def test_numbered_rows_are_never_matched_with_a_column_of_numbers(study):
    frame, sheet = pd.DataFrame(study.values, columns=study.feature_ids), study.samples.reset_index(drop=True)
    with pytest.raises(nm.InputError, match="only numbered"):
        nm.de_test(frame, sheet.assign(run_order=np.arange(160)[::-1]), case="case")


def test_the_layer_of_a_study_holds_for_its_test_cohort(study, cohorts, tmp_path):
    for name, each in (("train", study), ("test", cohorts[1])):
        cells = anndata.AnnData(
            -each.values, each.samples, each.features, layers={"kept": each.values.copy()}
        )
        cells.write_h5ad(tmp_path / f"{name}.h5ad")
    train = nm.read(tmp_path / "train.h5ad", layer="kept")
    assert nm.l1_classify(train, test_matrix=tmp_path / "test.h5ad", case="case").test.auc > 0.75


def test_a_study_cannot_be_parted_from_its_values(files):
    study = nm.read(files["matrix"], files["samples"])
    with pytest.raises(ValueError, match="read-only"):
        study.values[0, 0] = 1
    study.samples.sort_values("age", inplace=True)
    with pytest.raises(nm.InputError, match="sorted or dropped in place"):
        nm.de_test(study, case="case")


@pytest.mark.parametrize(("kind", "case"), [(bool, True), (float, 1.0), (int, np.int64(1))])
def test_a_level_may_be_given_as_the_value_that_a_frame_holds(study, kind, case):
    frame, group = pd.DataFrame(study.values, study.sample_ids), (study.samples.group == "case").astype(kind)
    assert list(nm.de_test(frame, group, case=case).de.effect) == list(
        nm.de_test(study, case="case").de.effect
    )


def test_a_result_survives_pickling(cohorts, indeed, jdinac):
    for result in (indeed, jdinac):
        copy = pickle.loads(pickle.dumps(result))
        assert [step.files for step in copy.steps] == [step.files for step in result.steps]
        assert copy.plot("evidence").axes
    assert nm.l1_classify(cohorts[1], model=copy["l1-classify"]).test == jdinac.test
