"""Each kind of table, joined over the cohorts. A cohort's table is read, added in and let go."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import ndtr

from netmarker.errors import InputError
from netmarker.rewiring.meta import fisher_p, hedges_factor, random_effects, signed_z
from netmarker.settings import CANDIDATE_P
from netmarker.steps.de_test import DeTestResult
from netmarker.steps.perm_diffnet import PermDiffnetResult
from netmarker.study.detection import benjamini_hochberg

FEATURE_COLUMNS = ["feature", "effect", "low", "high", "p_value", "q_value", "i2", "cohorts"]
_ENDS = ["feature_a", "feature_b"]


def own_effects(name: str, result: DeTestResult, standardised: bool) -> pd.DataFrame:
    """A cohort's effects and standard errors: Hedges's g for two groups, or else per standard deviation."""
    table, subjects = result.table, result.study.subjects
    if "standard_error" not in table:
        raise InputError(
            f"{result.place}: its features have no standard errors to pool. Run de-test again with this "
            "version, and with a test other than wilcoxon or anova."
        )
    effect, error = table.effect, table.standard_error
    if standardised and result.test in ("cox", "logistic"):
        effect, error = effect * table.sd, error * table.sd
    elif standardised:
        effect = effect / table.sd * hedges_factor(max(subjects - 2, 2))
        # A slope's variance owes next to nothing to that of the standard deviation.
        error = np.sqrt((error / table.sd) ** 2 + (result.test != "trend") * effect**2 / (2 * subjects))
    own = pd.DataFrame({"feature": table.feature, "cohort": name, "effect": effect, "standard_error": error})
    return own[np.isfinite(effect + error) & (error > 0)]


def pooled_features(effects: pd.DataFrame) -> pd.DataFrame:
    y, errors = (
        effects.pivot(index="feature", columns="cohort", values=each) for each in ("effect", "standard_error")
    )
    table = random_effects(y.to_numpy(), np.square(errors.to_numpy()))
    table.insert(0, "feature", y.index)
    return ranked(table)


def ranked(table: pd.DataFrame, by: str = "p_value") -> pd.DataFrame:
    """What only one cohort has comes last, since nothing was joined for it."""
    return table.iloc[np.lexsort((table[by], table.cohorts < 2))]


def combined(tables: Iterator[pd.DataFrame], keys: list[str], prefix: str = "") -> pd.DataFrame:
    """Fisher's test that a feature or set is rewired in some cohort, and how many cohorts have p < 0.05."""
    total = pd.DataFrame()
    for table in tables:
        p = table.set_index(keys)[f"{prefix}p_value"].dropna()
        own = pd.DataFrame(
            {"logs": -np.log(p.clip(lower=1e-300)), "cohorts": 1, "supporting": (p < CANDIDATE_P) * 1}
        )
        total = own if total.empty else total.add(own, fill_value=0)
    p = fisher_p(total.logs.to_numpy(), total.cohorts.to_numpy())
    tested = pd.DataFrame({f"{prefix}p_value": p, f"{prefix}q_value": benjamini_hochberg(p)}, total.index)
    return ranked(tested.join(total[["cohorts", "supporting"]].astype(int)).sort_index(), f"{prefix}p_value")


def combined_edges(tests: Iterator[PermDiffnetResult]) -> pd.DataFrame:
    """Stouffer's test of a change in one direction, with each cohort weighted by the root of its size.

    A cohort that has both features and no edge between them counts as no change. Where a change has no sign,
    Fisher's test is used. The q-values are among all pairs of features, whether or not they have an edge.
    """
    total, weights, measured, signed = pd.DataFrame(), [], [], True
    for test in tests:
        edges, signed = test.edges.set_index(_ENDS), test.case is not None and not test.of_shape
        weight, strong = (
            1 / sum(1 / size for size in (test.study.groups or {}).values()),
            edges.p_value < CANDIDATE_P,
        )
        weight *= test.study.subjects / test.study.samples
        own = {
            "evidence": math.sqrt(weight) * signed_z(edges.p_value, edges.delta)
            if signed
            else -np.log(edges.p_value),
            "delta": weight * edges.delta,
            "up": strong & (edges.delta > 0),
            "down": strong & (edges.delta < 0),
        }
        table = pd.DataFrame(own, edges.index).astype(float)
        total = table if total.empty else total.add(table, fill_value=0)
        weights.append(weight)
        measured.append(test.features)
    table, sizes, cohorts = (
        total.sort_index().reset_index(),
        np.zeros(len(total)),
        np.zeros(len(total), dtype=int),
    )
    for weight, features in zip(weights, measured, strict=True):
        has_both = (table.feature_a.isin(features) & table.feature_b.isin(features)).to_numpy()
        sizes, cohorts = sizes + weight * has_both, cohorts + has_both
    evidence = table.evidence.to_numpy()
    z = evidence / np.sqrt(sizes) if signed else np.full(len(table), np.nan)
    p = 2 * ndtr(-np.abs(z)) if signed else fisher_p(evidence, cohorts * 1.0)
    pairs = min(
        math.comb(len({*sum(measured, list[str]())}), 2), sum(math.comb(len(each), 2) for each in measured)
    )
    columns = {
        "delta": table.delta / sizes,
        "z": z,
        "p_value": p,
        "q_value": (benjamini_hochberg(p) * pairs / max(len(p), 1)).clip(max=1),
        "cohorts": cohorts,
        "supporting": table.down.where(z < 0, table.up).astype(int),
    }
    return ranked(table[_ENDS].assign(**columns))
