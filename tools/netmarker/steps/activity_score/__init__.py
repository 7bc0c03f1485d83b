"""activity-score: the features ranked by their own evidence and that of their neighbours."""

from functools import partial

import pandas as pd
from msgspec import field

from netmarker.errors import counted
from netmarker.indeed.activity import SHIFTED_Q, classes, overlaps, rank_features, replicated, replication
from netmarker.rules import LABELS
from netmarker.settings import Activity
from netmarker.steps.activity_score.tables import (
    EdgeList,
    read_edges,
    read_pvalues,
    read_rewiring,
    rewiring_beside,
)
from netmarker.steps.call import Call
from netmarker.steps.result import Content, Result, TableFile
from netmarker.storage.graphml import graphml
from netmarker.storage.record import Provenance


class ActivityScoreResult(Result):
    """``same_sign`` is absent from records of version 0.1.0, which looked at the test cohort alone."""

    executable, method, vital_settings = "activity-score", "INDEED", ("max_edge_p", "max_edge_q")
    global_p: float | None
    feature_count: int = field(name="features")
    edge_count: int = field(name="edges")
    top: int
    leading: list[str]
    overlaps: dict[str, int]
    replicated: dict[str, int] | None = field(default=None, name="replication")
    replicated_overlaps: dict[str, int] | None = None
    same_sign: bool | None = None
    table = TableFile("ranking.tsv")

    @property
    def findings(self) -> list[str]:
        rule = self.used(Activity).rule
        if not self.edge_count:
            lines = [f"No edge has {rule}, so this ranking is the same as that by p-value."]
        elif (self.table["rank"] == self.table.de_rank).all():
            lines = [f"The edges with {rule} leave this ranking the same as that by p-value."]
        else:
            lines = [f"Neighbours are joined by the {counted(self.edge_count, 'edge')} with {rule}."]
        if self.replicated:
            (_, ours), *others = self.replicated.items()
            how = "have q < 0.05 in the test cohort"
            if self.same_sign:
                how = "replicated in the test cohort, with q < 0.05 and the same sign in both cohorts"
            rivals = ", ".join(f"{count} by {LABELS[name]}" for name, count in others)
            lines.append(f"{ours} of the top {self.top} features {how} ({rivals}).")
        elif "test_pvalues" in self.inputs:
            lines.append("Replication cannot be judged, as a table of p-values has no column of effects.")
        return lines

    def summary(self) -> list[str]:
        beside = "" if self.global_p is None else f" (global p = {self.global_p:.2g})"
        leading = ", ".join(self.labels.get(feature, feature) for feature in self.leading)
        return [f"Top features by activity score{beside}: {leading}.", *self.findings]


def run(call: Call) -> None:
    settings = call.settings(Activity)
    network = read_edges(call["edges"], call["diffnet"], settings)
    training, test = (
        call[name] and read_pvalues(call[name], [*network.features, *network.left_out], call["p_column"])
        for name in ("pvalues", "test_pvalues")
    )
    files = {name: call[name] for name in ("edges", "pvalues", "test_pvalues")}
    if rewiring := call["rewiring"] or rewiring_beside(call["edges"], network):
        network, files["rewiring"] = read_rewiring(rewiring, network), rewiring
    provenance = Provenance().using({"p_column": call["p_column"]}, **files)
    call.deliver(rank(network, training, test, settings, provenance))


def rank(
    network: EdgeList,
    training: pd.DataFrame,
    test: pd.DataFrame | None,
    settings: Activity,
    provenance: Provenance,
) -> ActivityScoreResult:
    """``training`` and ``test`` are the cohorts' tests of single features, indexed by feature."""
    ranking = rank_features(network.features, network.edges, training, settings, network.left_out)
    table, top = ranking.table, min(settings.top, len(ranking.table))
    if network.rewiring is not None:
        table["rewiring_q_value"] = table.feature.map(network.rewiring)
        table["class"] = classes(table.feature.map(training.q_value) <= SHIFTED_Q, table.rewiring_q_value)
    result = ActivityScoreResult(
        network.global_p, len(table), len(ranking.edges), top, list(table.feature[:10]), overlaps(table, top)
    )
    content: dict[str, Content] = {
        "ranking.tsv": table,
        "network.graphml": partial(
            graphml, table.drop(columns="neighbours"), ranking.edges, "differential network"
        ),
    }
    if test is not None:
        again = replicated(training, test)
        content["replication.tsv"] = counts = replication(table, top, test, again)
        if again is not None:
            result.replicated = dict(zip(counts.ranking, counts.significant, strict=True))
            result.replicated_overlaps, result.same_sign = overlaps(table, top, again), True
    return result.recorded(provenance.using(settings).noting([*network.notes, *ranking.notes]), content)
