"""A model's formula and its smallest good panel, in the report."""

import pandas as pd
from matplotlib.figure import Figure

from netmarker.report.content import Part
from netmarker.report.figures.canvas import key_below, panels, stroke
from netmarker.report.palette import CASE, CONTROL, GREY, INK
from netmarker.steps.draft import Draft, with_share
from netmarker.steps.models import MOST_SHOWN, ModelResult
from netmarker.steps.models.figures import metric_heading

_NAMED = 15


def show_panels(result: ModelResult, name: str, title: str, draft: Draft, part: Part) -> None:
    if (panel := result.panel) is None:
        return
    table, lines, question = panel.table, result.panel_sentences, "How few features would do?"
    if panel.features and panel.size:
        rows = draft.with_shares(pd.DataFrame({"feature": panel.features}))[:_NAMED].itertuples()
        names = ", ".join(with_share(draft.names.full[row.feature], row) for row in rows)
        names += f" and {len(panel.features) - _NAMED:,} more" * (len(panel.features) > _NAMED)
        if panel.formula != result.formula:
            lines.append(f"To fit and judge this panel as the model, give --panel {panel.size}.")
        part.answer(question, names, "neutral", lines)
    else:
        part.answer(question, "No panel can be recommended.", "no", lines)
    # Figures of performance are shown only where they were asked for.
    if table.source.notna().all() and (result.test or result.cross_validated):
        drawn = _by_size, table, panel.size, result.test is not None
        part.plot(f"{name}-panels", f"{title}: performance by panel size", *drawn)
        metric = table.columns[1]
        headings = {
            "size": "Size",
            metric: metric_heading(metric),
            "low": "From",
            "high": "To",
            "source": "From the",
        }
        caption = "Each panel has at most this many features. The intervals are 95%."
        part.table(f"{name}-panels", f"{title}: panels", caption, table, headings | {"features": "Features"})
    if result.formula:
        part.formulas[f"{title}: the formula"] = result.formula
    else:
        part.notes.append(
            f"{title}: its formula has over {MOST_SHOWN} features, and is in {result.formula_file}."
        )
    if panel.features and panel.formula != result.formula and len(panel.features) <= MOST_SHOWN:
        part.formulas[f"{title}: the formula of the smallest good panel"] = panel.formula


def _by_size(table: pd.DataFrame, smallest: int | None, tested: bool) -> tuple[Figure, str]:
    figure, (axes,) = panels(5.2, 3.0)
    metric, places = table.columns[1], range(len(table))
    lines = {"Test cohort": ("", CASE)} if tested else {}
    if table.cv_low.notna().all():
        lines["Cross-validation in the training cohort"] = ("cv_", CONTROL)
    for prefix, colour in lines.values():
        axes.fill_between(
            places, table[f"{prefix}low"], table[f"{prefix}high"], color=colour, alpha=0.12, lw=0
        )
        axes.plot(places, table[prefix + metric], "o-", ms=3, color=colour)
    axes.axhline(0.5, color=GREY, ls="--", lw=0.8)
    if smallest is not None:
        axes.axvline(list(table["size"]).index(smallest), color=INK, ls=":", lw=0.8)
    axes.set_xticks(places, [f"{size:,}" for size in table["size"]])
    axes.set(xlabel="Features in the panel, at most", ylabel=metric_heading(metric))
    key_below(figure, [(stroke(colour), label) for label, (_, colour) in lines.items()])
    return figure, (
        "Bands are 95% intervals. A dotted line marks the smallest size within a standard error of the best "
        "in the training cohort. Choosing a size by the test cohort would make that panel look too good."
    )
