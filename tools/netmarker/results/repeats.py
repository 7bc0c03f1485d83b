"""The records of nested cross-validation and of Y-randomisation."""

from typing import Any

import numpy as np
import pandas as pd

from netmarker.jdinac.network import least_weight
from netmarker.results.performance import added_sentence, interval
from netmarker.results.ranking import RANKING_NAMES
from netmarker.results.record import Provenance, Result, recorded
from netmarker.results.tables import tsv
from netmarker.validation.concordance import lead_over_folds, metric_name

Scores = dict[str, float]
"""One run's figures by name. The first is ``auc`` or ``concordance``; a rival ranking's has its name.

With covariates, ``baseline`` is that of the covariates alone.
"""


def _headline(scores: Scores) -> tuple[str, str]:
    metric = next(iter(scores))
    return metric, metric_name(metric)


def cv_result(mean: Scores, folds: list[Scores], bounds: list[float], provenance: Provenance) -> Result:
    metric, name = _headline(mean)
    values = [fold[metric] for fold in folds]
    metrics: dict[str, Any] = {**mean, f"{metric}_interval": bounds}
    summary = [
        f"With the whole chain repeated inside each of {len(folds)} folds, the mean {name} on the held-out "
        f"samples is {mean[metric]:.2f} ({interval(bounds)}; folds {min(values):.2f} to {max(values):.2f})."
    ]
    if "baseline" in mean:
        metrics["added"] = lead_over_folds([fold[metric] - fold["baseline"] for fold in folds])
        summary.append(f"In cross-validation, {added_sentence(metrics, metric)}")
    if rivals := [f"{label} {mean[key]:.2f}" for key, label in RANKING_NAMES.items() if key in mean]:
        summary.append(f"In the same folds, features chosen by other means reach: {', '.join(rivals)}.")
    return recorded("cv", provenance, {**metrics, "metric": metric, "folds": folds}, {}, summary)


def randomisation_result(observed: Scores, null: list[Scores], provenance: Provenance) -> Result:
    metric, name = _headline(observed)
    values = np.array([scores[metric] for scores in null])
    as_good = int((values >= observed[metric]).sum())
    p = (as_good + 1) / (len(null) + 1)
    summary = [
        f"On shuffled outcomes the chain's mean {name} is {values.mean():.2f}, and {as_good} of {len(null)} "
        f"runs reach the real {observed[metric]:.2f} (p = {p:.2g})."
    ]
    if "baseline" in observed:
        summary.append(
            "The shuffles kept each outcome with its covariates, so they test what the features add."
        )
    figures = {"metric": metric, "p_value": p, "observed": observed, "shuffled": null}
    files = {}
    if "edges_at_weight_1" in observed:
        files["chance-edges.tsv"], line = _chance_edges(observed, null, provenance.settings)
        summary.append(line)
    return recorded("y-randomise", provenance, figures, files, summary)


def weight_scores(counts: list[int]) -> Scores:
    """The number of JDINAC's edges at each weight, as scores of one run of the chain."""
    return {f"edges_at_weight_{weight}": count for weight, count in enumerate(counts, 1)}


def _chance_edges(observed: Scores, null: list[Scores], settings: dict[str, Any]) -> tuple[bytes, str]:
    """How many edges reach each weight on the real outcomes and on shuffled ones, and a sentence on that."""
    splits = settings["splits"]
    names, min_weight = weight_scores([0] * splits), least_weight(settings["min_weight"], splits)
    shuffled = np.array([[scores[name] for name in names] for scores in null])
    table = pd.DataFrame(
        {
            "weight": np.arange(1, splits + 1),
            "edges": [observed[name] for name in names],
            "shuffled_mean": shuffled.mean(axis=0),
            "shuffled_max": shuffled.max(axis=0),
        }
    ).round(3)
    row, where = table.iloc[min_weight - 1], " in the mean fold" if settings["cv"] else ""
    return tsv(table), (
        f"By chance {row.shuffled_mean:,.1f} edges reach weight {min_weight} "
        f"(at most {row.shuffled_max:,.0f}), against {row.edges:,.0f} on the real outcomes{where}."
    )
