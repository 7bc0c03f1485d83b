"""Cross-validation and Y-randomisation of a whole chain in the report."""

from matplotlib.figure import Figure

from netmarker.errors import counted
from netmarker.report.figures.canvas import panels
from netmarker.report.figures.distributions import against_null, label_strips, strip
from netmarker.report.palette import CASE, CONTROL
from netmarker.rules import LABELS
from netmarker.steps.draft import Draft
from netmarker.steps.models import ModelResult
from netmarker.steps.models.figures import metric_heading
from netmarker.steps.repeats import CrossValidation, Randomisation


def describe(result: CrossValidation | Randomisation, draft: Draft) -> None:
    part, method = draft.part("prediction"), result.method
    if not draft.findings.find(ModelResult):
        first, *rest = result.summary()
        part.answer("How did the whole chain do?", first, "neutral", rest)
    if isinstance(result, CrossValidation):
        part.plot(result.role, f"{method} in cross-validation", _folds, result)
        draft.explain(
            "repeats",
            f"The whole {method} analysis, from preparation on, was repeated inside each of "
            f"{len(result.folds)} folds and scored on the held-out samples.",
        )
    else:
        part.plot(result.role, f"{method} on shuffled outcomes", _shuffles, result)
        together = ", each with its covariates" if "baseline" in result.observed else ""
        how = f"{counted(len(result.shuffled), 'time')} with the training outcomes shuffled{together}"
        draft.explain("repeats", f"The whole {method} analysis was repeated {how}.")


def _folds(result: CrossValidation) -> tuple[Figure, str]:
    rows = {result.metric: "Activity score" if result.chain == "indeed" else result.method}
    rows |= {key: label.capitalize() for key, label in LABELS.items() if key in result.mean}
    figure, (axes,) = panels(4.6, 0.9 + 0.35 * len(rows))
    for row, key in enumerate(rows):
        strip(axes, row, [fold[key] for fold in result.folds], CONTROL if row else CASE)
    label_strips(axes, list(rows.values()), f"{metric_heading(result.metric)} on held-out samples")
    return figure, "Each dot is a fold, with the whole analysis done anew. Bars are means; 0.5 is chance."


def _shuffles(result: Randomisation) -> tuple[Figure, str]:
    null = [scores[result.metric] for scores in result.shuffled]
    figure = against_null(
        null, result.observed[result.metric], metric_heading(result.metric), "Shuffled outcomes"
    )
    figure.axes[0].set_title(f"p = {result.p_value:.2g}")
    return figure, "The whole analysis on shuffled training outcomes shows what chance can reach."
