"""A network in one form, for its figure and for the page's explorer."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from netmarker.errors import counted
from netmarker.report.names import Names, printable
from netmarker.report.palette import CONTROL_PALE
from netmarker.report.tables import cell_text

EXPLORED_EDGES = 20_000


@dataclass(frozen=True, eq=False)
class Graph:
    """A network and the meaning of its marks.

    ``nodes`` is indexed by feature, the most important first, with size, colour and about. ``edges`` has
    feature_a, feature_b, strength, colour and level, the strongest first: an edge meets the ``levels`` of
    evidence up to its own, and those from ``usual`` up make the network. ``details`` head more columns.
    """

    nodes: pd.DataFrame
    edges: pd.DataFrame
    strength: str
    levels: list[str]
    usual: int = 1
    size: str = "number of edges"
    node_key: dict[str, str] = field(default_factory=dict)
    edge_key: dict[str, str] = field(default_factory=dict)
    details: dict[str, str] = field(default_factory=dict)

    @property
    def network(self) -> pd.DataFrame:
        return self.edges[self.edges.level >= self.usual]


def nodes_by_degree(edges: pd.DataFrame, counting: pd.Series) -> pd.DataFrame:
    ends = pd.Series(
        np.repeat(counting.to_numpy(dtype=int), 2), edges[["feature_a", "feature_b"]].to_numpy().ravel()
    )
    degree = ends.groupby(level=0, sort=False).sum().sort_values(ascending=False, kind="stable")
    about = [f"{counted(count, 'edge')} in the network." for count in degree]
    return pd.DataFrame({"size": degree, "colour": CONTROL_PALE, "about": about})


def explorer(graph: Graph, names: Names) -> dict[str, Any] | None:
    """The network as the page's script wants it. Past a limit, the edges with least evidence stay out."""
    if graph.edges.empty:
        return None
    edges = graph.edges.loc[
        graph.edges.level.sort_values(ascending=False, kind="stable").index[:EXPLORED_EDGES]
    ]
    edges = edges.sort_values("strength", ascending=False, kind="stable")
    nodes, colours = graph.nodes, list(dict.fromkeys(edges.colour))
    sizes = np.sqrt(nodes["size"] / (nodes["size"].max() or 1)).round(2)
    columns = [
        nodes.index.get_indexer(edges.feature_a).tolist(),
        nodes.index.get_indexer(edges.feature_b).tolist(),
        edges.strength.round(4).tolist(),
        edges.level.tolist(),
        list(map(colours.index, edges.colour)),
        *(list(map(cell_text, edges[column].tolist())) for column in graph.details),
    ]
    return {
        "nodes": [
            {
                "id": key,
                "name": printable(names.full[key]),
                "short": names.short[key],
                "size": size,
                "colour": colour,
                "about": about,
            }
            for key, size, colour, about in zip(nodes.index, sizes, nodes.colour, nodes.about, strict=True)
        ],
        "edges": list(zip(*columns, strict=True)),
        "colours": colours,
        "details": list(graph.details.values()),
        "strength": graph.strength,
        "levels": graph.levels,
        "usual": graph.usual if len(graph.network) else 0,
        "left_out": len(graph.edges) - len(edges),
        "node_key": list(graph.node_key.items()),
        "edge_key": list(graph.edge_key.items()),
    }
