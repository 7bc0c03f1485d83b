"""JDINAC's network in the report. Its predictions are shown as any model's are."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from netmarker.report import references
from netmarker.report.figures import evidence
from netmarker.report.figures.canvas import key_below, panels, stroke
from netmarker.report.figures.networks import draw_network
from netmarker.report.graphs import Graph, explorer, nodes_by_degree
from netmarker.report.names import Names
from netmarker.report.palette import GREEN, GREY, INK, PURPLE
from netmarker.report.tables import PAIR
from netmarker.settings import SIGNIFICANT_Q, Repeats, Selection, Shape
from netmarker.steps.draft import SHARE, Draft, with_share
from netmarker.steps.ensemble import EnsembleResult
from netmarker.steps.kde_pairs.section import QUESTION, SCORE_PARTS, SCORES, show_samples
from netmarker.steps.models.methods import penalty_choice
from netmarker.steps.models.section import show_model
from netmarker.steps.perm_diffnet.section import explain_shape_test
from netmarker.steps.repeats import ChainRecord, Randomisation
from netmarker.steps.shapes import LEVELS, RELATION

_MARKS = {LEVELS: " (own levels)"}


def describe(result: EnsembleResult, draft: Draft) -> None:
    part, names, graph = draft.part("pairs"), draft.names, _graph(result)
    repeats = (step for step in draft.findings.steps if isinstance(step, Randomisation | ChainRecord))
    chance = next((step for step in repeats if step.chance_edges is not None), None)
    lines = [*result.findings, *(chance.summary() if isinstance(chance, ChainRecord) else [])]
    pairs = draft.with_shares(result.selected_pairs, chain="jdinac")
    lines += (
        ["Beside each is the share of subsamples in which it is an edge."] if "stability" in pairs else []
    )
    part.explorer = explorer(graph)
    if result.edge_count:
        heaviest = ", ".join(
            with_share(f"{names.full[row.feature_a]} × {names.full[row.feature_b]}", row)
            + _MARKS.get(getattr(row, "basis", ""), "")
            for row in pairs[: min(5, result.edge_count)].itertuples()
        )
        caution = "A weight is not a p-value: a few pairs are selected even when the groups do not differ."
        part.answer(QUESTION, heaviest, "neutral", [*lines, caution])
        part.plot("pair-network", "The network of pairs", _network, graph, names)
        best = result.edges[: evidence.PANELS]
        show_samples(
            result,
            best.assign(title=[f"Weight {each} of {result.splits}" for each in best.weight]),
            part,
            draft,
        )
    else:
        part.answer(QUESTION, "None was selected often enough to count.", "no", lines)
        part.notes.append("No pair was selected often enough, so there is no network of pairs to draw.")
    if any(result.edges_by_weight):
        part.plot("pair-weights", "Pairs by weight", _weights, result, chance)
    caption = f"The weight is the number of splits that selected the pair. {SCORE_PARTS}"
    if result.shape:
        caption += " The q-value is from a test of changed dependence among all pairs, selected or not."
        explain_shape_test(result.shape.features, result.used(Shape).shape_permutations, draft)
    part.table(
        "pair-edges",
        "Selected pairs",
        caption,
        pairs,
        {**PAIR, "weight": "Weight", **SCORES, "q_value": "q", "basis": "Basis", **SHARE},
    )
    headings = {"feature": "Feature", "degree": "Edges", "total_weight": "Total weight"}
    part.table("hubs", "Hubs", "The features with most edges in the network of pairs.", result.hubs, headings)

    share = result.used(Selection).ridge
    lasso = draft.cite(references.LASSO)
    paper = draft.cite(references.JDINAC)
    ridge = f" and a ridge term of {share:g}" if share else ""
    fitting = [
        f"In each split, a logistic model with an L1 penalty ({lasso}){ridge} was fitted to the pairs' log "
        f"density ratios in the half that had not made the densities, {penalty_choice(result)}.",
        f"A pair's weight is the number of splits that selected it ({paper}), and pairs of weight "
        f"{result.min_weight} or more out of {result.splits} are edges. The splits' probabilities were "
        "averaged.",
    ]
    if size := result.settings.get("panel"):
        fitting.append(f"For prediction, the models were fitted again on a panel of at most {size} features.")
    if result.single_features is not None:
        fitting.append(
            f"To these log odds were added those of an elastic net ({draft.cite(references.ELASTIC_NET)}) on "
            "single features, less those of a model without features."
        )
    show_model(result, draft, result.single_sentences, fitting)


def _graph(result: EnsembleResult) -> Graph:
    edges = result.selected_pairs
    key = {PURPLE: "Mostly a changed relation", GREY: "Mostly the features' own levels"}
    colours = np.where(edges.marginal_score > edges.dependence_score, GREY, PURPLE)
    if result.shape:
        key |= {PURPLE: f"A changed relation, q ≤ {SIGNIFICANT_Q}", GREEN: "Change not shown"}
        colours = np.select([edges.basis == RELATION, edges.basis == LEVELS], [PURPLE, GREY], GREEN)
    edges = edges.assign(
        strength=edges.weight,
        colour=colours,
        level=(edges.weight >= result.min_weight).astype(int),
    )
    return Graph(
        nodes_by_degree(edges, edges.level > 0),
        edges,
        "weight",
        ["All selected pairs", f"Edges (weight ≥ {result.min_weight})"],
        edge_key=key,
    )


def _network(graph: Graph, names: Names) -> tuple[Figure, str]:
    figure, shown = draw_network(graph, names, numbered=True)
    return figure, (
        f"{shown} An edge's number and width show its weight: how many splits selected the pair. A node's "
        "size shows its number of edges."
    )


def _weights(result: EnsembleResult, shuffles: Randomisation | ChainRecord | None) -> tuple[Figure, str]:
    figure, (axes,) = panels(4.6, 2.7)
    weights = np.arange(1, result.splits + 1)
    axes.plot(weights, result.edges_by_weight, "o-", ms=3, color=PURPLE)
    axes.axvline(result.min_weight, color=INK, ls=":", lw=0.8)
    key = [(stroke(PURPLE), "Observed"), (stroke(INK, ":", 0.8), "Least weight of an edge")]
    caption = "How many pairs were selected in at least so many splits."
    if shuffles:
        chance = shuffles.chance_edges
        axes.plot(chance.weight, chance.shuffled_mean, color=GREY, ls="--")
        axes.fill_between(chance.weight, 0, chance.shuffled_max, color=GREY, alpha=0.2, lw=0)
        key.append((stroke(GREY, "--"), "Shuffled outcomes"))
        caption += " The dashed line is the mean on shuffled outcomes, and the shade reaches their greatest."
        caption += (
            " Those runs were made inside folds, on fewer samples." if shuffles.used(Repeats).in_folds else ""
        )
    top = 1.3 * axes.dataLim.ymax
    axes.set(xlabel="Weight", ylabel="Pairs of at least this weight", yscale="symlog", ylim=(0, top))
    ticks = [
        0,
        *(tick for power in range(7) for tick in (10**power, 3 * 10**power) if tick <= axes.get_ylim()[1]),
    ]
    axes.set_yticks(ticks, [f"{tick:,}" for tick in ticks])
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    key_below(figure, key)
    return figure, caption
