"""de-test in the report, and the colours that other figures give a feature's own evidence."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from netmarker.report import references
from netmarker.report.figures.distributions import NAMED_POINTS, feature_points
from netmarker.report.names import shortened
from netmarker.report.palette import CASE, CASE_PALE, CONTROL, CONTROL_PALE, GREY, PALE, PURPLE
from netmarker.report.tables import TESTED
from netmarker.settings import Design, Expression
from netmarker.steps.activity_score import ActivityScoreResult
from netmarker.steps.de_test import CAUTIOUS, DeTestResult
from netmarker.steps.draft import Draft
from netmarker.steps.glasso_fit import NetworkResult

LEADING = 10
_DETECTION = {"detection_effect": "Detection effect", "detection_p_value": "Detection p"}
_TESTS = {
    "student": "Student's t-test",
    "welch": "Welch's t-test",
    "paired": "a paired t-test",
    "wilcoxon": "a Wilcoxon test",
    "anova": "analysis of variance",
    "linear": "a linear model",
    "logistic": "logistic regression",
    "cox": "Cox regression",
    "trend": "a linear trend",
}


def describe(result: DeTestResult, draft: Draft) -> None:
    part, table = draft.part("features", supporting=True), result.table
    draft.facts.append(("Features tested", f"{result.tested:,} of {result.feature_count:,}"))
    if not draft.findings.find(ActivityScoreResult):
        best = ", ".join(
            draft.names.full[feature] for feature in table.feature[: min(LEADING, result.significant)]
        )
        part.answer(
            "Which features stand out on their own?",
            best or "None.",
            "neutral" if best else "no",
            [result.finding],
        )
    if not (tested := table[np.isfinite(table.effect + table.p_value)]).empty:
        part.plot("volcano", "Each feature on its own", _volcano, result, tested, draft)
    caption = f"Effect: {_effect_meaning(result)}. The q-value allows for testing many features."
    headings = {"feature": "Feature", "effect": "Effect", "statistic": "Statistic", **TESTED, **_DETECTION}
    headings |= {"apart": "Stands apart"} | {
        name: f"Mean in {name[5:]}" for name in table if name.startswith("mean_")
    }
    part.table("de", "Each feature on its own", caption, table, headings)

    test = (CAUTIOUS if result.cautious else _TESTS).get(result.test, result.test)
    draft.explain(
        "indeed",
        f"Each feature was tested on its own by {test}, and q-values control the false discovery rate "
        f"({draft.cite(references.FALSE_DISCOVERY)}).",
    )
    if "detection_p_value" in table:
        draft.explain(
            "indeed", "Features with missing values were also tested on whether they were detected."
        )
    networks, count = draft.findings.find(NetworkResult), result.selected_count
    if (
        networks
        and result.test == "cox"
        and count < len(table)
        and set(networks.features) <= set(result.selected)
    ):
        draft.explain("indeed", f"The {count:,} with the smallest p-values went on to the networks.")


def _undirected(result: DeTestResult) -> bool:
    """Whether all levels were compared, so that effects have no sign."""
    design = result.used(Design)
    return result.test == "anova" and not (design.case or design.horizon)


def _effect_meaning(result: DeTestResult) -> str:
    if _undirected(result):
        return "range of the groups' means"
    if result.test in ("cox", "logistic"):
        return f"log {'hazard' if result.test == 'cox' else 'odds'} ratio per unit"
    if result.test == "trend":
        return f"slope per unit of {result.used(Design).exposure}"
    return " minus ".join(result.study.groups or ())


def own_evidence(result: DeTestResult | None, table: pd.DataFrame) -> tuple[pd.Series, dict[str, str]]:
    """A colour for each row's significance and direction, and what each colour means."""
    strong, strict, effect = table.p_value < 0.001, "p < 0.001", table.effect
    up, down = "Positive effect", "Negative effect"
    if result:
        limit, groups = result.used(Expression).max_q, list(result.study.groups or ())
        strong = table.feature.map(result.table.set_index("feature").q_value) <= limit
        strict = f"q ≤ {limit:g}"
        effect = effect * 0 if _undirected(result) else effect
        if result.test == "cox":
            up, down = "Raises risk", "Lowers risk"
        elif len(groups) == 2:
            up, down = (f"{word} in {shortened(groups[0], 18)}" for word in ("Higher", "Lower"))
    weak, rises, falls = table.p_value < 0.05, effect > 0, effect < 0
    kinds = {
        CASE: (strong & rises, f"{up}, {strict}"),
        CASE_PALE: (weak & rises, f"{up}, p < 0.05"),
        CONTROL: (strong & falls, f"{down}, {strict}"),
        CONTROL_PALE: (weak & falls, f"{down}, p < 0.05"),
        PURPLE: (strong & _undirected(result) if result else strong & False, f"Differs, {strict}"),
        GREY: (weak, "p < 0.05"),
    }
    colours = pd.Series(np.select([mask for mask, _ in kinds.values()], list(kinds), PALE), table.index)
    key = {colour: meaning for colour, (_, meaning) in kinds.items()} | {PALE: "Not significant on its own"}
    return colours, {colour: meaning for colour, meaning in key.items() if (colours == colour).any()}


def _volcano(result: DeTestResult, table: pd.DataFrame, draft: Draft) -> tuple[Figure, str]:
    height = -np.log10(table.p_value.clip(lower=np.finfo(float).tiny))
    figure = feature_points(
        np.column_stack([table.effect, height]),
        own_evidence(result, table),
        [draft.names.short[feature] for feature in table.feature[:NAMED_POINTS]],
        xlabel=f"Effect ({shortened(_effect_meaning(result), 70)})",
        ylabel="−log₁₀ p",
    )
    return (
        figure,
        "Each feature's effect and p-value, with no regard to the network. The smallest p-values are named.",
    )
