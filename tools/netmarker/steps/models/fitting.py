"""Fitting a linear model: on the top of a ranking, on all features, or on the products of features."""

from dataclasses import replace
from typing import Any

import pandas as pd

from netmarker.errors import InputError, listing
from netmarker.jdinac.classifier import fit_products
from netmarker.parallel import Workers
from netmarker.rules import RANKINGS
from netmarker.settings import Clinic, Validation
from netmarker.steps.call import Call
from netmarker.steps.inputs import ModelData
from netmarker.steps.models import MOST_SHOWN, RESULT_OF, ModelResult, SmallestPanel
from netmarker.steps.result import Content, StudySize
from netmarker.storage.record import Source
from netmarker.storage.tables import number_column, require_columns, text_table
from netmarker.validation.formula import formula
from netmarker.validation.model import Model
from netmarker.validation.outcomes.base import Outcome
from netmarker.validation.signature import validate


def fit_from_options(call: Call, outcome: type[Outcome]) -> ModelResult:
    data = call.inputs.for_model(outcome, call["test_scale"]).using(ranking=call["ranking"])
    ranking, settings = _read_ranking(call["ranking"]) if call["ranking"] else None, call.settings(Validation)
    if call["products"]:
        settings = replace(settings, ridge=call["ridge"] or 0.0, clip=0.0)
    return fit_model(data, ranking, settings, call.settings(Clinic), call.workers, products=call["products"])


def fit_model(
    data: ModelData,
    ranking: pd.DataFrame | None,
    settings: Validation,
    clinic: Clinic | None,
    workers: Workers,
    *,
    products: bool = False,
    rivals: bool = True,
) -> ModelResult:
    """Without ``clinic`` the model is only scored, which is all that a repeat needs."""
    outcome, settings = data.outcome, replace(settings, folds=data.outcome.fold_count(settings))
    if products:
        data = data.using({"products": True})
        fitted = fit_products(outcome, data.cohorts, settings, clinic)
    else:
        fitted = validate(outcome.cohort, data.cohorts, ranking, settings, workers, clinic, rivals=rivals)
    kind, keys = RESULT_OF[type(outcome)], dict[str, Any]()
    content: dict[str, Content] = {} if fitted.comparison is None else {kind.rankings.name: fitted.comparison}
    if panels := fitted.panels:
        lines, small = formula(fitted.model, settings.test_scale), panels.model
        content |= {"panel-sizes.tsv": panels.table, kind.formula_file: "\n".join([*lines, ""]).encode()}
        of_panel = (_strongest_first(small), formula(small, settings.test_scale)) if small else ([], [])
        keys["panel"] = SmallestPanel(panels.smallest, *of_panel, panels.table.to_dict("list"))
        keys["formula"] = lines if len(fitted.model.features) <= MOST_SHOWN else None
    return kind.of(
        fitted.model,
        fitted.judged,
        data.provenance.using(settings, clinic or Clinic()).noting(fitted.fit.notes),
        content,
        study=StudySize.of(outcome.cohort),
        candidates=fitted.candidates,
        refitted=fitted.fit.refitted,
        rivals=fitted.differences,
        rival_curves=fitted.curves or None,
        lambda_cv=fitted.fit.curve,
        **keys,
    )


def _strongest_first(model: Model) -> list[str]:
    return list(model.coefficients().query("kind == 'feature'").feature.unique())


def _read_ranking(path: Source) -> pd.DataFrame:
    """A table's features and ranks. A lone column of features is ranked by its order."""
    table = text_table(path)
    require_columns(table, ["feature", "rank"][: table.shape[1]], path, "activity-score")
    if (repeated := table.feature[table.feature.duplicated()]).size:
        raise InputError(f"{path.name}: duplicate features {listing(repeated)}. Keep one row for each.")
    columns = [rule.column for rule in RANKINGS.values() if rule.column in table]
    ranks = {name: number_column(table, name, path) for name in columns}
    return pd.DataFrame({"feature": table.feature, "rank": table.index, **ranks})
