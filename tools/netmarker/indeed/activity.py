"""The activity score: a feature's own evidence plus that of its neighbours in the differential network."""

from collections.abc import Collection
from dataclasses import dataclass

import networkx as nx
import numpy as np
import pandas as pd
from scipy.special import ndtri_exp

from netmarker.errors import counted
from netmarker.settings import Activity
from netmarker.validation.comparison import top_sets


@dataclass(frozen=True, eq=False)
class Ranking:
    """``table`` has a row for each feature, best first. ``edges`` are those that made neighbours."""

    table: pd.DataFrame
    edges: pd.DataFrame
    notes: tuple[str, ...]


def rank_features(
    features: Collection[str], edges: pd.DataFrame, expression: pd.DataFrame, settings: Activity
) -> Ranking:
    """Rank the features that entered the networks.

    Parameters
    ----------
    edges
        feature_a, feature_b, p_value and q_value, as the permutation test gives them.
    expression
        Indexed by feature, with p_value and optionally effect. A feature with no p-value has |z| = 0.

    Notes
    -----
    |z| = Φ⁻¹(1 − p/2), and the score sums it over a feature and its neighbours (Zuo et al. 2016).
    Equal scores are ordered by p-value and then id; equal degrees by id alone, so that the ranking by
    degree owes nothing to the p-values.

    Examples
    --------
    >>> edges = pd.DataFrame({"feature_a": ["a"], "feature_b": ["b"], "p_value": [0.01]})
    >>> expression = pd.DataFrame({"p_value": {"a": 1.0, "b": 0.05, "c": 0.1}})
    >>> list(rank_features("abc", edges, expression, Activity()).table.feature)
    ['b', 'a', 'c']
    """
    strict = settings.max_edge_q is not None
    edges = edges[edges.q_value <= settings.max_edge_q if strict else edges.p_value < settings.max_edge_p]
    table = expression.reindex(sorted(features))
    graph = nx.from_pandas_edgelist(edges, "feature_a", "feature_b")
    graph.add_nodes_from(table.index)
    # In logs, so that a p-value that underflowed to 0 keeps a finite z.
    z = -ndtri_exp(np.log(table.p_value.fillna(1).clip(lower=np.finfo(float).tiny) / 2)) + 0.0
    own = z.to_dict()
    neighbours = [sorted(graph[feature]) for feature in table.index]
    table = pd.DataFrame(
        {
            "feature": table.index,
            "activity_score": z + [sum(own[other] for other in others) for others in neighbours],
            "p_value": table.p_value,
            "z": z,
            "degree": list(map(len, neighbours)),
            "de_rank": table.p_value.rank(method="first", na_option="bottom").astype(int),
            "neighbours": neighbours,
            "effect": table.get("effect", np.nan),
        }
    )
    table.insert(6, "degree_rank", table.degree.rank(method="first", ascending=False).astype(int))
    table = table.iloc[np.lexsort((table.de_rank, -table.activity_score.round(10)))].reset_index(drop=True)
    table.insert(1, "rank", table.index + 1)
    unknown = table.p_value.isna().sum()
    notes = [f"Took |z| as 0 for {counted(unknown, 'feature')} with no p-value."] if unknown else []
    return Ranking(table, edges, tuple(notes))


def overlaps(table: pd.DataFrame, top: int, among: Collection[str] | None = None) -> dict[str, int]:
    """How many features are at the top of just these rankings, such as ``activity+degree``."""
    sets = top_sets(table, top)
    members = pd.Series([feature for each in sets.values() for feature in each]).drop_duplicates()
    if among is not None:
        members = members[members.isin(among)]
    regions = members.map(lambda feature: "+".join(name for name, each in sets.items() if feature in each))
    return {str(region): int(count) for region, count in regions.value_counts().sort_index().items()}


def replication(table: pd.DataFrame, top: int, test_q: pd.Series) -> pd.DataFrame:
    """How many of each ranking's top features have q < 0.05 in an independent cohort."""
    rows = []
    for name, features in top_sets(table, top).items():
        q = test_q.reindex(features).dropna()
        rows.append((name, len(features), len(q), int((q < 0.05).sum()), list(q.index[q < 0.05])))
    return pd.DataFrame(rows, columns=["ranking", "top", "tested", "significant", "features"])
