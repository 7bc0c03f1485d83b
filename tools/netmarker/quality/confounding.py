"""How far each column of the sample sheet follows the outcome, and how much of the values it explains."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from netmarker.arrays import Floats, Ints
from netmarker.parallel import stream
from netmarker.settings import Design
from netmarker.study.columns import as_numbers, spelling, subject_columns
from netmarker.study.covariates import MAX_CODED_LEVELS, orthonormal_basis
from netmarker.study.design import Cohort, Contrast, FollowUp, centred_ranks
from netmarker.study.prepare import ZERO_VALUE
from netmarker.study.readers import words

ALARM_P, ALARM_STRENGTH = 0.01, 0.2
MOST_LEVELS, _PERMUTATIONS, _MOST_PERMUTED = 200, 999, 2000
LIKE_BATCH = re.compile(
    r"(?i)batch|plate|lane|flow.?cell|site|cent(re|er)|run(?!.?order)|chip|slide|extraction"
)
# What happens to a patient later cannot have made the samples differ.
_LATER = re.compile(r"(?i)(os|dfs|pfs|rfs|dmfs)([\W_].*)?|.*survival.*|event|time")


class Association(NamedTuple):
    """``strength`` is Cramér's V, or for two numbers their rank correlation, less what chance would give."""

    samples: int
    strength: float
    p_value: float


def outcome_terms(cohort: Cohort) -> Floats:
    """Indicators of the groups, the exposure's ranks, or log-rank scores."""
    if isinstance(cohort, FollowUp):
        at = np.unique(cohort.time, return_inverse=True)[1]
        hazard = np.cumsum(np.bincount(at, cohort.event) / np.cumsum(np.bincount(at)[::-1])[::-1])
        return np.asarray((cohort.event - hazard[at])[:, None])
    assert isinstance(cohort, Contrast)
    if cohort.exposure is not None:
        return centred_ranks(cohort.exposure)[:, None]
    return np.eye(len(cohort.levels))[cohort.group]


def column_terms(cells: pd.Series, *, is_batch: bool) -> Floats | None:
    """Ranks for numbers and indicators for levels, with NaN for a gap. None for ids and for constants."""
    known = cells.notna().to_numpy()
    numbers, levels = as_numbers(cells[known]), pd.factorize(cells[known].map(str).map(spelling))[0]
    if (count := levels.max(initial=0) + 1) < 2:
        return None
    few = count <= min(len(levels) / 2, MOST_LEVELS)
    coded = (
        few and not (numbers % 1).any() and (is_batch or 2 < count <= min(MAX_CODED_LEVELS, len(levels) / 3))
    )
    if np.isnan(numbers).any() and not few:
        return None
    own = np.eye(count)[levels] if coded or np.isnan(numbers).any() else centred_ranks(numbers)[:, None]
    terms = np.full((len(cells), own.shape[1]), np.nan)
    terms[known] = own
    return terms


def beyond(terms: Floats, nuisance: Floats) -> Floats:
    """An orthonormal basis of what the terms have that the nuisance lacks."""
    basis, known = orthonormal_basis(terms), orthonormal_basis(nuisance)
    left, singular, _ = np.linalg.svd(basis - known @ (known.T @ basis), full_matrices=False)
    return np.asarray(left[:, singular > 1e-6])


def association(terms: Floats, outcome: Floats, nuisance: Floats, subjects: Ints) -> Association:
    """Pillai's trace, on one row for each outcome of each subject.

    The p-value is from permutations. Where none reaches the trace, χ² may make it smaller.
    """
    known = ~np.isnan(terms[:, 0])
    units = np.unique(np.c_[subjects, outcome][known], axis=0, return_inverse=True)[1].ravel()
    terms, outcome, nuisance = (
        pd.DataFrame(each[known]).groupby(units).mean().to_numpy() for each in (terms, outcome, nuisance)
    )
    x, y = beyond(terms, nuisance), beyond(outcome, nuisance)
    free, (few, many) = len(x) - 1 - orthonormal_basis(nuisance).shape[1], sorted((x.shape[1], y.shape[1]))
    if not few or many >= free:
        return Association(int(known.sum()), np.nan, np.nan)
    trace, chance = np.square(x.T @ y).sum(), few * many / free
    p_value = float(chdtrc(few * many, free * trace))
    if len(x) <= _MOST_PERMUTED:
        orders = stream(0, "confounding").permuted(np.tile(np.arange(len(x)), (_PERMUTATIONS, 1)), axis=1)
        traces = sum(np.square(each[orders] @ x).sum(axis=1) for each in y.T) * (len(x) - 1) / free
        reached = int(np.sum(traces >= min(trace, few) - 1e-9))
        p_value = min((reached + 1) / (_PERMUTATIONS + 1), 1 if reached else p_value)
    return Association(int(known.sum()), float(np.sqrt(max(trace - chance, 0) / (few - chance))), p_value)


def explained(terms: Floats, outcome: Floats, z: Floats) -> Floats:
    """The share of each feature's variance that the terms explain beyond the outcome, less chance."""
    known = ~np.isnan(terms[:, 0])
    z, outcome_basis = z[known] - z[known].mean(axis=0), orthonormal_basis(outcome[known])
    basis, total = beyond(terms[known], outcome[known]), np.square(z).sum(axis=0)
    own, free = np.square(basis.T @ z).sum(axis=0), len(z) - 1 - outcome_basis.shape[1] - basis.shape[1]
    rest = total - own - np.square(outcome_basis.T @ z).sum(axis=0)
    return np.asarray((own - basis.shape[1] * rest / max(free, 1)) / np.where(total > 0, total, np.inf))


def confounding(cohort: Cohort, design: Design, z: Floats, measured: pd.DataFrame) -> pd.DataFrame:
    """A row for each column of the sheet, and for each of the figures ``measured`` on the samples.

    A column that the design adjusts for is set against the outcome alone. For the others, the adjustment is
    allowed for. ``p_adjusted`` is Bonferroni's over all rows.
    """
    sheet, outcome = cohort.study.samples, outcome_terms(cohort)
    adjusted = {*design.covariates, design.batch}
    own = {design.time, design.event, design.exposure, design.pair, *subject_columns(cohort.study)}
    own |= set() if design.exposure else {design.group}
    columns = [
        (name, "sheet", cells)
        for name, cells in sheet.items()
        if name in adjusted
        or not (
            name in own
            or words.key(name) in words.IDS
            or _LATER.fullmatch(name)
            or name.startswith(ZERO_VALUE)
        )
    ]
    rows = []
    for name, source, cells in [*columns, *((name, "matrix", cells) for name, cells in measured.items())]:
        terms = column_terms(cells, is_batch=name == design.batch or bool(LIKE_BATCH.search(name)))
        if source == "matrix" and terms is not None:
            terms = centred_ranks(cells.to_numpy())[:, None]
        if terms is not None:
            used = source == "sheet" and name in adjusted
            found = association(terms, outcome, cohort.nuisance[:, : 0 if used else None], cohort.subjects)
            share = max(float(explained(terms, outcome, z).mean()), 0)
            rows.append((name, source, "levels" if terms.shape[1] > 1 else "numbers", *found, share, used))
    table = pd.DataFrame(
        rows, columns=["column", "source", "kind", *Association._fields, "explained", "adjusted"]
    )
    table = table.astype({"strength": float, "p_value": float, "explained": float, "adjusted": bool})
    table.insert(6, "p_adjusted", (table.p_value * table.p_value.count()).clip(upper=1))
    table["alarm"] = (table.p_adjusted <= ALARM_P) & (table.strength >= ALARM_STRENGTH) & ~table.adjusted
    return table.sort_values(["strength", "column"], ascending=[False, True], ignore_index=True)
