"""The API refuses what the commands refuse, and does what they do."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from netmarker.chains.indeed import IndeedSettings, discover
from netmarker.errors import InputError
from netmarker.parallel import Workers
from netmarker.settings import Design, Expression, Kernel, Penalty, Permutation, Recipe, Validation
from netmarker.study.convert import from_anndata, from_frame, to_anndata
from netmarker.study.design import contrast
from netmarker.study.prepare import as_raw, prepare


@pytest.mark.parametrize(
    ("kind", "name", "value", "hint"),
    [
        (Recipe, "transform", "log", "'log2'"),
        (Recipe, "max_missing", 20, "0<=x<=1"),
        (Recipe, "top_variable", 0.5, "integer"),
        (Recipe, "zero_as_missing", "perhaps", "boolean"),
        (Permutation, "null", "label", "'labels'"),
        (Permutation, "association", "kendall", "'spearman'"),
        (Permutation, "permutations", 0, "x>=1"),
        (Permutation, "seed", None, "integer"),
        (Expression, "test", "wilcox", "'wilcoxon'"),
        (Penalty, "lambdas", (0.1, float("nan")), "finite"),
        (Validation, "test_scale", "own", "'cohort'"),
        (Kernel, "bandwidth", 0, "0.01"),
        (Workers, "threads", -1, "x>=1"),
    ],
)
def test_a_wrong_setting_is_refused_by_name(kind, name, value, hint):
    with pytest.raises(InputError, match=f"^{name.replace('lambdas', 'lambda_')}: .*{hint}"):
        kind(**{name: value})


def test_settings_take_what_their_options_take():
    assert Design(covariates="age") == Design(covariates=["age"]) == Design(covariates=("age",))
    assert Design(covariates="age, sex", case=1) == Design(covariates=("age", "sex"), case="1")
    assert Penalty(lambdas=np.float64(0.2)) == Penalty(lambdas=np.array([0.2])) == Penalty(lambdas=(0.2,))


def test_prepare_joins_cells_and_taxa():
    taxa = ["k__B;p__A;c__X", "k__B;p__A;c__Y", "k__B;p__C;c__Z"]
    sheet = pd.DataFrame({"donor": ["a", "a", "b"]}, list("123"))
    study = from_frame(pd.DataFrame(np.arange(9.0).reshape(3, 3), sheet.index, taxa), sheet)
    prepared = prepare(study, Recipe(sum_by="donor", rank="phylum"))
    assert prepared.study.values.tolist() == [[8, 7], [13, 8]]
    assert prepared.preparation.apply(as_raw(study)).values.tolist() == [[8, 7], [13, 8]]


def test_an_unknown_feature_has_no_values(study):
    with pytest.raises(InputError, match="no feature 'TP53'"):
        study.values_of(["F01", "TP53"])


def test_unlogged_values_need_a_transform(study):
    intensities, design = replace(study, values=1e5 * np.exp(study.values)), Design(case="case")
    for unlogged in (intensities, prepare(intensities, Recipe(top_variable=20)).study):
        with pytest.raises(InputError, match="unlogged"):
            discover(unlogged, design, IndeedSettings(penalty=Penalty(0.5), permutation=Permutation(1)))
    assert len(contrast(prepare(intensities, Recipe(transform="none")).study, design).group) == 160


def test_anndata_gets_numbers_as_numbers():
    sheet = pd.DataFrame(
        {"age": [61, 58], "bmi": [24.5, None], "code": ["007", "8"], "sex": ["f", "m"]}, ["a", "b"]
    )
    study = from_frame(pd.DataFrame({"g": [1.0, 2.0]}, sheet.index), sheet)
    obs = to_anndata(study).obs
    assert (obs.age.mean(), obs.bmi.sum(), list(obs.code), obs.sex.dtype.name) == (
        59.5,
        24.5,
        ["007", "8"],
        "category",
    )
    assert from_anndata(to_anndata(study)).samples.equals(study.samples)
