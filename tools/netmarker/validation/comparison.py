"""Whether the network's ranking predicts better than p-values, degrees or chance."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from netmarker.arrays import Floats
from netmarker.parallel import SERIAL, Workers, serial_blas, stream
from netmarker.settings import Validation
from netmarker.validation.concordance import Truth, concordance, resampled_concordance

RANKINGS = {"activity": "rank", "p_value": "de_rank", "degree": "degree_rank"}
"""Each ranking's column in the ranking table."""
RESAMPLES = 2000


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
    A row for each model; and for each rival of the activity ranking, the difference with its interval
    from a paired bootstrap of the test cohort's subjects. Random sets enter by their mean.
    """
    size = len(sets["activity"])
    drawn = [
        stream(settings.seed, "random set", index).choice(len(pool), size, replace=False)
        for index in range(settings.random_sets)
    ]
    names = np.array([*sets, *["random"] * len(drawn)])
    chosen = [*sets.values(), *([pool[index] for index in indices] for indices in drawn)]
    scores = np.array(list(workers.map(score, chosen, "Comparing the rankings")))
    figures = [concordance(truth, row, delong=metric == "auc") for row in scores]
    table = pd.DataFrame([(value, *interval) for value, interval in figures], columns=[metric, "low", "high"])
    table.insert(0, "ranking", names)
    table["features"] = list(map(sorted, chosen))

    _, subject = np.unique(truth.subjects, return_inverse=True)
    count = subject.max() + 1
    draws = stream(settings.seed, "bootstrap").multinomial(count, np.full(count, 1 / count), RESAMPLES)
    counts = draws[:, subject].astype(np.float64)
    with serial_blas():
        resampled = {
            name: resampled_concordance(truth, scores[names == name], counts)
            for name in table.ranking.unique()
        }
    means = table.groupby("ranking")[metric].mean()
    differences = []
    for name in list(resampled)[1:]:
        low, high = np.quantile(resampled["activity"] - resampled[name], [0.025, 0.975]).round(12).tolist()
        same = all(set(each) == set(chosen[0]) for each in table.features[names == name])
        verdict = "same features" if same else "better" if low > 0 else "worse" if high < 0 else "unclear"
        difference = {"difference": means["activity"] - means[name], "interval": [low, high]}
        differences.append({"ranking": str(name), metric: means[name], **difference, "verdict": verdict})
    return table, differences
