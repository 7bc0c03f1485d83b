"""A signature: a linear model on a few features, fitted on one cohort and judged on another."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from netmarker.arrays import Floats
from netmarker.errors import InputError, listing
from netmarker.parallel import SERIAL, Workers
from netmarker.settings import Validation
from netmarker.study.design import Contrast, FollowUp
from netmarker.study.study import Study
from netmarker.validation.cohorts import TrainAndTest
from netmarker.validation.comparison import compare_rankings, random_sets, top_sets
from netmarker.validation.linear import LinearFit, fit_linear
from netmarker.validation.model import Model, Validated, linear_score
from netmarker.validation.outcomes import outcome_of
from netmarker.validation.outcomes.base import Outcome
from netmarker.validation.outcomes.classes import Classes
from netmarker.validation.outcomes.groups import Groups
from netmarker.validation.outcomes.quantity import Quantity
from netmarker.validation.outcomes.survival import Survival


@dataclass(frozen=True, eq=False, repr=False)
class Signature(Model):
    """A logistic, linear or Cox model. ``weights`` are for the covariates, then the standardised features."""

    survival: bool
    intercept: float
    weights: Floats

    @property
    def outcome(self) -> type[Outcome]:
        return Survival if self.survival else Quantity if self.intake.design.exposure else Groups

    @property
    def kind(self) -> str:
        return self.outcome.model

    def predict(self, standardised: Study, covariates: Floats, workers: Workers = SERIAL) -> Floats:
        values = standardised.values_of(self.features)
        return self.outcome.link(linear_score(self.intercept, self.weights, covariates, values))

    @property
    def reported_intercept(self) -> float:
        scaling = self.intake.scaling
        centre = pd.Series(scaling.mean / scaling.deviation, scaling.features)[list(self.features)]
        return float(self.intercept - (self.weights[len(self.covariate_terms) :] * centre).sum())

    def coefficients(self) -> pd.DataFrame:
        """Each term's coefficient per unit of its prepared value, and for features per standard deviation."""
        terms, scaling = self.covariate_terms, self.intake.scaling
        deviation = scaling.deviation[pd.Index(scaling.features).get_indexer(self.features)]
        per_deviation = self.weights[len(terms) :]
        table = pd.DataFrame(
            {
                "feature": [*terms, *self.features],
                "coefficient": np.append(self.weights[: len(terms)], per_deviation / deviation),
                "coefficient_per_sd": np.append(np.full(len(terms), np.nan), per_deviation),
                "kind": ["covariate"] * len(terms) + ["feature"] * len(self.features),
            }
        )
        return table.sort_values("coefficient_per_sd", key=abs, ascending=False, kind="stable")


@dataclass(frozen=True, eq=False, repr=False)
class OneAgainstRest(Model):
    """A logistic model for each of the levels, with a row of ``weights`` as a `Signature` has."""

    kind = Classes.model
    intercepts: Floats
    weights: Floats

    @property
    def outcome(self) -> type[Outcome]:
        return Classes

    def predict(self, standardised: Study, covariates: Floats, workers: Workers = SERIAL) -> Floats:
        values, models = (
            standardised.values_of(self.features),
            zip(self.intercepts, self.weights, strict=True),
        )
        return Classes.link(np.column_stack([linear_score(*each, covariates, values) for each in models]))

    def coefficients(self) -> pd.DataFrame:
        """Each level's terms, and last its intercept."""
        tables = []
        for level, intercept, weights in zip(self.intake.levels, self.intercepts, self.weights, strict=True):
            own = Signature(self.intake, self.features, 0.0, False, intercept, weights)
            terms = own.coefficients().query("coefficient != 0")
            last = pd.DataFrame(
                {"feature": ["(intercept)"], "coefficient": own.reported_intercept, "kind": "intercept"}
            )
            tables.append(
                pd.concat([terms, last] if len(terms) else [last])
                .reindex(columns=terms.columns)
                .assign(group=level)
            )
        return pd.concat(tables)


def fit_signature(
    outcome: Outcome, cohorts: TrainAndTest, features: list[str], settings: Validation
) -> tuple[Model, LinearFit]:
    """The model that the penalty selects among these features. It has no cut-off yet."""
    features = sorted(features)
    fits = [fit_linear(cohorts.train.values_of(features), part, settings) for part in outcome.parts]
    fixed, free = np.hsplit(
        np.array([fit.coefficients for fit in fits]), [outcome.cohort.covariates.shape[1]]
    )
    used, fit = free.any(axis=0), fits[0]
    chosen, weights = tuple(features[i] for i in np.flatnonzero(used)), np.hstack([fixed, free[:, used]])
    if not outcome.levels:
        return Signature(
            cohorts.intake, chosen, 0.0, isinstance(outcome, Survival), fit.intercept, weights[0]
        ), fit
    notes = [
        f"{level} against the rest: {note}"
        for level, each in zip(outcome.levels, fits, strict=True)
        for note in each.notes
    ]
    held_out, refitted = (
        np.column_stack([each.held_out for each in fits]),
        all(each.refitted for each in fits),
    )
    model = OneAgainstRest(cohorts.intake, chosen, 0.0, np.array([each.intercept for each in fits]), weights)
    return model, replace(fit, held_out=held_out, curve=None, refitted=refitted, notes=tuple(notes))


def validate(
    cohort: Contrast | FollowUp,
    cohorts: TrainAndTest,
    ranking: pd.DataFrame | None,
    settings: Validation,
    workers: Workers = SERIAL,
) -> Validated:
    """Fit a logistic model to a contrast, or a Cox model to a follow-up, and judge it on the test cohort.

    Parameters
    ----------
    ranking
        With one, the candidates are its top features among the usable ones, and the other rankings are
        tried beside it. Without, every usable feature is a candidate.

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
    pool = cohorts.train.feature_ids
    sets = (
        {"activity": pool} if ranking is None else top_sets(ranking[ranking.feature.isin(pool)], settings.top)
    )
    if ranking is not None and not sets["activity"]:
        raise InputError(
            f"--ranking: none of its features ({listing(ranking.feature, 3)}) is a usable feature of this "
            f"study ({listing(pool, 3)}). Give the ranking that was made from it."
        )
    outcome = outcome_of(cohort)
    model, fit = fit_signature(outcome, cohorts, sets["activity"], settings)
    trained = outcome.training_predictions(model.predict(cohorts.train, cohort.covariates), fit.held_out)
    model = replace(model, cutoff=outcome.cutoff(settings.cutoff, trained))
    judged = model.evaluate(cohorts.test, outcome.training_rows(trained))
    validated = Validated(model, fit, len(sets["activity"]), judged)
    if ranking is None or cohorts.test is None or judged.figures is None:
        return validated
    new = cohorts.test.for_model(model.features)

    def score(features: list[str]) -> Floats:
        return fit_signature(outcome, cohorts, features, settings)[0].predict(new.study, new.covariates)

    rivals = [*sets.items(), *random_sets(pool, validated.candidates, settings)]
    table, differences = compare_rankings(
        rivals, score, outcome.known(new, cohorts.intake.design)[1], workers
    )
    return replace(validated, comparison=table, differences=differences)
