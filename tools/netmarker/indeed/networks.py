"""One group's network, as a sorted list of its edges."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from netmarker.arrays import Floats, Ints
from netmarker.indeed.standardise import NetworkData
from netmarker.parallel import SERIAL, Workers
from netmarker.rules import ASSOCIATIONS


@dataclass(frozen=True, eq=False)
class Network:
    """Edges by sorted key, i * p + j for features i < j, with their weights."""

    keys: Ints
    weights: Floats

    def at(self, keys: Ints) -> Floats:
        """The weights of some pairs, 0 where there is no edge."""
        if not len(self.keys):
            return np.zeros(len(keys))
        place = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        return np.where(self.keys[place] == keys, self.weights[place], 0.0)

    def __sub__(self, other: "Network") -> "Network":
        keys = np.concatenate([self.keys, other.keys])
        order = np.argsort(keys, kind="stable")
        keys, weights = keys[order], np.concatenate([self.weights, -other.weights])[order]
        starts = np.flatnonzero(np.diff(keys, prepend=-1))
        return Network(keys[starts], np.add.reduceat(weights, starts))


def fit_network(values: Floats, penalty: float, association: str = "partial") -> Network:
    """One group's edges by an edge statistic. One that is not sparse makes every pair an edge."""
    statistic = ASSOCIATIONS[association]
    if statistic.sparse:
        return Network(*statistic.measure(values, penalty))
    matrix = statistic.measure(values, penalty)
    keys = np.flatnonzero(~np.tri(len(matrix), dtype=bool))
    return Network(keys, matrix.ravel()[keys])


def pair_ids(keys: Ints, features: list[str]) -> dict[str, object]:
    first, second = np.divmod(keys, len(features))
    ids = np.array(features, dtype=object)
    return {"feature_a": ids[first], "feature_b": ids[second]}


def fit_networks(data: NetworkData, lambdas: dict[str, float], workers: Workers = SERIAL) -> pd.DataFrame:
    """Every group's edges: group, feature_a, feature_b, partial_correlation.

    Examples
    --------
    >>> from netmarker.indeed.standardise import network_data
    >>> from netmarker.settings import Design
    >>> from netmarker.simulate.scenarios import simulate
    >>> from netmarker.study.design import contrast
    >>> data = network_data(contrast(simulate("rewired", 5, 500).train, Design(case="case")))
    >>> edges = fit_networks(data, {"case": 0.2, "control": 0.2})
    >>> set(edges.group)
    {'case'}
    """
    levels = data.contrast.levels

    def edges(level: str) -> pd.DataFrame:
        network = fit_network(data.of_group(levels.index(level)), lambdas[level])
        ids = pair_ids(network.keys, data.features)
        return pd.DataFrame({"group": level, **ids, "partial_correlation": network.weights})

    return pd.concat(workers.map(edges, levels, "Fitting the networks"), ignore_index=True)
