"""A study as tables, and the table of what its preparation dropped."""

import pandas as pd

from netmarker.study.prepare import PreparedStudy
from netmarker.study.study import Study


def with_ids(table: pd.DataFrame, name: str) -> pd.DataFrame:
    return table.rename(columns={name: f"original_{name}"}).rename_axis(name).reset_index()


def study_tables(study: Study, prefix: str = "") -> dict[str, pd.DataFrame]:
    matrix = pd.DataFrame(study.values.T, columns=study.samples.index)
    matrix.insert(0, "feature", study.feature_ids, allow_duplicates=True)
    return {f"{prefix}matrix.tsv": matrix, f"{prefix}samples.tsv": with_ids(study.samples, "sample")}


def dropped_table(*prepared: PreparedStudy, more: list[tuple[str, str, str]] | None = None) -> pd.DataFrame:
    rows = [
        (name, kind, reason)
        for each in prepared
        for kind, reasons in (("feature", each.dropped_features), ("sample", each.dropped_samples))
        for name, reason in reasons.items()
    ]
    return pd.DataFrame(rows + (more or []), columns=["id", "kind", "reason"])
