"""Whether rewiring recurs: from another cohort's edges.tsv to this study, or from this to a test cohort."""

from dataclasses import replace
from pathlib import Path

import msgspec
import pandas as pd

from netmarker.errors import InputError
from netmarker.indeed.networks import CURVED_PARTS
from netmarker.indeed.penalty import choose_penalty
from netmarker.indeed.permutation import DifferentialNetwork, PermutationTest
from netmarker.indeed.recurrence import Expectation, Recurrence
from netmarker.indeed.standardise import network_data
from netmarker.parallel import Workers
from netmarker.rules import ASSOCIATIONS
from netmarker.settings import SIGNIFICANT_Q, Penalty
from netmarker.steps.comparable import require_comparable, with_groups
from netmarker.steps.inputs import ModelData
from netmarker.steps.result import StudySize
from netmarker.storage.record import Header, Provenance, Source, digest, parse_record
from netmarker.storage.tables import number_column, read_result_table, require_columns, text_table
from netmarker.study.design import contrast


class Recurring(msgspec.Struct):
    """The test of the pattern as a whole, and how many of the first cohort's findings recurred."""

    z: float
    p_value: float
    same_sign: float | None
    edges: int
    significant_edges: int
    recurred_edges: int
    rewired_features: int
    recurred_features: int
    score: float
    null: list[float]

    @classmethod
    def of(cls, found: Recurrence) -> "Recurring":
        firsts = [each[each.expected_q_value <= SIGNIFICANT_Q] for each in (found.edges, found.features)]
        counts = [count for each in firsts for count in (len(each), (each.q_value <= SIGNIFICANT_Q).sum())]
        edges, again, features, features_again = counts
        return cls(
            found.z,
            found.p_value,
            found.same_sign,
            len(found.edges),
            edges,
            again,
            features,
            features_again,
            found.score,
            found.null.tolist(),
        )

    @property
    def holds(self) -> bool:
        return self.p_value <= 0.05

    @property
    def findings(self) -> list[str]:
        verdict = "recurs" if self.holds else "was not shown to recur"
        lines = [
            f"The pattern of rewiring {verdict} in the second cohort (z = {self.z:.1f}, p = "
            f"{self.p_value:.2g}, over {self.edges:,} edges)."
        ]
        counts = {
            "significant edges": (self.recurred_edges, self.significant_edges),
            "rewired features": (self.recurred_features, self.rewired_features),
        }
        if said := [f"{again:,} of {first:,} {what}" for what, (again, first) in counts.items() if first]:
            lines.append(f"Changed in the same way there (q <= {SIGNIFICANT_Q}): {', and '.join(said)}.")
        return lines


class _Groups(msgspec.Struct):
    study: StudySize


def read_expectation(source: Source, provenance: Provenance) -> Expectation:
    """Where the table's own record stands beside it, the two cohorts are checked against each other."""
    edges, rewiring = text_table(source), None
    require_columns(edges, ["feature_a", "feature_b", "delta"], source, "perm-diffnet")
    for name in edges:
        if name in ("delta", "q_value", *CURVED_PARTS) or name.startswith("pcor_"):
            edges[name] = number_column(edges, name, source, probability=name == "q_value")
    if isinstance(source, Path) and (path := source.with_name("perm-diffnet.json")).is_file():
        header = parse_record(path.read_bytes(), str(path), "perm-diffnet", Header)
        if header.outputs.get("edges.tsv") == digest(source):
            theirs = Provenance(header.settings, header.inputs, patients=header.patients)
            groups = parse_record(path.read_bytes(), str(path), "perm-diffnet", _Groups).study.groups or ()
            require_comparable(
                {str(source): with_groups(theirs, list(groups)), "this study": provenance},
                names_may_differ=True,
            )
            if header.settings.get("null") != "labels":
                edges = edges.drop(columns="q_value")
            elif (beside := source.with_name("rewiring.tsv")).is_file() and digest(
                beside
            ) == header.outputs.get(beside.name):
                rewiring = read_result_table(beside.read_bytes()).set_index("feature").q_value
    return Expectation(source.name, edges, rewiring)


def in_test_cohort(
    data: ModelData, test: PermutationTest, network: DifferentialNetwork, penalty: Penalty, workers: Workers
) -> tuple[DifferentialNetwork, list[str]]:
    """The network with its recurrence, or with a note on why that cannot be tested.

    The test cohort gets a penalty of its own unless one was given, and always the null of equal networks.
    """
    statistic, (study, design) = ASSOCIATIONS[test.settings.association], data.test_study
    expected = Expectation("The first cohort", network.edges, network.rewiring.set_index("feature").q_value)
    if test.settings.null != "labels":
        expected = Expectation(expected.name, network.edges.drop(columns="q_value"))
    try:
        groups = contrast(study.take_features(study.features.index.isin(test.data.features)), design)
        again = network_data(groups, plain=True)
        # Its finished parts must not be taken for the training cohort's.
        lambdas = (
            choose_penalty(again, penalty, replace(workers, store=None)).lambdas if statistic.sparse else {}
        )
        second = PermutationTest(again, lambdas, replace(test.settings, null="labels"), workers, expected)
    except InputError as error:
        return network, [f"The rewiring was not tested in the test cohort. {error.message}"]
    return replace(network, recurrence=second.run().recurrence), [
        f"Test cohort: {note}" for note in again.notes
    ]


def replication_tables(found: Recurrence | None) -> dict[str, pd.DataFrame]:
    return {"edge-replication.tsv": found.edges, "feature-replication.tsv": found.features} if found else {}
