"""Labels never overlap, networks stay readable, and scatter plots show the prepared values."""

from dataclasses import replace
from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

from netmarker.report.figures import evidence, networks
from netmarker.report.figures.canvas import house_style, panels, settle
from netmarker.report.figures.labels import label_points
from netmarker.report.graphs import Graph, nodes_by_degree
from netmarker.report.names import name_features


@pytest.mark.parametrize("length", [3, 25])
def test_no_label_overlaps_another_or_leaves_the_axes(length):
    points = np.random.default_rng(length).normal(size=(60, 2))
    with house_style():
        figure, (axes,) = panels(5, 4)
        axes.scatter(*points.T)
        axes.margins(0.3)
        axes.set_axis_off()
        settle(figure)
        label_points(
            axes,
            np.column_stack([points, np.full(60, 3)]),
            [f"g{index}_".ljust(length, "W") for index in range(60)],
            10,
        )
        figure.canvas.draw()
        boxes = [text.get_window_extent() for text in axes.texts]
    assert [text.get_text()[:3] for text in axes.texts[:5]] == [f"g{index}_" for index in range(5)]
    assert len(boxes) > (55 if length == 3 else 15)
    assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))
    assert all(axes.bbox.contains(*corner) for box in boxes for corner in box.corners())


def test_every_significant_edge_is_drawn_with_its_whole_names():
    ids = [f"Fusobacterium_nucleatum_{index}" for index in range(36)]
    edges = pd.DataFrame(
        {"feature_a": ids[::2], "feature_b": ids[1::2], "strength": 1, "colour": "k", "level": 2}
    )
    graph = Graph(nodes_by_degree(edges, edges.level > 0), edges, "", ["all", "some", "significant"], usual=2)
    with house_style():
        figure, caption = networks.draw_network(graph, name_features(ids, {}))
    texts = figure.axes[0].texts
    assert {text.get_text().replace("\n", "") for text in texts} == set(ids)
    assert min(text.get_fontsize() for text in texts) >= 7
    assert caption == "It has 18 edges."


def test_thousands_of_edges_are_thinned_to_the_leaders_and_the_strongest():
    edges = pd.DataFrame(nx.gnm_random_graph(300, 3000, seed=1).edges, columns=["feature_a", "feature_b"])
    edges = edges.sample(frac=1, random_state=1, ignore_index=True).assign(level=1)
    drawn = networks.drawn_edges(Graph(pd.DataFrame(index=range(300)), edges, "", []))
    nodes = {*drawn.feature_a, *drawn.feature_b}
    assert len(drawn) <= networks.MOST_EDGES
    assert set(range(10)) <= nodes
    assert len(nodes) <= networks.MOST_NODES
    assert set(range(10)) <= set(drawn.index)


@pytest.mark.parametrize(
    "graph", [nx.star_graph(30), nx.gnm_random_graph(64, 45, seed=2), nx.complete_graph(12)]
)
def test_no_two_nodes_share_a_spot(graph):
    assert pdist(networks.positions(len(graph), list(graph.edges), 1.2)).min() > 0.3


def test_scatter_plots_show_the_values_that_the_step_saw(cli, save, study, table, tmp_path, monkeypatch):
    counts = replace(study, values=np.round(np.exp(study.values + 3)))
    files, recipe = save(counts, tmp_path), {"transform": "clr", "top_variable": 8}
    cli("omics-prep", **files, **recipe, out=tmp_path / "prepared")
    cli(
        "perm-diffnet", **files, **recipe, case="control", lambda_=0.05, permutations=60, out=tmp_path / "run"
    )
    drawn = []
    monkeypatch.setattr(evidence, "PANELS", 1)
    monkeypatch.setattr(evidence, "fitted_lines", lambda _, values, groups: drawn.append(values[groups[0]]))
    cli("diffnet-report", results=tmp_path / "run", **files, out=tmp_path / "report")
    edges = table(tmp_path / "run/edges.tsv").query("p_value < 0.05")
    leading = edges.assign(size=-edges.delta.abs()).sort_values(["q_value", "p_value", "size"])
    pair = leading.iloc[0][["feature_a", "feature_b"]]
    prepared = table(tmp_path / "prepared/matrix.tsv").set_index("feature").T
    controls = sorted(study.samples.index[study.samples.group == "control"])
    np.testing.assert_allclose(drawn, [prepared.loc[controls, pair]], rtol=1e-12)
