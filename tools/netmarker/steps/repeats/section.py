"""Cross-validation, Y-randomisation and subsamples of a whole chain in the report."""

from matplotlib.figure import Figure

from netmarker.errors import counted
from netmarker.report.figures.canvas import dot, key_below, panels, stroke
from netmarker.report.figures.distributions import against_null, label_strips, strip
from netmarker.report.palette import CASE, CONTROL
from netmarker.rules import LABELS
from netmarker.settings import Repeats
from netmarker.steps.draft import Draft
from netmarker.steps.models import ModelResult
from netmarker.steps.models.figures import metric_heading
from netmarker.steps.repeats import CrossValidation, Randomisation, Stability

PLOTTED_RANKS = 20


def describe(result: CrossValidation | Randomisation | Stability, draft: Draft) -> None:
    if isinstance(result, Stability):
        _show_stability(result, draft)
        return
    part, method = draft.part("prediction"), result.method
    if not draft.findings.find(ModelResult):
        first, *rest = result.summary()
        part.answer("How did the whole chain do?", first, "neutral", rest)
    if isinstance(result, CrossValidation):
        part.plot(result.role, f"{method} in cross-validation", _folds, result)
        how = f"inside each of {len(result.folds)} folds"
        how = f"without each {result.used(Repeats).cv_by} in turn" if result.held_out else how
        draft.explain(
            "repeats",
            f"The whole {method} analysis, from preparation on, was repeated {how} and scored on the "
            "held-out samples.",
        )
    else:
        part.plot(result.role, f"{method} on shuffled outcomes", _shuffles, result)
        together = ", each with its covariates" if "baseline" in result.observed else ""
        how = f"{counted(len(result.shuffled), 'time')} with the training outcomes shuffled{together}"
        draft.explain("repeats", f"The whole {method} analysis was repeated {how}.")


def _show_stability(result: Stability, draft: Draft) -> None:
    part, table = draft.part("stability"), result.table
    part.notes += result.summary()
    part.plot(result.role, f"{result.method}'s ranks in subsamples", _ranks, result, draft)
    headings = {
        "rank": "Rank",
        "feature": "Feature",
        "rank_median": "Median",
        "rank_low": "From",
        "rank_high": "To",
    }
    headings |= {"top_ten_share": "In the top ten", "selected_share": "In the model"}
    headings |= {"rewiring_share": "Rewired", "scan_share": "Rewired in the scan"}
    caption = "A feature's rank in 90% of the subsamples, and the share of them in which it came back."
    part.table(result.role, f"Stability of {result.method}'s features", caption, table, headings)
    draft.explain(
        "repeats",
        f"The {result.method} analysis was repeated on {counted(result.resamples, 'subsample')}, each of "
        f"{result.share:.0%} of the subjects, to see how often each candidate came back.",
    )


def _ranks(result: Stability, draft: Draft) -> tuple[Figure, str]:
    table = result.table[:PLOTTED_RANKS]
    figure, (axes,) = panels(5.2, 0.9 + 0.19 * len(table))
    rows = range(len(table))
    axes.hlines(rows, table.rank_low, table.rank_high, color=CONTROL)
    axes.plot(table.rank_median, rows, "o", ms=4, color=CONTROL)
    axes.plot(table["rank"], rows, "x", ms=4, color=CASE)
    axes.set_yticks(rows, [draft.names.short[feature] for feature in table.feature], size=7)
    axes.set(xscale="log", xlabel="Rank", ylim=(len(table) - 0.4, -0.6))
    ticks = [
        tick for tick in (1, 3, 10, 30, 100, 300, 1000, 3000, 10_000) if tick <= max(table.rank_high.max(), 3)
    ]
    axes.set_xticks(ticks, [f"{tick:,}" for tick in ticks])
    axes.minorticks_off()
    key_below(figure, [(stroke(CONTROL), "Median and 90% of subsamples"), (dot(CASE, "X"), "Whole study")])
    return figure, "A short line at the left is a feature that ranks high whichever patients are drawn."


def _folds(result: CrossValidation) -> tuple[Figure, str]:
    rows = {result.metric: "The model"}
    rows |= {key: label.capitalize() for key, label in LABELS.items() if key in result.mean}
    rows |= {"single": "Single features alone"} if "single" in result.mean else {}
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
