"""Linear models of features, as they are fitted and saved."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from netmarker.arrays import Floats
from netmarker.parallel import SERIAL, Workers
from netmarker.settings import Validation
from netmarker.study.study import Study
from netmarker.validation.cohorts import TrainAndTest
from netmarker.validation.linear import LinearFit, fit_linear
from netmarker.validation.model import Model, clipped, linear_score
from netmarker.validation.outcomes.base import Outcome
from netmarker.validation.outcomes.classes import Classes
from netmarker.validation.outcomes.groups import Groups
from netmarker.validation.outcomes.quantity import Quantity
from netmarker.validation.outcomes.survival import Survival
from netmarker.validation.preprocessor import Preprocessor


@dataclass(frozen=True, eq=False, repr=False)
class Signature(Model):
    """A logistic, linear or Cox model. ``weights`` are for the covariates, then the standardised features.

    Those are first limited to ± ``clip``, if it is above 0.
    """

    survival: bool
    intercept: float
    weights: Floats
    clip: float = 0.0

    @property
    def outcome(self) -> type[Outcome]:
        return Survival if self.survival else Quantity if self.intake.design.exposure else Groups

    @property
    def kind(self) -> str:
        return self.outcome.model

    def predict(self, standardised: Study, covariates: Floats, workers: Workers = SERIAL) -> Floats:
        return self.outcome.link(self.score(standardised, covariates))

    def score(self, standardised: Study, covariates: Floats) -> Floats:
        values = clipped(standardised.values_of(self.features), self.clip)
        return linear_score(self.intercept, self.weights, covariates, values)

    @property
    def reported_intercept(self) -> float:
        scaling = self.intake.scaling
        centre = pd.Series(scaling.mean / scaling.deviation, scaling.features)[list(self.features)]
        return float(self.intercept - (self.weights[len(self.covariate_terms) :] * centre).sum())

    def coefficients(self) -> pd.DataFrame:
        """Each term's coefficient per unit of its prepared value, and for features per standard deviation.

        A feature's value is limited to ``low`` and ``high``, and a gap is read as ``fill``.
        """
        terms, scaling = self.covariate_terms, self.intake.scaling
        columns = pd.Index(scaling.features).get_indexer(self.features)
        mean, deviation, limit = scaling.mean[columns], scaling.deviation[columns], self.clip or np.nan
        own = {
            "low": mean - limit * deviation,
            "high": mean + limit * deviation,
            "fill": scaling.median[columns],
        }
        per_deviation = self.weights[len(terms) :]
        table = pd.DataFrame(
            {
                "feature": [*terms, *self.features],
                "coefficient": np.append(self.weights[: len(terms)], per_deviation / deviation),
                "coefficient_per_sd": np.append(np.full(len(terms), np.nan), per_deviation),
                "kind": ["covariate"] * len(terms) + ["feature"] * len(self.features),
                **{name: np.append(np.full(len(terms), np.nan), values) for name, values in own.items()},
            }
        )
        return table.sort_values("coefficient_per_sd", key=abs, ascending=False, kind="stable")


@dataclass(frozen=True, eq=False, repr=False)
class OneAgainstRest(Model):
    """A logistic model for each of the levels, with a row of ``weights`` as a `Signature` has."""

    kind = Classes.model
    intercepts: Floats
    weights: Floats
    clip: float = 0.0

    @property
    def outcome(self) -> type[Outcome]:
        return Classes

    def predict(self, standardised: Study, covariates: Floats, workers: Workers = SERIAL) -> Floats:
        return Classes.link(self.score(standardised, covariates))

    def score(self, standardised: Study, covariates: Floats) -> Floats:
        return np.column_stack([each.score(standardised, covariates) for each in self.parts.values()])

    @property
    def parts(self) -> dict[str, Signature]:
        return {
            level: Signature(self.intake, self.features, 0.0, False, intercept, weights, self.clip)
            for level, intercept, weights in zip(
                self.intake.levels, self.intercepts, self.weights, strict=True
            )
        }

    def coefficients(self) -> pd.DataFrame:
        """Each level's terms, and last its intercept."""
        tables = []
        for level, own in self.parts.items():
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


def linear_model(
    outcome: Outcome,
    intake: Preprocessor,
    features: list[str],
    intercepts: Floats,
    weights: Floats,
    clip: float,
) -> Signature | OneAgainstRest:
    """The model without its unused features. ``weights`` has a row for each of the outcome's parts."""
    fixed, free = np.hsplit(weights, [outcome.cohort.covariates.shape[1]])
    used = sorted(np.flatnonzero(free.any(axis=0)), key=features.__getitem__)
    chosen, weights = tuple(features[column] for column in used), np.hstack([fixed, free[:, used]])
    if outcome.levels:
        return OneAgainstRest(intake, chosen, 0.0, intercepts, weights, clip)
    intercept = float(intercepts[0]) if outcome.has_intercept else 0.0
    return Signature(intake, chosen, 0.0, isinstance(outcome, Survival), intercept, weights[0], clip)


def fit_signature(
    outcome: Outcome, cohorts: TrainAndTest, features: list[str], settings: Validation
) -> tuple[Signature | OneAgainstRest, LinearFit]:
    """The model that the penalty selects among these features. It has no cut-off yet."""
    features = sorted(features)
    values = clipped(cohorts.train.values_of(features), settings.clip)
    fits = [fit_linear(values, part, settings) for part in outcome.parts]
    intercepts, weights = (
        np.array([fit.intercept for fit in fits]),
        np.array([fit.coefficients for fit in fits]),
    )
    model = linear_model(outcome, cohorts.intake, features, intercepts, weights, settings.clip)
    if not outcome.levels:
        return model, fits[0]
    return model, replace(
        fits[0],
        held_out=np.column_stack([fit.held_out for fit in fits]),
        curve=None,
        penalties=tuple(fit.penalties[0] for fit in fits),
        refitted=all(fit.refitted for fit in fits),
        notes=tuple(
            f"{level} against the rest: {note}"
            for level, fit in zip(outcome.levels, fits, strict=True)
            for note in fit.notes
        ),
    )
