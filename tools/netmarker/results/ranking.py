"""The files of activity-score."""

from pathlib import Path
from typing import Any

import pandas as pd

from netmarker.errors import InputError, counted, listing
from netmarker.indeed.activity import Ranking, overlaps, replicated, replication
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
    "published": "published score",
    "random": "random sets",
}


def ranking_result(
    ranking: Ranking,
    global_p: float | None,
    test: pd.DataFrame | None,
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
    if ranking.edges.empty:
        summary.append(f"No edge has {settings.rule}, so this ranking is the same as that by p-value.")
    elif (table["rank"] == table.de_rank).all():
        summary.append(f"The edges with {settings.rule} leave this ranking the same as that by p-value.")
    else:
        summary.append(
            f"Neighbours are joined by the {counted(len(ranking.edges), 'edge')} with {settings.rule}."
        )
    if test is not None:
        again = replicated(ranking.expression, test)
        counts = replication(table, top, test, again)
        files["replication.tsv"] = tsv(counts)
        if again is None:
            summary.append("Replication cannot be judged, as a table of p-values has no column of effects.")
        else:
            figures["replication"] = dict(zip(counts.ranking, counts.significant, strict=True))
            figures["replicated_overlaps"] = overlaps(table, top, again)
            ours, *others = figures["replication"].items()
            summary.append(
                f"{ours[1]} of the top {top} features replicated in the test cohort, with q < 0.05 and the "
                "same sign in both cohorts "
                f"({', '.join(f'{count} by {RANKING_NAMES[name]}' for name, count in others)})."
            )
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
