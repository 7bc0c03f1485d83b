"""Whether the network's ranking predicts better than p-values, degrees or chance."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from netmarker.arrays import Floats
from netmarker.parallel import SERIAL, Workers, stream
from netmarker.settings import Validation
from netmarker.validation.concordance import Truth, concordance, lead

RANKINGS = {"activity": "rank", "p_value": "de_rank", "degree": "degree_rank", "published": "published_rank"}
"""Each ranking's column in the ranking table."""


def top_sets(ranking: pd.DataFrame, top: int) -> dict[str, list[str]]:
    """The best features by each ranking that the table has."""
    return {
        name: list(ranking.sort_values(column, kind="stable").feature[:top])
        for name, column in RANKINGS.items()
        if column in ranking
    }


def compare_rankings(
    sets: dict[str, list[str]],
    pool: list[str],
    score: Callable[[list[str]], Floats],
    truth: Truth,
    metric: str,
    settings: Validation,
    workers: Workers = SERIAL,
) -> tuple[pd.DataFrame, list[dict[str, object]]]:
    """Score the test cohort with a model on each set, and on random sets of as many features from ``pool``.

    Returns
    -------
    A row for each model; and for each rival of the activity ranking, the difference with its paired
    interval. Random sets enter by their mean.
    """
    size = len(sets["activity"])
    drawn = [
        stream(settings.seed, "random set", index).choice(len(pool), size, replace=False)
        for index in range(settings.random_sets)
    ]
    names = np.array([*sets, *["random"] * len(drawn)])
    chosen = [*sets.values(), *([pool[index] for index in indices] for indices in drawn)]
    distinct = list(dict.fromkeys(map(frozenset, chosen)))
    fitted = dict(
        zip(distinct, workers.map(score, map(sorted, distinct), "Comparing the rankings"), strict=True)
    )
    scores = np.array([fitted[frozenset(features)] for features in chosen])
    figures = [concordance(truth, row, delong=metric == "auc") for row in scores]
    table = pd.DataFrame([(value, *interval) for value, interval in figures], columns=[metric, "low", "high"])
    table.insert(0, "ranking", names)
    table["features"] = list(map(sorted, chosen))

    differences = []
    for name in table.ranking.unique()[1:]:
        rival = names == name
        difference, (low, high) = lead(truth, scores[0], scores[rival], delong=metric == "auc")
        same = all(set(each) == set(chosen[0]) for each in table.features[rival])
        verdict = "same features" if same else "better" if low > 0 else "worse" if high < 0 else "unclear"
        row = {"ranking": str(name), metric: table[metric][rival].mean(), "difference": difference}
        differences.append({**row, "interval": [low, high], "verdict": verdict})
    return table, differences
