"""The groups' networks as sorted lists of edges, and their differences."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import numpy as np
import pandas as pd

from netmarker.arrays import Floats, Ints
from netmarker.indeed.null import observed_groups
from netmarker.indeed.standardise import NetworkData
from netmarker.parallel import SERIAL, Workers
from netmarker.rules import ASSOCIATIONS

CURVED_PARTS = ["delta_12", "delta_21", "delta_22"]
"""The differences beyond that in Spearman's correlation, by the degrees of feature_a and feature_b."""


@dataclass(frozen=True, eq=False)
class Network:
    """Edges by sorted key, i * p + j for features i < j, with their weights along the last axis."""

    keys: Ints
    weights: Floats

    def at(self, keys: Ints) -> Floats:
        """The weights of some pairs, 0 where there is no edge."""
        if keys is self.keys:
            return self.weights
        if not len(self.keys):
            return np.zeros((*self.weights.shape[:-1], len(keys)))
        place = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        return np.where(self.keys[place] == keys, self.weights[..., place], 0.0)


@lru_cache(1)
def _all_pairs(features: int, degree: int) -> tuple[Ints, Ints]:
    """Every pair's key, and its places in a matrix that has a block for every two polynomials."""
    keys, width = np.flatnonzero(~np.tri(features, dtype=bool)), features * degree
    corners = features * np.add.outer(width * np.arange(degree), np.arange(degree)).reshape(-1, 1)
    return keys, corners + keys // features * width + keys % features


def fit_network(values: Floats, penalty: float, association: str = "partial") -> Network:
    """One group's edges by an edge statistic. One that is not sparse makes every pair an edge."""
    measured = fit_together([values], [penalty], association)
    return Network(measured.keys, measured.weights[0, 0])


def fit_together(
    groups: list[Floats], penalties: Iterable[float], association: str, run: Any = map, *, rough: bool = False
) -> Network:
    """The pairs with an edge in any group. The weights have a row for each group, and in it for each term.

    Only a statistic of shapes has several terms. ``run`` maps the work over the groups. ``rough`` values
    will do for a permutation.
    """
    statistic = ASSOCIATIONS[association]
    work = [(rows, penalty, rough) for rows, penalty in zip(groups, penalties, strict=True)]
    if not statistic.sparse:
        keys, places = _all_pairs(groups[0].shape[1] // max(statistic.degree, 1), max(statistic.degree, 1))
        return Network(keys, np.array(list(run(lambda each: statistic.measure(*each).take(places), work))))
    own_keys, own_weights = zip(*run(lambda each: statistic.measure(*each), work), strict=True)
    keys = np.sort(np.concatenate(own_keys), kind="stable")
    keys = keys[np.diff(keys, prepend=-1) > 0]
    weights = np.zeros((len(groups), 1, len(keys)))
    for row, own, values in zip(weights, own_keys, own_weights, strict=True):
        row[0, np.searchsorted(keys, own)] = values
    return Network(keys, weights)


def contrasts(weights: Floats) -> Floats:
    """Rows of factors for the groups' values. The squares of the sums add up to the squares about the mean.

    >>> contrasts(np.array([2.0, 2.0])).tolist()
    [[1.0, -1.0]]
    """
    if len(weights) == 2:
        return np.asarray(np.sqrt(weights.prod() / weights.sum()) * np.array([[1.0, -1.0]]))
    return np.asarray(np.sqrt(weights)[:, None] * (np.eye(len(weights)) - weights / weights.sum()))


def differences(networks: Network, weights: Floats) -> Network:
    """The signed parts of each pair's change, a row for each contrast and term."""
    values = networks.weights
    parts = np.einsum("cg,gte->cte", contrasts(weights).astype(values.dtype), values)
    return Network(networks.keys, parts.reshape(parts.shape[0] * parts.shape[1], len(networks.keys)))


def delta_of(parts: Network) -> Network:
    """A lone difference keeps its sign. Several give the root of the sum of their squares."""
    values = parts.weights
    sizes = values[0] if len(values) == 1 else np.sqrt(np.einsum("ce,ce->e", values, values))
    return Network(parts.keys, sizes.astype(np.float64, copy=False))


def value_columns(levels: Iterable[str]) -> dict[str, str]:
    """The column that has each group's values in a table of edges."""
    names = list(levels)
    return dict(
        zip(
            names,
            (f"pcor_{each}" for each in (names if len(names) > 2 else ("case", "control"))),
            strict=True,
        )
    )


def edge_table(networks: Network, data: NetworkData, features: list[str]) -> pd.DataFrame:
    """The pairs with each group's value, their delta, and the kind of change."""
    parts, values = differences(networks, data.weights), networks.weights[:, 0]
    delta, terms = delta_of(parts).weights, networks.weights.shape[1]
    columns = {
        **pair_ids(networks.keys, features),
        **dict(zip(value_columns(data.levels).values(), values, strict=True)),
    }
    kinds = {"shape": np.square(parts.weights[::terms]).sum(axis=0) < np.square(delta) / 2}
    if len(values) > 2:
        weights, deviations = data.weights[:, None], parts.weights.reshape(len(values), terms, -1)
        apart = (np.square(deviations).sum(axis=1) / (1 - weights / weights.sum())).argmax(axis=0)
        kinds["higher"], otherwise = deviations[apart, 0, np.arange(len(apart))] > 0, "lower"
        more = {"apart": np.array(data.levels, dtype=object)[apart]}
    else:
        case, control = values
        kinds |= {"gained": control == 0, "lost": case == 0, "flipped": case * control < 0}
        kinds["stronger"], otherwise = np.abs(case) > np.abs(control), "weaker"
        more = dict(zip(CURVED_PARTS, parts.weights[1:], strict=False))
    return pd.DataFrame(
        {**columns, "delta": delta, "change": np.select(list(kinds.values()), list(kinds), otherwise), **more}
    )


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
    groups, run = (
        [rows for rows, _ in observed_groups(data)],
        partial(workers.map, label="Fitting the networks"),
    )
    return group_edges(fit_together(groups, [lambdas[level] for level in data.levels], "partial", run), data)


def group_edges(networks: Network, data: NetworkData) -> pd.DataFrame:
    tables = [
        pd.DataFrame(
            {
                "group": level,
                **pair_ids(networks.keys[own != 0], data.features),
                "partial_correlation": own[own != 0],
            }
        )
        for level, own in zip(data.levels, networks.weights[:, 0], strict=True)
    ]
    return pd.concat(tables, ignore_index=True)
