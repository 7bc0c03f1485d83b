"""Fitting a linear model: on the top of a ranking, on all features, or on the products of features."""

from dataclasses import replace

import pandas as pd

from netmarker.errors import InputError, listing
from netmarker.jdinac.classifier import fit_products
from netmarker.parallel import Workers
from netmarker.rules import RANKINGS
from netmarker.settings import Validation
from netmarker.steps.call import Call
from netmarker.steps.inputs import ModelData
from netmarker.steps.models import RESULT_OF, ModelResult
from netmarker.steps.result import StudySize
from netmarker.storage.record import Source
from netmarker.storage.tables import number_column, require_columns, text_table
from netmarker.validation.outcomes.base import Outcome
from netmarker.validation.signature import validate


def fit_from_options(call: Call, outcome: type[Outcome]) -> ModelResult:
    data = call.inputs.for_model(outcome, call["test_scale"]).using(ranking=call["ranking"])
    ranking = _read_ranking(call["ranking"]) if call["ranking"] else None
    return fit_model(data, ranking, call.settings(Validation), call.workers, products=call["products"])


def fit_model(
    data: ModelData,
    ranking: pd.DataFrame | None,
    settings: Validation,
    workers: Workers,
    *,
    products: bool = False,
) -> ModelResult:
    outcome, settings = data.outcome, replace(settings, folds=data.outcome.fold_count(settings))
    if products:
        data = data.using({"products": True})
        fitted = fit_products(outcome, data.cohorts, settings)
    else:
        fitted = validate(outcome.cohort, data.cohorts, ranking, settings, workers)
    kind = RESULT_OF[type(outcome)]
    return kind.of(
        fitted.model,
        fitted.judged,
        data.provenance.using(settings).noting(fitted.fit.notes),
        {} if fitted.comparison is None else {kind.rankings.name: fitted.comparison},
        study=StudySize.of(outcome.cohort),
        candidates=fitted.candidates,
        refitted=fitted.fit.refitted,
        rivals=fitted.differences,
        lambda_cv=fitted.fit.curve,
    )


def _read_ranking(path: Source) -> pd.DataFrame:
    """A table's features and ranks. A lone column of features is ranked by its order."""
    table = text_table(path)
    require_columns(table, ["feature", "rank"][: table.shape[1]], path, "activity-score")
    if (repeated := table.feature[table.feature.duplicated()]).size:
        raise InputError(f"{path.name}: duplicate features {listing(repeated)}. Keep one row for each.")
    columns = [rule.column for rule in RANKINGS.values() if rule.column in table]
    ranks = {name: number_column(table, name, path) for name in columns}
    return pd.DataFrame({"feature": table.feature, "rank": table.index, **ranks})
