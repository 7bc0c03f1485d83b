"""The differential network: the pairs that enough splits selected, and its hubs."""

import math
from dataclasses import dataclass

import networkx as nx
import numpy as np
import pandas as pd

from netmarker.errors import InputError
from netmarker.jdinac.ensemble import Ensemble
from netmarker.jdinac.pairs import score_table
from netmarker.parallel import SERIAL, Workers
from netmarker.study.design import Contrast

HUB_DEGREE = 3


@dataclass(frozen=True, eq=False)
class PairNetwork:
    """``selected`` has every pair that a split selected, heaviest first, with its weight and scores."""

    selected: pd.DataFrame
    min_weight: int

    @property
    def edges(self) -> pd.DataFrame:
        return self.selected[self.selected.weight >= self.min_weight]

    def nodes(self) -> pd.DataFrame:
        """The features with an edge, those with the most neighbours first."""
        graph = nx.from_pandas_edgelist(self.edges, "feature_a", "feature_b", "weight")
        rows = [(node, len(graph[node]), graph.degree(node, "weight"), sorted(graph[node])) for node in graph]
        rows.sort(key=lambda row: (-row[1], -row[2], row[0]))
        return pd.DataFrame(rows, columns=["feature", "degree", "total_weight", "neighbours"])


def least_weight(given: int | None, splits: int) -> int:
    """The weight that makes a pair an edge: by default a fifth of the splits.

    >>> least_weight(None, 20)
    4
    """
    if given is not None and given > splits:
        raise InputError(f"--min-weight {given} is more than the {splits} splits, so no pair could reach it.")
    return math.ceil(splits / 5) if given is None else given


def edges_by_weight(ensemble: Ensemble) -> list[int]:
    """How many pairs reach each weight, from 1 to the number of splits."""
    weights = ensemble.weights()[1]
    return [int((weights >= least).sum()) for least in range(1, len(ensemble.models) + 1)]


def pair_network(
    contrast: Contrast, ensemble: Ensemble, min_weight: int, workers: Workers = SERIAL
) -> PairNetwork:
    pairs, weights = ensemble.weights()
    table = score_table(contrast, ensemble.kernel, pairs, workers)
    table.insert(2, "weight", weights)
    return PairNetwork(table.iloc[np.lexsort((-table.score, -weights))].reset_index(drop=True), min_weight)
