"""Whether the network's ranking predicts better than the other rankings, or than chance."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from netmarker.arrays import Floats
from netmarker.parallel import SERIAL, Workers, stream
from netmarker.rules import RANKINGS
from netmarker.settings import Validation
from netmarker.validation.concordance import Truth, concordance, lead

FeatureSets = list[tuple[str, list[str]]]
"""Sets of features, each with the name of the ranking that chose it. The activity score's comes first."""


def top_sets(ranking: pd.DataFrame, top: int) -> dict[str, list[str]]:
    """The best features by each ranking that the table has."""
    return {
        name: list(ranking.sort_values(rule.column, kind="stable").feature[:top])
        for name, rule in RANKINGS.items()
        if rule.column in ranking
    }


def random_sets(pool: list[str], size: int, settings: Validation) -> FeatureSets:
    streams = (stream(settings.seed, "random set", index) for index in range(settings.random_sets))
    return [("random", [pool[i] for i in rng.choice(len(pool), size, replace=False)]) for rng in streams]


def compare_rankings(
    sets: FeatureSets, score: Callable[[list[str]], Floats], truth: Truth, workers: Workers = SERIAL
) -> tuple[pd.DataFrame, list[dict[str, Any]]]:
    """Score the test cohort with a model on each set.

    Returns
    -------
    A row for each model; and for each rival of the activity ranking, the difference with its paired
    interval. Random sets enter by their mean.
    """
    names, chosen, metric = np.array([name for name, _ in sets]), [each for _, each in sets], truth.metric
    distinct = list(dict.fromkeys(map(frozenset, chosen)))
    predicted = workers.map(score, map(sorted, distinct), "Comparing the rankings")
    fitted = dict(zip(distinct, predicted, strict=True))
    scores = np.array([fitted[frozenset(features)] for features in chosen])
    metrics = [concordance(truth, row) for row in scores]
    table = pd.DataFrame([(value, *interval) for value, interval in metrics], columns=[metric, "low", "high"])
    table.insert(0, "ranking", names)
    table["features"] = list(map(sorted, chosen))

    differences = []
    for name in table.ranking.unique()[1:]:
        rival = names == name
        difference, (low, high) = lead(truth, scores[0], scores[rival])
        same = all(set(each) == set(chosen[0]) for each in table.features[rival])
        verdict = "same features" if same else "better" if low > 0 else "worse" if high < 0 else "unclear"
        row = {"ranking": str(name), metric: table[metric][rival].mean(), "difference": difference}
        differences.append({**row, "interval": [low, high], "verdict": verdict})
    return table, differences
