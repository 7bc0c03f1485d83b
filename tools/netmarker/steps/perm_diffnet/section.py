"""perm-diffnet in the report."""

import pandas as pd
from matplotlib.figure import Figure

from netmarker.errors import counted
from netmarker.report import references
from netmarker.report.figures import evidence
from netmarker.report.figures.distributions import against_null
from netmarker.report.figures.rings import side_by_side
from netmarker.report.tables import PAIR, TESTED
from netmarker.rules import ASSOCIATIONS
from netmarker.settings import SIGNIFICANT_Q, Design, Permutation
from netmarker.steps.draft import NO_SAMPLES, SHARE, Draft
from netmarker.steps.glasso_fit import GlassoFitResult
from netmarker.steps.glasso_fit.section import QUESTION, explain_networks
from netmarker.steps.perm_diffnet import PermDiffnetResult
from netmarker.steps.perm_diffnet.network import show_network
from netmarker.steps.perm_diffnet.recurrence_section import show_recurrence
from netmarker.steps.rewired_features import Rewiring, show_rewired

_SHAPE = " The difference covers curved relations too, and the change is 'shape' where those make most of it."


def describe(result: PermDiffnetResult, draft: Draft) -> None:
    beside = draft.findings.find(PermDiffnetResult) is not result
    if result.recurrence:
        show_recurrence(result, result.recurrence, draft, beside=beside)
    if beside:
        _beside_another_network(result, draft)
        return
    part, statistic = draft.part("network"), ASSOCIATIONS[result.used(Permutation).association]
    label = "Spearman correlation" if result.of_shape else statistic.label
    question = (
        f"Does the network change along {exposure}?"
        if (exposure := result.used(Design).exposure)
        else QUESTION
    )
    meaning = "Many edges have a small p by chance. q is the share of false ones among edges this strong."
    if not result.tests_change:
        part.answer(question, "This run cannot tell.", "neutral", result.findings)
        meaning = "Under this run's null, a small p or q does not show that an edge changed."
    elif result.differs and result.circular:
        part.answer(
            question, "Only if the features were chosen without these samples.", "neutral", result.findings
        )
    elif result.differs:
        verdict = "Yes." if result.significant_edges else "Yes, though no single edge is significant."
        part.answer(question, verdict, "yes", result.findings)
    else:
        part.answer(
            question, f"No evidence that {'it does' if exposure else 'they do'}.", "no", result.findings
        )
    changed = show_network(result, part, draft).network
    strongest = by_evidence(changed)[: evidence.PANELS]
    if len(changed) and result.case is None:
        part.plot("group-networks", "The changed edges in each group", _each_group, result, changed, draft)
    part.plot("global-test", "The global test", _global_test, result)
    if len(strongest) and draft.samples:
        title = "The samples behind the leading edges"
        part.plot("edge-evidence", title, _evidence, result, strongest, label, draft)
    elif len(strongest):
        part.notes.append(NO_SAMPLES)
    part.table(
        "edges",
        "Edges, the most significant first",
        f"Each pair's {label} in each group. The difference is {_difference(result)}. {meaning}"
        + _SHAPE * result.of_shape,
        draft.with_shares(by_evidence(result.edges)),
        _headings(result),
    )
    if not draft.findings.find(GlassoFitResult):
        explain_networks(result, draft)
    draft.explain(
        "indeed",
        f"Each edge's difference ({_difference(result)}) was compared with "
        f"{counted(result.permutations, 'permutation')} {_null(result, draft)}.",
        f"P-values are {'one' if result.of_shape or result.case is None else 'two'}-sided; q-values come "
        f"from the permuted differences of all pairs together, and q ≤ {SIGNIFICANT_Q} was called "
        "significant.",
        "The global test compared the sum of squared differences with the same permutations.",
    )
    if result.rewiring is not None and result.tests_change:
        show_rewired(
            Rewiring("rewiring", result.rewiring, statistic.label, statistic.meaning, result.circular), draft
        )


def by_evidence(edges: pd.DataFrame) -> pd.DataFrame:
    keys = pd.DataFrame({"q": edges.q_value, "p": edges.p_value, "size": -edges.delta.abs()})
    return edges.loc[keys.sort_values(["q", "p", "size"]).index]


def _beside_another_network(result: PermDiffnetResult, draft: Draft) -> None:
    """A test of shapes, where the report's network is another's."""
    part = draft.part("pairs", supporting=True)
    if not any(step.role == "jdinac-model" for step in draft.findings.steps):
        verdict = "Yes." if result.differs else "No evidence that any did."
        part.answer(
            "Did any relation change its shape?", verdict, "yes" if result.differs else "no", result.findings
        )
    changed = result.edges[result.edges.q_value <= SIGNIFICANT_Q]
    caption = f"The pairs with q ≤ {SIGNIFICANT_Q}, and each group's Spearman correlation.{_SHAPE}"
    part.table(
        "shape-edges", "Pairs whose dependence changed", caption, by_evidence(changed), _headings(result)
    )
    explain_shape_test(len(result.features), result.permutations, draft)


def explain_shape_test(features: int, permutations: int, draft: Draft) -> None:
    draft.methods["shape"] = [
        ASSOCIATIONS["shape"].methods.format(features=counted(features, "feature")),
        f"The sum of their squared differences was compared with {counted(permutations, 'permutation')} of "
        "the group labels, and q-values come from the permutations of all pairs together.",
    ]


def _headings(result: PermDiffnetResult) -> dict[str, str]:
    groups = {column: f"In {level}" for level, column in result.value_columns.items()}
    return {
        **PAIR,
        **groups,
        "delta": "Difference",
        "apart": "Stands apart",
        "change": "Change",
        **TESTED,
        **SHARE,
    }


def _each_group(result: PermDiffnetResult, edges: pd.DataFrame, draft: Draft) -> tuple[Figure, str]:
    figure, shown = side_by_side(edges, result.value_columns, [], draft.names)
    chance = "" if result.significant_edges else " No edge is significant: these are only candidates."
    return (
        figure,
        f"The edges of the differential network as each group has them, on one layout. {shown}{chance}",
    )


def _difference(result: PermDiffnetResult) -> str:
    if result.case is None:
        return "the root of the groups' squared distances from their mean, weighted by their sizes"
    return (
        "the root of the sum of their squared differences"
        if result.of_shape
        else f"{result.case} minus {result.control}"
    )


def _null(result: PermDiffnetResult, draft: Draft) -> str:
    if not result.tests_change:
        return (
            "of each feature within its group, which tests for no edge in either group and not for a change"
        )
    null = "of the exposure" if result.used(Design).exposure else "of the group labels"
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
            "The bars show how far apart the networks lie when the samples are shuffled among them. The "
            "networks differ if the observed line stands to the right of nearly all of them."
        )
    return figure, (
        "The bars come from shuffling each feature within its group, which removes every edge. Two "
        "identical networks can stand to the right of them too, so this is no evidence of a difference."
    )


def _evidence(result: PermDiffnetResult, edges: pd.DataFrame, label: str, draft: Draft) -> tuple[Figure, str]:
    assert draft.samples
    titles = [
        f"{(' against ' if result.case else ', ').join(f'{each:.2f}' for each in values[:4])}, q = {q:.2g}"
        for values, q in zip(
            edges[list(result.value_columns.values())].to_numpy(), edges.q_value, strict=True
        )
    ]
    groups = draft.samples(result, {*edges.feature_a, *edges.feature_b})
    figure, thinned = evidence.scatter_pairs(groups, edges, titles, draft.names, evidence.fitted_lines)
    caption = (
        f"Above each panel is the {label} in "
        f"{(' against ' if result.case else ', ').join(list(result.value_columns)[:4])}. The lines are plain "
        "least-squares fits. They allow for no other feature or covariate, so they need not match those "
        f"numbers. Beware of a change that rests on a few points.{thinned}"
    )
    if (edges.q_value > SIGNIFICANT_Q).any():
        caption += (
            f" Where q is above {SIGNIFICANT_Q}, picking from many pairs can give such a picture by chance."
        )
    return figure, caption
