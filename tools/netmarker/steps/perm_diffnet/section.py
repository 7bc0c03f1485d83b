"""perm-diffnet in the report."""

import pandas as pd
from matplotlib.figure import Figure

from netmarker.errors import counted
from netmarker.report import references
from netmarker.report.figures import evidence
from netmarker.report.figures.distributions import against_null
from netmarker.report.tables import PAIR, TESTED
from netmarker.rules import ASSOCIATIONS
from netmarker.settings import SIGNIFICANT_Q, Design, Permutation
from netmarker.steps.draft import NO_SAMPLES, Draft
from netmarker.steps.glasso_fit import GlassoFitResult
from netmarker.steps.glasso_fit.section import QUESTION, explain_networks
from netmarker.steps.perm_diffnet import PermDiffnetResult
from netmarker.steps.perm_diffnet.network import show_network


def describe(result: PermDiffnetResult, draft: Draft) -> None:
    part, label = draft.part("network"), ASSOCIATIONS[result.used(Permutation).association].label
    meaning = "Many edges with a small p are chance. q is the share of chance among those as strong."
    if not result.tests_change:
        part.answer(QUESTION, "This run cannot tell.", "neutral", result.findings)
        meaning = "Under this run's null, a small p or q does not show that an edge changed."
    elif result.differs:
        verdict = "Yes." if result.significant_edges else "Yes, though no single edge is significant."
        part.answer(QUESTION, verdict, "yes", result.findings)
    else:
        part.answer(QUESTION, "No evidence that they do.", "no", result.findings)
    strongest = show_network(result, part, draft).network[: evidence.PANELS]
    part.plot("global-test", "The global test", _global_test, result)
    if len(strongest) and draft.samples:
        title = "The samples behind the strongest edges"
        part.plot("edge-evidence", title, _evidence, result, strongest, label, draft)
    elif len(strongest):
        part.notes.append(NO_SAMPLES)
    groups = {"pcor_case": f"In {result.case}", "pcor_control": f"In {result.control}"}
    part.table(
        "edges",
        "Edges, likeliest change first",
        f"Each pair's {label} in both groups, and how it changed in {result.case}. {meaning}",
        result.edges,
        {**PAIR, **groups, "delta": "Difference", "change": "Change", **TESTED},
    )
    if not draft.findings.find(GlassoFitResult):
        explain_networks(result, draft)
    draft.explain(
        "indeed",
        f"Each edge's difference ({result.case} minus {result.control}) was compared with "
        f"{counted(result.permutations, 'permutation')} {_null(result, draft)}.",
        "P-values are two-sided; q-values come from the permuted differences of all pairs together, and "
        f"q ≤ {SIGNIFICANT_Q} was called significant.",
        "The global test compared the sum of squared differences with the same permutations.",
    )


def _null(result: PermDiffnetResult, draft: Draft) -> str:
    if not result.tests_change:
        return (
            "of each feature within its group, which tests for no edge in either group and not for a change"
        )
    null = "of the group labels"
    if result.used(Design).pair:
        null += ", keeping each subject's samples together"
    # Version 0.1.0, which did not count this, permuted the centred samples themselves.
    if result.candidate_edges_by_chance is None:
        return null
    theil = draft.cite(references.BLUS)
    return f"{null}, after turning each group's samples into uncorrelated residuals ({theil})"


def _global_test(result: PermDiffnetResult) -> tuple[Figure, str]:
    figure = against_null(
        result.global_null, result.global_statistic, "Sum of squared edge differences", "Permutations"
    )
    figure.axes[0].set_title(f"Global p = {result.global_p:.2g}")
    if result.tests_change:
        return figure, (
            "The bars show how far apart the two networks lie when the group labels are shuffled. The "
            "networks differ if the observed line stands to the right of nearly all of them."
        )
    return figure, (
        "The bars come from shuffling each feature within its group, which removes every edge. Two "
        "identical networks can stand to the right of them too, so this is no evidence of a difference."
    )


def _evidence(result: PermDiffnetResult, edges: pd.DataFrame, label: str, draft: Draft) -> tuple[Figure, str]:
    assert draft.samples
    titles = [
        f"{row.pcor_case:.2f} against {row.pcor_control:.2f}, q = {row.q_value:.2g}"
        for row in edges.itertuples()
    ]
    groups = draft.samples(result, edges)
    figure, thinned = evidence.scatter_pairs(groups, edges, titles, draft.names, evidence.fitted_lines)
    caption = (
        f"Above each panel is the {label} in {result.case} against {result.control}. The lines are plain "
        "least-squares fits. They allow for no other feature or covariate, so they need not match those "
        f"numbers. Beware of a change that rests on a few points.{thinned}"
    )
    if (edges.q_value > SIGNIFICANT_Q).any():
        caption += (
            f" Where q is above {SIGNIFICANT_Q}, picking from many pairs can give such a picture by chance."
        )
    return figure, caption
