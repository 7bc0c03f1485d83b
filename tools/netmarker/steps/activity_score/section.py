"""activity-score in the report."""

from matplotlib.figure import Figure
from matplotlib.patches import Circle

from netmarker.report import references
from netmarker.report.figures.canvas import panels
from netmarker.report.figures.distributions import NAMED_POINTS, feature_points
from netmarker.report.palette import CASE, CONTROL, GREY
from netmarker.rules import RANKINGS
from netmarker.settings import Activity
from netmarker.steps.activity_score import ActivityScoreResult
from netmarker.steps.de_test import DeTestResult
from netmarker.steps.de_test.section import own_evidence
from netmarker.steps.draft import Draft, with_share
from netmarker.steps.glasso_fit import GlassoFitResult
from netmarker.steps.glasso_fit.section import NOT_TESTED, QUESTION
from netmarker.steps.perm_diffnet import PermDiffnetResult, global_verdict
from netmarker.steps.perm_diffnet.network import show_network

_CIRCLES = {
    "activity": ((0, 0.55), (0, 1.72), "Activity score", CASE),
    "p_value": ((-0.55, -0.35), (-1.0, -1.55), "P-value", CONTROL),
    "degree": ((0.55, -0.35), (1.0, -1.55), "Degree", GREY),
}
_REGIONS = {
    "activity": (0, 1.05),
    "p_value": (-1.02, -0.6),
    "degree": (1.02, -0.6),
    "activity+p_value": (-0.62, 0.3),
    "activity+degree": (0.62, 0.3),
    "p_value+degree": (0, -0.76),
    "activity+p_value+degree": (0, -0.04),
}


def describe(result: ActivityScoreResult, draft: Draft) -> None:
    test, expression = draft.findings.find(PermDiffnetResult), draft.findings.find(DeTestResult)
    if test is None:
        _network_alone(result, draft)
    part = draft.part("features")
    how = "They rank highest by activity score: a feature's own evidence plus that of its neighbours."
    if not result.edge_count:
        how = "The network adds nothing here: these are the features with the smallest p-values."
    elif not (test and test.differs):
        how += " The networks were not shown to differ, so treat this order with caution."
    table = draft.with_shares(result.table, "top_ten_share")
    leading = ", ".join(
        with_share(draft.names.full[row.feature], row) for row in table[: len(result.leading)].itertuples()
    )
    how += (
        " Beside each is the share of subsamples that have it in the top ten." if "stability" in table else ""
    )
    lines = [how, *([expression.finding] if expression else []), *result.findings]
    part.answer("Which features are the leading candidates?", leading, "neutral", lines)
    if result.edge_count:
        part.plot("activity", "What the network added", _against_own, result, expression, draft)
        part.plot("ranking-overlap", "The overlap of the three rankings", _overlap, result)
    headings = {"rank": "Rank", "feature": "Feature", "activity_score": "Activity score", "p_value": "Own p"}
    headings |= {"effect": "Effect", "class": "Class", "degree": "Degree"}
    headings |= {
        rule.column: f"Rank by {rule.label}"
        for name, rule in RANKINGS.items()
        if name not in ("activity", "degree")
    }
    caption = "Degree counts a feature's neighbours in the differential network."
    part.table(
        "ranking",
        "Features by activity score",
        caption,
        table,
        headings | {"stability": "Top ten in subsamples"},
    )
    draft.explain(
        "indeed",
        f"Features were ranked by INDEED's activity score ({draft.cite(references.INDEED)}): the absolute "
        "z-score of a feature's own p-value plus those of its neighbours, across edges with "
        f"{result.used(Activity).rule.replace('<=', '≤')}.",
    )


def _network_alone(result: ActivityScoreResult, draft: Draft) -> None:
    """What a ranking knows of the network, where perm-diffnet's result is not given."""
    part, p = draft.part("network"), result.global_p
    show_network(result, part, draft)
    if p is not None and p > 0.05:
        part.answer(QUESTION, "No evidence that they do.", "no", [global_verdict(p)])
    elif p is not None:
        unknown = f"Global p = {p:.2g}, but what that shows depends on the null. Add perm-diffnet's results."
        part.answer(QUESTION, "These results cannot tell.", "neutral", [unknown])
    elif not draft.findings.find(GlassoFitResult):
        part.answer(QUESTION, "Not tested.", "neutral", [NOT_TESTED])


def _against_own(
    result: ActivityScoreResult, expression: DeTestResult | None, draft: Draft
) -> tuple[Figure, str]:
    table = result.table
    figure = feature_points(
        table[["z", "activity_score"]].to_numpy(),
        own_evidence(expression, table),
        [draft.names.short[feature] for feature in table.feature[:NAMED_POINTS]],
        xlabel="Own evidence, |z|",
        ylabel="Activity score",
    )
    figure.axes[0].plot([0, table.z.max()], [0, table.z.max()], color=GREY, lw=0.8, ls="--")
    return figure, (
        "A feature on the dashed line has only its own evidence; its height above the line comes from its "
        "neighbours. Those at the upper left would be missed by their p-values. |z| = 1.96 is p = 0.05."
    )


def _overlap(result: ActivityScoreResult) -> tuple[Figure, str]:
    diagrams = {f"Top {result.top} of each ranking": result.overlaps}
    if result.replicated_overlaps is not None:
        diagrams["Those that replicated in the test cohort"] = result.replicated_overlaps
    figure, grid = panels(2.9 * len(diagrams), 2.8, len(diagrams))
    for axes, (title, counts) in zip(grid, diagrams.items(), strict=True):
        for centre, place, label, colour in _CIRCLES.values():
            axes.add_patch(Circle(centre, 1, fc=(colour, 0.16), ec=colour, lw=1))
            axes.text(*place, label, ha="center", va="center")
        for region, place in _REGIONS.items():
            axes.text(*place, f"{counts.get(region, 0):,}", ha="center", va="center", size=10)
        axes.set(xlim=(-1.8, 1.8), ylim=(-1.75, 1.95), aspect="equal")
        axes.set_title(title, loc="center", weight="bold", size=8)
        axes.set_axis_off()
    return (
        figure,
        f"How many features the three rankings share among their top {result.top}. Areas are not to scale.",
    )
