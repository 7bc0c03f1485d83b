"""Labels beside points, none over another."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from netmarker.arrays import Floats
from netmarker.report.names import wrapped
from netmarker.report.palette import GREY

_WRAPPED_FROM = 16
_ANGLES = np.radians([0, 180, 90, 270, 45, 135, 315, 225, 20, 160, 340, 200, 70, 110, 290, 250])
_PADDING = np.array([1.5, 0.8])
_GAPS = (0.5, 7.0, 14.0, 24.0, 36.0, 52.0)
"""Points between a mark and its label. Past the first, a line joins them."""


def label_points(
    axes: Axes, marks: Floats, labels: list[str], bold: int = 0, lines: Floats | None = None
) -> None:
    """Label the first points, in their order, on a figure whose layout is settled.

    Each label takes the nearest place inside the axes that covers no other label, and least of the points
    and ``lines``. One that finds no place is left out. ``marks`` has each point's x, y and radius in
    points, and the first ``bold`` labels are bold.
    """
    points, radii, scale = marks[:, :2], marks[:, 2], axes.figure.dpi / 72
    centres, frame = axes.transData.transform(points) / scale, np.divide(axes.bbox.extents, scale)
    covered = np.hstack([centres - radii[:, None] * 0.85, centres + radii[:, None] * 0.85])
    ends = axes.transData.transform(np.empty((0, 2)) if lines is None else lines.reshape(-1, 2)) / scale
    along = np.linspace(ends[::2], ends[1::2], 16).reshape(-1, 2)
    gaps = np.repeat(_GAPS, len(_ANGLES))
    directions = np.tile(np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]), (len(_GAPS), 1))
    sides = np.sign(directions) * (np.abs(directions) > 0.1)
    taken, leaders, to_data = np.empty((0, 4)), [], axes.transData.inverted()
    for index, label in enumerate(labels):
        backing: dict[str, Any] = {"boxstyle": "round,pad=0.08", "fc": "white", "ec": "none", "alpha": 0.75}
        text = axes.text(
            0,
            0,
            wrapped(label, _WRAPPED_FROM),
            size=7,
            weight="bold" if index < bold else "normal",
            va="center",
            linespacing=1,
            bbox=backing,
            zorder=5,
        )
        half = np.divide(text.get_window_extent().size, 2 * scale) + _PADDING
        anchors = centres[index] + directions * (radii[index] + gaps)[:, None]
        middles = anchors + sides * half
        boxes = np.hstack([middles - half, middles + half])
        inside = (boxes[:, :2] >= frame[:2]).all(axis=1) & (boxes[:, 2:] <= frame[2:]).all(axis=1)
        free = inside & ~_overlaps(boxes, taken).any(axis=1)
        if not free.any():
            text.remove()
            continue
        others = np.delete(covered, index, axis=0)
        # A label with no line must not touch another point either, or it could be read as that one's.
        near = _overlaps(boxes + np.array([-2, -2, 2, 2]), others).any(axis=1) & (gaps == _GAPS[0])
        cost = gaps + 30 * _overlaps(boxes, others).sum(axis=1) + 8 * near
        cost += np.minimum(1.5 * _overlaps(boxes, np.hstack([along, along])).sum(axis=1), 9)
        best = int(np.argmin(np.where(free, cost, np.inf)))
        # Anchored on the side of its point, a label stays by it in a viewer's narrower font.
        side = int(sides[best, 0])
        text.set(
            position=to_data.transform((middles[best] - [side * (half[0] - _PADDING[0]), 0]) * scale),
            ha=("center", "left", "right")[side],
        )
        taken = np.vstack([taken, boxes[best]])
        if gaps[best] > _GAPS[0]:
            leaders.append(
                to_data.transform(
                    np.array([centres[index] + directions[best] * radii[index], anchors[best]]) * scale
                )
            )
    axes.add_collection(LineCollection(leaders, colors=GREY, linewidths=0.5, zorder=4), autolim=False)


def _overlaps(boxes: Floats, others: Floats) -> Any:
    """Whether each box (left, bottom, right, top) overlaps each of the others."""
    ours, theirs = boxes[:, None], others[None]
    return ((ours[..., :2] < theirs[..., 2:]) & (theirs[..., :2] < ours[..., 2:])).all(axis=2)
