"""Figures of the search: penalties, the global test, the rankings, and the pairs' weights."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Circle
from matplotlib.ticker import MaxNLocator

from netmarker.arrays import Floats
from netmarker.report.content import Chart
from netmarker.report.figures.canvas import (
    FULL_WIDTH,
    dot,
    finish,
    key_below,
    panels,
    penalty_axis,
    settle,
    stroke,
)
from netmarker.report.figures.labels import label_points, labelled_panel
from netmarker.report.findings import Findings
from netmarker.report.graphs import own_evidence
from netmarker.report.names import Names, shortened
from netmarker.report.palette import CASE, CONTROL, CONTROL_PALE, GREY, INK, PURPLE
from netmarker.report.tables import effect_meaning

_NAMED, _VECTOR_POINTS = 12, 3000
_CIRCLES = {
    "activity": ((0, 0.55), (0, 1.72), "Activity score", CASE),
    "p_value": ((-0.55, -0.35), (-1.0, -1.55), "P-value", CONTROL),
    "degree": ((0.55, -0.35), (1.0, -1.55), "Degree", GREY),
}
_REGIONS = {
    "activity": (0, 1.05),
    "p_value": (-1.02, -0.6),
    "degree": (1.02, -0.6),
    "activity+p_value": (-0.62, 0.3),
    "activity+degree": (0.62, 0.3),
    "p_value+degree": (0, -0.76),
    "activity+p_value+degree": (0, -0.04),
}


def penalty_curves(findings: Findings) -> list[Chart]:
    step = findings.step("glasso-fit")
    if step is None or step.tables["lambda-cv.tsv"].empty:
        return []
    curves = step.tables["lambda-cv.tsv"].groupby("group", sort=False)
    columns = min(len(curves), 2)
    rows = -(-len(curves) // columns)
    figure, grid = panels(FULL_WIDTH, 2.3 * rows + 0.3, columns, rows)
    for axes in grid[len(curves) :]:
        axes.remove()
    for axes, (level, curve) in zip(grid, curves, strict=False):
        axes.errorbar(
            curve["lambda"], curve.loss, curve.standard_error, fmt="o-", ms=2.5, lw=0.8, color=CONTROL
        )
        chosen, used = step["lambda_cv"][level], step["lambda"][level]
        axes.axvline(chosen, color=GREY, ls=":")
        axes.axvline(used, color=CASE, ls="--")
        axes.set(title=f"{shortened(level, 18)}: chose {chosen:g}, used {used:g}", ylabel="Held-out loss")
        penalty_axis(axes)
    key_below(figure, [(stroke(GREY, ":"), "The group's own choice"), (stroke(CASE, "--"), "The λ used")])
    caption = (
        "A larger λ gives fewer edges. Each group chooses the largest λ whose cross-validated loss is within "
        "one standard error (bars) of the least."
    )
    return [finish(figure, "network-penalty", "Choosing the networks' penalty", caption)]


def against_null(null: list[float], observed: float, label: str, what: str) -> Figure:
    figure, (axes,) = panels(4.6, 2.5)
    low, high = min(*null, observed), max(*null, observed)
    margin = (high - low) * 0.02 or 0.5
    bins = np.linspace(low - margin, high + margin, 61 if len(null) > 200 else 31)
    axes.stairs(np.histogram(null, bins)[0], bins, fill=True, color=CONTROL_PALE)
    axes.axvline(observed, color=CASE, lw=1.6)
    axes.set(xlabel=label, ylabel="Count")
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    key_below(
        figure, [(stroke(CONTROL_PALE, width=6), f"{what} ({len(null):,})"), (stroke(CASE), "Observed")]
    )
    return figure


def global_test(findings: Findings) -> list[Chart]:
    if not (step := findings.step("perm-diffnet")):
        return []
    figure = against_null(
        step["global_null"], step["global_statistic"], "Sum of squared edge differences", "Permutations"
    )
    figure.axes[0].set_title(f"Global p = {step['global_p']:.2g}")
    caption = (
        "The bars show how far apart the two networks lie when the group labels are shuffled. The networks "
        "differ if the observed line stands to the right of nearly all of them."
    )
    if step.settings["null"] != "labels":
        caption = (
            "The bars come from shuffling each feature within its group, which removes every edge. Two "
            "identical networks can stand to the right of them too, so this is no evidence of a difference."
        )
    return [finish(figure, "global-test", "The global test", caption)]


def _features(findings: Findings, table: pd.DataFrame, points: Floats, names: Names, **titles: str) -> Figure:
    """A point for each feature, coloured by its own evidence, with the first ones named."""
    colours, key = own_evidence(findings, table)
    figure, axes, labels = labelled_panel(4.0, [names.short[feature] for feature in table.feature[:_NAMED]])
    x, y = points[::-1].T
    many = len(table) > _VECTOR_POINTS
    axes.scatter(x, y, s=16, c=list(colours[::-1]), edgecolors=INK, linewidths=0.3, zorder=3, rasterized=many)
    axes.margins(0.08)
    axes.update_datalim([(0, 0)])
    axes.set(**titles)
    key_below(figure, [(dot(colour), text) for colour, text in key.items()])
    settle(figure)
    nearby = points[:_VECTOR_POINTS]
    label_points(axes, nearby, np.full(len(nearby), 2.2), labels)
    # Labels were placed on these limits, so nothing drawn later may move them.
    axes.set_autoscale_on(False)
    return figure


def activity_against_own(findings: Findings, names: Names) -> list[Chart]:
    if not (step := findings.step("activity-score")):
        return []
    table = step.tables["ranking.tsv"]
    points = table[["z", "activity_score"]].to_numpy()
    figure = _features(findings, table, points, names, xlabel="Own evidence, |z|", ylabel="Activity score")
    figure.axes[0].plot([0, table.z.max()], [0, table.z.max()], color=GREY, lw=0.8, ls="--")
    caption = (
        "A feature on the dashed line has only its own evidence; its height above the line comes from its "
        "neighbours. Those at the upper left would be missed by their p-values. |z| = 1.96 is p = 0.05."
    )
    return [finish(figure, "activity", "What the network added", caption)]


def volcano(findings: Findings, names: Names) -> list[Chart]:
    table = findings.table("de.tsv")
    if table is None or (table := table[np.isfinite(table.effect + table.p_value)]).empty:
        return []
    height = -np.log10(table.p_value.clip(lower=np.finfo(float).tiny))
    points, effect = np.column_stack([table.effect, height]), shortened(effect_meaning(findings), 70)
    figure = _features(findings, table, points, names, xlabel=f"Effect ({effect})", ylabel="−log₁₀ p")
    caption = (
        "Each feature's effect and p-value, with no regard to the network. The smallest p-values are named."
    )
    return [finish(figure, "volcano", "Each feature on its own", caption)]


def ranking_overlap(findings: Findings) -> list[Chart]:
    if not (step := findings.step("activity-score")):
        return []
    diagrams = {f"Top {step['top']} of each ranking": step["overlaps"]}
    caption = (
        f"How many features the three rankings share among their top {step['top']}. Areas are not to scale."
    )
    if step.get("replicated_overlaps") is not None:
        diagrams["Those that replicated in the test cohort"] = step["replicated_overlaps"]
    figure, grid = panels(2.9 * len(diagrams), 2.8, len(diagrams))
    for axes, (title, counts) in zip(grid, diagrams.items(), strict=True):
        for centre, place, label, colour in _CIRCLES.values():
            axes.add_patch(Circle(centre, 1, fc=(colour, 0.16), ec=colour, lw=1))
            axes.text(*place, label, ha="center", va="center")
        for region, place in _REGIONS.items():
            axes.text(*place, f"{counts.get(region, 0):,}", ha="center", va="center", size=10)
        axes.set(xlim=(-1.8, 1.8), ylim=(-1.75, 1.95), aspect="equal")
        axes.set_title(title, loc="center", weight="bold", size=8)
        axes.set_axis_off()
    return [finish(figure, "ranking-overlap", "The overlap of the three rankings", caption)]


def pair_weights(findings: Findings) -> list[Chart]:
    step = findings.step("jdinac-model")
    if step is None or not any(counts := step["edges_by_weight"]):
        return []
    figure, (axes,) = panels(4.6, 2.7)
    weights = np.arange(1, len(counts) + 1)
    axes.plot(weights, counts, "o-", ms=3, color=PURPLE)
    axes.axvline(step["min_weight"], color=INK, ls=":", lw=0.8)
    key = [(stroke(PURPLE), "Observed"), (stroke(INK, ":", 0.8), "Least weight of an edge")]
    caption = "How many pairs were selected in at least so many splits."
    if (chance := findings.table("chance-edges.tsv")) is not None:
        axes.plot(chance.weight, chance.shuffled_mean, color=GREY, ls="--")
        axes.fill_between(chance.weight, 0, chance.shuffled_max, color=GREY, alpha=0.2, lw=0)
        key.append((stroke(GREY, "--"), "Shuffled outcomes"))
        caption += " The dashed line is the mean on shuffled outcomes, and the shade reaches their greatest."
        caption += " Those runs were made inside folds, on fewer samples." * bool(findings.step("jdinac-cv"))
    axes.set(xlabel="Weight", ylabel="Pairs of at least this weight", yscale="symlog", ylim=(0, None))
    ticks = [
        0,
        *(tick for power in range(7) for tick in (10**power, 3 * 10**power) if tick <= axes.get_ylim()[1]),
    ]
    axes.set_yticks(ticks, [f"{tick:,}" for tick in ticks])
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    key_below(figure, key)
    return [finish(figure, "pair-weights", "Pairs by weight", caption)]
