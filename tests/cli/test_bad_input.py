"""Each fault ends with status 2, a message that names its cause, and no result."""

import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

CASE, SURVIVAL = {"case": "case"}, {"time": "time", "event": "event"}
NETWORK = {**CASE, "lambda": 0.3, "permutations": 4}


@pytest.fixture
def refused(cli, save, study, tmp_path):
    def run(command, sheet=None, **options):
        files = save(replace(study, samples=study.samples.assign(**sheet or {})), tmp_path)
        message = cli(command, **files, **options, out=tmp_path / "out", status=2)
        assert not (tmp_path / "out").exists()
        return message

    return run


@pytest.mark.parametrize(
    ("command", "options", "sheet", "cause"),
    [
        ("indeed", {}, None, "with --case. Its levels are 'case' (80), 'control' (80)"),
        ("de-test", {"case": "Cases"}, None, "Did you mean --case case?"),
        ("de-test", {**CASE, "group": "groups"}, None, "Did you mean --group group?"),
        ("glasso-fit", {"group": "arm"}, None, "no column 'arm'"),
        ("de-test", CASE, {"group": np.resize(["case", "a", "b"], 160)}, "--control"),
        ("de-test", {**CASE, "test": "paired"}, None, "needs --pair"),
        (
            "de-test",
            {**CASE, "covariates": "site"},
            {"site": np.repeat(["x", "y"], 80)},
            "cannot be told apart",
        ),
        ("de-test", {**CASE, "transform": "clr"}, None, "negative"),
        ("indeed", CASE, {"group": ["case"] * 2 + ["control"] * 158}, "'case' is too small"),
        ("glasso-fit", {"lambda": "0.1,0.2"}, None, "needs --case"),
        ("glasso-fit", {"lambda": "nan"}, None, "finite"),
        ("perm-diffnet", CASE, None, "--fit"),
        ("perm-diffnet", {**NETWORK, "shard": "3/2"}, None, "K from 1 to N"),
        ("l1-classify", {**CASE, "folds": 5}, {"group": ["case"] * 4 + ["control"] * 156}, "for --folds 5"),
        ("survival-eval", SURVIVAL, {"event": "0"}, "no events"),
        ("survival-eval", SURVIVAL, {"time": "-1"}, "negative times"),
        ("survival-eval", SURVIVAL, {"event": np.resize(["0", "1", "2"], 160)}, "two values"),
        ("survival-eval", {"time": "time"}, None, "both --time and --event"),
        ("indeed", SURVIVAL, None, "--horizon"),
        ("indeed", {**SURVIVAL, "horizon": 60}, None, "same unit"),
        ("indeed", {**CASE, "y_randomise": 3}, None, "--cv"),
    ],
)
def test_faults(refused, command, options, sheet, cause):
    assert cause in refused(command, sheet, **options)


def test_a_network_past_the_limit(refused, monkeypatch):
    monkeypatch.setattr("netmarker.steps.forecast.MAX_FEATURES", 50)
    assert "--top-variable" in refused("indeed", **CASE)


def test_shards_that_do_not_make_one_run(cli, refused, save, study, tmp_path):
    files, first, second = save(study, tmp_path), tmp_path / "shard-1-of-2.npz", tmp_path / "shard-2-of-2.npz"
    cli("perm-diffnet", **files, **NETWORK, shard="1/2", out=tmp_path)
    cli("perm-diffnet", **files, **NETWORK, shard="2/2", seed=5, out=tmp_path)
    assert "'2' of 2 is missing" in refused("perm-diffnet", **NETWORK, merge=first)
    assert "repeated" in refused("perm-diffnet", **NETWORK, merge=[first, first])
    assert "seed was 5" in refused("perm-diffnet", **NETWORK, merge=[first, second])
    assert "another --samples" in refused("perm-diffnet", {"age": "1"}, **NETWORK, merge=first)
    second.write_bytes(second.read_bytes()[:300])
    assert "shard-2-of-2.npz is damaged" in refused("perm-diffnet", **NETWORK, merge=[first, second])


def test_a_fit_of_another_study(cli, refused, save, study, tmp_path):
    cli("glasso-fit", **save(study, tmp_path), top_variable=5, lambda_=0.3, out=tmp_path)
    assert "other samples, groups or features" in refused(
        "perm-diffnet", **CASE, fit=tmp_path / "glasso-fit.json"
    )


def test_a_matrix_is_no_ranking(refused, test_data):
    assert "no column 'rank'" in refused("l1-classify", **CASE, ranking=test_data / "matrix.tsv")


def test_an_input_is_never_overwritten(cli, save, study, tmp_path):
    files = save(study, tmp_path)
    assert "overwrite an input" in cli("omics-prep", **files, top_variable=3, out=tmp_path, status=2)
    assert sorted(tmp_path.iterdir()) == sorted(files.values())


def test_params_carry_text_unaltered_and_yield_to_the_command_line(cli, save, study, refused, tmp_path):
    level, params = "Crohn's β >5%", tmp_path / "params.json"
    sheet = study.samples.assign(group=np.repeat([level, "1.50"], 80), **{"age, years": study.samples.age})
    options = {"case": level, "covariates": ["age, years"], "max_q": 0.2, "test": "logistic", "pair": None}
    params.write_text(json.dumps(options)[:-1] + ', "control": 1.50}')
    cli(
        "de-test", **save(replace(study, samples=sheet), tmp_path), params=params, test="linear", out=tmp_path
    )
    settings = json.loads((tmp_path / "de-test.json").read_text())["settings"]
    assert settings == settings | options | {"test": "linear", "control": "1.50"}
    params.write_text('{"csae": "case"}')
    assert "no option 'csae'" in refused("de-test", params=params)


def test_help_imports_nothing_heavy():
    code = "import sys, netmarker.cli.main; print(sorted({'numpy', 'pandas', 'rich'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
