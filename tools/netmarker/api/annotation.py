"""Results written back into an AnnData."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from netmarker.errors import InputError, listing
from netmarker.settings import SIGNIFICANT_Q
from netmarker.steps.result import Result
from netmarker.storage.record import as_json

_OF_FEATURES = {
    "de.tsv": ["effect", "p_value", "q_value"],
    "ranking.tsv": ["rank", "activity_score", "degree"],
    "hubs.tsv": ["total_weight"],
    "coefficients.tsv": ["coefficient"],
    "cox.tsv": ["hazard_ratio"],
}


def annotate(data: Any, steps: tuple[Result, ...], key: str) -> None:
    """Whatever an earlier call wrote under this key is replaced."""
    if not hasattr(data, "varp"):
        raise InputError(f"annotate writes into an AnnData, and this is a {type(data).__name__}.")
    ids = data.var_names
    # JDINAC's network is that of its selected pairs, and not of all those that it tested.
    if any(step.role == "jdinac-model" for step in steps):
        steps = tuple(step for step in steps if step.role != "shape-test")
    tables = {name: step.frame(name) for step in steps for name in step.shown() if name in step.content}
    named = [
        table[column] for table in tables.values() for column in ("feature", "feature_a") if column in table
    ]
    if not ids.is_unique or (named and not any(each.isin(ids).any() for each in named)):
        raise InputError(
            f"The AnnData's var_names ({listing(ids, 3)}) must be unique, and hold the result's features."
        )
    earlier = data.uns.get(key, {})
    data.var.drop(columns=list(earlier.get("var", [])), errors="ignore", inplace=True)
    for name in earlier.get("varp", []):
        data.varp.pop(name, None)

    columns: dict[str, pd.Series] = {}
    for name, wanted in _OF_FEATURES.items():
        if (table := tables.get(name)) is not None and "group" not in table:
            table = table[table.kind == "feature"] if "kind" in table else table
            columns |= {
                f"{key}_{each}": table.set_index("feature")[each].reindex(ids).astype(float)
                for each in wanted
            }
    for name in ("rewiring", "scan"):
        if (table := tables.get(f"{name}.tsv")) is not None:
            own = table.set_index("feature").reindex(ids)
            columns |= {f"{key}_{name}_{each}": own[each] for each in ("z", "q_value")}
    networks = {}
    if (edges := tables.get("edges.tsv")) is not None:
        networks[f"{key}_delta"] = _symmetric(edges, "delta", ids)
        networks[f"{key}_significant_delta"] = _symmetric(edges[edges.q_value <= SIGNIFICANT_Q], "delta", ids)
    if (pairs := tables.get("pair-edges.tsv")) is not None:
        networks[f"{key}_weight"] = _symmetric(pairs, "weight", ids)
    for name, values in columns.items():
        data.var[name] = values
    data.varp.update(networks)
    scans_last = sorted(steps, key=lambda step: step.role == "rewire-scan")
    known = [p for step in scans_last if (p := getattr(step, "global_p", None)) is not None]
    data.uns[key] = {
        "global_p": known[0] if known else np.nan,
        "summary": list(dict.fromkeys(line for step in steps for line in step.summary())),
        "settings": as_json({step.executable: step.settings for step in steps}).decode(),
        "var": list(columns),
        "varp": list(networks),
    }


def _symmetric(edges: pd.DataFrame, column: str, ids: pd.Index) -> Any:
    ends = np.array([ids.get_indexer(edges.feature_a), ids.get_indexer(edges.feature_b)])
    known = (ends >= 0).all(axis=0)
    half = sparse.csr_matrix(
        (edges[column].to_numpy(float)[known], ends[:, known]), shape=(len(ids), len(ids))
    )
    return half + half.T
