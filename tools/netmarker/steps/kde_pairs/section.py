"""kde-pairs in the report, and the samples behind any leading pairs."""

from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from netmarker.errors import counted
from netmarker.report import references
from netmarker.report.content import Part
from netmarker.report.figures import evidence
from netmarker.report.tables import PAIR
from netmarker.settings import Kernel
from netmarker.steps.draft import NO_SAMPLES, Draft
from netmarker.steps.ensemble import EnsembleResult
from netmarker.steps.kde_pairs import KdePairsResult
from netmarker.steps.result import Result

QUESTION = "Which pairs tell the groups apart?"
SCORES = {"score": "Score", "marginal_score": "From levels", "dependence_score": "From relation"}
SCORE_PARTS = (
    "The score says how well a pair's joint density tells the groups apart. It is split into what the two "
    "features' own levels give, and what their relation adds."
)


def describe(result: KdePairsResult, draft: Draft) -> None:
    kernel = result.used(Kernel)
    draft.facts.append(("Pairs considered", f"{result.candidates:,}, of {result.feature_count:,} features"))
    if not draft.findings.find(EnsembleResult):
        part, best = draft.part("pairs"), result.pairs[: evidence.PANELS]
        lines = [result.finding, "l1-classify --densities selects among them."]
        part.answer(QUESTION, "Scored, but not yet selected.", "neutral", lines)
        show_samples(result, best.assign(title=[f"Score {score:.2g}" for score in best.score]), part, draft)
        part.table("pairs", "Pairs by score", SCORE_PARTS, result.pairs, PAIR | SCORES)
    draft.explain(
        "densities",
        f"Following JDINAC ({draft.cite(references.JDINAC)}), {counted(result.splits, 'split')} were made, "
        "from random halvings used in both directions. On one half, the joint density of each of "
        f"{counted(result.candidates, 'pair')} was estimated in each group with Gaussian kernels "
        f"({kernel.bandwidth:g} times Silverman's bandwidth, pseudo-count {kernel.pseudo_count:g}).",
    )
    if kernel.dependence_only:
        draft.explain("densities", "Each joint density was divided by its two marginal densities.")
    if result.screened:
        draft.explain(
            "densities", f"Each split kept its best {kernel.max_pairs:,} pairs, judged on that half alone."
        )


def show_samples(result: Result, pairs: pd.DataFrame, part: Part, draft: Draft) -> None:
    """``pairs`` has a title for each panel."""
    if not draft.samples:
        part.notes.append(NO_SAMPLES)
    elif len(pairs):
        part.plot("pair-evidence", "The samples behind the leading pairs", _contours, result, pairs, draft)


def _contours(result: Result, pairs: pd.DataFrame, draft: Draft) -> tuple[Figure, str]:
    assert draft.samples
    overlay = partial(
        evidence.contours, (draft.findings.find(KdePairsResult) or result).used(Kernel).bandwidth
    )
    figure, thinned = evidence.scatter_pairs(
        draft.samples(result, {*pairs.feature_a, *pairs.feature_b}),
        pairs,
        list(pairs.title),
        draft.names,
        overlay,
    )
    return figure, (
        "The contours enclose 50% and 85% of each group's density, estimated from all training samples. "
        f"Clouds of different shape mean a changed relation; clouds that only sit apart mean changed "
        f"levels.{thinned}"
    )
