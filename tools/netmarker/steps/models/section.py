"""A model in the report."""

from netmarker.errors import counted
from netmarker.jobs import MODEL_TITLES
from netmarker.steps.draft import SHARE, Draft
from netmarker.steps.models import (
    ClassifierResult,
    CoxResult,
    ModelResult,
    MulticlassResult,
    QuantityResult,
    figures,
    methods,
)
from netmarker.steps.models.answers import answer_prediction, answer_rivals
from netmarker.steps.models.clinical_section import show_clinical
from netmarker.steps.models.panel_section import show_panels

_TERMS = {"group": "Group", "feature": "Term", "coefficient": "Coefficient", "coefficient_per_sd": "Per SD"}
_TERMS |= {"hazard_ratio": "Hazard ratio", "kind": "Kind"}
_SAMPLES = {"sample": "Sample", "time": "Time", "event": "Event", "risk_score": "Risk score"}
_SAMPLES |= {
    "risk_group": "Score group",
    "absolute_risk": "Risk by the horizon",
    "group": "True group",
    "exposure": "Measured",
    "probability": "Probability",
    "predicted": "Predicted",
}


def describe(result: ModelResult, draft: Draft) -> None:
    show_model(result, draft, result.fit_sentences, methods.fitting(result, draft))


def show_model(result: ModelResult, draft: Draft, lines: list[str], fitting: list[str]) -> None:
    """``lines`` open the answer on whether it predicts, and ``fitting`` opens its methods text."""
    alike = [step for step in draft.findings.steps if step.role == result.role]
    part = draft.part("prediction")
    number = f" {alike.index(result) + 1}" if len(alike) > 1 else ""
    name, title = (result.role + number).replace(" ", "-"), MODEL_TITLES[result.role] + number
    answer_prediction(result, title, lines, draft.findings, part)
    answer_rivals(result, title, draft.findings, part)

    raised = f"the odds of {result.case}" if isinstance(result, ClassifierResult) else "the hazard"
    if isinstance(result, MulticlassResult):
        raised = "the odds of its group"
        if classes := result.test:
            sizes = ", ".join(
                f"{sum(own.called):,} {level}"
                for level, own in zip(result.levels, classes.groups, strict=True)
            )
            draft.cohorts.append(("Test samples", sizes))
            part.plot(
                f"{name}-roc", f"{title} on the test cohort", figures.class_curves, classes, result.levels
            )
    if isinstance(result, QuantityResult):
        raised = f"the predicted {result.exposure}"
        if values := result.test:
            draft.cohorts.append(("Test samples", f"{values.samples:,}"))
            drawn = figures.predicted_values, values, result.predictions, result.exposure
            part.plot(f"{name}-predictions", f"{title} on the test cohort", *drawn)
    if isinstance(result, ClassifierResult) and (test := result.test):
        sizes = f"{test.cases:,} {result.case}, {test.controls:,} {result.control}"
        draft.cohorts.append(("Test samples", f"{test.cases + test.controls:,} ({sizes})"))
        part.plot(
            f"{name}-roc",
            f"{title} on the test cohort",
            figures.roc_curves,
            test,
            result.cutoff,
            result.rival_curves or {},
        )
    if isinstance(result, CoxResult) and (fates := result.test):
        draft.cohorts.append(("Test patients", f"{fates.patients:,} ({counted(fates.events, 'event')})"))
        part.plot(
            f"{name}-survival",
            f"{title} on the test cohort",
            figures.kaplan_meier,
            fates,
            result.time_unit,
            result.rival_curves or {},
        )
    size = draft.cohorts[-1][1].replace(" (", ": ").rstrip(")") if result.test else ""
    draft.explain(name, *fitting, *methods.judging(result, size, draft))
    if isinstance(result, ClassifierResult | CoxResult) and result.test and result.test.clinical:
        show_clinical(result, result.test.clinical, name, title, part)
    show_panels(result, name, title, draft, part)
    if result.rivals:
        against = "The activity score against simpler rankings"
        part.plot(f"{name}-rankings", against, figures.ranking_comparison, result.rankings, result.rivals)
    if result.lambda_cv and result.lambda_cv.chosen > 0:
        tuning = draft.part("prediction", supporting=True)
        tuning.plot(
            f"{name}-penalty", f"{title}: choosing the penalty", figures.model_penalty, result.lambda_cv
        )

    terms, samples, labels = result.terms.copy(), result.predictions, draft.names.full
    if "feature_a" in terms:
        # A pair's term is called by its two features.
        terms.loc[terms.kind != "pair", ["feature_a", "feature_b"]] = None
        pairs = terms.loc[terms.kind == "pair", ["feature", "feature_a", "feature_b"]].to_numpy()
        labels |= {term: f"{labels[a]} × {labels[b]}" for term, a, b in pairs}
    caption = (
        f"A positive coefficient raises {raised}. The terms were selected on the training samples, so they "
        "have no p-values."
    )
    if result.study and "feature_a" not in terms:
        terms = draft.with_shares(terms, "selected_share")
    part.table(f"{name}-terms", f"{title}: terms", caption, terms, _TERMS | SHARE)
    if "risk_group" in samples:
        samples = samples.assign(risk_group=samples.risk_group.map(figures.SCORE_GROUPS))
    if isinstance(result, CoxResult) and result.absolute_risks is not None:
        samples = samples.assign(absolute_risk=result.absolute_risks.absolute_risk)
    reason = {"reason": "Why no prediction"} if "reason" in samples and samples.reason.notna().any() else {}
    part.table(
        f"{name}-test",
        f"{title}: test samples",
        "Training samples are left out, since a model looks too good on the samples that it was fitted to.",
        samples[samples.cohort == "test"].astype({"event": "Int64"} if "event" in samples else {}),
        _SAMPLES | reason,
    )
    part.table(f"{name}-rankings", f"{title}: each ranking's score", "", result.rankings, {})
