"""cohort-meta in the report."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from netmarker.report.content import Part
from netmarker.report.figures.canvas import FULL_WIDTH, panels
from netmarker.report.names import shortened
from netmarker.report.palette import CASE, CONTROL, GREY
from netmarker.report.tables import PAIR, TESTED
from netmarker.settings import Pooling
from netmarker.steps.cohort_meta import FEATURE_Q, MetaResult, significant
from netmarker.steps.draft import Draft
from netmarker.validation.concordance import Z_95

NAMED, FORESTS = 8, 12
_COUNTS = {"cohorts": "Cohorts", "supporting": "With p < 0.05"}
_SOME = "One cohort alone can make this significant, so see how many have p < 0.05 themselves."


def describe(result: MetaResult, draft: Draft) -> None:
    part, findings, names = draft.part("all-cohorts"), result.findings, draft.names.full
    draft.cohorts += [(name, str(size)) for name, size in result.cohorts.items()]
    if "features" in findings:
        found, lines = significant(result.features, FEATURE_Q), [findings["features"]]
        if varied := (found.i2 > 50).sum():
            lines.append(
                f"In {varied:,} of them, over half of the variation in effect lies between the cohorts."
            )
        _answer(
            part, "Which features differ across the cohorts?", [names[each] for each in found.feature], lines
        )
        if len(result.effects):
            part.plot("forest", "The leading features in each cohort", _forests, result, draft)
        headings = {
            "feature": "Feature",
            "effect": "Effect",
            "low": "From",
            "high": "To",
            **TESTED,
            "i2": "I², %",
        }
        caption = f"The effect ({_effect(result)}) with its 95% interval. I² is the share between cohorts."
        part.table("meta-features", "Features over all cohorts", caption, result.features, headings | _COUNTS)
    if "edges" in findings:
        found = significant(result.pairs)
        pairs = [f"{names[a]} × {names[b]}" for a, b in zip(found.feature_a, found.feature_b, strict=True)]
        _answer(part, "Which edges changed across the cohorts?", pairs, [findings["edges"]])
        headings = {**PAIR, "delta": "Mean difference", **TESTED, **_COUNTS}
        part.table(
            "meta-edges",
            "Edges over all cohorts",
            "The cohorts count by their sizes.",
            result.pairs,
            headings,
        )
    if len(result.rewiring):
        found = significant(result.rewiring).sort_values("p_value", kind="stable")
        lines = [findings[test] for test in result.rewiring.test.unique()]
        _answer(part, "Which features are rewired?", [names[each] for each in found.feature.unique()], lines)
        headings = {"feature": "Feature", "test": "Test", **TESTED, **_COUNTS}
        part.table("meta-rewiring", "Rewired features over all cohorts", _SOME, result.rewiring, headings)
    if "sets" in findings:
        _answer(
            part,
            "Which sets are rewired?",
            list(significant(result.sets).set),
            [findings["sets"]],
            3,
        )
        headings = {"set": "Set", **TESTED, "relative_q_value": "Relative q", **_COUNTS}
        part.table("meta-sets", "Sets over all cohorts", _SOME, result.sets, headings)
    part.table("cohort-effects", "Each cohort's effects", "As they were pooled.", result.effects, {})
    methods = [f"The results of {len(result.cohorts)} cohorts were joined."]
    if len(result.effects):
        methods.append(
            f"Each feature's effect ({_effect(result)}) was pooled by a random-effects model, with the "
            "variance between cohorts by restricted maximum likelihood and a Wald interval."
        )
    if len(result.pairs):
        methods.append(
            "An edge's p-values were combined by Stouffer's method, weighted by the cohorts' sizes, or by "
            "Fisher's where a change has no sign."
        )
    if len(result.rewiring) or len(result.sets):
        methods.append("The p-values of rewired features and of sets were combined by Fisher's method.")
    draft.explain("meta", *methods)


def _answer(part: Part, question: str, names: list[str], lines: list[str], most: int = NAMED) -> None:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    part.answer(question, "; ".join(names[:most]) + more or "None.", "yes" if names else "no", lines)


def _effect(result: MetaResult) -> str:
    standardised = result.used(Pooling).effect == "standardised"
    if result.test in ("cox", "logistic"):
        return (
            f"log {'hazard' if result.test == 'cox' else 'odds'} ratio per {'SD' if standardised else 'unit'}"
        )
    what = (
        f"slope per unit of {along}"
        if (along := result.settings.get("along"))
        else " minus ".join(result.groups)
    )
    return f"{what}, in standard deviations" if standardised else what


def _forests(result: MetaResult, draft: Draft) -> tuple[Figure, str]:
    cohorts = result.joined["de-test"]
    height = 0.65 + 0.14 * (len(cohorts) + 1)
    features = result.features[: min(FORESTS, 3 * max(int(7 / height), 1))]
    columns = min(3, len(features))
    rows = -(-len(features) // columns)
    figure, grid = panels(FULL_WIDTH, height * rows + 0.3, columns, rows, sharey=True)
    for axes in grid[len(features) :]:
        axes.remove()
    for axes, pooled in zip(grid, features.itertuples(), strict=False):
        own = result.effects[result.effects.feature == pooled.feature]
        places, margin = pd.Index(cohorts).get_indexer(own.cohort), Z_95 * own.standard_error
        weights, last = 1 / (own.standard_error**2 + pooled.tau2), len(cohorts) + 0.2
        axes.axvline(0, color=GREY, lw=0.7)
        axes.hlines(places, own.effect - margin, own.effect + margin, color=CONTROL, lw=1)
        axes.scatter(
            own.effect, places, s=4 + 22 * weights / weights.max(), marker="s", color=CONTROL, linewidths=0
        )
        axes.fill(
            [pooled.low, pooled.effect, pooled.high, pooled.effect],
            last + np.array([0, -0.35, 0, 0.35]),
            color=CASE,
        )
        spread = "" if np.isnan(pooled.i2) else f", I² {pooled.i2:.0f}%"
        axes.set_title(
            f"{shortened(draft.names.short[pooled.feature], 34)}\nq = {pooled.q_value:.2g}{spread}", size=7
        )
        axes.set_yticks(
            [*range(len(cohorts)), last], [*(shortened(each, 22) for each in cohorts), "Pooled"], size=6.5
        )
        axes.set_ylim(last + 0.7, -0.7)
        axes.xaxis.set_major_locator(MaxNLocator(4))
    figure.supxlabel(f"Effect ({shortened(_effect(result), 90)})", size=8)
    return figure, (
        "Each cohort's effect with its 95% interval, and a square that grows with its weight. The diamond "
        "spans the pooled effect's interval."
    )
