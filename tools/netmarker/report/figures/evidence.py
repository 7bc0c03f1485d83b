"""The samples behind some pairs of features: the groups' scatter, with lines or density contours."""

from collections.abc import Callable
from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from netmarker.arrays import Bools, Floats, Ints
from netmarker.jdinac.densities import bandwidths
from netmarker.report.figures.canvas import FULL_WIDTH, dot, key_below, panels
from netmarker.report.names import Names, shortened, wrapped
from netmarker.report.palette import GROUPS, INK
from netmarker.study.design import Contrast

PANELS = 9
MOST_POINTS = 400
THINNED = f" At most {MOST_POINTS} evenly taken samples of a group are drawn."
_MARKS = list(zip(GROUPS, "o^sDvPX*", cycle(["solid", "dashed", "dotted", "dashdot"])))


def drawn_samples(members: Bools) -> Ints:
    return np.flatnonzero(members)[:: max(1, -(-members.sum() // MOST_POINTS))]


def scatter_pairs(
    groups: Contrast,
    edges: pd.DataFrame,
    titles: list[str],
    names: Names,
    overlay: Callable[[Axes, Floats, list[Bools]], None],
) -> tuple[Figure, str]:
    """A panel for each pair, and a sentence for the caption if samples had to be left out."""
    columns = min(3, len(edges))
    rows = -(-len(edges) // columns)
    figure, grid = panels(
        max(3.5, FULL_WIDTH * columns / 3), 2.15 * rows + 0.3, columns, rows, gridspec_kw={"hspace": 0.08}
    )
    for axes in grid[len(edges) :]:
        axes.remove()
    for axes, a, b, title in zip(grid, edges.feature_a, edges.feature_b, titles, strict=False):
        values = groups.study.values[:, groups.study.features.index.get_indexer([a, b])]
        known = ~np.isnan(values).any(axis=1)
        values, each_group = values[known], [rows[known] for rows in groups.members]
        for members, (colour, marker, _) in zip(each_group, cycle(_MARKS)):
            shown = values[drawn_samples(members)]
            axes.plot(*shown.T, ls="", marker=marker, ms=2.8, mew=0, color=colour, alpha=0.55)
        if min(map(np.sum, each_group)) > 2:
            overlay(axes, values, each_group)
        axes.set_title(title, size=7.5)
        for axis, feature in ((axes.xaxis, a), (axes.yaxis, b)):
            axis.set_label_text(wrapped(names.short[feature], 24), size=7.5)
            axis.set_major_locator(MaxNLocator(4))
    sizes = zip(groups.sizes.items(), cycle(_MARKS))
    key = [
        (dot(colour, marker), f"{shortened(level)} ({count:,})")
        for (level, count), (colour, marker, _) in sizes
    ]
    key_below(figure, key, min(len(key), 4) if columns > 1 else 1)
    thinned = max(groups.sizes.values()) > MOST_POINTS
    return figure, THINNED * thinned


def feature_by_group(groups: Contrast, feature: str, names: Names, exposure: str | None) -> Figure:
    figure, (axes,) = panels(3.5, 2.8)
    values = groups.study.values_of([feature])[:, 0]
    for place, (members, (colour, marker, _)) in enumerate(zip(groups.members, cycle(_MARKS))):
        rows = np.flatnonzero(members & ~np.isnan(values))
        x = place + (rows * 0.618 % 1 - 0.5) / 2 if groups.exposure is None else groups.exposure[rows]
        axes.plot(
            x, values[rows], marker, ms=3, mew=0, color=colour, alpha=0.6, rasterized=len(rows) > MOST_POINTS
        )
        if groups.exposure is None and len(rows):
            axes.hlines(np.median(values[rows]), place - 0.35, place + 0.35, INK, zorder=3)
    axes.set(xlabel=exposure, ylabel=names.short[feature])
    if groups.exposure is None:
        axes.set_xticks(
            range(len(groups.levels)), [wrapped(shortened(level, 20), 10) for level in groups.levels]
        )
    return figure


def fitted_lines(axes: Axes, values: Floats, groups: list[Bools]) -> None:
    for members, (colour, _, style) in zip(groups, cycle(_MARKS)):
        x, y = values[members].T
        if np.ptp(x) > 0:
            ends, slope = np.array([x.min(), x.max()]), np.cov(x, y)[0, 1] / x.var(ddof=1)
            axes.plot(ends, y.mean() + slope * (ends - x.mean()), color=colour, ls=style)


def contours(factor: float, axes: Axes, values: Floats, groups: list[Bools]) -> None:
    widths = bandwidths(values, groups[0], factor)
    if not (widths > 0).all():
        return
    margin = 1.5 * widths.max(axis=0)
    grid = np.linspace(values.min(axis=0) - margin, values.max(axis=0) + margin, 70)
    for members, width, (colour, _, style) in zip(groups, widths, _MARKS, strict=False):
        kernels = np.exp(-0.5 * ((grid[:, None] - values[members][None]) / width) ** 2)
        density = kernels[..., 1] @ kernels[..., 0].T
        falling = np.sort(density.ravel())[::-1]
        levels = np.unique(falling[np.searchsorted(falling.cumsum(), np.array([0.5, 0.85]) * falling.sum())])
        axes.contour(*grid.T, density, levels, colors=colour, linewidths=0.9, linestyles=style)
