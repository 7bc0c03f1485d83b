"""study-qc finds what was planted and nothing else, and omics-prep takes technical variation out."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import netmarker as nm
from netmarker.quality.confounding import association
from netmarker.simulate.scenarios import simulate

GROUP = np.repeat(["case", "control"], 30)
BATCH = np.repeat(["a", "b", "a", "b"], [25, 5, 6, 24])


@pytest.fixture
def values():
    return np.random.default_rng(0).normal(size=(60, 40))


@pytest.fixture
def checked(cli, write_study, tmp_path):
    def run(values, columns=None, **options):
        files = write_study(values, **{"group": GROUP} | (columns or {}))
        return cli("study-qc", **files, **options, out=tmp_path / "out")

    return run


def test_planted_samples_are_flagged(checked, values, table, tmp_path):
    values[3] *= 3.5
    values[50] = values[7] + values[9] / 10
    values[20, 5:] = np.nan
    values[21] = np.nan
    said = checked(values)
    found = table(tmp_path / "out/sample-qc.tsv").set_index("sample")
    expected = {
        "S003": "outlier",
        "S007": "duplicate",
        "S020": "failed",
        "S050": "duplicate",
        "S021": "empty",
    }
    assert found.flag[found.flag != "ok"].to_dict() == expected
    assert "'S007' and 'S050'" in said


def test_a_subjects_own_samples_are_no_duplicates(checked, values):
    values[1::2] = values[::2] + values[1::2] / 10
    subjects = {"person": np.arange(60) // 2}
    assert "30 pairs of samples may be duplicates" in checked(values, subjects)
    assert "Alarm" not in checked(values, subjects, pair="person")


def test_a_few_sparse_features_make_no_copies_and_constants_are_refused(checked, values):
    assert "Alarm" not in checked((values[:, :12] > 0.8) * 1.0, transform="none")
    assert "no feature varies" in checked(np.ones((60, 4)), status=2)


def test_the_advice_on_a_batch_clears_the_alarm(checked, values):
    columns = {"plate": BATCH, "kit": np.where(BATCH == "a", "old", "new"), "sex": ["f", "m"] * 30}
    said = checked(values, columns)
    assert "--batch plate" in said
    assert "'sex'" not in said
    assert "Alarm" not in checked(values, columns, batch="plate")


def test_a_batch_that_is_the_group_cannot_be_mended(checked, values):
    assert "'run' cannot be told apart" in checked(values, {"run": np.repeat([1, 2], 30)})


def test_a_column_may_follow_an_exposure_or_survival(checked, values):
    columns = {"age": np.arange(60) + 20.5, "event": [1, 1, 0] * 20, "plate": BATCH, "group": ["a", "b"] * 30}
    assert "'plate' is associated with age" in checked(values, columns, exposure="age")
    assert "'plate' is associated with survival" in checked(values, columns, time="age", event="event")


def test_cells_of_few_donors_are_not_counted_as_patients(checked, values):
    columns = {"donor": np.arange(60) // 15, "sex": np.repeat(["f", "f", "f", "m"], 15)}
    assert "'sex'" in checked(values, columns)
    assert "Alarm" not in checked(values, columns, pair="donor")


def test_depth_and_gaps_that_follow_the_group(checked, values):
    rng = np.random.default_rng(1)
    counts = rng.poisson(np.exp(values / 3 + 5) * np.where(GROUP == "case", 2, 1)[:, None])
    assert "Depth is associated with the groups" in checked(counts, transform="log2")
    values[:30][rng.random((30, 40)) < 0.2] = np.nan
    assert "The share of features detected is associated with the groups" in checked(values)


def test_strength_and_p_value_agree_with_cramer_and_pearson():
    rng = np.random.default_rng(0)
    first = rng.integers(0, 3, 3000)
    second = np.where(rng.random(3000) < 0.1, first, rng.integers(0, 4, 3000))
    found = association(np.eye(4)[second], np.eye(3)[first], np.empty((3000, 0)), np.arange(3000))
    chi2 = stats.chi2_contingency(pd.crosstab(first, second)).statistic
    assert found.p_value == pytest.approx(stats.chi2.sf(chi2 * 2999 / 3000, 6))
    assert found.strength == pytest.approx(np.sqrt((chi2 / 3000 - 6 / 2999) / (2 - 6 / 2999)))


def test_clean_studies_seldom_raise_an_alarm():
    alarms = 0
    for seed in range(60):
        rng = np.random.default_rng(seed)
        study = simulate("rewired", 30, [6, 15, 40][seed % 3], seed=seed).train
        columns = {
            name: rng.integers(0, levels, len(study.samples))
            for name, levels in (("a", 2), ("b", 5), ("c", 60))
        }
        alarms += bool(
            nm.study_qc(replace(study, samples=study.samples.assign(**columns)), case="case").alarms
        )
    assert alarms <= 3


def test_the_report_leads_with_the_alarm(cli, write_study, values, tmp_path):
    files = write_study(values, group=GROUP, plate=np.char.add("<b>", BATCH))
    cli("jdinac", **files, case="case", splits=2, max_pairs=20, shape_permutations=0, out=tmp_path / "out")
    page = (tmp_path / "out/report.html").read_text()
    assert page.index("--batch plate") < page.index("Checks of the study", page.index("Is anything amiss"))
    assert "&lt;b&gt;a" in (tmp_path / "out/figures/study-components.svg").read_text()


def test_numbered_batches_with_gaps_are_drawn_from_the_files(cli, checked, values, tmp_path):
    checked(values, {"plate": [None, *np.arange(59) % 3 + 1]})
    cli("diffnet-report", results=tmp_path / "out", out=tmp_path / "out")
    assert "not given" in (tmp_path / "out/figures/study-components.svg").read_text()


def test_batches_are_taken_out_and_the_group_effect_stays(cli, write_study, table, values, tmp_path):
    values += 4 * (BATCH == "a")[:, None] + 2 * (GROUP == "case")[:, None]
    values[2, 0] = np.nan
    files, out = write_study(values, group=GROUP, plate=BATCH), tmp_path / "clean"
    cli("omics-prep", **files, batch="plate", out=out)
    cleaned = table(out / "matrix.tsv").set_index("feature").replace("NA", np.nan).astype(float).T.to_numpy()
    terms = np.c_[np.ones(60), GROUP == "case", BATCH == "a"]
    for column in (0, 1):
        rows = ~np.isnan(values[:, column])
        before, after = (
            np.linalg.lstsq(terms[rows], each[rows, column], rcond=None)[0] for each in (values, cleaned)
        )
        assert after[1:] == pytest.approx([before[1], 0], abs=1e-9)
    # Later steps allow for the removal, so it gives no smaller p-values than an adjustment does.
    cli(
        "de-test", matrix=out / "matrix.tsv", samples=out / "samples.tsv", case="case", out=tmp_path / "later"
    )
    cli("de-test", **files, batch="plate", case="case", out=tmp_path / "direct")
    later, direct = (table(tmp_path / name / "de.tsv").p_value for name in ("later", "direct"))
    np.testing.assert_allclose(later, direct, rtol=1e-6)


def test_a_removal_gives_a_model_nothing_to_find(cli, write_study, record, tmp_path):
    values = np.random.default_rng(0).normal(size=(60, 200))
    files, out = write_study(values, group=GROUP, plate=BATCH), tmp_path / "clean"
    cli("omics-prep", **files, batch="plate", out=out)
    later = {"matrix": out / "matrix.tsv", "samples": out / "samples.tsv"}
    options = {"case": "case", "cv": 3, "permutations": 5, "lambda_": 0.7, "random_sets": 0}
    for name, study in (("later", later), ("direct", files | {"batch": "plate"})):
        cli("indeed", **study, **options, no_scan=True, no_sets=True, no_report=True, out=tmp_path / name)
    later, direct = (record(tmp_path / name, "cv")["summary"] for name in ("later", "direct"))
    assert later == direct


def test_a_group_with_its_own_batch_is_refused(cli, write_study, values, tmp_path):
    files = write_study(values, group=GROUP, plate=np.arange(60) // 15)
    assert "batches to itself" in cli("omics-prep", **files, batch="plate", out=tmp_path / "out", status=2)


def test_features_that_vary_in_pooled_samples_are_dropped(cli, write_study, table, values, tmp_path):
    raw, kind = np.exp(values + 8), np.repeat(["QC", "patient"], [5, 55])
    raw[:5] = 1000 + np.outer([-1, 1, -1, 1, 0], np.where(np.arange(40) < 3, 310, 290))
    raw[:3, 3] = np.nan
    files, out = write_study(raw, type=kind), tmp_path / "out"
    cli("omics-prep", **files, qc_samples="type=QC", transform="log2", out=out)
    assert list(table(out / "dropped.tsv").id) == ["F000", "F001", "F002", "F003"]
    assert table(out / "matrix.tsv").shape == (36, 56)
    logged = write_study(np.log2(raw), type=kind)
    assert "unlogged" in cli("omics-prep", **logged, qc_samples="type=QC", out=out, status=2)
