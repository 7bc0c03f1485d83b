"""One group's network, as a sorted list of its edges."""

from dataclasses import dataclass
from functools import lru_cache, reduce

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
        if keys is self.keys:
            return self.weights
        if not len(self.keys):
            return np.zeros(len(keys))
        place = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        return np.where(self.keys[place] == keys, self.weights[place], 0.0)

    def __sub__(self, other: "Network") -> "Network":
        if other.keys is self.keys:
            return Network(self.keys, self.weights - other.weights)
        keys = np.concatenate([self.keys, other.keys])
        order = np.argsort(keys, kind="stable")
        keys, weights = keys[order], np.concatenate([self.weights, -other.weights])[order]
        starts = np.flatnonzero(np.diff(keys, prepend=-1))
        return Network(keys[starts], np.add.reduceat(weights, starts))


@lru_cache(1)
def _all_keys(features: int) -> Ints:
    return np.flatnonzero(~np.tri(features, dtype=bool))


def _all_pairs(matrix: Floats) -> Network:
    return Network(keys := _all_keys(len(matrix)), matrix.take(keys))


def fit_network(values: Floats, penalty: float, association: str = "partial") -> Network:
    """One group's edges by an edge statistic. One that is not sparse makes every pair an edge."""
    statistic = ASSOCIATIONS[association]
    measured = statistic.measure(values, penalty)
    return Network(*measured) if statistic.sparse else _all_pairs(measured)


def shape_change(groups: list[Floats], association: str) -> Network:
    """Each pair's root of the sum of squared differences, over the correlations of its polynomials."""
    statistic = ASSOCIATIONS[association]
    squares, other = (statistic.measure(rows, 0.0) for rows in groups)
    np.square(np.subtract(squares, other, out=squares), out=squares)
    blocks = [
        block for band in np.vsplit(squares, statistic.degree) for block in np.hsplit(band, statistic.degree)
    ]
    summed = _all_pairs(reduce(np.add, blocks))
    return Network(summed.keys, np.sqrt(summed.weights, dtype=np.float64))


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
