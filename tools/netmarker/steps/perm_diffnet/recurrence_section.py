"""Whether the rewiring recurs, in the report."""

from matplotlib.figure import Figure

from netmarker.report.figures.canvas import FULL_WIDTH, dot, key_below, panels, stroke
from netmarker.report.figures.distributions import null_histogram
from netmarker.report.palette import CASE, CONTROL, CONTROL_PALE, GREY, INK, PURPLE
from netmarker.report.tables import PAIR, TESTED
from netmarker.settings import SIGNIFICANT_Q
from netmarker.steps.draft import Draft
from netmarker.steps.perm_diffnet import PermDiffnetResult
from netmarker.steps.perm_diffnet.recurring import Recurring
from netmarker.steps.set_diffnet import SetsResult

_FIRST_Q = {"expected_q_value": "q in the first"}


def show_recurrence(result: PermDiffnetResult, found: Recurring, draft: Draft, *, beside: bool) -> None:
    """``beside`` another step's network, a test of shapes lists only its significant pairs."""
    part, prefix = draft.part("recurrence"), "shape-" * result.of_shape
    sets = None if result.of_shape else draft.findings.find(SetsResult)
    question = f"Does the {'change in relations' if result.of_shape else 'rewiring'} recur in another cohort?"
    verdict = "Yes, as a pattern." if found.holds else "No evidence that it does."
    lines = [*found.findings, *(sets.recurrence if sets else [])]
    part.answer(question, verdict, "yes" if found.holds else "no", lines)
    part.plot(f"{prefix}recurrence", "The two cohorts' changes", _both_cohorts, result, found)
    family = "Those that were significant in the first cohort come first, and have q-values among themselves."
    edges = result.edges_again
    part.table(
        f"{prefix}edge-replication",
        "The first cohort's edges in the second",
        "The p-value is one-sided, for a change in the same direction. "
        + ("These are the pairs that were significant in the first cohort." if beside else family),
        edges[edges.expected_q_value <= SIGNIFICANT_Q] if beside else edges,
        {**PAIR, "expected_delta": "First cohort", "delta": "Second cohort", **TESTED, **_FIRST_Q},
    )
    part.table(
        f"{prefix}feature-replication",
        "The first cohort's features in the second",
        f"z says whether a feature's edges changed as they did in the first cohort. {family}",
        result.features_again,
        {"feature": "Feature", "z": "z", **TESTED, **_FIRST_Q},
    )
    draft.methods["recurrence"] = [
        "Recurrence was tested by the sum over edges of the product of the two cohorts' differences, against "
        "permutations of the second cohort alone. A feature's own edges were summed in the same way."
    ]


def _both_cohorts(result: PermDiffnetResult, found: Recurring) -> tuple[Figure, str]:
    figure, (left, right) = panels(FULL_WIDTH, 3.2, 2)
    edges = result.edges_again
    first, again = edges.expected_q_value <= SIGNIFICANT_Q, edges.q_value <= SIGNIFICANT_Q
    kinds = {
        GREY: (~first, "Edge"),
        CONTROL: (first & ~again, "Significant in the first cohort"),
        PURPLE: (first & again, "Significant in both"),
    }
    for colour, (rows, _) in kinds.items():
        size, alpha = (2, 0.4) if colour == GREY else (3.5, 0.9)
        x, y = edges.expected_delta[rows], edges.delta[rows]
        left.plot(x, y, "o", ms=size, mew=0, color=colour, alpha=alpha, rasterized=len(x) > 3000)
    left.axhline(0, color=INK, lw=0.5)
    left.axvline(0, color=INK, lw=0.5)
    left.set(xlabel="Difference in the first cohort", ylabel="Difference in the second")
    null_histogram(right, found.null, found.score, "Sum of the products")
    right.set_title(f"z = {found.z:.1f}, p = {found.p_value:.2g}")
    key = [(dot(colour), text) for colour, (rows, text) in kinds.items() if rows.any()]
    key_below(figure, [*key, (stroke(CONTROL_PALE, width=6), "Permutations"), (stroke(CASE), "Observed")])
    return figure, (
        "Left: each edge's change in the two cohorts. Single edges are noisy, so even a pattern that recurs "
        "shows only as a weak rising trend. Right: the strength of that trend, against the second cohort's "
        "permutations."
    )
