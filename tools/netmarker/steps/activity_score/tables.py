"""The tables that activity-score reads, whichever program wrote them."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from netmarker.errors import InputError, listing, suggestion
from netmarker.settings import Activity
from netmarker.steps.loading import read_record
from netmarker.steps.perm_diffnet import PAPERS_NULL, PermDiffnetResult
from netmarker.storage.record import Source, digest
from netmarker.storage.tables import number_column, require_columns, text_table
from netmarker.study.detection import benjamini_hochberg

# Ours, DESeq2's, limma's and edgeR's names, in lower case without punctuation.
_NAMES = {
    "p_value": ("pvalue", "pval", "p", "pvalues"),
    "q_value": ("qvalue", "padj", "adjpval", "fdr"),
    "effect": ("effect", "log2foldchange", "logfc", "log2fc"),
    "statistic": ("statistic", "stat", "t"),
    "detection_effect": ("detectioneffect",),
    "detection_p_value": ("detectionpvalue",),
}
# Galaxy's DESeq2 tool writes these columns with no header.
_GALAXY_DESEQ2 = ["gene", "baseMean", "log2FoldChange", "lfcSE", "stat", "pvalue", "padj"]
_EDGE_NUMBERS = ["pcor_case", "pcor_control", "delta", "p_value", "q_value"]


@dataclass(frozen=True, eq=False)
class EdgeList:
    """A table of edges, the features in and out of its networks, and the global p-value if it is known.

    ``rewiring`` has q-values by feature. ``own`` is the digest of the same run's rewiring.tsv, which is
    ``misleading`` if it tests no change.
    """

    edges: pd.DataFrame
    features: list[str]
    left_out: list[str]
    global_p: float | None
    notes: list[str]
    rewiring: pd.Series | None = None
    own: str | None = None
    misleading: bool = False

    @classmethod
    def of(cls, test: PermDiffnetResult) -> "EdgeList":
        known = cls(test.edges, test.features, list(test.left_out), test.global_p, [])
        known = replace(known, own=test.outputs.get("rewiring.tsv"))
        return known if test.tests_change else replace(known, notes=[PAPERS_NULL], misleading=True)


def read_edges(path: Source, record: Source | None, settings: Activity) -> EdgeList:
    """The edges with perm-diffnet's record: the one given, or else the one written beside the table."""
    beside = path.with_name("perm-diffnet.json") if isinstance(path, Path) else None
    if found := record or (beside if beside and beside.exists() else None):
        test = read_record(found, PermDiffnetResult)
        if test.outputs.get("edges.tsv") == digest(content := path.read_bytes()):
            test.content["edges.tsv"] = content
            return EdgeList.of(test)
    if record:
        raise InputError(
            f"{record.name} is not the record of {path.name}. Give both from one run, unchanged."
        )
    edges = text_table(path)
    by_q = settings.max_edge_q is not None
    needed = ["feature_a", "feature_b", "q_value" if by_q and "q_value" in edges else "p_value"]
    require_columns(edges, needed, path, "perm-diffnet")
    for name in edges.columns.intersection(_EDGE_NUMBERS):
        edges[name] = number_column(edges, name, path, probability=name.endswith("_value"))
    notes = ["Without --diffnet, only features with an edge are ranked, and the global test is not known."]
    if by_q and "q_value" not in edges:
        edges["q_value"] = benjamini_hochberg(edges.p_value.to_numpy())
        notes.append("The edges have no q-values, so these were computed from the p-values that are listed.")
    return EdgeList(edges, sorted({*edges.feature_a, *edges.feature_b}), [], None, notes)


def rewiring_beside(edges: Source, network: EdgeList) -> Path | None:
    """The rewiring.tsv that was written with the edges, if it still stands beside them."""
    beside = edges.with_name("rewiring.tsv") if isinstance(edges, Path) else None
    return beside if beside and beside.is_file() and digest(beside) == network.own else None


def read_rewiring(path: Source, network: EdgeList) -> EdgeList:
    """The network with its features' q-values of rewiring, unless they are from the paper's null."""
    if network.misleading and digest(path) == network.own:
        return network
    table = text_table(path)
    require_columns(table, ["feature", "rewiring", "q_value"], path, "perm-diffnet or rewire-scan")
    if (repeated := table.feature[table.feature.duplicated()]).size:
        raise InputError(f"{path.name}: duplicate ids {listing(repeated.unique())}. Keep one row for each.")
    if network.features and not table.feature.isin(network.features).any():
        raise InputError(
            f"{path.name} has none of the network's features ({listing(network.features, 3)}). Give the "
            "table of the same study."
        )
    q = number_column(table, "q_value", path, probability=True)
    return replace(network, rewiring=pd.Series(q, table.feature.to_numpy()))


def read_pvalues(path: Source, features: Collection[str], p_column: str | None = None) -> pd.DataFrame:
    """p_value, q_value and effect for those ``features`` that a table has, whichever column names them."""
    table = text_table(path, maybe_headless=True)
    if list(table.columns) == [str(number + 1) for number in range(table.shape[1])]:
        if table.shape[1] == len(_GALAXY_DESEQ2) and p_column in (None, "6"):
            table.columns, p_column = _GALAXY_DESEQ2, None
        elif p_column not in table:
            raise InputError(
                f"{path.name} has no header. Add one, or give --p-column the number of the column of "
                f"unadjusted p-values, from 1 to {table.shape[1]}."
            )
    simple = {re.sub(r"[^a-z0-9]", "", str(name).lower()): name for name in reversed(table.columns)}
    found = {
        ours: next((simple[name] for name in names if name in simple), None) for ours, names in _NAMES.items()
    }
    if "apart" in table:
        found |= {name: name for name in table if name.startswith("mean_")}
    found["p_value"] = p_column or found["p_value"]
    if found["p_value"] not in table:
        wanted = f"no column '{p_column}'" if p_column else "no column of unadjusted p-values"
        hint = suggestion("--p-column", p_column or "", table.columns) or " Name it with --p-column."
        raise InputError(f"{path.name}: {wanted}. Its columns are {listing(table.columns, 12)}.{hint}")
    ids = max(
        (table.iloc[:, index] for index in range(table.shape[1])), key=lambda c: c[c.isin(features)].nunique()
    )
    known = ids.isin(features).to_numpy()
    if not known.any():
        raise InputError(
            f"{path.name}: no column has the network's features ({listing(features, 3)}); its first has "
            f"{listing(table.iloc[:, 0], 3)}. Both need the same kind of id."
        )
    if (repeated := ids[known & ids.duplicated()]).size:
        raise InputError(f"{path.name}: duplicate ids {listing(repeated.unique())}. Keep one row for each.")
    columns = {
        ours: number_column(table, name, path, probability=ours.endswith("_value"))
        for ours, name in found.items()
        if name is not None
    }
    columns.setdefault("q_value", benjamini_hochberg(columns["p_value"]))
    columns.setdefault("effect", np.full(len(table), np.nan))
    return pd.DataFrame(columns, index=ids.to_numpy())[known]
