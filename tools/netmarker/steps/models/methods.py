"""The methods text on how a model was fitted and judged."""

from netmarker.errors import counted
from netmarker.report import references
from netmarker.rules import RANKINGS
from netmarker.settings import FOLDS, Design, Validation
from netmarker.steps.draft import Draft
from netmarker.steps.models import ClassifierResult, CoxResult, ModelResult, MulticlassResult, QuantityResult

_PANELS = (
    "Panels were made by forward selection and least squares on that model's scores ({}), and were compared "
    "in cross-validation, with the features chosen anew in each fold."
)
_EACH_GROUP = (
    "Each group had a model against the rest, and a sample's probabilities were scaled to add up to 1."
)


def penalty_choice(result: ModelResult) -> str:
    settings = result.used(Validation)
    folds = "leave-one-out" if settings.leave_one_out else f"{settings.folds or FOLDS}-fold"
    rule = "least deviance" if settings.lambda_rule == "min" else "one-standard-error rule"
    return f"with the penalty chosen by {folds} cross-validation ({rule})"


def fitting(result: ModelResult, draft: Draft) -> list[str]:
    if result.candidates is None:
        return ["A saved model was applied to new samples without refitting."]
    work = references.COX_LASSO if isinstance(result, CoxResult) else references.LASSO
    terms = counted(result.candidates, "feature")
    if result.model == "products":
        terms = f"{result.candidates:,} products of two features"
    elif "ranking" in result.inputs:
        terms = f"the ranking's top {terms}"
    # Version 0.1.0 had neither a ridge nor a limit.
    ridge, clip, panel = (result.settings.get(name) for name in ("ridge", "clip", "panel"))
    kind = f"An L1-penalised {result.model_name} model"
    if ridge:
        kind, work = (
            f"An elastic net {result.model_name} model with α = {1 - ridge:.2g}",
            references.ELASTIC_NET,
        )
    return [
        f"{kind} ({draft.cite(work)}) was fitted to {terms}, {penalty_choice(result)}.",
        *([f"Values were limited to {clip:g} standard deviations from the mean."] if clip else []),
        *([_PANELS.format(draft.cite(references.PRECONDITIONING))] if result.panel else []),
        *([f"The final model was the panel of at most {panel} features."] if panel else []),
        *([_EACH_GROUP] if isinstance(result, MulticlassResult) else []),
        *(["The selected terms were then refitted without the penalty."] if result.refitted else []),
    ]


def judging(result: ModelResult, size: str, draft: Draft) -> list[str]:
    """``size`` describes the test cohort's samples."""
    if not result.test:
        return []
    settings = result.used(Validation)
    scale = "its own" if settings.test_scale == "cohort" else "the training"
    how = (
        "Harrell's concordance. Patients were divided at the training cohort's median risk score, and the "
        "two groups compared by the log-rank test."
    )
    if isinstance(result, ClassifierResult):
        how = (
            f"the area under the ROC curve (AUC; interval by {draft.cite(references.DELONG)}, widened in a "
            f"small cohort). Samples with a probability above {result.cutoff:.2g} were called {result.case}."
        )
    if isinstance(result, MulticlassResult):
        how = "the area under the ROC curve (AUC) of each group against the rest, weighted by size."
    if isinstance(result, QuantityResult):
        how = "R² and by the concordance of its predictions with the measured values."
    sentences = [
        f"The model was judged on an independent cohort (n = {size}), standardised with {scale} means and "
        f"deviations, by {how}"
    ]
    if result.used(Design).batch:
        sentences.append("Test samples were compared within batches.")
    if result.test.added:
        sentences.append("What the features add is its lead over a model on the covariates alone.")
    if getattr(result.test, "clinical", None):
        weights = ", with weights for censoring" if isinstance(result, CoxResult) else ""
        sentences.append(
            f"Calibration was judged by its slope and by the Brier score{weights}, and usefulness by a "
            f"decision curve ({draft.cite(references.DECISION_CURVE)})."
        )
    if result.rivals:
        words = {name: f"the top features by {rule.methods}" for name, rule in RANKINGS.items()}
        words["random"] = f"{counted(settings.random_sets, 'random set')} of the same size"
        rivals = "; ".join(words[each.ranking] for each in result.rivals)
        sentences.append(
            f"For comparison it was also fitted to {rivals}. One ranking beat another only if the 95% paired "
            "interval of their difference excluded 0."
        )
    return sentences
