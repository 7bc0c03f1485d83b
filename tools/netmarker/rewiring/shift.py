"""Whether a set's features rise or fall together between the groups."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from netmarker.arrays import Floats
from netmarker.indeed.expression import differential_expression
from netmarker.indeed.standardise import NetworkData
from netmarker.parallel import serial_blas
from netmarker.rewiring.set_networks import FeatureSet
from netmarker.settings import Design, Expression
from netmarker.solvers.glasso import correlation
from netmarker.study.detection import benjamini_hochberg


@serial_blas()
def set_shifts(data: NetworkData, sets: Sequence[FeatureSet], design: Design) -> pd.DataFrame:
    """shift, shift_p_value and shift_q_value, with a row for each set.

    Each sample gets the mean z-score of the set's features, or of a regulator's targets, and that is tested
    as a single feature would be. Its variance among samples includes the features' correlations.
    """
    study = data.contrast.study
    values = study.values_of(data.features)
    z = (values - np.nanmean(values, axis=0)) / np.nanstd(values, axis=0)
    z, present = np.nan_to_num(z), ~np.isnan(z)
    scores = np.empty((len(z), len(sets)))
    for index, each in enumerate(sets):
        members = each.members[each.has_hub :]
        signs = _orientation(data.values[:, members]) if each.kind == "module" else np.ones(len(members))
        scores[:, index] = z[:, members] @ signs / present[:, members].sum(axis=1).clip(min=1)
    ids = pd.DataFrame(index=[f"{index:09}" for index in range(len(sets))])
    found = differential_expression(
        replace(study, values=scores, features=ids, zeros=None), design, Expression()
    )
    table = found.table.sort_index().reset_index(drop=True)
    q = table.p_value.groupby([each.kind for each in sets]).transform(
        lambda p: benjamini_hochberg(p.to_numpy())
    )
    # Along an exposure the effect is a slope, and its standard deviation makes that a shift.
    unit = 1 if data.contrast.exposure is None else data.contrast.exposure.std()
    return pd.DataFrame({"shift": table.effect * unit, "shift_p_value": table.p_value, "shift_q_value": q})


def _orientation(rows: Floats) -> Floats:
    """-1 for a module's features that go against most of the others, by its first principal component."""
    signs = np.where(np.linalg.eigh(correlation(rows))[1][:, -1] < 0, -1.0, 1.0)
    return np.asarray(signs * np.sign(signs.sum() or signs[0]))
