"""INDEED's differential network in the report, from the edges, the ranking or both."""

from dataclasses import replace
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from netmarker.report.content import Part
from netmarker.report.figures.networks import draw_network
from netmarker.report.graphs import Graph, explorer, nodes_by_degree
from netmarker.report.names import Names, shortened
from netmarker.report.palette import GREEN, GREY, GROUPS, PURPLE
from netmarker.rules import ASSOCIATIONS
from netmarker.settings import SIGNIFICANT_Q, Activity, Permutation
from netmarker.steps.activity_score import ActivityScoreResult
from netmarker.steps.de_test import DeTestResult
from netmarker.steps.de_test.section import own_evidence
from netmarker.steps.draft import Draft
from netmarker.steps.perm_diffnet import PermDiffnetResult


def show_network(source: PermDiffnetResult | ActivityScoreResult, part: Part, draft: Draft) -> Graph:
    ranking = draft.findings.find(ActivityScoreResult)
    nodes, key = _ranked_nodes(ranking, draft) if ranking else (None, {})
    if isinstance(source, PermDiffnetResult):
        graph = _tested(source, (ranking or source).used(Activity), nodes)
    else:
        graph = _neighbours(source, nodes)
    if ranking:
        graph = replace(graph, node_key=key, size="activity score")
    part.explorer = explorer(graph)
    if graph.network.empty:
        part.notes.append("No edge passed the threshold, so there is no differential network to draw.")
    else:
        differs = isinstance(source, PermDiffnetResult) and source.differs
        part.plot("network", "The differential network", _draw, graph, draft.names, differs)
    return graph


def _ranked_nodes(ranking: ActivityScoreResult, draft: Draft) -> tuple[pd.DataFrame, dict[str, str]]:
    table = ranking.table
    colours, key = own_evidence(draft.findings.find(DeTestResult), table)
    return table.assign(size=table.activity_score, colour=colours).set_index("feature"), key


def _tested(test: PermDiffnetResult, limits: Activity, nodes: pd.DataFrame | None) -> Graph:
    edges, by_q = test.edges, limits.max_edge_q is not None
    max_q = SIGNIFICANT_Q if limits.max_edge_q is None else limits.max_edge_q
    significant = edges.q_value <= max_q
    candidate = (edges.p_value < limits.candidate_p) | (significant & by_q)
    # With no significant edge, the candidates are drawn, and called so.
    usual, (colours, key) = 2 if by_q and significant.any() else 1, _edge_colours(test)
    edges = edges.assign(strength=edges.delta.abs(), colour=colours, level=candidate * (1 + significant))
    edges = edges.sort_values("strength", ascending=False, kind="stable")
    return Graph(
        nodes=nodes_by_degree(edges, edges.level >= usual) if nodes is None else nodes,
        edges=edges,
        edge_key=key,
        strength=f"change in {ASSOCIATIONS[test.used(Permutation).association].label}",
        levels=["All edges", f"Candidates (p < {limits.candidate_p:g})", f"Significant (q ≤ {max_q:g})"],
        usual=usual,
    )


def _edge_colours(test: PermDiffnetResult) -> tuple[Any, dict[str, str]]:
    edges = test.edges
    if test.case is None:
        colours = dict(zip(test.value_columns, cycle(GROUPS)))
        sharing = {
            each: " or ".join(shortened(level, 18) for level in colours if colours[level] == each)
            for each in colours.values()
        }
        return edges.apart.map(colours), {
            colour: f"{levels} stands apart" for colour, levels in sharing.items()
        }
    case = shortened(test.case, 18)
    key = {PURPLE: f"More positive in {case}", GREEN: f"More negative in {case}"}
    kinds = [edges.change == "shape", edges.pcor_case > edges.pcor_control]
    return np.select(kinds, [GREY, PURPLE], GREEN), key | ({GREY: "Another shape"} if test.of_shape else {})


def _neighbours(ranking: ActivityScoreResult, nodes: pd.DataFrame) -> Graph:
    table, rule = ranking.table, ranking.used(Activity).rule.replace("<=", "≤")
    pairs = [
        (a, b) for a, others in zip(table.feature, table.neighbours, strict=True) for b in others if a < b
    ]
    edges = pd.DataFrame(pairs, columns=["feature_a", "feature_b"]).assign(strength=1.0, colour=GREY, level=1)
    return Graph(nodes, edges, "change in partial correlation", ["All edges", f"Neighbours ({rule})"])


def _draw(graph: Graph, names: Names, differs: bool) -> tuple[Figure, str]:
    (figure, caption), graded = draw_network(graph, names), len(graph.levels) > 2
    caption += f" A node's size shows its {graph.size}, and the largest are in bold."
    if graded:
        caption += f" An edge's width shows the {graph.strength}."
    if not differs:
        caption += " The networks were not shown to differ, so these edges may be chance."
    elif graded and (graph.network.level < 2).all():
        caption += " No edge is significant: these are only candidates, and may be chance."
    return figure, caption
