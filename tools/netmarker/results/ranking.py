"""The files of activity-score."""

from pathlib import Path
from typing import Any

import pandas as pd

from netmarker.errors import InputError, listing
from netmarker.indeed.activity import Ranking, overlaps, replication
from netmarker.results.graphml import graphml
from netmarker.results.record import Provenance, Result, recorded
from netmarker.results.tables import number_column, require_columns, tsv
from netmarker.settings import Activity
from netmarker.study.readers import read_table
from netmarker.validation.comparison import RANKINGS

RANKING_NAMES = {
    "activity": "activity score",
    "p_value": "p-value",
    "degree": "degree",
    "random": "random sets",
}


def ranking_result(
    ranking: Ranking,
    global_p: float | None,
    test_q: pd.Series | None,
    settings: Activity,
    provenance: Provenance,
) -> Result:
    table, top = ranking.table, min(settings.top, len(ranking.table))
    files = {
        "ranking.tsv": tsv(table),
        "network.graphml": graphml(table.drop(columns="neighbours"), ranking.edges, "differential network"),
    }
    figures: dict[str, Any] = {
        "global_p": global_p,
        "features": len(table),
        "edges": len(ranking.edges),
        "top": top,
        "leading": list(table.feature[:10]),
        "overlaps": overlaps(table, top),
    }
    beside = "" if global_p is None else f" (global p = {global_p:.2g})"
    summary = [f"Top features by activity score{beside}: {', '.join(table.feature[:10])}."]
    if test_q is not None:
        replicated = replication(table, top, test_q)
        files["replication.tsv"] = tsv(replicated)
        counts = dict(zip(replicated.ranking, replicated.significant, strict=True))
        figures["replication"] = counts
        figures["replicated_overlaps"] = overlaps(table, top, test_q.index[test_q < 0.05])
        each = ", ".join(f"{count} by {RANKING_NAMES[name]}" for name, count in counts.items())
        summary.append(f"Of the top {top} features, those with q < 0.05 in the test cohort number {each}.")
    provenance = provenance.using(settings).noting(ranking.notes)
    return recorded("activity-score", provenance, figures, files, summary)


def read_ranking(path: Path) -> pd.DataFrame:
    """A table's features and ranks. A lone column of features is ranked by its order."""
    table = read_table(path)
    require_columns(table, ["feature", "rank"][: table.shape[1]], path, "activity-score")
    if (repeated := table.feature[table.feature.duplicated()]).size:
        raise InputError(f"{path.name}: duplicate features {listing(repeated)}. Keep one row for each.")
    ranks = {name: number_column(table, name, path) for name in RANKINGS.values() if name in table}
    return pd.DataFrame({"feature": table.feature, "rank": table.index, **ranks})
