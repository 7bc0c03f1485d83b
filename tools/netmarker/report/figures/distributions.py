"""Plots that several steps share: a value against its null, a point for each feature, and strips of dots."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from netmarker.arrays import Floats
from netmarker.report.figures.canvas import FULL_WIDTH, dot, key_below, panels, settle, stroke
from netmarker.report.figures.labels import label_points
from netmarker.report.palette import CASE, CONTROL_PALE, GREY, INK

NAMED_POINTS, _NAMED_CHARACTERS, _VECTOR_POINTS = 12, 220, 3000


def null_histogram(axes: Axes, null: list[float], observed: float, label: str) -> None:
    low, high = min(*null, observed), max(*null, observed)
    margin = (high - low) * 0.02 or 0.5
    bins = np.linspace(low - margin, high + margin, 61 if len(null) > 200 else 31)
    axes.stairs(np.histogram(null, bins)[0], bins, fill=True, color=CONTROL_PALE)
    axes.axvline(observed, color=CASE, lw=1.6)
    axes.set(xlabel=label, ylabel="Count")
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))


def against_null(null: list[float], observed: float, label: str, what: str) -> Figure:
    figure, (axes,) = panels(4.6, 2.5)
    null_histogram(axes, null, observed, label)
    key_below(
        figure, [(stroke(CONTROL_PALE, width=6), f"{what} ({len(null):,})"), (stroke(CASE), "Observed")]
    )
    return figure


def feature_points(
    points: Floats, colouring: tuple[pd.Series, dict[str, str]], named: list[str], **titles: str
) -> Figure:
    """A point for each feature, the first ones named. ``colouring`` has their colours and the key."""
    (colours, key), (figure, (axes,)) = colouring, panels(FULL_WIDTH, 4.0)
    x, y = points[::-1].T
    many = len(points) > _VECTOR_POINTS
    axes.scatter(x, y, s=16, c=list(colours[::-1]), edgecolors=INK, linewidths=0.3, zorder=3, rasterized=many)
    axes.margins(0.08)
    axes.update_datalim([(0, 0)])
    axes.set(**titles)
    key_below(figure, [(dot(colour), text) for colour, text in key.items()])
    settle(figure)
    room = int(np.sum(np.cumsum([len(name) for name in named]) <= _NAMED_CHARACTERS))
    nearby = points[:_VECTOR_POINTS]
    label_points(axes, np.column_stack([nearby, np.full(len(nearby), 2.2)]), named[:room])
    # Labels were placed on these limits, so nothing drawn later may move them.
    axes.set_autoscale_on(False)
    return figure


def label_strips(axes: Axes, labels: list[str], xlabel: str) -> None:
    axes.axvline(0.5, color=GREY, ls="--", lw=0.8)
    axes.set_yticks(range(len(labels)), labels)
    axes.set(xlabel=xlabel, ylim=(len(labels) - 0.4, -0.6))


def strip(axes: Axes, row: int, values: list[float], colour: str) -> None:
    """Several runs' metrics as dots, and their mean as a bar."""
    offsets = (np.arange(len(values)) % 5 - 2) * 0.07
    axes.plot(values, row + offsets, "o", ms=3, mew=0, color=colour, alpha=0.7)
    axes.plot(np.mean(values), row, "|", ms=14, mew=1.5, color=INK)
