"""Panels, printed formulas, and JDINAC's single features."""

import json
import re

import numpy as np
import pandas as pd
import pytest

import netmarker as nm
from netmarker.simulate.scenarios import simulate

SURVIVAL = {"time": "time", "event": "event"}
GROUP = np.resize(["case", "control"], 100)


@pytest.fixture(scope="module")
def drawn():
    return simulate("rewired", 20, 60)


def by_hand(lines, values, sample):
    """Work a formula out from its text alone."""
    names = {"exp": np.exp}
    for line in lines:
        if found := re.fullmatch(r"(z\d+) = (.*), where (x\d+) is (\w+); if missing, ([^;]+)(.*)", line):
            z, expression, x, feature, fill, more = found.groups()
            offset = dict(re.findall(r"offset in (\w+) ([^;]+)", more)).get(sample.get("site"), 0)
            value = float(fill) if np.isnan(values[feature]) else values[feature] - float(offset)
            names[z] = eval(expression, {x: value})
        elif found := re.fullmatch(r"(c\d+) is (?:1 if )?(\w+)(?: is (\w+), and else 0)?", line):
            names[found[1]] = sample[found[2]] == found[3] if found[3] else float(sample[found[2]])
        elif " = " in line:
            names["score"] = eval(line.split(" = ")[1], names)
    return names["score"]


@pytest.mark.parametrize(
    ("options", "file", "column"),
    [
        ({"case": "case", "covariates": "age,sex", "panel": 3}, "predictions.tsv", "probability"),
        ({"case": "case", "transform": "log2", "batch": "site"}, "predictions.tsv", "probability"),
        ({"case": "case", "transform": "clr", "as_published": True}, "predictions.tsv", "probability"),
        ({"exposure": "time", "panel": 2}, "predictions.tsv", "predicted"),
        ({**SURVIVAL, "horizon": 3, "panel": 2}, "absolute-risk.tsv", "absolute_risk"),
    ],
)
def test_the_printed_formula_gives_the_predictions(
    cli, drawn, write_study, table, tmp_path, options, file, column
):
    files, transform, survival = {}, options.get("transform"), "event" in options
    for prefix, study in {"": drawn.train, "test-": drawn.test}.items():
        values = np.exp(study.values) if transform else study.values.copy()
        values[::9, 1] = values[::9, 1] if transform == "clr" else np.nan
        sheet = study.samples.assign(site=np.resize(["x", "y", "z"], len(values)))
        files |= write_study(values, prefix, **sheet.to_dict("list"))
    cli("survival-eval" if survival else "l1-classify", **files, **options, out=tmp_path / "out")
    lines = (tmp_path / "out" / f"{'cox-' * survival}formula.txt").read_text().splitlines()
    assert 0 < sum(line.startswith("z") for line in lines) <= options.get("panel", 20)
    if transform:
        assert any(("Take log2" if transform == "log2" else "subtract their mean") in line for line in lines)
        values = (
            np.log2(values)
            if transform == "log2"
            else study.values - study.values.mean(axis=1, keepdims=True)
        )
    frame = pd.DataFrame(values).rename(columns="F{:03}".format)
    expected = [by_hand(lines, frame.iloc[row], sheet.iloc[row]) for row in range(len(frame))]
    found = table(tmp_path / "out" / file).query("cohort == 'test'")[column]
    np.testing.assert_allclose(found, expected, atol=1e-5)


def test_the_smallest_good_panel_has_the_planted_features_and_no_twin(
    cli, write_study, table, record, tmp_path
):
    files, group = {}, np.resize(GROUP, 300)
    for seed, prefix in enumerate(("", "test-")):
        values = np.random.default_rng(seed).normal(size=(300, 40))
        values[:, :3] += np.outer(group == "case", [1.3, 1.3, 1.3])
        values[:, 3] = values[:, 0]
        files |= write_study(values, prefix, group=group)
    assert "has 3 features" in cli("l1-classify", **files, case="case", out=tmp_path / "whole")
    panel, sizes = (
        record(tmp_path / "whole")["panel"],
        table(tmp_path / "whole/panel-sizes.tsv").set_index("size"),
    )
    assert sorted(panel["features"]) == ["F000", "F001", "F002"]
    assert sizes.auc[1] < sizes.auc[2] < sizes.auc[3]
    assert sizes.auc[40] == record(tmp_path / "whole")["test"]["auc"]
    cli("l1-classify", **files, case="case", panel=3, out=tmp_path / "small")
    assert record(tmp_path / "small")["test"]["auc"] == sizes.auc[3]
    assert record(tmp_path / "small")["formula"] == panel["formula"]


@pytest.mark.parametrize("survival", [False, True])
def test_noise_gives_chance_at_every_size_even_after_a_ranking(survival):
    tables, named = [], 0
    for seed in range(12):
        rng, ids = np.random.default_rng(seed), [f"S{number}" for number in range(60)]
        frame = pd.DataFrame(rng.normal(size=(60, 200)), ids).add_prefix("F")
        sheet = pd.DataFrame({"group": GROUP[:60], "time": rng.exponential(size=60), "event": 1}, ids)
        options = (SURVIVAL if survival else {"case": "case"}) | {"quiet": True}
        order = nm.de_test(frame, sheet, **options).de.sort_values("p_value").feature
        ranking = pd.DataFrame({"feature": order, "rank": range(200), "de_rank": range(200)})
        found = (nm.survival_eval if survival else nm.l1_classify)(
            frame, sheet, ranking=ranking, top=20, **options
        )
        tables.append(found.panel_sizes.set_index("size").iloc[:, 0])
        named += found.panel.size is not None
    assert (pd.concat(tables, axis=1).mean(axis=1) - 0.5).abs().max() < 0.07
    assert named <= 1


def test_a_list_of_ones_own_gets_no_figure_from_the_folds(drawn):
    ranking = pd.DataFrame({"feature": ["F01", "F02", "F03"]})
    found = nm.l1_classify(drawn.train, case="case", ranking=ranking, quiet=True).panel_sizes
    assert found[["auc", "low", "cv_auc"]].isna().all(axis=None)
    assert set(found.features.iloc[-1]) == set(ranking.feature)


@pytest.mark.parametrize("chain", ["indeed", "jdinac"])
@pytest.mark.parametrize("panel", [None, 4])
def test_test_outcomes_move_no_choice(cli, drawn, save, table, record, tmp_path, chain, panel):
    files, runs = save(drawn.train, tmp_path) | save(drawn.test, tmp_path, "test-"), []
    own = {"permutations": 9, "random_sets": 0} if chain == "indeed" else {"splits": 4}
    for out in (tmp_path / "real", tmp_path / "shuffled"):
        cli(chain, **files, case="case", panel=panel, cutoff="youden", **own, no_report=True, out=out)
        found = record(out)
        cutoffs = [each["cutoff"] for each in found["test"]["clinical"]["cutoffs"]]
        chosen = found.get("panel", {}).get("formula")
        runs.append(
            [
                (out / "classifier.npz").read_bytes(),
                list(table(out / "predictions.tsv").probability[120:]),
                cutoffs,
                chosen,
            ]
        )
        sheet = table(files["test-samples"])
        sheet.assign(group=np.roll(sheet.group, 25)).to_csv(files["test-samples"], sep="\t", index=False)
    assert runs[0] == runs[1]
    terms = table(out / "coefficients.tsv")
    used = set(re.findall(r"F\d+", " ".join(terms.feature)))
    assert 0 < len(used) <= panel if panel else len(used) > 4


def test_three_groups_get_one_panel(write_study, cli, table, tmp_path):
    group = np.resize(["a", "b", "c"], 120)
    values = np.random.default_rng(0).normal(size=(120, 12))
    values[:, 4:6] += 2.5 * np.column_stack([group == "a", group == "b"])
    cli("l1-classify", **write_study(values, group=group), all_groups=True, panel=2, out=tmp_path)
    assert set(table(tmp_path / "coefficients.tsv").feature) == {"F004", "F005", "(intercept)"}
    assert json.loads(table(tmp_path / "panel-sizes.tsv").features[1]) == ["F004", "F005"]


def test_jdinac_says_what_the_pairs_add(drawn):
    curved, options = simulate("jdinac-4", 10, 100), {"case": "case", "splits": 4, "quiet": True}
    found = nm.run_jdinac(curved.train, test_matrix=curved.test, **options)
    assert found.single_auc < 0.6
    assert found.pairs_added.low > 0.3
    assert nm.run_jdinac(curved.train, cv=3, **options)["cv"].pairs_added.low > 0

    both, alone = (
        nm.run_jdinac(drawn.train, test_matrix=drawn.test, pairs_only=only, **options)
        for only in (False, True)
    )
    assert both.pair_edges.equals(alone.pair_edges)
    assert (
        both.single_auc
        == nm.l1_classify(drawn.train, test_matrix=drawn.test, case="case", quiet=True).test.auc
    )
    assert both.pairs_added.estimate == pytest.approx(both.test.auc - both.single_auc)
    assert (set(alone.coefficients.kind), set(both.coefficients.kind)) == ({"pair"}, {"pair", "feature"})


def test_jdinac_counts_covariates_and_the_share_of_cases_once():
    rng, ids = np.random.default_rng(0), [f"S{number}" for number in range(800)]
    age = rng.normal(size=800)
    group = np.where(rng.logistic(size=800) < 1.5 * age - 1.2, "case", "control")
    frame = pd.DataFrame(rng.normal(size=(800, 4)), ids).add_prefix("F").assign(age=age, group=group)
    found = nm.run_jdinac(
        frame[:400], test_matrix=frame[400:], case="case", covariates="age", splits=4, quiet=True
    )
    assert found.test.clinical.faults == []
    assert 0.8 < found.test.clinical.slope.estimate < 1.25
