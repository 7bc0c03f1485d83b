"""The samples behind the top edges: both groups' scatter, with lines or density contours."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from netmarker.arrays import Bools, Floats
from netmarker.jdinac.densities import bandwidths
from netmarker.report.content import Chart
from netmarker.report.figures.canvas import FULL_WIDTH, dot, finish, key_below, panels
from netmarker.report.findings import Findings
from netmarker.report.names import Names, shortened
from netmarker.report.palette import CASE, CONTROL
from netmarker.report.steps import Step
from netmarker.report.tables import association
from netmarker.settings import SIGNIFICANT_Q, Kernel
from netmarker.study.design import Contrast

PANELS = 9
MOST_POINTS = 400
Samples = Callable[[Step, list[str]], Contrast]
"""Gives the groups that a step compared, prepared as they were for it, on at least these features."""
_MARKS = ((CASE, "o", "solid"), (CONTROL, "^", "dashed"))


def edge_evidence(
    findings: Findings, candidates: pd.DataFrame, samples: Samples, names: Names
) -> list[Chart]:
    step = findings.step("perm-diffnet")
    if step is None or candidates.empty:
        return []
    edges = candidates[:PANELS]
    titles = [
        f"{row.pcor_case:.2f} against {row.pcor_control:.2f}, q = {row.q_value:.2g}"
        for row in edges.itertuples()
    ]
    figure, thinned = _scatter(step, edges, titles, samples, names, _lines)
    caption = (
        f"Above each panel is the {association(findings)} in {step['case']} against {step['control']}. "
        "The lines are plain least-squares fits. They allow for no other feature or covariate, so they need "
        f"not match those numbers. Beware of a change that rests on a few points.{thinned}"
    )
    if (edges.q_value > SIGNIFICANT_Q).any():
        caption += (
            f" Where q is above {SIGNIFICANT_Q}, picking from many pairs can give such a picture by chance."
        )
    return [finish(figure, "edge-evidence", "The samples behind the strongest edges", caption)]


def pair_evidence(findings: Findings, samples: Samples, names: Names) -> list[Chart]:
    model, densities = findings.step("jdinac-model"), findings.step("kde-pairs")
    if model:
        step, edges = model, model.tables["pair-edges.tsv"][: min(PANELS, model["edges"])]
        titles = [f"Weight {weight} of {model['splits']}" for weight in edges.weight]
    elif densities:
        step, edges = densities, densities.tables["pairs.tsv"][:PANELS]
        titles = [f"Score {score:.2g}" for score in edges.score]
    if not (model or densities) or edges.empty:
        return []
    factor = densities.settings["bandwidth"] if densities else Kernel.bandwidth
    figure, thinned = _scatter(step, edges, titles, samples, names, partial(_contours, factor))
    caption = (
        "The contours enclose 50% and 85% of each group's density, estimated from all training samples. "
        "Clouds of different shape mean a changed relation; clouds that only sit apart mean changed levels."
        f"{thinned}"
    )
    return [finish(figure, "pair-evidence", "The samples behind the leading pairs", caption)]


def _scatter(
    step: Step,
    edges: pd.DataFrame,
    titles: list[str],
    samples: Samples,
    names: Names,
    overlay: Callable[[Axes, Floats, Bools], None],
) -> tuple[Figure, str]:
    groups = samples(step, sorted({*edges.feature_a, *edges.feature_b}))
    columns = min(3, len(edges))
    rows = -(-len(edges) // columns)
    figure, grid = panels(
        max(3.5, FULL_WIDTH * columns / 3), 2.15 * rows + 0.3, columns, rows, gridspec_kw={"hspace": 0.08}
    )
    longest = max(len(names.short[feature]) for feature in {*edges.feature_a, *edges.feature_b})
    size = 8 if longest < 22 else 6
    for axes in grid[len(edges) :]:
        axes.remove()
    for axes, a, b, title in zip(grid, edges.feature_a, edges.feature_b, titles, strict=False):
        values = groups.study.values[:, groups.study.features.index.get_indexer([a, b])]
        known = ~np.isnan(values).any(axis=1)
        values, is_case = values[known], groups.is_case[known]
        for members, (colour, marker, _) in zip((is_case, ~is_case), _MARKS, strict=True):
            shown = values[members][:: max(1, -(-members.sum() // MOST_POINTS))]
            axes.plot(*shown.T, ls="", marker=marker, ms=2.8, mew=0, color=colour, alpha=0.55)
        if min(is_case.sum(), (~is_case).sum()) > 2:
            overlay(axes, values, is_case)
        axes.set_title(title, size=7.5)
        for axis, feature in ((axes.xaxis, a), (axes.yaxis, b)):
            axis.set_label_text(names.short[feature], size=size)
            axis.set_major_locator(MaxNLocator(4))
    sizes = zip(groups.sizes.items(), _MARKS, strict=True)
    key = [
        (dot(colour, marker), f"{shortened(level)} ({count:,})")
        for (level, count), (colour, marker, _) in sizes
    ]
    key_below(figure, key, 2 if columns > 1 else 1)
    thinned = max(groups.sizes.values()) > MOST_POINTS
    return figure, f" At most {MOST_POINTS} evenly taken samples of a group are drawn." * thinned


def _lines(axes: Axes, values: Floats, is_case: Bools) -> None:
    for members, (colour, _, style) in zip((is_case, ~is_case), _MARKS, strict=True):
        x, y = values[members].T
        if np.ptp(x) > 0:
            ends, slope = np.array([x.min(), x.max()]), np.cov(x, y)[0, 1] / x.var(ddof=1)
            axes.plot(ends, y.mean() + slope * (ends - x.mean()), color=colour, ls=style)


def _contours(factor: float, axes: Axes, values: Floats, is_case: Bools) -> None:
    widths = bandwidths(values, is_case, factor)
    if not (widths > 0).all():
        return
    margin = 1.5 * widths.max(axis=0)
    grid = np.linspace(values.min(axis=0) - margin, values.max(axis=0) + margin, 70)
    for members, width, (colour, _, style) in zip((is_case, ~is_case), widths, _MARKS, strict=True):
        kernels = np.exp(-0.5 * ((grid[:, None] - values[members][None]) / width) ** 2)
        density = kernels[..., 1] @ kernels[..., 0].T
        falling = np.sort(density.ravel())[::-1]
        levels = np.unique(falling[np.searchsorted(falling.cumsum(), np.array([0.5, 0.85]) * falling.sum())])
        axes.contour(*grid.T, density, levels, colors=colour, linewidths=0.9, linestyles=style)
