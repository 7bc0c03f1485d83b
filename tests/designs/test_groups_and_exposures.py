"""Three or more groups, a quantity in place of groups, and the choice of samples."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Lasso

import netmarker as nm
from netmarker.indeed.permutation import PermutationTest
from netmarker.indeed.standardise import network_data
from netmarker.settings import Design, Permutation
from netmarker.solvers.l1 import Gaussian, l1_path
from netmarker.study.design import contrast
from netmarker.study.study import Study

GROUPS, DOSE = np.repeat(["a", "b", "c"], [40, 50, 70]), np.linspace(0, 1, 160) ** 2
QUICK = {"permutations": 99, "random_sets": 1, "top": 5}
DESIGNS = {"groups": {"all_groups": True}, "dose": {"exposure": "dose"}}


@pytest.fixture
def cohorts(tied, write_study):
    """Two cohorts in which group b, or a high dose, ties four features. F008 and F009 follow b and c."""

    def write(design):
        files = {}
        for seed, prefix in enumerate(("", "test-")):
            values = tied(0.8 * (GROUPS == "b") if design == "groups" else 0.9 * np.sqrt(DOSE), seed)
            values[:, 8:] += 3 * np.column_stack([GROUPS == "b", GROUPS == "c"])
            files |= write_study(values, prefix, group=GROUPS, dose=DOSE)
        return files

    return write


def test_three_groups_from_one_command_to_a_report(cli, cohorts, table, record, tmp_path):
    files, out = cohorts("groups"), tmp_path / "out"
    cli("indeed", **files, all_groups=True, **QUICK, out=out)
    test = record(out, "perm-diffnet")
    assert test["global_p"] == test["recurrence"]["p_value"] == 0.01
    assert max(test["apart"], key=test["apart"].get) == "b"
    edges = table(out / "edges.tsv").query("q_value <= 0.1")
    assert len(edges) >= 3
    assert set(edges.apart) == {"b"}
    assert (edges.pcor_b > edges[["pcor_a", "pcor_c"]].max(axis=1)).all()
    assert set(table(out / "scan.tsv").feature[:4]) == {"F000", "F001", "F002", "F003"}
    assert dict(table(out / "de.tsv")[["feature", "apart"]][:2].to_numpy()) == {"F008": "b", "F009": "c"}
    assert record(out)["test"]["accuracy"] > 0.85
    assert {"group-networks", "recurrence"} <= set(record(out, "diffnet-report")["figures"])

    new = {"matrix": files["test-matrix"], "samples": files["test-samples"]}
    cli("l1-classify", **new, model=out / "classifier.npz", out=tmp_path / "new")
    first, again = (
        table(each / "predictions.tsv").query("cohort == 'test'") for each in (out, tmp_path / "new")
    )
    np.testing.assert_allclose(again.filter(like="probability_"), first.filter(like="probability_"))
    np.testing.assert_allclose(again.filter(like="probability_").sum(axis=1), 1)


def test_an_exposure_from_one_command_to_a_report(cli, cohorts, table, record, tmp_path):
    files, out = cohorts("dose"), tmp_path / "out"
    assert "The networks differ along dose" in cli("indeed", **files, exposure="dose", **QUICK, out=out)
    assert record(out, "perm-diffnet")["recurrence"]["p_value"] <= 0.05
    assert set(table(out / "scan.tsv").feature[:4]) == {"F000", "F001", "F002", "F003"}
    assert (table(out / "edges.tsv").sort_values("q_value").delta[:2] > 0).all()
    assert table(out / "de.tsv").feature[0] == "F009"
    predictions = table(out / "predictions.tsv").query("cohort == 'test'")
    r2 = 1 - np.square(predictions.predicted - DOSE).mean() / DOSE.var()
    assert record(out)["test"]["r2"] == pytest.approx(r2)
    assert r2 > 0.4
    assert nm.load(out).report(tmp_path / "again").read_text().count("along dose") > 1


@pytest.mark.parametrize("design", DESIGNS)
def test_threads_and_shards_change_no_byte(cli, cohorts, contents, tmp_path, design):
    options = {**cohorts(design), **DESIGNS[design], "permutations": 20}
    for threads in (1, 3):
        cli("indeed", **options, no_report=True, resamples=2, threads=threads, out=tmp_path / str(threads))
    assert contents(tmp_path / "1") == contents(tmp_path / "3")
    for step, more in {"perm-diffnet": {"lambda": 0.2}, "set-diffnet": {"min_size": 3}}.items():
        whole, parts, joined = (tmp_path / step / name for name in ("whole", "parts", "joined"))
        cli(step, **options, **more, out=whole)
        for shard in ("1/2", "2/2"):
            cli(step, **options, **more, shard=shard, out=parts)
        cli(step, **options, **more, merge=parts, out=joined)
        assert contents(joined) == contents(whole)


def rejections(draw, design):
    found = []
    for seed in range(60):
        values, columns = draw(np.random.default_rng(seed))
        sheet, ids = pd.DataFrame(columns).astype(str).rename(index="S{:03}".format), range(values.shape[1])
        data = network_data(contrast(Study(values, sheet, pd.DataFrame(index=map(str, ids))), design))
        found.append(
            PermutationTest(data, dict.fromkeys(data.levels, 0.25), Permutation(19, seed=seed)).run()
        )
    return np.mean([each.global_p <= 0.1 for each in found])


def test_curved_trends_in_level_and_spread_are_not_rewiring():
    def draw(rng):
        dose = rng.lognormal(size=80)
        at = dose[:, None] / dose.max()
        noise = rng.normal(size=(80, 30)) * 2 ** (at * rng.uniform(-1, 1, 30))
        return noise + 3 * at**2 * rng.normal(size=30) + np.sin(3 * at) * rng.normal(size=30), {"dose": dose}

    assert 0.01 < rejections(draw, Design(exposure="dose")) < 0.22


def test_repeated_visits_in_three_groups_are_not_rewiring():
    def draw(rng):
        subject, visit = np.tile(range(15), 3), np.repeat(range(3), 15)
        values = 2 * rng.normal(size=(15, 30))[subject] + rng.normal(size=(3, 30))[visit]
        return values + rng.normal(size=(45, 30)), {"group": visit, "subject": subject}

    assert 0.01 < rejections(draw, Design(all_groups=True, pair="subject")) < 0.22


def test_the_trend_test_agrees_with_r(study, test_data):
    expected = np.array(json.loads((test_data / "reference/meta.json").read_text())["trend"])
    options = {"exposure": "age", "covariates": "sex", "quiet": True}
    found, cautious = (
        nm.de_test(study, test=test, **options).de.set_index("feature") for test in ("linear", None)
    )
    ids = study.feature_ids[:12]
    np.testing.assert_allclose(found.loc[ids, ["effect", "statistic", "p_value"]], expected, rtol=1e-8)
    assert (cautious.p_value[ids] >= found.p_value[ids]).all()


def test_a_feature_that_is_a_covariate_has_no_test(cli, write_study, table, tmp_path):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(20, 3))
    files = write_study(values, group=["a", "b"] * 10, age=7 * values[:, 0] + 50)
    cli("de-test", **files, case="a", covariates="age", out=tmp_path)
    assert table(tmp_path / "de.tsv").set_index("feature").p_value.isna().to_dict() == {
        "F000": True,
        "F001": False,
        "F002": False,
    }


def test_the_linear_path_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(40, 60))
    x = (x - x.mean(axis=0)) / x.std(axis=0)
    y = x[:, :3].sum(axis=1) + rng.normal(size=40)
    y = y / y.std()
    path = l1_path(x, Gaussian(y))
    for step in (5, 20):
        expected = Lasso(path.penalties[step], tol=1e-12, max_iter=100_000).fit(x, y)
        np.testing.assert_allclose(path.coefficients(step), expected.coef_, atol=1e-3)


def test_chosen_samples_and_pooled_levels_equal_an_edited_sheet(cli, tied, write_study, tmp_path):
    values, site = tied(DOSE), np.resize(["x", "y", "z", "w"], 160)
    kept, pooled = np.isin(site, ["x", "y"]), np.where(GROUPS == "b", "b", "rest")
    runs = {
        "only": (
            values,
            {"group": GROUPS, "site": site},
            {"only": ["site=x", "site=y"], "control": ["a", "c"]},
        ),
        "exclude": (values, {"group": pooled, "site": site}, {"exclude": ["site=z", "site=w"]}),
        "edited": (values[kept], {"group": pooled[kept]}, {}),
    }
    for name, (own, columns, options) in runs.items():
        cli(
            "de-test",
            **write_study(own, **columns),
            case="b",
            **options,
            transform="rank-normal",
            out=tmp_path / name,
        )
    assert len({(tmp_path / name / "de.tsv").read_bytes() for name in runs}) == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"group": "dose"}, "For a quantity, give --exposure dose"),
        ({"exposure": "group"}, "column 'group'"),
        ({"all_groups": True, "exclude": "group=a"}, "--all-groups needs 3 to 50 levels"),
        ({"all_groups": True, "case": "a"}, "do not go together"),
        ({"exposure": "dose", "covariates": "dose"}, "the exposure is fully determined by"),
        ({"case": "a"}, "--all-groups compares them all"),
        ({"case": "a", "only": "group"}, "--only takes COLUMN=LEVEL"),
        ({"case": "a", "only": "group=d"}, "no level 'd' for --only"),
    ],
)
def test_a_faulty_design_is_named(cli, tied, write_study, tmp_path, options, message):
    files = write_study(tied(DOSE), group=GROUPS, dose=DOSE)
    assert message in cli("indeed", **files, **options, out=tmp_path / "out", status=2)
