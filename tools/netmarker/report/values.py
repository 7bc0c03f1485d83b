"""The samples' values as the page holds them: rounded, without ids, and only as many as a page can carry."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np

from netmarker.jdinac.densities import bandwidths
from netmarker.report.figures.evidence import MOST_POINTS, THINNED, drawn_samples
from netmarker.report.names import shortened
from netmarker.report.palette import GROUPS
from netmarker.study.design import Contrast
from netmarker.study.transforms import nan_median

MOST_VALUES = 1_000_000
STEPS = 499
"""A value is kept to a 500th of its feature's range, which is under a pixel in the plots."""


def features_that_fit(features: Sequence[str], sizes: Sequence[int]) -> list[str]:
    """The first features, as many as there is room for with groups of these sizes."""
    return list(features[: MOST_VALUES // sum(min(size, MOST_POINTS) for size in sizes)])


def packed_values(
    groups: Contrast, features: Sequence[str], bandwidth: float, exposure: str | None
) -> dict[str, Any]:
    """Two groups also get JDINAC's kernel widths, for their densities."""
    study, rows = groups.study, np.concatenate([drawn_samples(members) for members in groups.members])
    ids = study.features.index
    ids = ids[ids.isin(features) & ~np.isnan(study.values[rows]).all(axis=0)]
    whole = study.values_of(list(ids))
    # In order of value, the samples cannot be matched with any list of their ids.
    rows = rows[np.lexsort(whole[rows, :3].T)] if len(ids) else rows
    low, high = np.nanmin(whole[rows], axis=0), np.nanmax(whole[rows], axis=0)
    step = np.where(high > low, high - low, 1) / STEPS
    steps = np.round((whole[rows] - low) / step).T
    cells = np.nan_to_num(steps).astype(int).astype(object)
    cells[np.isnan(steps)] = None
    widths = None
    if len(groups.levels) == 2 and min(groups.sizes.values()) > 2:
        filled = np.where(np.isnan(whole), nan_median(whole), whole)
        widths = [
            [float(f"{each:.3g}") for each in pair]
            for pair in bandwidths(filled, groups.is_case, bandwidth).T
        ]
    return {
        "features": list(ids),
        "rows": list(zip(low.tolist(), step.tolist(), cells.tolist(), strict=True)),
        "groups": list(zip(map(shortened, groups.levels), cycle(GROUPS))),
        "group": np.take(groups.group, rows).tolist(),
        "exposure": None if groups.exposure is None else (exposure, groups.exposure[rows].tolist()),
        "widths": widths,
        "note": "These are the training samples, as they were prepared." + THINNED * (len(rows) < len(whole)),
    }
