"""Bringing the training and the test cohort to a model, with nothing learnt from the test cohort."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from netmarker.arrays import Bools
from netmarker.errors import InputError, counted, listing
from netmarker.settings import Design
from netmarker.study import columns
from netmarker.study.aggregate import aggregated
from netmarker.study.design import Contrast, FollowUp
from netmarker.study.detection import benjamini_hochberg, fisher_p, sometimes_detected
from netmarker.study.prepare import FittedRecipe
from netmarker.study.study import RawStudy, Study
from netmarker.study.transforms import constant, mostly_missing
from netmarker.validation.leaks import Fingerprints, digests
from netmarker.validation.linear import covariate_weights
from netmarker.validation.outcomes import outcome_of
from netmarker.validation.outcomes.base import Outcome
from netmarker.validation.preprocessor import NewSamples, Preprocessor
from netmarker.validation.standardiser import Standardiser


@dataclass(frozen=True, eq=False)
class TrainAndTest:
    """``train`` and ``test.study`` are standardised and have the same features: a model's candidates.

    ``notes`` are on the training cohort.
    """

    intake: Preprocessor
    train: Study
    test: NewSamples | None
    notes: tuple[str, ...]


def align_cohorts(
    cohort: Contrast | FollowUp,
    preparation: FittedRecipe,
    design: Design,
    test: RawStudy | None,
    test_scale: str | None,
) -> TrainAndTest:
    """Choose the usable features, learn their scaling, and admit the test cohort if there is one."""
    study, notes = cohort.study, [*cohort.notes]
    test = test and aggregated(test, preparation.scale.recipe)
    usable = np.ones(len(study.features), dtype=bool)
    tested = study.features.index.isin(study.feature_ids if test is None else test.features.index)
    outcome = outcome_of(cohort)
    on_off = np.any([_on_off(part) for part in outcome.parts], axis=0)
    batches = columns.batch_labels(study, design.batch) if design.batch else None
    flat = [constant(study.values[cohort.batches == batch]) for batch in np.unique(cohort.batches)]
    for reason, mask in (
        ("mostly missing", mostly_missing(study.values) & ~on_off),
        ("constant in each batch" if design.batch else "constant", np.all(flat, axis=0) & ~on_off),
        ("not in the test cohort", ~tested),
    ):
        if (lost := usable & mask).any():
            names = listing(study.features.index[lost], 3)
            notes.append(f"Left {counted(lost.sum(), 'feature')} out of the model, {reason}: {names}.")
        usable &= ~mask
    if not usable.any():
        raise InputError(f"No feature is left for a model. {' '.join(notes)}")
    on_off_ids, study = study.features.index[on_off & usable], study.take_features(usable)
    if len(on_off_ids):
        notes.append(
            f"The model reads a missing value as a low one in {counted(len(on_off_ids), 'feature')} whose "
            f"detection depends on the outcome: {listing(on_off_ids, 3)}."
        )
    if gaps := int(np.isnan(study.values[:, ~on_off[usable]]).sum()):
        notes.append(f"Filled {counted(gaps, 'missing value')} with the training median, for the model.")
    design = outcome.resolved(design)
    scaling, seen = Standardiser.learn(study, on_off_ids, batches), tuple(sorted(digests(study.sample_ids)))
    fingerprints = Fingerprints.learn(study, scaling, design.pair, cohort.subjects)
    intake = Preprocessor(
        preparation,
        scaling,
        cohort.coding,
        design,
        seen,
        covariate_weights(outcome),
        fingerprints,
        outcome.levels,
    )
    train = scaling.apply(study, "training", batches=batches)
    if test is None:
        return TrainAndTest(intake, train, None, tuple(notes))
    new = intake.admit(test, scaling.features, test_scale)
    _require_independent(new.shared, test.name)
    return TrainAndTest(intake, train, new, tuple(notes))


def _on_off(outcome: Outcome) -> Bools:
    """The features whose detection clearly differs between the groups, or with having an event."""
    cohort, inside = outcome.cohort, outcome.marked
    detected = ~np.isnan(cohort.study.values)
    found = sometimes_detected(detected)
    _, first = np.unique(2 * cohort.subjects + inside, return_index=True)
    p = fisher_p(detected[first][:, found], inside[first])
    found[found] = (p <= 0.005) & (benjamini_hochberg(p) <= 0.05)
    return found


def _require_independent(shared: pd.Series, name: str) -> None:
    for kind, what in {"id": "samples", "subject": "samples' subjects", "values": "samples' values"}.items():
        if len(ids := shared.index[shared == kind]):
            raise InputError(
                f"{name}: {len(ids):,} {what} are in the training cohort too ({listing(ids, 3)}), which "
                "would inflate every metric. Keep each patient in one cohort, under an id of their own. "
                "Within a cohort, name a patient's repeated samples with --pair."
            )
