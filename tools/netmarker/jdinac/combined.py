"""JDINAC's classifier: the ensemble of pairs, with a model of single features beside it."""

from dataclasses import dataclass, replace
from itertools import chain, zip_longest

import numpy as np
from scipy.special import expit, logit

from netmarker.arrays import Floats
from netmarker.jdinac.classifier import DensityClassifier, Singles
from netmarker.jdinac.ensemble import Ensemble, fit_ensemble
from netmarker.jdinac.splits import Densities
from netmarker.parallel import Workers
from netmarker.settings import Selection, Validation, Verdict
from netmarker.study.design import Contrast
from netmarker.validation.cohorts import TrainAndTest
from netmarker.validation.linear_models import Signature, fit_signature
from netmarker.validation.outcomes.base import Outcome
from netmarker.validation.panels import strongest


@dataclass(frozen=True, eq=False)
class Combined:
    """The classifier with no cut-off yet, its out-of-fold probabilities, and the single features' model."""

    model: DensityClassifier
    held_out: Floats
    single: Signature | None


def combine(
    groups: Contrast,
    outcome: Outcome,
    cohorts: TrainAndTest,
    densities: Densities,
    ensemble: Ensemble,
    selection: Selection,
    verdict: Verdict,
    workers: Workers,
) -> Combined:
    """The two models' log odds are added. Each is shrunk, and fitting their weights did no better."""
    ids, pool = groups.study.features.index, cohorts.train.feature_ids
    settings = Validation(folds=selection.folds, leave_one_out=selection.leave_one_out, seed=selection.seed)
    with_singles = not (verdict.pairs_only or ensemble.kernel.dependence_only)
    if verdict.panel:
        singles = strongest(cohorts.train, pool, outcome, settings.clip) if with_singles else []
        pairs, weights = ensemble.weights()
        pool = _panel(
            [list(ids[pair]) for pair in pairs[np.argsort(-weights, kind="stable")]], singles, verdict.panel
        )
        inside = ids.isin(pool)
        splits = tuple(
            replace(each, pairs=each.pairs[inside[each.pairs].all(axis=1)]) for each in densities.splits
        )
        # These models must not be taken for the finished parts of the whole ensemble.
        ensemble = fit_ensemble(
            groups, replace(densities, splits=splits), selection, replace(workers, store=None)
        )
    used, narrow = ensemble.narrowed()
    model = DensityClassifier(cohorts.intake, tuple(ids[used]), 0.0, narrow)
    if not with_singles:
        return Combined(model, ensemble.held_out(), None)
    (single, fit), (base, without) = (fit_signature(outcome, cohorts, each, settings) for each in (pool, []))
    assert isinstance(single, Signature) and isinstance(base, Signature)
    extra = single.weights - np.pad(base.weights, (0, len(single.features)))
    added = Singles(single.features, single.intercept - base.intercept, extra, single.clip)
    model = replace(model, features=tuple(dict.fromkeys([*model.features, *single.features])), singles=added)
    return Combined(model, expit(logit(ensemble.held_out()) + fit.held_out - without.held_out), single)


def _panel(pairs: list[list[str]], singles: list[str], size: int) -> list[str]:
    """The best single features and the heaviest pairs in turn, as long as they fit.

    >>> _panel([["a", "b"], ["c", "d"]], ["b", "e", "f"], 4)
    ['a', 'b', 'e', 'f']
    """
    chosen: set[str] = set()
    for more in chain.from_iterable(zip_longest(([each] for each in singles), pairs, fillvalue=[])):
        chosen |= set(more) if len(chosen | set(more)) <= size else set()
    return sorted(chosen)
