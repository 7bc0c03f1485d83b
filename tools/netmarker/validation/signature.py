"""A signature: a linear model of features, fitted on one cohort and judged on another."""

from dataclasses import replace
from functools import cache

import pandas as pd

from netmarker.arrays import Floats
from netmarker.errors import InputError, listing
from netmarker.parallel import SERIAL, Workers
from netmarker.settings import CANDIDATES, TOP, Clinic, Validation
from netmarker.study.design import Contrast, FollowUp
from netmarker.validation.cohorts import TrainAndTest
from netmarker.validation.comparison import compare_rankings, random_sets, top_sets
from netmarker.validation.linear import LinearFit
from netmarker.validation.linear_models import OneAgainstRest, Signature, fit_signature
from netmarker.validation.model import Model, Panels, Validated
from netmarker.validation.outcomes import outcome_of
from netmarker.validation.panels import PanelSearch


def validate(
    cohort: Contrast | FollowUp,
    cohorts: TrainAndTest,
    ranking: pd.DataFrame | None,
    settings: Validation,
    workers: Workers = SERIAL,
    clinic: Clinic | None = None,
    *,
    rivals: bool = True,
) -> Validated:
    """Fit a logistic model to a contrast, or a Cox model to a follow-up, and judge it on the test cohort.

    Parameters
    ----------
    ranking
        With one, the candidates are its top features among the usable ones, and with ``rivals`` the other
        rankings are tried beside it. Without, every usable feature is a candidate.
    clinic
        With it come the clinical metrics, the panels of each size, and the rivals' curves.

    Examples
    --------
    >>> from netmarker.settings import Design, Recipe
    >>> from netmarker.simulate.scenarios import simulate
    >>> from netmarker.study.design import contrast
    >>> from netmarker.study.prepare import as_raw, prepare
    >>> from netmarker.validation.cohorts import align_cohorts
    >>> study, design = simulate("rewired", 30, 100), Design(case="case")
    >>> prepared = prepare(study.train, Recipe())
    >>> groups = contrast(prepared.study, design)
    >>> cohorts = align_cohorts(groups, prepared.preparation, design, as_raw(study.test), None)
    >>> validate(groups, cohorts, None, Validation()).judged.figures["auc"] > 0.7
    True
    """
    pool = candidates = cohorts.train.feature_ids
    if ranking is not None:
        if (usable := ranking[ranking.feature.isin(pool)]).empty:
            raise InputError(
                f"--ranking: none of its features ({listing(ranking.feature, 3)}) is a usable feature of "
                f"this study ({listing(pool, 3)}). Give the ranking that was made from it."
            )
        candidates = top_sets(usable, settings.top or CANDIDATES)["activity"]
    outcome = outcome_of(cohort)

    @cache
    def fit_on(features: frozenset[str]) -> tuple[Signature | OneAgainstRest, LinearFit]:
        return fit_signature(outcome, cohorts, list(features), settings)

    def settled(model: Model, held_out: Floats) -> tuple[Model, Floats]:
        trained = outcome.training_predictions(model.predict(cohorts.train, cohort.covariates), held_out)
        return model.settled(outcome, trained, settings.cutoff, clinic), trained

    whole, fit = fit_on(frozenset(candidates))
    # A list of the user's own may owe something to the outcomes, which the folds cannot undo.
    own_list = ranking is not None and "de_rank" not in ranking and len(candidates) < len(pool)
    search, (model, trained) = None, settled(whole, fit.held_out)
    if clinic or settings.panel:
        search = PanelSearch(outcome, cohorts, settings, whole, candidates)
        search.cross_validate(fit.penalties, candidates if own_list else pool, workers)
    if search and settings.panel and settings.panel < len(whole.features):
        small, held_out = search.model(settings.panel), search.held_out[settings.panel]
        if settings.refit:
            small, fit = fit_on(frozenset(small.features))
        model, trained = settled(small, held_out)
    judged = model.evaluate(cohorts.test, outcome.training_rows(trained), clinic=clinic)
    validated = Validated(model, fit, len(candidates), judged)
    new = cohorts.test.for_model(model.features) if cohorts.test and judged.figures else None
    if search and clinic:
        table, size = search.table(new, honest=not own_list)
        best = None if size is None else settled(search.model(size), search.held_out[size])[0]
        validated = replace(validated, panels=Panels(table, size, best))
    if new is None:
        return validated
    truth, curves = outcome.known(new, cohorts.intake.design)[1], {}

    def score(features: list[str]) -> Floats:
        return fit_on(frozenset(features))[0].predict(new.study, new.covariates)

    sets = {} if ranking is None or not rivals else top_sets(usable, settings.panel or settings.top or TOP)
    if sets:
        tried = [*sets.items(), *random_sets(pool, len(sets["activity"]), settings)]
        table, differences = compare_rankings(tried, score, truth, workers)
        validated = replace(validated, comparison=table, differences=differences)
    drawn = set() if settings.panel else {frozenset(candidates)}
    for name, features in ({"covariates": list[str](), **sets} if cohort.coding else sets).items():
        if clinic and frozenset(features) not in drawn:
            drawn.add(frozenset(features))
            rival, own = fit_on(frozenset(features))
            curves[name] = outcome.curves(truth, score(features), settled(rival, own.held_out)[0].cutoff)
    return replace(validated, curves={name: own for name, own in curves.items() if own})
