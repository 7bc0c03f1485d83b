"""The files of glasso-fit and perm-diffnet."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from netmarker.errors import InputError
from netmarker.indeed.penalty import GRID, PenaltyChoice
from netmarker.indeed.permutation import DifferentialNetwork
from netmarker.indeed.standardise import NetworkData
from netmarker.results.record import Provenance, Result, digest, read_record, recorded
from netmarker.results.study import cohort_figures, cohort_line
from netmarker.results.tables import number_column, require_columns, tsv
from netmarker.settings import SIGNIFICANT_Q, Activity
from netmarker.study.detection import benjamini_hochberg
from netmarker.study.readers import read_table

PAPERS_NULL = (
    "The paper's null is 'no edge in either group', so its p-values do not show that the networks differ."
)
_EDGE_NUMBERS = ["pcor_case", "pcor_control", "delta", "p_value", "q_value"]
_CURVE_COLUMNS = ["group", "lambda", "loss", "standard_error", "chosen"]


def _study_key(data: NetworkData) -> str:
    """A digest of which features and samples made the networks, whatever the files' form."""
    groups = [data.contrast.levels[group] for group in data.contrast.group]
    return digest(json.dumps([data.features, data.contrast.study.sample_ids, groups]).encode())


def _data_figures(data: NetworkData) -> dict[str, Any]:
    return {"study": cohort_figures(data.contrast), "left_out": data.left_out, "features": data.features}


def fit_result(
    data: NetworkData, choice: PenaltyChoice, edges: pd.DataFrame, provenance: Provenance
) -> Result:
    rows = [
        (level, penalty, loss, error, int(penalty == curve.chosen))
        for level, curve in choice.curves.items()
        for penalty, loss, error in zip(curve.lambdas, curve.loss, curve.standard_error, strict=True)
    ]
    files = {"networks.tsv": tsv(edges), "lambda-cv.tsv": tsv(pd.DataFrame(rows, columns=_CURVE_COLUMNS))}
    counts = {level: (edges.group == level).sum() for level in choice.lambdas}
    chosen = {level: curve.chosen for level, curve in choice.curves.items()}
    figures = {"lambda": choice.lambdas, "lambda_cv": chosen, "edges": counts, "study_key": _study_key(data)}
    how = "by cross-validation" if chosen else "as given"
    networks = "; ".join(
        f"{level}: penalty {choice.lambdas[level]:g}, {counts[level]:,} edges" for level in counts
    )
    summary = [
        cohort_line(data.contrast),
        f"Networks of {len(data.features):,} features, penalty {how}. {networks}.",
    ]
    notes = [
        f"The held-out loss of '{level}' still fell at the least penalty tried, {GRID[-1]}, as it does when "
        "features are duplicates or sum to a constant."
        for level, curve in choice.curves.items()
        if curve.lambdas[curve.loss.argmin()] == GRID[-1]
    ]
    provenance = provenance.noting([*data.notes, *notes])
    return recorded("glasso-fit", provenance, figures | _data_figures(data), files, summary)


def read_lambdas(path: Path, data: NetworkData, provenance: Provenance) -> dict[str, float]:
    """The penalties in a glasso-fit record, which must have been chosen for this very study."""
    record = read_record(path, "glasso-fit")
    differing = [
        f"--{name}"
        for name in ("transform", "normalise", "covariates", "batch")
        if record["settings"].get(name) != provenance.settings.get(name)
    ]
    if differing or record.get("study_key") != _study_key(data):
        raise InputError(
            f"{path.name} was fitted with other {' and '.join(differing) or 'samples, groups or features'}. "
            "Give glasso-fit the same study and options, or give the penalty itself with --lambda."
        )
    return {level: float(record["lambda"][level]) for level in data.contrast.levels}


def global_verdict(global_p: float) -> str:
    if global_p <= 0.05:
        return f"The networks differ between the groups (global p = {global_p:.2g})."
    return (
        f"There is no evidence that the networks differ between the groups (global p = {global_p:.2g}), so "
        "the candidate edges, and any ranking that rests on them, may be chance."
    )


def diffnet_result(
    data: NetworkData, lambdas: dict[str, float], network: DifferentialNetwork, provenance: Provenance
) -> Result:
    edges, settings = network.edges, provenance.settings
    max_p = Activity(settings["max_edge_p"]).candidate_p
    candidates, significant = (edges.p_value < max_p).sum(), (edges.q_value <= SIGNIFICANT_Q).sum()
    by_chance = round(network.by_chance(max_p))
    figures = {
        "global_p": network.global_p,
        "case": data.contrast.levels[0],
        "control": data.contrast.levels[1],
        "lambda": lambdas,
        "permutations": len(network.null),
        "exact": network.exact,
        "edges": len(edges),
        "candidate_edges": candidates,
        "candidate_edges_by_chance": by_chance,
        "significant_edges": significant,
        **_data_figures(data),
        "global_statistic": network.statistic,
        "global_null": network.null,
    }
    verdict, notes = global_verdict(network.global_p), [*data.notes]
    if settings["null"] == "within-group":
        verdict = f"Global p = {network.global_p:.2g}. {PAPERS_NULL}"
    if network.exact:
        notes.append(
            f"There are only {len(network.null) + 1:,} ways to relabel the samples, and all were tried."
        )
    if 2 / (len(network.null) + 1) >= max_p:
        notes.append(f"With {len(network.null)} permutations no edge can reach p < {max_p:g}.")
    if edges.empty:
        notes.append("Both networks are empty at this penalty.")
    summary = [
        cohort_line(data.contrast),
        verdict,
        f"Of {len(edges):,} edges in either group, {significant:,} {'is' if significant == 1 else 'are'} "
        f"significant (q <= {SIGNIFICANT_Q}) "
        f"and {candidates:,} are candidates (p < {max_p:g}), where chance alone would give about "
        f"{by_chance:,}.",
    ]
    return recorded("perm-diffnet", provenance.noting(notes), figures, {"edges.tsv": tsv(edges)}, summary)


@dataclass(frozen=True, eq=False)
class StoredNetwork:
    """A table of edges, and what its record says: the features in and out of the networks, and global p."""

    edges: pd.DataFrame
    features: list[str]
    left_out: list[str]
    global_p: float | None
    notes: tuple[str, ...]


def read_network(path: Path, given: Path | None, settings: Activity) -> StoredNetwork:
    """The edges with perm-diffnet's record: the one given, or else the one written beside the table."""
    beside = given or path.with_name("perm-diffnet.json")
    record = read_record(beside, "perm-diffnet") if beside.exists() else None
    if record and record["outputs"]["edges.tsv"] == digest(path):
        kinds = dict.fromkeys(["feature_a", "feature_b"], str) | dict.fromkeys(_EDGE_NUMBERS, float)
        edges = pd.read_table(
            path, dtype=kinds, na_filter=False, float_precision="round_trip", compression=None
        )
        notes = [PAPERS_NULL] if record["settings"]["null"] == "within-group" else []
        return StoredNetwork(
            edges, record["features"], list(record["left_out"]), record["global_p"], tuple(notes)
        )
    if given:
        raise InputError(f"{given.name} is not the record of {path.name}. Give both from one run, unchanged.")
    edges = read_table(path)
    by_q = settings.max_edge_q is not None
    needed = ["feature_a", "feature_b", "q_value" if by_q and "q_value" in edges else "p_value"]
    require_columns(edges, needed, path, "perm-diffnet")
    for name in edges.columns.intersection(_EDGE_NUMBERS):
        edges[name] = number_column(edges, name, path, probability=name.endswith("_value"))
    notes = ["Without --diffnet, only features with an edge are ranked, and the global test is not known."]
    if by_q and "q_value" not in edges:
        edges["q_value"] = benjamini_hochberg(edges.p_value.to_numpy())
        notes.append("The edges have no q-values, so these were computed from the p-values that are listed.")
    return StoredNetwork(edges, sorted({*edges.feature_a, *edges.feature_b}), [], None, tuple(notes))
