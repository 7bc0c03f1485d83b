"""Several groups' networks of the same features, side by side on one ring."""

import networkx as nx
import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from netmarker.arrays import Floats
from netmarker.report.figures.canvas import FULL_WIDTH, dot, key_below, panels, stroke
from netmarker.report.names import Names, shortened, wrapped
from netmarker.report.palette import CASE, GREEN, INK, PALE, PURPLE

MOST_NODES, EDGES_EACH = 24, 2
MOST_LONG_NAMES = 16


def _chord(start: Floats, end: Floats) -> Floats:
    """A curve that bends towards the centre, so that an edge between neighbours is not hidden by them."""
    along = np.linspace(0, 1, 15)[:, None]
    return np.asarray((1 - along) ** 2 * start + along * (1 - along) * 0.55 * (start + end) + along**2 * end)


def side_by_side(
    edges: pd.DataFrame, groups: dict[str, str], leading: list[str], names: Names, hub: str | None = None
) -> tuple[Figure, str]:
    """``edges`` has the most changed first, and a column for each of the ``groups``. A ``hub`` is central."""
    ends = edges[["feature_a", "feature_b"]]
    nodes = list(dict.fromkeys([*([hub] if hub else []), *leading, *ends.to_numpy().ravel()]))[:MOST_NODES]
    nodes = nodes[: MOST_LONG_NAMES if max(len(names.short[node]) for node in nodes) > 15 else None]
    strongest = edges[list(groups.values())].abs().max(axis=1)
    values = edges[list(groups.values())]
    change = (values.max(axis=1) - values.min(axis=1))[ends.isin(nodes).all(axis=1)]
    drawn = edges.loc[change.nlargest(EDGES_EACH * len(nodes)).index]
    widest = strongest[drawn.index].max() or 1
    graph = nx.empty_graph(nodes)
    graph.add_weighted_edges_from(zip(drawn.feature_a, drawn.feature_b, strongest[drawn.index], strict=True))
    ring = [node for node in nx.dfs_preorder_nodes(nx.maximum_spanning_tree(graph)) if node != hub]
    angles = np.pi / 2 - 2 * np.pi * (np.arange(len(ring)) + 0.5) / len(ring)
    places = dict(zip(ring, np.column_stack([np.cos(angles), np.sin(angles)]), strict=True))
    places |= {hub: np.zeros(2)} if hub else {}
    labels = {node: wrapped(shortened(names.short[node], 30), 15) for node in places}
    longest = max(len(line) for label in labels.values() for line in label.split("\n"))
    columns = min(len(groups), 2 if len(groups) == 4 or longest > 9 else 3)
    rows, side = -(-len(groups) // columns), FULL_WIDTH / columns
    size = 7 if columns < 3 and longest < 12 else 6.5
    room = min(0.62, (longest + 2) * 0.66 * size / 72 / (side / 2))
    figure, grid = panels(FULL_WIDTH, side * rows + 0.5, columns, rows)
    lines = [_chord(places[a], places[b]) for a, b in zip(drawn.feature_a, drawn.feature_b, strict=True)]
    for axes in grid:
        axes.set_axis_off()
    for axes, (level, column) in zip(grid, groups.items(), strict=False):
        widths, colours = (
            3 * drawn[column].abs() / widest,
            np.where(drawn[column] > 0, PURPLE, GREEN),
        )
        axes.add_collection(LineCollection(lines, colors=list(colours), lw=widths))
        faces = [CASE if node in leading else PALE for node in places]
        x, y = np.array(list(places.values())).T
        axes.scatter(x, y, s=28, c=faces, edgecolors=INK, linewidths=0.5, zorder=3)
        for node, angle in zip(ring, np.degrees(angles), strict=True):
            left = places[node][0] < -1e-9
            x, y = 1.09 * places[node]
            axes.text(
                x,
                y,
                labels[node],
                size=size,
                rotation=angle + 180 * left,
                rotation_mode="anchor",
                ha="right" if left else "left",
                va="center",
                linespacing=0.9,
                in_layout=False,
            )
        if hub:
            backing = {"boxstyle": "round,pad=0.25", "fc": "white", "ec": INK, "lw": 0.5}
            axes.text(
                0, 0, labels[hub], size=size, weight="bold", ha="center", va="center", bbox=backing, zorder=4
            )
        reach = 1.05 / (1 - room)
        axes.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal")
        axes.set_title(shortened(level), loc="center", weight="bold")
    key = [(stroke(PURPLE), "Positive"), (stroke(GREEN), "Negative")]
    key_below(figure, key + ([(dot(CASE), "Leading feature")] if leading else []))
    shown = f"It has the {len(drawn)} most changed of {len(edges):,} edges, among the leading features. "
    return figure, (shown if len(drawn) < len(edges) else "") + f"The widest line stands for {widest:.2f}."
