"""Judging predicted probabilities against known groups."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from netmarker.arrays import Bools, Floats
from netmarker.errors import InputError, counted, listing
from netmarker.settings import Design
from netmarker.study.columns import level_counts, place
from netmarker.study.design import Contrast, group_labels
from netmarker.validation.concordance import Truth, added_value, concordance
from netmarker.validation.preprocessor import NewSamples


@dataclass(frozen=True, eq=False)
class Evaluation:
    """A row for each predicted sample, and the test cohort's metrics if its outcomes are known.

    ``obstacle`` says why there are no metrics although some outcomes are known.
    """

    table: pd.DataFrame
    figures: dict[str, Any] | None
    obstacle: str | None = None

    @property
    def notes(self) -> list[str]:
        """Which samples have no prediction, for each reason."""
        refused = self.table.dropna(subset="reason").groupby("reason")["sample"]
        return [f"No prediction for {listing(ids, 3)}: {reason}." for reason, ids in refused]


def joined_rows(parts: list[pd.DataFrame]) -> pd.DataFrame:
    """The cohorts' rows. Only new samples have a reason for getting no prediction."""
    table = pd.concat(parts, ignore_index=True)
    return table if "reason" in table else table.assign(reason=None)


def called(predictions: pd.Series, cutoff: float, above: object, below: object) -> pd.Series:
    return predictions.gt(cutoff).map({True: above, False: below}).where(predictions.notna())


def _counts(is_case: Bools, probability: Floats) -> tuple[Floats, Floats, Floats]:
    """Falling thresholds from infinity, and the cases and the controls at or above each.

    Every curve follows from these counts. Importing scikit-learn for them would outlast a JDINAC fit.
    """
    negated, level = np.unique(-probability, return_inverse=True)
    cases, controls = (np.append(0, np.bincount(level, rows).cumsum()) for rows in (is_case, ~is_case))
    return np.append(np.inf, -negated), cases, controls


def youden_cutoff(is_case: Bools, probability: Floats) -> float:
    """The cut-off of greatest sensitivity plus specificity, midway between two samples' probabilities."""
    thresholds, cases, controls = _counts(is_case, probability)
    best = int(np.argmax(cases / cases[-1] - controls / controls[-1]))
    return float(thresholds[best : best + 2].mean()) if best else 0.5


def choose_cutoff(rule: str, contrast: Contrast, held_out: Floats) -> float:
    return youden_cutoff(contrast.is_case, held_out) if rule == "youden" else 0.5


def known_groups(new: NewSamples, design: Design) -> pd.Series:
    """The new samples' groups, missing where their sheet does not say."""
    sheet = new.everyone.samples
    if (design.group if design.horizon is None else design.time) not in sheet:
        return pd.Series(None, index=sheet.index, dtype=object)
    labels = group_labels(new.everyone, design)
    found, levels = set(labels.dropna()), {design.case, design.control}
    if found - levels and levels - found and len(labels) > 1:
        raise InputError(
            f"{place(new.everyone, design.group)}: its levels are {level_counts(labels)}, but the model "
            f"tells '{design.case}' from '{design.control}'. Spell them alike, or leave unknown groups empty."
        )
    return labels


def class_truth(new: NewSamples, design: Design) -> Truth:
    """The outcomes that may judge a classifier."""
    labels = known_groups(new, design)
    is_case = (labels == design.case).to_numpy()
    return new.truth(labels.isin([design.case, design.control]).to_numpy(), 1.0 - is_case, is_case)


def judge_classes(
    design: Design,
    cutoff: float,
    train: tuple[Contrast, Floats] | None,
    test: tuple[NewSamples, Floats] | None,
) -> Evaluation:
    """Tabulate each cohort's probabilities (NaN for none). Figures come from the test cohort alone."""
    parts, figures, obstacle = [], None, None
    if train:
        cohort, probability = train
        groups = np.array(cohort.levels, dtype=object)[cohort.group]
        cells = {"sample": cohort.study.sample_ids, "cohort": "train", "group": groups}
        parts.append(pd.DataFrame(cells | {"probability": probability}))
    if test:
        new, probability = test
        parts.append(new.table("probability", probability, group=known_groups(new, design)))
        truth = class_truth(new, design)
        if truth.comparable:
            figures = class_figures(truth, probability, cutoff)
            figures |= added_value(truth, probability, new.baseline, delong=True)
        elif truth.rows.any():
            sizes = f"{counted(truth.event.sum(), 'case')} and {counted((~truth.event).sum(), 'control')}"
            within = " in one batch" if truth.event.any() and not truth.event.all() else ""
            obstacle = f"it has {sizes}, so there is no comparable pair of a case and a control{within}"
    table = joined_rows(parts)
    table.insert(4, "predicted", called(table.probability, cutoff, design.case, design.control))
    return Evaluation(table, figures, obstacle)


def class_figures(truth: Truth, all_probabilities: Floats, cutoff: float) -> dict[str, Any]:
    auc, interval = concordance(truth, all_probabilities, delong=True)
    is_case, probability = truth.event, all_probabilities[truth.rows]
    right = (probability > cutoff) == is_case
    _, cases, controls = _counts(is_case, probability)
    recall, precision = cases / cases[-1], np.append(1, cases[1:] / (cases + controls)[1:])
    return {
        "cases": is_case.sum(),
        "controls": (~is_case).sum(),
        "auc": auc,
        "auc_interval": interval,
        "accuracy": right.mean(),
        "sensitivity": right[is_case].mean(),
        "specificity": right[~is_case].mean(),
        "average_precision": (np.diff(recall) * precision[1:]).sum(),
        "roc": {"false_positive_rate": controls / controls[-1], "true_positive_rate": recall},
        "precision_recall": {"recall": recall[::-1], "precision": precision[::-1]},
    }
