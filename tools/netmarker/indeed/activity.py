"""The activity score: a feature's own evidence plus that of its neighbours in the differential network."""

from collections.abc import Collection
from dataclasses import dataclass
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pandas as pd
from scipy.special import ndtri_exp

from netmarker.errors import counted
from netmarker.indeed.expression import direction
from netmarker.rules import RANKINGS
from netmarker.settings import CANDIDATE_P, SIGNIFICANT_Q, Activity
from netmarker.validation.comparison import top_sets

REPLICATION_Q = SHIFTED_Q = 0.05
CLASSES = ("neither", "shifted", "rewired", "both")
_OVERLAPPING = ("activity", "p_value", "degree")


@dataclass(frozen=True, eq=False)
class Ranking:
    """``table`` has a row for each feature, best first. ``edges`` are those that made neighbours."""

    table: pd.DataFrame
    edges: pd.DataFrame
    notes: tuple[str, ...]


def rank_features(
    features: Collection[str],
    edges: pd.DataFrame,
    expression: pd.DataFrame,
    settings: Activity,
    left_out: Collection[str] = (),
) -> Ranking:
    """Rank the features that entered the networks, and those ``left_out`` of them that have a p-value.

    Parameters
    ----------
    edges
        feature_a, feature_b, p_value and q_value, as the permutation test gives them.
    expression
        Indexed by feature, with p_value and optionally effect. A feature with no p-value has |z| = 0.

    Notes
    -----
    |z| = Φ⁻¹(1 − p/2), and the score sums it over a feature and its neighbours (Zuo et al. 2016). The paper
    takes every edge with p < 0.05, most of which are chance. Its ranking is kept as published_rank, and the
    ranking by degree counts its edges too.

    Equal scores are ordered by p-value and then id.

    Examples
    --------
    >>> edges = pd.DataFrame({"feature_a": ["a"], "feature_b": ["b"], "p_value": 0.01, "q_value": 0.5})
    >>> expression = pd.DataFrame({"p_value": {"a": 1.0, "b": 0.05, "c": 0.1}})
    >>> table = rank_features("abc", edges, expression, Activity()).table
    >>> table.set_index("feature").published_rank.to_dict()
    {'b': 1, 'c': 3, 'a': 2}
    """
    tested = expression.index[expression.p_value.notna() & expression.index.isin(left_out)]
    own = expression.reindex(sorted({*features, *tested}))
    z = own_z(own.p_value)
    p_rank, z_of = own.p_value.rank(method="first", na_option="bottom"), z.to_dict()

    def scored(joining: pd.DataFrame) -> pd.DataFrame:
        graph = nx.from_pandas_edgelist(joining, "feature_a", "feature_b")
        graph.add_nodes_from(own.index)
        neighbours = [sorted(graph[feature]) for feature in own.index]
        score = z + [sum(z_of[other] for other in others) for others in neighbours]
        rank = np.argsort(np.lexsort((p_rank, -score.round(10)))) + 1
        degree = list(map(len, neighbours))
        return pd.DataFrame({"rank": rank, "score": score, "degree": degree, "neighbours": neighbours})

    candidates = edges[edges.p_value < settings.candidate_p] if "p_value" in edges else None
    chosen = candidates if settings.max_edge_q is None else edges[edges.q_value <= settings.max_edge_q]
    ours = scored(chosen)
    evidence = SimpleNamespace(own=own, chosen=ours, candidates=ours, published=None)
    if candidates is not None:
        evidence.candidates = evidence.published = ours if chosen is candidates else scored(candidates)
        if settings.candidate_p != CANDIDATE_P:
            evidence.published = scored(edges[edges.p_value < CANDIDATE_P])
    ranks = {rule.column: rule.rank(evidence) for rule in RANKINGS.values()}
    columns = {
        "feature": own.index,
        "rank": None,
        "activity_score": ours.score,
        "p_value": own.p_value,
        "z": z,
        "degree": ours.degree,
        "de_rank": None,
        "degree_rank": None,
        "neighbours": ours.neighbours,
        "effect": own.get("effect", np.nan),
    } | {column: rank.astype(int) for column, rank in ranks.items() if rank is not None}
    table = pd.DataFrame(columns).sort_values("rank").reset_index(drop=True)
    unknown = table.p_value.isna().sum()
    notes = [f"Took |z| as 0 for {counted(unknown, 'feature')} with no p-value."] if unknown else []
    return Ranking(table, chosen, tuple(notes))


def own_z(p: pd.Series) -> pd.Series:
    """|z| from two-sided p-values. It is worked out in logs, so that a p-value of 0 gives a finite one."""
    return -ndtri_exp(np.log(p.fillna(1).clip(lower=np.finfo(float).tiny) / 2)) + 0.0


def classes(shifted: pd.Series, rewiring_q: pd.Series) -> pd.Series:
    """Each feature as shifted, rewired, both or neither. One whose rewiring was not tested has no class.

    >>> classes(pd.Series([True, False, True]), pd.Series([0.01, 0.01, np.nan])).tolist()
    ['both', 'rewired', None]
    """
    names = np.array([*CLASSES, None], dtype=object)
    place = np.where(rewiring_q.isna(), 4, shifted + 2 * (rewiring_q <= SIGNIFICANT_Q))
    return pd.Series(names[place], shifted.index, object)


def overlaps(table: pd.DataFrame, top: int, among: Collection[str] | None = None) -> dict[str, int]:
    """How many features are at the top of just these rankings, such as ``activity+degree``."""
    sets = {name: each for name, each in top_sets(table, top).items() if name in _OVERLAPPING}
    members = pd.Series([feature for each in sets.values() for feature in each]).drop_duplicates()
    if among is not None:
        members = members[members.isin(among)]
    regions = members.map(lambda feature: "+".join(name for name, each in sets.items() if feature in each))
    return {str(region): int(count) for region, count in regions.value_counts().sort_index().items()}


def replicated(training: pd.DataFrame, test: pd.DataFrame) -> pd.Index | None:
    """The features with q < 0.05 in both cohorts and the same sign, or None if a table has no signs."""
    if means := [name for name in training if name.startswith("mean_") and name in test]:
        # Among three or more groups, the means must follow the same pattern.
        ours, theirs = (table[means][table.q_value < REPLICATION_Q] for table in (training, test))
        agreement = (ours.sub(ours.mean(axis=1), axis=0) * theirs).sum(axis=1)
        return agreement.index[agreement > 0]
    signs = [direction(table) for table in (training, test)]
    if any(sign.isna().all() for sign in signs):
        return None
    ours, theirs = (
        sign[table.q_value < REPLICATION_Q] for sign, table in zip(signs, (training, test), strict=True)
    )
    agreement = ours * theirs
    return agreement.index[agreement > 0]


def replication(table: pd.DataFrame, top: int, test: pd.DataFrame, again: pd.Index | None) -> pd.DataFrame:
    """How many of each ranking's top features were tested in another cohort, and are among ``again``."""
    rows = []
    for name, features in top_sets(table, top).items():
        found = [feature for feature in features if again is not None and feature in again]
        tested = test.q_value.reindex(features).count()
        rows.append((name, len(features), tested, None if again is None else len(found), found))
    return pd.DataFrame(rows, columns=["ranking", "top", "tested", "significant", "features"])
