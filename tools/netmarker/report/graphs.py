"""A network in one form, for its figure and for the page's explorer."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from netmarker.report.palette import CONTROL_PALE


@dataclass(frozen=True, eq=False)
class Graph:
    """A network and the meaning of its marks.

    ``nodes`` is indexed by feature, the most important first, with size and colour. ``edges`` has
    feature_a, feature_b, strength, colour and level, the strongest first: an edge meets the ``levels`` of
    evidence up to its own, and those from ``usual`` up make the network.
    """

    nodes: pd.DataFrame
    edges: pd.DataFrame
    strength: str
    levels: list[str]
    usual: int = 1
    size: str = "number of edges"
    node_key: dict[str, str] = field(default_factory=dict)
    edge_key: dict[str, str] = field(default_factory=dict)

    @property
    def network(self) -> pd.DataFrame:
        return self.edges[self.edges.level >= self.usual]

    @property
    def solid_from(self) -> int:
        """The level from which an edge is not dashed. A third level is that of significant edges."""
        return 2 if len(self.levels) > 2 else self.usual

    @property
    def stroke_key(self) -> list[tuple[str, bool]]:
        """What a solid and a dashed line mean."""
        if len(self.levels) > 2:
            return [(self.levels[2], False), ("Not significant", True)]
        return [("Too weak to count as an edge", True)]


def nodes_by_degree(edges: pd.DataFrame, counting: pd.Series) -> pd.DataFrame:
    ends = pd.Series(
        np.repeat(counting.to_numpy(dtype=int), 2), edges[["feature_a", "feature_b"]].to_numpy().ravel()
    )
    degree = ends.groupby(level=0, sort=False).sum().sort_values(ascending=False, kind="stable")
    return pd.DataFrame({"size": degree, "colour": CONTROL_PALE})


def explorer(graph: Graph) -> dict[str, Any] | None:
    """The network as the page's script wants it, with a list for each column of its edges."""
    if graph.edges.empty:
        return None
    nodes, edges = graph.nodes, graph.edges.sort_values(["feature_a", "feature_b"])
    sizes, (colour_of, colours) = (
        np.sqrt(nodes["size"] / (nodes["size"].max() or 1)).round(2),
        pd.factorize(edges.colour),
    )
    columns = [
        *(nodes.index.get_indexer(edges[end]) for end in ("feature_a", "feature_b")),
        edges.strength.round(4),
    ]
    return {
        "nodes": list(zip(nodes.index, sizes.tolist(), nodes.colour, strict=True)),
        "edges": [column.tolist() for column in (*columns, edges.level, colour_of)],
        "colours": list(colours),
        "strength": graph.strength,
        "levels": graph.levels,
        "usual": graph.usual if len(graph.network) else 0,
        "solid_from": graph.solid_from,
        "node_key": list(graph.node_key.items()),
        "edge_key": list(graph.edge_key.items()),
        "stroke_key": graph.stroke_key,
    }
