"""Rewired features in the report, by any measure, beside their shifts in level."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from netmarker.indeed.activity import CLASSES, SHIFTED_Q, classes, own_z
from netmarker.report.content import Tone
from netmarker.report.figures.distributions import NAMED_POINTS, feature_points
from netmarker.report.palette import CASE, CONTROL_PALE, PALE, PURPLE
from netmarker.report.tables import TESTED
from netmarker.settings import SIGNIFICANT_Q
from netmarker.steps.activity_score import ActivityScoreResult
from netmarker.steps.circular import CIRCULAR
from netmarker.steps.de_test import DeTestResult
from netmarker.steps.draft import SHARE, Draft, with_share
from netmarker.steps.perm_diffnet import rewired_sentence

NAMED = 10
_METHODS = (
    "A feature's rewiring was the root of the sum of its squared differences with all other features. It was "
    "standardised by its own permutations, and q-values come from the permutations of all features together."
)
_COLOURS = dict(zip(CLASSES, (PALE, CONTROL_PALE, CASE, PURPLE), strict=True))
_KEY = dict(zip(CLASSES, ("Neither", "Shifted only", "Rewired only", "Both"), strict=True))


@dataclass(frozen=True, eq=False)
class Rewiring:
    """``name`` is the table's. ``label`` names the measure, and ``meaning`` explains it."""

    name: str
    table: pd.DataFrame
    label: str
    meaning: str
    circular: bool


def show_rewired(found: Rewiring, draft: Draft, *more: str) -> None:
    part, table = draft.part("rewiring"), draft.with_shares(_classed(found, draft), f"{found.name}_share")
    rewired = table[table.q_value <= SIGNIFICANT_Q]
    lines, named, lead = [rewired_sentence(len(rewired), len(table), found.label)], rewired, ""
    if "class" in table and len(rewired):
        only = rewired[rewired["class"] == "rewired"]
        named, lead = (
            (only, "Rewired, but not shifted: ") if len(only) else (rewired, "Rewired and shifted: ")
        )
        lines.append(
            f"Testing one feature at a time misses {len(only):,} of them, as their levels were not shown to "
            "shift."
        )
    names = ", ".join(with_share(draft.names.full[row.feature], row) for row in named[:NAMED].itertuples())
    names += f" and {len(named) - NAMED:,} more" if len(named) > NAMED else ""
    lines += [*more, found.meaning, *([CIRCULAR] if found.circular else [])]
    if "stability" in table and names:
        lines.append("Beside each is the share of subsamples in which it has p ≤ 0.05.")
    tone: Tone = "neutral" if found.circular else "yes" if names else "no"
    part.answer(f"Which features are rewired, by {found.label}?", lead + names or "None.", tone, lines)
    if "shift_z" in table and len(rewired):
        title = f"Shift against rewiring, by {found.label}"
        part.plot(f"shift-{found.name}", title, _shift_against_rewiring, table, named, found.label, draft)
    headings = {"feature": "Feature", "class": "Class", "rewiring": "Rewiring", "z": "z", **TESTED}
    caption = (
        f"Rewiring is the root of the sum of a feature's squared changes in {found.label}, and z sets it "
        f"against the feature's own permutations. A feature is rewired at q ≤ {SIGNIFICANT_Q}, and shifted "
        f"if its own level has q ≤ {SHIFTED_Q}."
    )
    headings |= {"apart": "Stands apart", **SHARE, "partners": "Most changed partners"}
    part.table(found.name, f"Features by rewiring of {found.label}", caption, table, headings)
    draft.methods.setdefault("rewiring", [_METHODS])


def _classed(found: Rewiring, draft: Draft) -> pd.DataFrame:
    """With each feature's class and own evidence, as far as the report has them."""
    table = found.table
    if expression := draft.findings.find(DeTestResult):
        own = expression.table.set_index("feature").reindex(table.feature).set_axis(table.index)
        return table.assign(
            **{"class": classes(own.q_value <= SHIFTED_Q, table.q_value), "shift_z": own_z(own.p_value)}
        )
    ranking = draft.findings.find(ActivityScoreResult)
    if ranking and "class" in ranking.table:
        own = ranking.table.set_index("feature").reindex(table.feature).set_axis(table.index)
        if own["class"].notna().all():
            shifted = own["class"].isin(["shifted", "both"])
            return table.assign(**{"class": classes(shifted, table.q_value), "shift_z": own.z})
    return table


def _shift_against_rewiring(
    table: pd.DataFrame, first: pd.DataFrame, label: str, draft: Draft
) -> tuple[Figure, str]:
    rewired = table.index[table.q_value <= SIGNIFICANT_Q]
    named = list(dict.fromkeys([*first.index[: NAMED_POINTS - 4], *rewired[:NAMED_POINTS]]))[:NAMED_POINTS]
    table = pd.concat([table.loc[named], table.drop(index=named)])
    counts = table["class"].value_counts()
    figure = feature_points(
        np.column_stack([table.shift_z, table.z]),
        (
            table["class"].map(_COLOURS),
            {_COLOURS[each]: f"{_KEY[each]} ({counts[each]:,})" for each in CLASSES if each in counts},
        ),
        [draft.names.short[feature] for feature in table.feature[: len(named)]],
        xlabel="Shift in level, |z|",
        ylabel=f"Rewiring of {label}, z",
    )
    return figure, (
        "Features on the right differ in level, and those at the top in how they relate to the others. "
        "Testing one feature at a time misses those at the upper left."
    )
