"""glasso-fit in the report, and the methods text of any step that fits networks."""

from matplotlib.figure import Figure

from netmarker.errors import counted
from netmarker.report import references
from netmarker.report.figures.canvas import FULL_WIDTH, key_below, panels, penalty_axis, stroke
from netmarker.report.names import shortened
from netmarker.report.palette import CASE, CONTROL, GREY
from netmarker.rules import ASSOCIATIONS
from netmarker.settings import Design, Penalty, Permutation
from netmarker.steps.activity_score import ActivityScoreResult
from netmarker.steps.draft import Draft
from netmarker.steps.glasso_fit import GlassoFitResult, NetworkResult
from netmarker.steps.perm_diffnet import PermDiffnetResult

QUESTION = "Do the networks differ between the groups?"
NOT_TESTED = "perm-diffnet makes that test."


def describe(result: GlassoFitResult, draft: Draft) -> None:
    part, ranking = draft.part("network", supporting=True), draft.findings.find(ActivityScoreResult)
    if not draft.findings.find(PermDiffnetResult) and not (ranking and ranking.global_p is not None):
        part.answer(QUESTION, "Not tested.", "neutral", [result.finding, NOT_TESTED])
    explain_networks(result, draft)
    if result.own_lambdas:
        part.plot("network-penalty", "Choosing the networks' penalty", _penalty_curves, result)
        settings = result.used(Penalty)
        errors = "" if settings.as_published else ", with errors from paired differences"
        shared = "" if settings.separate_lambdas else "the geometric mean of "
        draft.explain(
            "indeed",
            f"The penalty is {shared}the groups' own choices by five-fold cross-validation and the "
            f"one-standard-error rule{errors}.",
        )


def explain_networks(result: NetworkResult, draft: Draft) -> None:
    draft.facts.append(("Features in the networks", f"{len(result.features):,}"))
    statistic, lambdas = ASSOCIATIONS[result.used(Permutation).association], result.lambdas
    penalty = " and ".join(f"{value:g} for {level}" for level, value in lambdas.items())
    if len(set(lambdas.values())) == 1:
        penalty = f"{next(iter(lambdas.values())):g}"
    features = counted(len(result.features), "feature")
    glasso = statistic.sparse and draft.cite(references.GRAPHICAL_LASSO)
    draft.explain("indeed", statistic.methods.format(features=features, glasso=glasso, penalty=penalty))
    if result.used(Design).horizon is not None:
        sizes = " and ".join(f"{count:,} {level}" for level, count in (result.study.groups or {}).items())
        draft.explain("indeed", f"The groups had {sizes} samples.")
    if exposure := result.used(Design).exposure:
        draft.explain(
            "indeed",
            f"The groups were the samples above and below the median of {exposure}, each weighted by the "
            "distance of its rank from the middle. Trends in level and spread were first taken out, within "
            "bands of the exposure.",
        )
    if result.censored:
        draft.explain(
            "indeed", "Features with values tied at a floor were censored at one share in all groups."
        )


def _penalty_curves(result: GlassoFitResult) -> tuple[Figure, str]:
    curves = result.curves.groupby("group", sort=False)
    columns = min(len(curves), 2)
    rows = -(-len(curves) // columns)
    figure, grid = panels(FULL_WIDTH, 2.3 * rows + 0.3, columns, rows)
    for axes in grid[len(curves) :]:
        axes.remove()
    for axes, (level, curve) in zip(grid, curves, strict=False):
        axes.errorbar(
            curve["lambda"], curve.loss, curve.standard_error, fmt="o-", ms=2.5, lw=0.8, color=CONTROL
        )
        chosen, used = result.own_lambdas[level], result.lambdas[level]
        axes.axvline(chosen, color=GREY, ls=":")
        axes.axvline(used, color=CASE, ls="--")
        axes.set(title=f"{shortened(level, 18)}: chose {chosen:g}, used {used:g}", ylabel="Held-out loss")
        penalty_axis(axes)
    key_below(figure, [(stroke(GREY, ":"), "The group's own choice"), (stroke(CASE, "--"), "The λ used")])
    return figure, (
        "A larger λ gives fewer edges. Each group chooses the largest λ whose cross-validated loss is within "
        "one standard error (bars) of the least."
    )
