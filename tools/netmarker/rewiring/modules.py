"""Modules: groups of features that are tied together in the network of all samples, whatever their group."""

from collections.abc import Iterator

import networkx as nx
import numpy as np

from netmarker.arrays import Ints
from netmarker.indeed.networks import fit_network
from netmarker.indeed.standardise import NetworkData
from netmarker.parallel import serial_blas
from netmarker.rewiring.set_networks import FeatureSet, usual_penalty

MOST_FEATURES, LARGEST = 2000, 60


def find_modules(data: NetworkData, smallest: int, largest: int) -> list[FeatureSet]:
    """Louvain's communities of the pooled network, split until they are small enough. The largest is first.

    The pooled correlations are the same under every permutation, so a module can be tested like any set.
    Past ``MOST_FEATURES``, only the most variable features are used.
    """
    used = np.flatnonzero(data.most_variable(MOST_FEATURES))
    with serial_blas():
        network = fit_network(data.values[:, used], usual_penalty(len(used), len(data.values)))
    graph, ends = nx.Graph(), used[np.array(np.divmod(network.keys, len(used)))].tolist()
    # Rounded, so that the last bits of a weight decide nothing.
    graph.add_weighted_edges_from(zip(*ends, np.ceil(1000 * np.abs(network.weights)).tolist(), strict=True))

    def communities(part: nx.Graph) -> Iterator[Ints]:
        for members in (found := nx.community.louvain_communities(part, seed=0)):
            if len(members) > min(largest, LARGEST) and len(found) > 1:
                inside = nx.Graph((a, b, edge) for a, b, edge in part.edges(data=True) if {a, b} <= members)
                yield from communities(inside)
            elif smallest <= len(members) <= largest:
                yield np.array(sorted(members))

    modules = sorted(communities(graph) if len(graph) else [], key=lambda each: (-len(each), each[0]))
    digits = len(str(len(modules)))
    return [
        FeatureSet(f"module-{number:0{digits}}", "module", each) for number, each in enumerate(modules, 1)
    ]
