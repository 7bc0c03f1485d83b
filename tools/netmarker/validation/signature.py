"""A signature: a linear model on a few features, fitted on one cohort and judged on another."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.special import expit

from netmarker.arrays import Floats
from netmarker.errors import InputError, listing
from netmarker.parallel import SERIAL, Workers
from netmarker.settings import Validation
from netmarker.study.design import Contrast, FollowUp
from netmarker.study.study import Study
from netmarker.validation.classes import Evaluation, choose_cutoff, class_truth, judge_classes
from netmarker.validation.cohorts import TrainAndTest
from netmarker.validation.comparison import compare_rankings, top_sets
from netmarker.validation.linear import LinearFit, fit_linear
from netmarker.validation.preprocessor import NewSamples, Preprocessor
from netmarker.validation.survival import judge_survival, survival_truth


@dataclass(frozen=True, eq=False)
class Signature:
    """A saved logistic or Cox model. ``weights`` are for the covariates' terms, then standardised features.

    ``cutoff`` is a probability, or for survival the training cohort's median risk score.
    """

    intake: Preprocessor
    survival: bool
    features: tuple[str, ...]
    intercept: float
    weights: Floats
    cutoff: float

    def predict(self, standardised: Study, covariates: Floats) -> Floats:
        """Probabilities of being a case, or log relative hazards."""
        x = np.hstack([covariates, standardised.values_of(self.features)])
        # Summed row by row, so that a sample's last digits do not depend on its company.
        score: Floats = self.intercept + (np.ascontiguousarray(x) * self.weights).sum(axis=1)
        return score if self.survival else expit(score)

    def judge(self, new: NewSamples) -> Evaluation:
        """Predict new samples, and compare with their outcomes if they have any."""
        judge, new = judge_survival if self.survival else judge_classes, new.for_model(self.features)
        return judge(self.intake.design, self.cutoff, None, (new, self.predict(new.study, new.covariates)))

    def coefficients(self) -> pd.DataFrame:
        """Each term's coefficient per unit of its prepared value, and for features per standard deviation."""
        terms = [term for covariate in self.intake.coding for term in covariate.terms]
        scaling = self.intake.scaling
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


@dataclass(frozen=True, eq=False)
class Validated:
    """A signature with its predictions. ``comparison`` and ``differences`` set rankings side by side."""

    signature: Signature
    fit: LinearFit
    candidates: int
    judged: Evaluation
    comparison: pd.DataFrame | None = None
    differences: list[dict[str, object]] = field(default_factory=list)


def fit_signature(
    cohort: Contrast | FollowUp, cohorts: TrainAndTest, features: list[str], settings: Validation
) -> tuple[Signature, LinearFit]:
    features, free = sorted(features), cohort.covariates.shape[1]
    x = cohorts.train.values_of(features)
    fit = fit_linear(x, cohort, settings)
    used = np.flatnonzero(fit.coefficients[free:])
    weights, chosen = (
        np.append(fit.coefficients[:free], fit.coefficients[free:][used]),
        [features[i] for i in used],
    )
    if isinstance(cohort, FollowUp):
        risk = Signature(cohorts.intake, True, tuple(chosen), 0.0, weights, 0.0).predict(
            cohorts.train, cohort.covariates
        )
        return Signature(cohorts.intake, True, tuple(chosen), 0.0, weights, float(np.median(risk))), fit
    cutoff = choose_cutoff(settings.cutoff, cohort, expit(fit.held_out))
    return Signature(cohorts.intake, False, tuple(chosen), fit.intercept, weights, cutoff), fit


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
    pool, design, new = cohorts.train.feature_ids, cohorts.intake.design, cohorts.test
    sets = (
        {"activity": pool} if ranking is None else top_sets(ranking[ranking.feature.isin(pool)], settings.top)
    )
    if ranking is not None and not sets["activity"]:
        raise InputError(
            f"--ranking: none of its features ({listing(ranking.feature, 3)}) is a usable feature of this "
            f"study ({listing(pool, 3)}). Give the ranking that was made from it."
        )
    signature, fit = fit_signature(cohort, cohorts, sets["activity"], settings)
    new = new and new.for_model(signature.features)
    test = (new, signature.predict(new.study, new.covariates)) if new else None
    if isinstance(cohort, FollowUp):
        risk = signature.predict(cohorts.train, cohort.covariates)
        judged = judge_survival(design, signature.cutoff, (cohort, risk), test)
    else:
        judged = judge_classes(design, signature.cutoff, (cohort, expit(fit.held_out)), test)
    truth = (survival_truth if signature.survival else class_truth)(new, design) if new else None
    if ranking is None or new is None or truth is None or not truth.comparable:
        return Validated(signature, fit, len(sets["activity"]), judged)

    def score(features: list[str]) -> Floats:
        return fit_signature(cohort, cohorts, features, settings)[0].predict(new.study, new.covariates)

    metric = "concordance" if signature.survival else "auc"
    # lifelines reports through the warnings filters, which threads would share.
    threads = Workers(progress=workers.progress) if settings.refit and signature.survival else workers
    compared = compare_rankings(sets, pool, score, truth, metric, settings, threads)
    return Validated(signature, fit, len(sets["activity"]), judged, *compared)
