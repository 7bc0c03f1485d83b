"""The edge statistics and the rankings. One entry here adds either to every command, table and report.

The settings offer these as choices, so a function imports its libraries only when it runs.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol


@dataclass(frozen=True)
class EdgeStatistic:
    """``measure`` takes one group's centred rows and the penalty, and gives a features x features matrix.

    A ``sparse`` one needs a penalty, and gives its edges' keys and weights. One with a ``degree`` gets the
    ranks, as polynomials up to that degree. Its matrix then has a block for every two of those.
    """

    label: str
    methods: str
    meaning: str
    measure: Callable[[Any, float, bool], Any]
    sparse: bool = False
    degree: int = 0

    @property
    def is_plain(self) -> bool:
        return not self.sparse and self.degree < 2


def _partial(rows: Any, penalty: float, rough: bool) -> Any:
    from netmarker.solvers.glasso import correlation, graphical_lasso, rough_edges

    return rough_edges(rows, penalty) if rough else graphical_lasso(correlation(rows), penalty).edges()


def _plain(rows: Any, penalty: float, rough: bool) -> Any:
    from netmarker.solvers.glasso import correlation

    return correlation(rows)


PLAIN_MEANING = (
    "A plain correlation says whether two features rise and fall together, for whatever reason. It finds a "
    "module that tightens or falls apart, but a change in the mix of cells can move thousands at once."
)
ASSOCIATIONS = {
    "partial": EdgeStatistic(
        "partial correlation",
        "A sparse network of partial correlations among {features} was fitted in each group by the graphical "
        "lasso ({glasso}), on values standardised within the group, with λ = {penalty}.",
        "A partial correlation is the direct tie that is left between two features once the others are "
        "allowed for. It finds a change of partners, and can miss one that a whole module shares.",
        _partial,
        sparse=True,
    ),
    "pearson": EdgeStatistic(
        "Pearson correlation",
        "Pearson correlations of {features} were computed in each group.",
        PLAIN_MEANING,
        _plain,
    ),
    "spearman": EdgeStatistic(
        "Spearman correlation",
        "Spearman correlations of {features} were computed in each group.",
        PLAIN_MEANING,
        _plain,
        degree=1,
    ),
    "shape": EdgeStatistic(
        "dependence",
        "The dependence of each pair among {features} was described in each group by four correlations: "
        "those between the Legendre polynomials of degree 1 and 2 of the two features' ranks.",
        "Dependence covers straight and curved relations, and takes no notice of a feature's own level or "
        "spread.",
        _plain,
        degree=2,
    ),
}


class Evidence(Protocol):
    """What a ranking may use. Each is a DataFrame with a row for each feature.

    ``own`` has p_value and effect. The others have the activity score's rank, score and degree: across the
    chosen edges, the candidate edges, and the paper's. ``published`` is None if the edges have no p-values.
    """

    own: Any
    chosen: Any
    candidates: Any
    published: Any


@dataclass(frozen=True)
class RankingRule:
    """``rank`` gives each feature's place from 1, for the ``column`` of ranking.tsv, or None if it cannot.

    ``label`` follows 'by', ``rival`` follows 'It beats', and ``methods`` follows 'the top features by'.
    """

    column: str
    label: str
    rival: str
    methods: str
    rank: Callable[[Evidence], Any]


RANKINGS = {
    "activity": RankingRule("rank", "activity score", "", "", lambda given: given.chosen["rank"]),
    "p_value": RankingRule(
        "de_rank",
        "p-value",
        "p-values",
        "p-value",
        lambda given: given.own.p_value.rank(method="first", na_option="bottom"),
    ),
    # Equal degrees are ordered by id alone, so that this ranking owes nothing to the p-values.
    "degree": RankingRule(
        "degree_rank",
        "degree",
        "degree",
        "degree",
        lambda given: given.candidates.degree.rank(method="first", ascending=False),
    ),
    "published": RankingRule(
        "published_rank",
        "published score",
        "the published score",
        "the activity score as published, across edges with p < 0.05",
        lambda given: None if given.published is None else given.published["rank"],
    ),
}
LABELS = {name: rule.label for name, rule in RANKINGS.items()} | {"random": "random sets"}
