"""Networks as GraphML, which Cytoscape and Gephi open."""

import io
import json
import re
from typing import Any

import networkx as nx
import pandas as pd

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def graphml(nodes: pd.DataFrame, edges: pd.DataFrame, name: str) -> bytes:
    """Nodes by ``feature`` and edges by ``feature_a`` and ``feature_b``. Other columns are attributes."""
    # Cytoscape names the network by its id, and would take a name that follows the edges for the last edge's.
    graph = nx.Graph(id=name.replace(" ", "_"))
    for row in map(_attributes, nodes.to_dict("records")):
        feature = row.pop("feature")
        graph.add_node(feature, name=feature, **row)
    for row in map(_attributes, edges.to_dict("records")):
        graph.add_edge(row.pop("feature_a"), row.pop("feature_b"), **row)
    buffer = io.BytesIO()
    nx.write_graphml_xml(graph, buffer)
    return buffer.getvalue()


def _attributes(row: dict[str, Any]) -> dict[str, Any]:
    """GraphML has no missing value, no list, and no way to write most control characters."""
    cells = {
        key: json.dumps(cell, ensure_ascii=False) if isinstance(cell, list) else cell
        for key, cell in row.items()
    }
    return {
        key: _NOT_IN_XML.sub(lambda match: ascii(match[0])[1:-1], cell) if isinstance(cell, str) else cell
        for key, cell in cells.items()
        if not pd.isna(cell)
    }
