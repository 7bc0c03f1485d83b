"""set-diffnet in the report."""

import textwrap

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from netmarker.errors import counted
from netmarker.indeed.networks import value_columns
from netmarker.report import references
from netmarker.report.content import Part, Tone
from netmarker.report.figures.canvas import FULL_WIDTH, dot, key_below, panels
from netmarker.report.figures.rings import side_by_side
from netmarker.report.names import Names, shortened
from netmarker.report.palette import CASE, CASE_PALE, GREY, INK, PALE
from netmarker.report.tables import TESTED
from netmarker.rewiring.sets import RANDOM_PERMUTATIONS
from netmarker.rewiring.similar import SHARED
from netmarker.settings import SIGNIFICANT_Q, Sets
from netmarker.steps.circular import CIRCULAR
from netmarker.steps.draft import SHARE, Draft, with_share
from netmarker.steps.set_diffnet import NO_MODULES, SetsResult, distinct_sets

NAMED, PLOTTED = 3, 15
_MEANINGS = {
    "set": "Each set has networks of its own.",
    "regulator": "A regulator is rewired if its ties to its targets changed.",
    "module": "A module is a group of features that are tied together in all the samples.",
}
_HEADINGS = {
    "size": "Size",
    "z": "z",
    "q_value": "q",
    "relative_q_value": "Relative q",
    "partial_q_value": "Partial q",
    "plain_q_value": "Plain q",
    "shift": "Shift",
    "shift_q_value": "Shift q",
    "apart": "Stands apart",
    **SHARE,
    "leading": "Leading features",
}
_CAPTION = (
    "z and q test partial and plain correlations together against permutations, and the relative q against "
    "random features too. The shift is the difference in mean level, in standard deviations."
)


def describe(result: SetsResult, draft: Draft) -> None:
    part = draft.part("sets")
    if not result.counts:
        part.notes.append(f"{NO_MODULES} To test known sets, give --sets or --regulators.")
        return
    for kind, table in result.table.groupby("kind", sort=False):
        _show_kind(result, kind, table, part, draft)
    headings = {
        "set": "Set",
        "kind": "Kind",
        "size": "Size",
        "q_value": "q",
        "relative_q_value": "Relative q",
    }
    grouped = (result.table.set != result.table.represented_by).any()
    headings = headings | {"represented_by": "Represented by"} if grouped else {}
    part.table(
        "all-sets",
        "Every set",
        "This includes sets that are nearly the same as a better one.",
        result.table,
        headings,
    )
    _explain(result, draft)
    if result.recurrence:
        again = draft.part("recurrence", supporting=True)
        if not any(getattr(step, "recurrence", None) for step in draft.findings.steps if step is not result):
            again.answer(
                "Are the same sets rewired in the test cohort?",
                result.recurrence[0],
                "neutral",
                result.recurrence[1:],
            )
        headings = {"set": "Set", "expected_z": "z in the first cohort", "z": "z in the second", **TESTED}
        caption = "A set can be rewired in both cohorts without being rewired in the same way."
        again.table("set-replication", "The rewired sets in the test cohort", caption, result.again, headings)
        draft.explain(
            "sets", "The rewired sets were tested again in the test cohort, with q-values among themselves."
        )


def _show_kind(result: SetsResult, kind: str, table: pd.DataFrame, part: Part, draft: Draft) -> None:
    distinct, counts, title = (
        draft.with_shares(distinct_sets(table)),
        result.counts[kind],
        f"{kind.capitalize()}s",
    )
    rewired = distinct[distinct.q_value <= SIGNIFICANT_Q]
    lines = [*result.findings(kind), _MEANINGS[kind], *([CIRCULAR] if result.circular else [])]
    if "stability" in distinct and len(rewired):
        lines.append("Beside each is the share of subsamples in which it has p ≤ 0.05.")
    relative = rewired[rewired.relative_q_value <= SIGNIFICANT_Q]
    if len(relative):
        verdict = f"More than random features: {_listed(relative, draft.names)}"
    elif counts.rewired > counts.tested / 2 and counts.tested > NAMED:
        verdict = "Most are, but none was shown to stand out from random features."
    else:
        verdict = _listed(rewired, draft.names) or "None."
    tone: Tone = "neutral" if result.circular else "yes" if counts.rewired else "no"
    part.answer(f"Which {kind}s are rewired?", verdict, tone, lines)
    part.plot(f"{kind}-ranking", f"{title} by rewiring", _ranking, distinct[:PLOTTED], draft.names)
    if len(rewired):
        first = rewired.iloc[0]
        edges = result.networks[(result.networks.set == first.set) & (result.networks.kind == kind)]
        heading = f"The networks of {shortened(first.set, 90)}"
        part.plot(f"{kind}-networks", heading, draw_set, result, first, edges, draft.names)
    headings, caption = {"set": kind.capitalize(), **_HEADINGS}, _CAPTION
    if len(distinct) < len(table):
        similar = table[table.set != table.represented_by].groupby("represented_by").set.agg("; ".join)
        distinct = distinct.assign(similar=distinct.set.map(similar).fillna(""))
        headings |= {"similar": "Stands for"}
        caption += f" A set stands for later ones with which it shares {SHARED:.0%} of their joint members."
    part.table(
        f"{kind}s",
        f"{title}, the most rewired for their size first",
        caption,
        distinct.drop(columns="members"),
        headings,
    )


def _name(row: pd.Series, names: Names) -> str:
    """A module's number says nothing, so its leading features follow."""
    leading = ", ".join(names.short[feature] for feature in row.leading[:3])
    return f"{row.set} ({leading})" if row.kind == "module" and leading else str(row.set)


def _listed(rows: pd.DataFrame, names: Names) -> str:
    more = f" and {len(rows) - NAMED:,} more" if len(rows) > NAMED else ""
    return "; ".join(with_share(_name(row, names), row) for _, row in rows[:NAMED].iterrows()) + more


def _ranking(rows: pd.DataFrame, names: Names) -> tuple[Figure, str]:
    figure, grid = panels(FULL_WIDTH, 1.0 + 0.27 * len(rows), 3)
    places = np.arange(len(rows))
    columns = {
        "z": ("q_value", "z, against\npermutations"),
        "relative_z": ("relative_q_value", "z, against\nrandom features"),
        "shift": ("shift_q_value", "Shift in level,\nstandard deviations"),
    }
    for axes, (column, (q, label)) in zip(grid, columns.items(), strict=True):
        colours = np.where(rows[q] <= SIGNIFICANT_Q, CASE, PALE)
        axes.axvline(0, color=GREY, lw=0.6)
        axes.hlines(
            places, 0, rows[column], color=np.where(rows[q] <= SIGNIFICANT_Q, CASE_PALE, GREY), lw=0.9
        )
        axes.scatter(rows[column], places, s=24, c=list(colours), edgecolors=INK, linewidths=0.4, zorder=3)
        axes.margins(x=0.1)
        axes.set(xlabel=label, ylim=(len(rows) - 0.4, -0.6), yticks=[])
    spaced = [shortened(_name(row, names).replace("_", " "), 76) for _, row in rows.iterrows()]
    labels = [textwrap.fill(f"{name} [{size}]", 48) for name, size in zip(spaced, rows["size"], strict=True)]
    grid[0].set_yticks(places, labels, size=6.5, linespacing=0.95)
    key_below(figure, [(dot(CASE), f"q ≤ {SIGNIFICANT_Q}"), (dot(PALE), "Not significant")])
    return figure, (
        "The first rows of the table, each with its size in brackets. Where the groups differ widely, nearly "
        "every large set has a high z against permutations, so the order goes by the test against random "
        "features."
    )


def draw_set(result: SetsResult, first: pd.Series, edges: pd.DataFrame, names: Names) -> tuple[Figure, str]:
    groups = value_columns(result.study.groups or ())
    hub = edges.feature_a.iloc[0] if first.kind == "regulator" else None
    figure, shown = side_by_side(edges, groups, first.leading, names, hub)
    return figure, (
        f"Each group's {first.measure} correlations, on one layout. {shown} The test is of the whole, so a "
        "single edge may differ by chance."
    )


def _explain(result: SetsResult, draft: Draft) -> None:
    limits, given = result.used(Sets), result.settings.get("lambdas")
    penalty = (
        " and ".join(f"{each:g}" for each in given) if given else "√(log p / n), for p features and n samples"
    )
    if "module" in result.counts:
        draft.explain(
            "sets",
            f"Modules were the communities ({draft.cite(references.LOUVAIN)}) of the network of all samples.",
        )
    draft.explain(
        "sets",
        f"For each set of {limits.min_size} to {limits.max_size} measured features, a graphical lasso "
        f"({draft.cite(references.GRAPHICAL_LASSO)}) was fitted in each group, with λ = {penalty}.",
        "Its squared differences in partial correlation, and those in Pearson correlation, were each summed"
        + (", for a regulator over the edges to its targets," if "regulator" in result.counts else "")
        + f" and compared with {counted(result.permutations, 'permutation')}. The test was of "
        "the larger z-score.",
        f"The ratio of each sum to its mean in the first {min(RANDOM_PERMUTATIONS, result.permutations)} "
        "permutations was compared with the same ratio in random sets of that size. The relative p-value is "
        "the larger of the two.",
        "A set's shift was tested on each sample's mean z-score over its features.",
    )
