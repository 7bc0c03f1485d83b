"""study-qc in the report."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from netmarker.quality.confounding import ALARM_P, ALARM_STRENGTH
from netmarker.report.figures.canvas import FULL_WIDTH, dot, panels
from netmarker.report.names import shortened
from netmarker.report.palette import GROUPS, INK
from netmarker.steps.draft import Draft
from netmarker.steps.study_qc import ALL_CLEAR, QcResult

_VECTOR_POINTS = 2000
# The same colours in another order, so that a batch is not taken for a group.
_OTHER_COLOURS = (*GROUPS[2:-1], *GROUPS[:2], GROUPS[-1])


def describe(result: QcResult, draft: Draft) -> None:
    # Each chain looks at the study, and one look is enough for a report on both.
    if draft.findings.find(QcResult) is not result:
        return
    part, samples, count = draft.part("quality"), result.sample_table, len(result.alarms)
    verdict = f"{count} thing{'s' if count > 1 else ''} to check first." if count else "Nothing was found."
    part.answer(
        "Is anything amiss in the study?", verdict, "no" if count else "yes", result.alarms or [ALL_CLEAR]
    )
    used = samples[samples.flag != "empty"]
    part.plot("study-components", "The samples at a glance", _components, result, used)
    measures = {"Depth": used.depth, "Share of features detected": 1 - used.missing - used.zeros}
    if varying := {title: values for title, values in measures.items() if values.max() > 1.1 * values.min()}:
        part.plot("study-depth", "How much was measured", _depth, result, used, varying)
    part.table(
        "confounding",
        "What else is associated with the outcome",
        "Strength runs from 0, no relation to the outcome, to 1, the same thing. 'Explains' is the column's "
        f"share of the features' variance, beyond the outcome. An alarm needs a strength of {ALARM_STRENGTH} "
        f"and an adjusted p-value of at most {ALARM_P}.",
        result.column_table,
        {
            "column": "Column",
            "source": "From the",
            "samples": "Samples",
            "strength": "Strength",
            "p_adjusted": "Adjusted p",
            "explained": "Explains",
            "adjusted": "Adjusted for",
            "alarm": "Alarm",
        },
    )
    headings = {
        "sample": "Sample",
        "group": "Group",
        "flag": "Flag",
        "duplicate_of": "Copy of",
        "depth": "Depth",
    }
    headings |= {"missing": "Missing", "zeros": "Zeros", "distance": "Distance"}
    caption = "Distance is from the middle of the sample's group, with 1 for a typical sample."
    part.table("sample-qc", "Flagged samples", caption, samples[samples.flag != "ok"], headings)
    draft.explain(
        "preparation",
        "The samples were checked for outliers, duplicates and failures, and each column of the sample sheet "
        "for confounding with the outcome.",
    )


def _groups(result: QcResult) -> list[str]:
    return list(result.study.groups or ("event", "censored"))


def _components(result: QcResult, samples: pd.DataFrame) -> tuple[Figure, str]:
    colourings = {"By outcome": (samples.group, _groups(result))}
    if result.shown_column:
        levels = samples.batch.fillna("not given")
        colourings[f"By the column '{shortened(result.shown_column)}'"] = (
            levels,
            list(levels.value_counts().sort_index().sort_values(ascending=False, kind="stable").index),
        )
    figure, both = panels(FULL_WIDTH if len(colourings) > 1 else 4.0, 3.5, len(colourings))
    flagged = samples[samples.flag != "ok"]
    for axes, (title, (levels, order)) in zip(both, colourings.items(), strict=True):
        _points(axes, samples, levels, order, GROUPS if axes is both[0] else _OTHER_COLOURS)
        axes.plot(flagged.pc1, flagged.pc2, "o", ms=8, mfc="none", mec=INK, mew=0.7)
        first, second = (
            f"Component {i + 1} ({share:.0%})" for i, share in enumerate(result.component_shares)
        )
        axes.set(title=title, xlabel=first, ylabel=second)
    caption = "The first two principal components of the standardised values, before any adjustment."
    return figure, caption + (" Flagged samples are ringed." if len(flagged) else "")


def _points(
    axes: Axes, samples: pd.DataFrame, levels: pd.Series, order: list[str], palette: Sequence[str]
) -> None:
    """The commonest levels have a colour each, and the rest share the last."""
    named = order if len(order) <= len(palette) else order[: len(palette) - 1]
    colours = levels.map(dict(zip(named, palette, strict=False))).fillna(palette[-1])
    many = len(samples) > _VECTOR_POINTS
    axes.scatter(
        samples.pc1, samples.pc2, s=3 if many else 12, c=list(colours), lw=0, alpha=0.8, rasterized=many
    )
    labels = [shortened(level, 16) for level in named] + ["others"] * (len(named) < len(order))
    marks = [dot(colour, size=5) for colour in palette[: len(labels)]]
    axes.legend(marks, labels, loc="upper center", bbox_to_anchor=(0.5, -0.18), ncols=3, columnspacing=0.8)


def _depth(result: QcResult, samples: pd.DataFrame, measures: dict[str, pd.Series]) -> tuple[Figure, str]:
    groups = _groups(result)
    figure, both = panels(FULL_WIDTH, 0.9 + 0.35 * len(groups), len(measures), sharey=True)
    for axes, (title, values) in zip(both, measures.items(), strict=True):
        for row, name in enumerate(groups):
            own = values[samples.group == name]
            offsets, colour = (np.arange(len(own)) % 9 - 4) * 0.06, GROUPS[row % len(GROUPS)]
            axes.plot(
                own, row + offsets, "o", ms=2.5, mew=0, color=colour, alpha=0.6, rasterized=len(own) > 500
            )
            axes.plot([own.median()] * 2, [row - 0.35, row + 0.35], color=INK)
        axes.set_yticks(range(len(groups)), [shortened(name, 20) for name in groups])
        axes.set(xlabel=title, ylim=(len(groups) - 0.4, -0.6))
    return (
        figure,
        "Each sample as it was read, with a bar at its group's median. Depth is the sum of its values.",
    )
