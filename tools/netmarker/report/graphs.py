"""The two methods' networks in one form, for the figures and for the page's explorer."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from netmarker.errors import counted
from netmarker.report.findings import Findings
from netmarker.report.methods import edge_limits
from netmarker.report.names import Names, printable, shortened
from netmarker.report.palette import CASE, CASE_PALE, CONTROL, CONTROL_PALE, GREEN, GREY, PALE, PURPLE
from netmarker.report.tables import association, cell_text, tested_groups, undirected
from netmarker.settings import SIGNIFICANT_Q, Activity

EXPLORED_EDGES = 20_000


@dataclass(frozen=True, eq=False)
class Graph:
    """A network and the meaning of its marks.

    ``nodes`` is indexed by feature, the most important first, with size, colour and about. ``edges`` has
    feature_a, feature_b, strength, colour and level, the strongest first: an edge meets the ``levels`` of
    evidence up to its own, and those from ``usual`` up make the network. ``details`` head more columns.
    """

    nodes: pd.DataFrame
    edges: pd.DataFrame
    node_key: dict[str, str]
    edge_key: dict[str, str]
    size: str
    strength: str
    levels: list[str]
    usual: int
    details: dict[str, str]

    @property
    def network(self) -> pd.DataFrame:
        return self.edges[self.edges.level >= self.usual]


def own_evidence(findings: Findings, table: pd.DataFrame) -> tuple[pd.Series, dict[str, str]]:
    """A colour for each row's significance and direction, and what each colour means."""
    step, groups = findings.step("de-test"), tested_groups(findings)
    strong, strict = table.p_value < 0.001, "p < 0.001"
    if step:
        limit = step.settings["max_q"]
        strong = table.feature.map(step.tables["de.tsv"].set_index("feature").q_value) <= limit
        strict = f"q ≤ {limit:g}"
    up, down = "Positive effect", "Negative effect"
    if step and step["test"] == "cox":
        up, down = "Raises risk", "Lowers risk"
    elif len(groups) == 2:
        up, down = (f"{word} in {shortened(groups[0], 18)}" for word in ("Higher", "Lower"))
    effect = table.effect * (not undirected(findings))
    weak, rises, falls = table.p_value < 0.05, effect > 0, effect < 0
    kinds = {
        CASE: (strong & rises, f"{up}, {strict}"),
        CASE_PALE: (weak & rises, f"{up}, p < 0.05"),
        CONTROL: (strong & falls, f"{down}, {strict}"),
        CONTROL_PALE: (weak & falls, f"{down}, p < 0.05"),
        GREY: (weak, "p < 0.05, no direction"),
    }
    colours = pd.Series(np.select([mask for mask, _ in kinds.values()], list(kinds), PALE), table.index)
    key = {colour: meaning for colour, (_, meaning) in kinds.items()} | {PALE: "Not significant on its own"}
    return colours, {colour: meaning for colour, meaning in key.items() if (colours == colour).any()}


def differential_graph(findings: Findings) -> Graph | None:
    """INDEED's network, from the edges, the ranking or both."""
    test, ranking = findings.step("perm-diffnet"), findings.step("activity-score")
    limits = edge_limits(ranking) if ranking else Activity(test.settings.get("max_edge_p") if test else None)
    usual = 1
    if test:
        edges = test.tables["edges.tsv"]
        by_q = limits.max_edge_q is not None
        max_q = SIGNIFICANT_Q if limits.max_edge_q is None else limits.max_edge_q
        significant = edges.q_value <= max_q
        candidate = (edges.p_value < limits.candidate_p) | (significant & by_q)
        # With no significant edge, the candidates are drawn, and called so.
        usual = 2 if by_q and significant.any() else 1
        edges = edges.assign(
            strength=edges.delta.abs(),
            colour=np.where(edges.delta > 0, PURPLE, GREEN),
            level=candidate * (1 + significant),
        ).sort_values("strength", ascending=False, kind="stable")
        case = shortened(test["case"], 18)
        key = {PURPLE: f"More positive in {case}", GREEN: f"More negative in {case}"}
        levels = ["All edges", f"Candidates (p < {limits.candidate_p:g})", f"Significant (q ≤ {max_q:g})"]
        details = {"pcor_case": test["case"], "pcor_control": test["control"], "p_value": "p", "q_value": "q"}
    elif ranking:
        table = ranking.tables["ranking.tsv"]
        pairs = [
            (a, b) for a, others in zip(table.feature, table.neighbours, strict=True) for b in others if a < b
        ]
        edges = pd.DataFrame(pairs, columns=["feature_a", "feature_b"]).assign(
            strength=1.0, colour=GREY, level=1
        )
        key, levels, details = {}, ["All edges", f"Neighbours ({limits.rule.replace('<=', '≤')})"], {}
    else:
        return None
    if ranking:
        table = ranking.tables["ranking.tsv"]
        colours, node_key = own_evidence(findings, table)
        about = [
            f"rank {row.rank}, activity {cell_text(row.activity_score)}, own p {cell_text(row.p_value)}."
            for row in table.itertuples()
        ]
        nodes = table.assign(size=table.activity_score, colour=colours, about=about).set_index("feature")
    else:
        nodes, node_key = _by_degree(edges, edges.level >= usual), {}
    size = "activity score" if ranking else "number of edges"
    return Graph(
        nodes, edges, node_key, key, size, f"change in {association(findings)}", levels, usual, details
    )


def pair_graph(findings: Findings) -> Graph | None:
    """JDINAC's network."""
    if not (step := findings.step("jdinac-model")):
        return None
    edges, least = step.tables["pair-edges.tsv"], step["min_weight"]
    edges = edges.assign(
        strength=edges.weight,
        colour=np.where(edges.marginal_score > edges.dependence_score, GREY, PURPLE),
        level=(edges.weight >= least).astype(int),
    )
    return Graph(
        _by_degree(edges, edges.level > 0),
        edges,
        {},
        {PURPLE: "Mostly a changed relation", GREY: "Mostly the features' own levels"},
        "number of edges",
        "weight",
        ["All selected pairs", f"Edges (weight ≥ {least})"],
        1,
        {"weight": "Weight", "marginal_score": "From levels", "dependence_score": "From relation"},
    )


def _by_degree(edges: pd.DataFrame, counting: pd.Series) -> pd.DataFrame:
    ends = pd.Series(
        np.repeat(counting.to_numpy(dtype=int), 2), edges[["feature_a", "feature_b"]].to_numpy().ravel()
    )
    degree = ends.groupby(level=0, sort=False).sum().sort_values(ascending=False, kind="stable")
    about = [f"{counted(count, 'edge')} in the network." for count in degree]
    return pd.DataFrame({"size": degree, "colour": CONTROL_PALE, "about": about})


def explorer(graph: Graph | None, names: Names) -> dict[str, Any] | None:
    """The network as the page's script wants it. Past a limit, the edges with least evidence stay out."""
    if graph is None or graph.edges.empty:
        return None
    edges = graph.edges.loc[
        graph.edges.level.sort_values(ascending=False, kind="stable").index[:EXPLORED_EDGES]
    ]
    edges = edges.sort_values("strength", ascending=False, kind="stable")
    nodes, colours = graph.nodes, list(dict.fromkeys(edges.colour))
    sizes = np.sqrt(nodes["size"] / (nodes["size"].max() or 1)).round(2)
    columns = [
        nodes.index.get_indexer(edges.feature_a).tolist(),
        nodes.index.get_indexer(edges.feature_b).tolist(),
        edges.strength.round(4).tolist(),
        edges.level.tolist(),
        list(map(colours.index, edges.colour)),
        *(list(map(cell_text, edges[column].tolist())) for column in graph.details),
    ]
    return {
        "nodes": [
            {
                "id": key,
                "name": printable(names.full[key]),
                "short": names.short[key],
                "size": size,
                "colour": colour,
                "about": about,
            }
            for key, size, colour, about in zip(nodes.index, sizes, nodes.colour, nodes.about, strict=True)
        ],
        "edges": list(zip(*columns, strict=True)),
        "colours": colours,
        "details": list(graph.details.values()),
        "strength": graph.strength,
        "levels": graph.levels,
        "usual": graph.usual if len(graph.network) else 0,
        "left_out": len(graph.edges) - len(edges),
        "node_key": list(graph.node_key.items()),
        "edge_key": list(graph.edge_key.items()),
    }
