"""The files of l1-classify for a model on pairs: JDINAC's ensemble, or cross-products."""

from typing import Any

from netmarker.errors import counted
from netmarker.jdinac.classifier import DensityClassifier, ProductClassifier
from netmarker.jdinac.network import HUB_DEGREE, PairNetwork, edges_by_weight
from netmarker.results.archive import Archive, pack
from netmarker.results.graphml import graphml
from netmarker.results.performance import performance_lines
from netmarker.results.record import Provenance, Result, recorded
from netmarker.results.study import cohort_figures, cohort_line
from netmarker.results.tables import tsv
from netmarker.study.design import Contrast
from netmarker.validation.classes import Evaluation
from netmarker.validation.linear import LinearFit

Classifier = DensityClassifier | ProductClassifier
_EXECUTABLE = "l1-classify"


def _shared(classifier: Classifier, judged: Evaluation) -> tuple[dict[str, Any], dict[str, bytes]]:
    terms, design = classifier.coefficients(), classifier.intake.design
    figures = {
        "model": "jdinac" if isinstance(classifier, DensityClassifier) else "products",
        "selected": (terms.kind == "pair").sum(),
        "cutoff": classifier.cutoff,
        "case": design.case,
        "control": design.control,
        **({"test": judged.figures} if judged.figures else {}),
    }
    return figures, {"coefficients.tsv": tsv(terms), "predictions.tsv": tsv(judged.table)}


def _saved(classifier: Classifier, provenance: Provenance) -> dict[str, bytes]:
    return {"classifier.npz": pack(_EXECUTABLE, Provenance(provenance.settings), classifier)}


def ensemble_result(
    contrast: Contrast,
    classifier: DensityClassifier,
    network: PairNetwork,
    judged: Evaluation,
    provenance: Provenance,
) -> Result:
    figures, files = _shared(classifier, judged)
    edges, nodes, kernel = network.edges, network.nodes(), classifier.ensemble.kernel
    is_hub = nodes.degree >= HUB_DEGREE
    files |= _saved(classifier, provenance) | {
        "pair-edges.tsv": tsv(network.selected),
        "hubs.tsv": tsv(nodes[is_hub]),
        "pair-network.graphml": graphml(
            nodes.drop(columns="neighbours").assign(hub=is_hub), edges, "differential network"
        ),
    }
    marginal = int((edges.marginal_score > edges.dependence_score).sum())
    figures |= {
        "study": cohort_figures(contrast),
        "splits": kernel.splits,
        "dependence_only": kernel.dependence_only,
        "min_weight": network.min_weight,
        "edges": len(edges),
        "marginal_edges": marginal,
        "hubs": is_hub.sum(),
        "edges_by_weight": edges_by_weight(classifier.ensemble),
    }
    summary = [
        cohort_line(contrast),
        f"Pairs ever selected: {len(network.selected):,}. Edges (selected in at least {network.min_weight} "
        f"of {kernel.splits} splits): {len(edges):,}. Hubs: {is_hub.sum():,}.",
    ]
    if len(edges):
        heaviest = (f"{row.feature_a} × {row.feature_b} ({row.weight})" for row in edges[:5].itertuples())
        summary.append(f"Heaviest edges: {', '.join(heaviest)}.")
    if marginal:
        caution = (
            "Even with --dependence-only, two related features that shift together can make an edge."
            if kernel.dependence_only
            else "--dependence-only sets that part aside."
        )
        summary.append(
            f"In {marginal:,} of the edges, most of the score comes from features that differ on their own, "
            f"not from a changed relation. {caution}"
        )
    return recorded(
        _EXECUTABLE, provenance.noting(judged.notes), figures, files, [*summary, *performance_lines(judged)]
    )


def products_result(
    contrast: Contrast,
    classifier: ProductClassifier,
    fit: LinearFit,
    judged: Evaluation,
    provenance: Provenance,
) -> Result:
    figures, files = _shared(classifier, judged)
    candidates = len(fit.coefficients) - contrast.covariates.shape[1]
    figures |= {
        "study": cohort_figures(contrast),
        "candidates": candidates,
        "refitted": fit.refitted,
        "intercept": classifier.intercept,
        "lambda_cv": fit.curve,
    }
    summary = [
        cohort_line(contrast),
        f"The L1 logistic model kept {len(classifier.pairs):,} of {candidates:,} products of two features.",
        *performance_lines(judged),
    ]
    files |= _saved(classifier, provenance)
    return recorded(_EXECUTABLE, provenance.noting([*fit.notes, *judged.notes]), figures, files, summary)


def applied_result(classifier: Classifier, judged: Evaluation, provenance: Provenance) -> Result:
    summary = [f"Applied the saved model to {counted(judged.table.reason.isna().sum(), 'sample')}."]
    summary += performance_lines(judged) if judged.figures or judged.obstacle else []
    return recorded(_EXECUTABLE, provenance.noting(judged.notes), *_shared(classifier, judged), summary)


def read_pair_classifier(archive: Archive) -> Classifier | None:
    """The model on pairs that a file holds, or None if it holds something else."""
    if archive.holds(DensityClassifier):
        return archive.content(DensityClassifier, "a saved model")
    return archive.content(ProductClassifier, "a saved model") if archive.holds(ProductClassifier) else None
