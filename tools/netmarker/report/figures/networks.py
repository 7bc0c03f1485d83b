"""A network, thinned until it can be read."""

import networkx as nx
import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from netmarker.arrays import Floats
from netmarker.errors import counted
from netmarker.report.figures.canvas import FULL_WIDTH, dot, key_below, panels, settle, stroke
from netmarker.report.figures.labels import label_points
from netmarker.report.graphs import Graph
from netmarker.report.names import Names
from netmarker.report.palette import GREY, INK

MOST_EDGES, MOST_NUMBERED_EDGES, MOST_NODES = 70, 50, 64
# Long names leave room for fewer nodes, unless the edges are significant and must all be seen.
MOST_CHARACTERS = 800
LEADERS, EDGES_EACH = 10, 4


def drawn_edges(graph: Graph, most: int = MOST_EDGES, most_nodes: int = MOST_NODES) -> pd.DataFrame:
    """All edges of a small network. Of a large one, the strongest overall and at the leading features."""
    edges = graph.network
    chosen = [
        index
        for feature in graph.nodes.index[:LEADERS]
        for index in edges.index[(edges.feature_a == feature) | (edges.feature_b == feature)][:EDGES_EACH]
    ]
    wanted = edges.loc[list(dict.fromkeys([*edges.index[:LEADERS], *chosen, *edges.index[:most]]))[:most]]
    nodes_so_far = np.cumsum(~pd.Index(wanted[["feature_a", "feature_b"]].to_numpy().ravel()).duplicated())
    return edges[edges.index.isin(wanted.index[nodes_so_far[1::2] <= most_nodes])]


def _thinning(graph: Graph, edges: pd.DataFrame) -> str:
    if len(edges) == len(graph.network):
        return f"It has {counted(len(edges), 'edge')}."
    return (
        f"Of its {len(graph.network):,} edges, {len(edges)} are drawn: the strongest overall, and up to "
        f"{EDGES_EACH} at each of the {LEADERS} largest nodes."
    )


def draw_network(graph: Graph, names: Names, *, numbered: bool = False) -> tuple[Figure, str]:
    """The figure, and a sentence on how much it shows. ``numbered`` writes each edge's strength on it."""
    length = np.mean([len(names.short[feature]) for feature in graph.nodes.index[:MOST_NODES]])
    room = MOST_NODES if graph.usual > 1 else min(MOST_NODES, int(MOST_CHARACTERS / length))
    edges = drawn_edges(graph, MOST_NUMBERED_EDGES if numbered else MOST_EDGES, room)
    dashed = edges.level < graph.solid_from
    nodes = graph.nodes[graph.nodes.index.isin([*edges.feature_a, *edges.feature_b])]
    ends = np.column_stack([nodes.index.get_indexer(edges[end]) for end in ("feature_a", "feature_b")])
    crowd = max(len(nodes) * max(length / 13, 1), len(edges) * (1 + numbered / 2))
    height = float(np.clip(1.2 + 0.6 * np.sqrt(crowd), 2.6, 8))
    points = positions(len(nodes), ends.tolist(), FULL_WIDTH / height)
    (figure, (axes,)), labels = panels(FULL_WIDTH, height), [names.short[feature] for feature in nodes.index]
    axes.set_axis_off()
    widths = 0.6 + 2.4 * edges.strength / edges.strength.max() if graph.edge_key else 1.0
    styles = ["--" if each else "-" for each in dashed]
    axes.add_collection(LineCollection(list(points[ends]), colors=list(edges.colour), lw=widths, ls=styles))
    radii = 2.5 + 6 * nodes["size"].to_numpy(dtype=float) / (nodes["size"].max() or 1)
    x, y = points.T
    axes.scatter(x, y, s=(2 * radii) ** 2, c=list(nodes.colour), edgecolors=INK, linewidths=0.5, zorder=3)
    axes.margins(min(0.3, 0.03 + 0.007 * min(max(map(len, labels)), 16)), 0.3 / height)
    key = [(dot(colour), text) for colour, text in graph.node_key.items() if colour in set(nodes.colour)]
    key += [(stroke(colour), text) for colour, text in graph.edge_key.items() if colour in set(edges.colour)]
    key += [
        (stroke(GREY, "--" if each else "-"), text) for text, each in graph.stroke_key if each in set(dashed)
    ]
    key_below(figure, key)
    settle(figure)
    lines = points[ends]
    if numbered:
        middles = _number_edges(figure, lines.mean(axis=1), edges.strength.tolist())
        points, radii = np.vstack([points, middles]), np.append(radii, np.full(len(middles), 5))
    label_points(
        axes,
        np.column_stack([points, radii]),
        labels,
        0 if numbered else min(LEADERS, len(nodes) // 3),
        lines,
    )
    return figure, _thinning(graph, edges)


def _number_edges(figure: Figure, middles: Floats, weights: list[int]) -> Floats:
    """Write each weight on its edge, unless a heavier one is in the way. Returns where they stand."""
    axes, kept = figure.axes[0], [0]
    places = axes.transData.transform(middles) * 72 / figure.dpi
    for index in range(1, len(middles)):
        if np.abs(places[kept] - places[index]).max(axis=1).min() > 11:
            kept.append(index)
    for index in kept:
        backing = {"boxstyle": "round,pad=0.12", "fc": "white", "ec": "none"}
        x, y = middles[index]
        axes.text(x, y, str(weights[index]), size=6, ha="center", va="center", bbox=backing, zorder=2.5)
    return middles[kept]


def positions(count: int, ends: list[list[int]], aspect: float) -> Floats:
    """Each connected part laid out by Kamada and Kawai's springs, and the parts packed, the largest first.

    An edge is about one unit long, and the whole is about ``aspect`` times as wide as it is high.
    """
    graph = nx.empty_graph(count)
    graph.add_edges_from(ends)
    points, placed = np.zeros((count, 2)), np.empty((0, 2))
    steps = np.arange(-40, 41) / 2
    spots = np.column_stack([np.repeat(steps, len(steps)), np.tile(steps, len(steps))])
    for part in sorted(map(sorted, nx.connected_components(graph)), key=lambda part: (-len(part), part)):
        own, outline = _lay_out(nx.Graph(graph.subgraph(part)), part)
        reach = np.abs(spots[:, None] + own[None]) / [aspect, 1]
        for spot in spots[np.argsort((reach**4).sum(axis=2).max(axis=1).round(6), kind="stable")]:
            if np.hypot(*((outline + spot)[:, None] - placed[None]).T).min(initial=np.inf) >= 0.95:
                break
        points[part], placed = own + spot, np.vstack([placed, outline + spot])
    return points


def _lay_out(graph: nx.Graph, part: list[int]) -> tuple[Floats, Floats]:
    """A part's nodes, centred and lying along x, and those with the middles of its edges."""
    if len(part) == 1:
        return np.zeros((1, 2)), np.zeros((1, 2))
    found = nx.kamada_kawai_layout(graph)
    own = np.array([found[node] for node in part])
    ends = np.searchsorted(part, list(graph.edges))
    own = own - own.mean(axis=0)
    own = own @ np.linalg.svd(own)[2].T / np.median(np.hypot(*(own[ends[:, 0]] - own[ends[:, 1]]).T))
    for _ in range(30):
        # Springs can leave two nodes on one spot.
        apart = own[:, None] - own[None]
        distance = np.hypot(*apart.T).clip(1e-9)
        own += 0.3 * (apart * (np.maximum(0.6 - distance, 0) / distance)[..., None]).sum(axis=1)
    own = (own - (own.max(axis=0) + own.min(axis=0)) / 2).round(3)
    return own, np.vstack([own, own[ends].mean(axis=1)])
