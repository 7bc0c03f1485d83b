"""The files of de-test, and p-values from other programs' tables."""

import re
from collections.abc import Collection
from pathlib import Path

import numpy as np
import pandas as pd

from netmarker.errors import InputError, listing, suggestion
from netmarker.indeed.expression import ExpressionResult
from netmarker.results.record import Provenance, Result, recorded
from netmarker.results.study import cohort_figures, cohort_line
from netmarker.results.tables import number_column, tsv
from netmarker.settings import Expression
from netmarker.study.detection import benjamini_hochberg
from netmarker.study.readers import read_table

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
_NAMED_AFTER = ("student", "welch", "wilcoxon", "cox")
CAUTIOUS = {
    "welch": "the larger p-value of Welch's and Student's t-tests",
    "linear": "a linear model, with the larger p-value from a pooled variance and from one for each group",
    "cox": "Cox regression, with the larger p-value of the Wald and likelihood ratio tests",
}
"""What each default test does beyond its textbook form."""


def expression_table(result: ExpressionResult) -> bytes:
    return tsv(result.table.rename_axis("feature").reset_index())


def expression_result(
    result: ExpressionResult,
    settings: Expression,
    provenance: Provenance,
    replica: ExpressionResult | None = None,
) -> Result:
    tested, significant = result.table.p_value.count(), (result.table.q_value <= settings.max_q).sum()
    cautious = result.test in CAUTIOUS and not (settings.test or settings.as_published)
    named = f"{result.test.title() if result.test in _NAMED_AFTER else result.test} test"
    files = {
        "de.tsv": expression_table(result),
        "selected.txt": "".join(f"{feature}\n" for feature in result.selected).encode(),
    }
    if replica:
        files["test-de.tsv"] = expression_table(replica)
    figures = {
        "study": cohort_figures(result.cohort),
        "test": result.test,
        "cautious": cautious,
        "features": len(result.table),
        "tested": tested,
        "significant": significant,
        "selected": len(result.selected),
    }
    summary = [
        cohort_line(result.cohort),
        f"On their own, {significant:,} of {tested:,} features have q <= {settings.max_q:g} "
        f"({CAUTIOUS[result.test] if cautious else named}).",
    ]
    return recorded("de-test", provenance.using(settings).noting(result.notes), figures, files, summary)


def read_pvalues(path: Path, features: Collection[str], p_column: str | None = None) -> pd.DataFrame:
    """p_value, q_value and effect for those ``features`` that a table has, whichever column names them."""
    table = read_table(path, maybe_headless=True)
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
