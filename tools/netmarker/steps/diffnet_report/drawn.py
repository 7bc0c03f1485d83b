"""The features, pairs and sets that --draw names, as figures of the report."""

from collections.abc import Sequence
from functools import partial
from itertools import combinations

import pandas as pd
from matplotlib.figure import Figure

from netmarker.errors import InputError, suggestion
from netmarker.indeed.networks import value_columns
from netmarker.report.figures import evidence
from netmarker.report.figures.rings import MOST_NODES, side_by_side
from netmarker.report.names import shortened
from netmarker.settings import Design, Kernel
from netmarker.steps.draft import Draft
from netmarker.steps.result import Result
from netmarker.steps.set_diffnet import SetsResult
from netmarker.steps.set_diffnet.section import draw_set
from netmarker.study.design import Contrast


def add_plots(wanted: Sequence[str], draft: Draft) -> None:
    """A name is taken for a feature, else for a set, and else for two features with a comma between them."""
    part, names, sets = draft.part("drawn"), draft.names.full, draft.findings.find(SetsResult)
    ids = {name: feature for feature, name in names.items()} | {feature: feature for feature in names}
    set_names = list(sets.table.set) if sets and sets.counts else []
    for number, text in enumerate(wanted, 1):
        halves = [(text[:at].strip(), text[at + 1 :].strip()) for at, mark in enumerate(text) if mark == ","]
        pairs = [(ids[a], ids[b]) for a, b in halves if a in ids and b in ids]
        plot = partial(part.plot, f"drawn-{number}")
        if text in ids:
            plot(shortened(names[ids[text]], 90), _feature, ids[text], draft)
        # A regulator has its feature's name, and gets both plots.
        if sets and text in set_names:
            row = sets.table.iloc[set_names.index(text)]
            part.plot(
                f"drawn-{number}{'-set' * (text in ids)}",
                f"The networks of {shortened(text, 90)}",
                _set,
                sets,
                row,
                draft,
            )
        elif pairs and text not in ids:
            plot(" and ".join(shortened(names[each], 45) for each in pairs[0]), _pair, *pairs[0], draft)
        elif text not in ids:
            unknown = next((half for pair in halves[:1] for half in pair if half not in ids), text)
            raise InputError(
                f"--draw: these results have no feature or set '{unknown}'. Give one name, or two features "
                f"with a comma between them.{suggestion('--draw', unknown, [*ids, *set_names])}"
            )


def _samples(features: list[str], draft: Draft) -> tuple[Result, Contrast]:
    if draft.samples is None or (step := draft.findings.with_samples) is None:
        raise InputError(
            "--draw needs the samples: give --matrix and --samples, and results that compare groups."
        )
    return step, draft.samples(step, features)


def _feature(feature: str, draft: Draft) -> tuple[Figure, str]:
    step, groups = _samples([feature], draft)
    exposure = step.used(Design).exposure
    figure = evidence.feature_by_group(groups, feature, draft.names, exposure)
    return figure, "Each training sample, as it was prepared." + (
        "" if exposure else " The bars are medians."
    )


def _pair(first: str, second: str, draft: Draft) -> tuple[Figure, str]:
    (step, groups), pair = (
        _samples([first, second], draft),
        pd.DataFrame({"feature_a": [first], "feature_b": [second]}),
    )
    overlay, caption = evidence.fitted_lines, "The lines are plain least-squares fits."
    if step.method == "JDINAC":
        overlay = partial(evidence.contours, step.used(Kernel).bandwidth)
        caption = "The contours enclose 50% and 85% of each group's density."
    figure, thinned = evidence.scatter_pairs(groups, pair, [""], draft.names, overlay)
    return figure, caption + thinned


def _set(sets: SetsResult, row: pd.Series, draft: Draft) -> tuple[Figure, str]:
    """Only the first sets' networks are stored. For any other, plain correlations are worked out here."""
    edges = sets.networks[(sets.networks.set == row.set) & (sets.networks.kind == row.kind)]
    if len(edges):
        return draw_set(sets, row, edges, draft.names)
    hub = [row.set] if row.kind == "regulator" and row.set in draft.names.full else []
    members = list(dict.fromkeys([*hub, *row.leading, *row.members]))[:MOST_NODES]
    groups = _samples(members, draft)[1]
    columns, values = (
        value_columns(groups.levels),
        pd.DataFrame(groups.study.values_of(members), columns=members),
    )
    edges = pd.DataFrame(combinations(members, 2), columns=["feature_a", "feature_b"])
    edges = edges[edges.feature_a == row.set] if hub else edges
    for column, rows in zip(columns.values(), groups.members, strict=True):
        matrix = values[rows].corr().fillna(0)
        edges = edges.assign(
            **{column: [matrix.at[a, b] for a, b in zip(edges.feature_a, edges.feature_b, strict=True)]}
        )
    figure, shown = side_by_side(edges, columns, row.leading, draft.names, *hub)
    return (
        figure,
        f"Each group's plain correlations among the set's first members, with no adjustment. {shown}",
    )
