"""The features' labels in a chain's tables, networks and summary, beside the ids."""

import io
from collections.abc import Mapping, Sequence

import networkx as nx

from netmarker.report.names import printable
from netmarker.report.tables import NAME_COLUMNS
from netmarker.steps.loading import is_result_table
from netmarker.steps.result import Content, Result
from netmarker.storage.record import Provenance


def named(steps: Sequence[Result], names: Mapping[str, str]) -> list[Result]:
    """The steps with their files labelled, and with their inputs' digests changed to match."""
    digests: dict[str, str] = {}
    labelled = []
    for step in steps:
        old = step.provenance
        inputs = {name: digests.get(digest, digest) for name, digest in old.inputs.items()}
        content = {file: _named_file(step, file, names) for file in step.content}
        new = step.recorded(Provenance(old.settings, inputs, old.notes, old.patients), content, step.role)
        new.labels = names
        digests |= {step.outputs[file]: digest for file, digest in new.outputs.items()}
        labelled.append(new)
    return labelled


def _named_file(step: Result, file: str, names: Mapping[str, str]) -> Content:
    if file.endswith(".graphml"):
        graph, buffer = nx.read_graphml(io.BytesIO(step.file(file))), io.BytesIO()
        graph.graph["id"] = "differential_network"
        nx.set_node_attributes(graph, {node: printable(names.get(node, node)) for node in graph}, "name")
        nx.write_graphml_xml(graph, buffer)
        return buffer.getvalue()
    if not is_result_table(file):
        return step.file(file)
    table = step.frame(file)
    columns = {
        name: table[ids].map(lambda key: names.get(key, key))
        for ids, name in NAME_COLUMNS.items()
        if ids in table
    }
    return table.assign(**columns)
