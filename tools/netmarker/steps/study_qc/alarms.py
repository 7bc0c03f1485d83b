"""What threatens a result, in words, each with the way to deal with it."""

import pandas as pd

from netmarker.errors import counted, listing
from netmarker.quality.confounding import LIKE_BATCH
from netmarker.settings import Design, Recipe

_WHOLLY = 0.99


def column_alarms(columns: pd.DataFrame, middles: pd.DataFrame, recipe: Recipe, design: Design) -> list[str]:
    """``middles`` has each group's usual depth and share of detected features."""
    outcome = "survival" if design.time and not design.case else design.exposure or "the groups"
    raised, alarms = columns[columns.alarm], []
    sheet = raised[raised.source == "sheet"]
    if whole := list(sheet.column[sheet.strength >= _WHOLLY]):
        alarms.append(
            f"{_subject(whole)} cannot be told apart from {outcome}. That is harmless in a column that "
            "defines the outcome. If it is a batch or a site, any finding may be due to it, and no "
            "adjustment can correct that."
        )
    partly = sheet[sheet.strength < _WHOLLY]
    if names := list(partly.column):
        # Only one column can be the batch, and a batch may not predict, as a covariate may.
        batch = [name for name in names if LIKE_BATCH.search(name) and not design.batch]
        batch = [name for name in batch if name in set(partly.column[partly.kind == "levels"])][:1]
        others = [*design.covariates, *(name for name in names[:5] if name not in batch)]
        options = [f"--batch {name}" for name in batch]
        options += [f"--covariates {','.join(others)}"] if len(names) > len(batch) else []
        strengths = ", ".join(f"{each:.2f}" for each in partly.strength[:5])
        alarms.append(
            f"{_subject(names)} {'is' if len(names) == 1 else 'are'} associated with {outcome} (strength "
            f"{strengths}), and may explain what is found. Adjust with {' and '.join(options)}, but not for "
            "a column that is itself a result of the disease."
        )
    for name in raised.column[raised.source == "matrix"]:
        form = (
            "{:,.0f}"
            if name == "depth" and middles.depth.min() >= 100
            else "{:.3g}"
            if name == "depth"
            else "{:.0%}"
        )
        usual = ", ".join(f"{form.format(value)} in {level}" for level, value in middles[name][:6].items())
        evened = recipe.normalise or recipe.transform in ("clr", "log-cpm")
        if name == "detected":
            what, advice = (
                "The share of features detected",
                "--min-prevalence leaves out those that are often absent.",
            )
        elif evened:
            what, advice = (
                "Depth",
                "Deeper samples show more rare features, which --min-prevalence leaves out.",
            )
        else:
            what, advice = "Depth", "--normalise evens it out."
        alarms.append(f"{what} is associated with {outcome}: {usual}. {advice}")
    return alarms


def _subject(names: list[str]) -> str:
    return f"The column{'s' if len(names) > 1 else ''} {listing(names)}"


def sample_alarms(samples: pd.DataFrame) -> list[str]:
    ids, alarms = samples["sample"], []
    if len(failed := ids[samples.flag == "failed"]):
        alarms.append(
            f"{counted(len(failed), 'sample')} may have failed, with far less depth or far fewer features "
            f"than the rest: {listing(failed)}. To leave one out, delete its row from the sample sheet."
        )
    copies = samples[samples.flag == "duplicate"]
    if pairs := sorted(
        {tuple(sorted(pair)) for pair in zip(copies["sample"], copies.duplicate_of, strict=True)}
    ):
        named = "; ".join(f"'{first}' and '{second}'" for first, second in pairs[:3])
        alarms.append(
            f"{counted(len(pairs), 'pair')} of samples may be duplicates: "
            f"{named}{'; and more' * (len(pairs) > 3)}. Copies make p-values too small. Delete one of each "
            "from the sample sheet, or name their subject with --pair."
        )
    if len(outlying := ids[samples.flag == "outlier"]):
        alarms.append(
            f"{counted(len(outlying), 'sample')} {'lies' if len(outlying) == 1 else 'lie'} far from the rest "
            f"of the group: {listing(outlying)}. "
            "--transform rank-normal limits an outlier's weight. Delete it from the sample sheet only if it "
            "is faulty."
        )
    return alarms
