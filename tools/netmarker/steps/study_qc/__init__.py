"""study-qc: the samples, the features and the sheet's columns, and what among them threatens a result."""

import numpy as np
import pandas as pd

from netmarker.arrays import Floats, Ints
from netmarker.errors import InputError
from netmarker.parallel import serial_blas
from netmarker.quality import samples as checks
from netmarker.quality.confounding import confounding, explained, outcome_terms
from netmarker.steps.call import Call
from netmarker.steps.inputs import Inputs
from netmarker.steps.result import Result, StudySize, TableFile
from netmarker.steps.study_qc.alarms import column_alarms, sample_alarms
from netmarker.study.design import Cohort, Contrast, FollowUp, contrast, follow_up

# Depth and detection raise an alarm only if the groups differ by at least this much.
LEAST_FOLD = {"depth": 1.3, "detected": 1.05}


class QcResult(Result):
    """``shown_column`` is the batch, or else the column of levels that matters most."""

    executable = "study-qc"
    study: StudySize
    alarms: list[str]
    component_shares: list[float]
    shown_column: str | None = None
    sample_table = TableFile("sample-qc.tsv")
    feature_table = TableFile("feature-qc.tsv")
    column_table = TableFile("confounding.tsv")

    def summary(self) -> list[str]:
        return [self.study.sentence, *([f"Alarm: {each}" for each in self.alarms] or [ALL_CLEAR])]


ALL_CLEAR = (
    "No sample is outlying, duplicated or failed, and no other column is clearly associated with the outcome."
)


def run(call: Call) -> None:
    call.deliver(inspect(call.inputs))


@serial_blas()
def inspect(inputs: Inputs) -> QcResult:
    design, whole = inputs.design, inputs.prepared.study
    cohort: Contrast | FollowUp
    levels: tuple[str, ...]
    if design.time and not design.case:
        cohort = follow_up(whole, design)
        levels, group = ("event", "censored"), (~cohort.event).astype(np.int64)
    else:
        cohort = contrast(whole, design, directed=False)
        levels, group = cohort.levels, cohort.group
    study, ids = cohort.study, cohort.study.samples.index
    unlogged = bool(inputs.recipe.normalise) or inputs.recipe.transform in ("log2", "log-cpm", "clr")
    amounts = checks.amounts(inputs.train, unlogged=unlogged)
    z, own = checks.standardised(study.values), amounts.loc[ids]
    if not z.size:
        raise InputError(
            f"{inputs.train.name}: no feature varies among the samples, so there is nothing to check."
        )
    scores, shares = checks.components(z)
    distance, outlying = checks.outliers(study.values, group)
    twin = checks.duplicates(z, cohort.subjects)

    measured = pd.DataFrame({"depth": own.depth, "detected": 1 - own.missing - own.zeros})
    columns = confounding(cohort, design, z, measured)
    middles = measured.groupby(group).agg({"depth": "median", "detected": "mean"})
    slight = [
        name for name, fold in LEAST_FOLD.items() if not middles[name].max() > fold * middles[name].min()
    ]
    columns.loc[(columns.source == "matrix") & columns.column.isin(slight), "alarm"] = False
    shown = design.batch or _telling_column(columns)

    samples = own.assign(
        batch=study.samples[shown] if shown else None,
        distance=distance,
        pc1=scores[:, 0],
        pc2=scores[:, 1],
        duplicate_of=np.where(twin < 0, None, ids[twin]),
        flag=np.select(
            [checks.failed(own, len(inputs.train.features)), twin >= 0, outlying],
            ["failed", "duplicate", "outlier"],
            "ok",
        ),
    )
    samples.insert(0, "group", np.array(levels)[group])
    # Samples with no value are in no analysis, but belong in this list.
    empty = amounts.loc[sorted({*inputs.prepared.dropped_samples, *whole.samples.index[whole.empty_samples]})]
    samples = pd.concat([samples, empty.assign(flag="empty")]) if len(empty) else samples
    samples = samples.rename_axis("sample").reset_index()
    alarms = column_alarms(columns, middles.set_axis(np.array(levels)[middles.index]), inputs.recipe, design)
    result = QcResult(StudySize.of(cohort), alarms + sample_alarms(samples), shares.round(4).tolist(), shown)
    tables = {
        "sample-qc.tsv": samples.sort_values("flag", key=lambda flags: flags == "ok", kind="stable").round(6),
        "feature-qc.tsv": _features(cohort, group).round(6),
        "confounding.tsv": columns.round({"strength": 4, "explained": 4}).assign(
            **{name: np.where(columns[name], "yes", "no") for name in ("adjusted", "alarm")}
        ),
    }
    return result.recorded(inputs.noted.noting(cohort.notes), tables)


def _telling_column(columns: pd.DataFrame) -> str | None:
    """The column of levels that explains most of the values, among those with an alarm if any has one."""
    levels = columns[columns.kind == "levels"].sort_values(
        ["alarm", "explained"], ascending=False, kind="stable"
    )
    return next(iter(levels.column), None)


def _features(cohort: Cohort, group: Ints) -> pd.DataFrame:
    study, values = cohort.study, pd.DataFrame(cohort.study.values)
    gaps = np.isnan(study.values)
    zeros = study.values == 0 if study.zeros is None else study.zeros
    absent = np.array([(gaps | zeros)[group == each].mean(axis=0) for each in np.unique(group)])
    batch_share: Floats | float = np.nan
    if cohort.batches.any():
        centred = np.nan_to_num((values - values.mean()).to_numpy())
        batch_share = explained(
            np.eye(cohort.batches.max() + 1)[cohort.batches], outcome_terms(cohort), centred
        ).clip(0)
    return pd.DataFrame(
        {
            "feature": study.feature_ids,
            "mean": values.mean(),
            "sd": values.std(),
            "missing": gaps.mean(axis=0),
            "zeros": zeros.mean(axis=0),
            "detection_gap": np.ptp(absent, axis=0),
            "batch_share": batch_share,
        }
    )
