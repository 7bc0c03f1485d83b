"""Bringing training samples and new ones to a model, with nothing learnt from the new ones."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from netmarker.arrays import Bools, Floats
from netmarker.errors import InputError, counted, listing
from netmarker.settings import Design
from netmarker.study import columns
from netmarker.study.covariates import Covariate, encode, has_covariates
from netmarker.study.design import Cohort, Contrast, FollowUp
from netmarker.study.detection import benjamini_hochberg, fisher_p, sometimes_detected
from netmarker.study.prepare import Preparation
from netmarker.study.study import RawStudy, Study
from netmarker.study.transforms import constant, mostly_missing
from netmarker.validation.concordance import Truth
from netmarker.validation.linear import covariate_weights
from netmarker.validation.scaling import Scaling


@dataclass(frozen=True, eq=False)
class NewSamples(Cohort):
    """Samples to predict, standardised. ``unseen`` is false for one that has a training sample's id.

    ``corrected`` marks those whose batch was taken out, and ``baseline`` is their score by covariates alone.
    """

    unseen: Bools
    corrected: Bools
    baseline: Floats | None

    def truth(self, known: Bools, time: Floats, event: Bools) -> Truth:
        """The outcomes that may judge a model: those known, of samples that it has not seen."""
        rows = known & self.unseen
        truth = Truth(rows, time[rows], event[rows], self.subjects[rows])
        return truth.within(self.batches[rows], self.corrected[rows])


@dataclass(frozen=True, eq=False)
class Intake:
    """All that a model needs to treat new samples as it did its own. ``seen`` holds digests of their ids.

    ``baseline`` has the weights of a model on the covariates alone.
    """

    preparation: Preparation
    scaling: Scaling
    coding: tuple[Covariate, ...]
    design: Design
    seen: tuple[str, ...]
    baseline: Floats | None = None

    def admit(self, raw: RawStudy, needed: Collection[str], test_scale: str | None) -> NewSamples:
        """Prepare and standardise new samples, which must have the ``needed`` features."""
        if absent := sorted(set(needed) - set(raw.features.index)):
            raise InputError(
                f"{raw.name}: it lacks {len(absent):,} of the model's {len(needed):,} features: "
                f"{listing(absent)}. Fit with these samples as --test-matrix to use only shared features."
            )
        study = self.preparation.apply(raw, own_ranks=test_scale == "cohort")
        notes = [f"Test cohort: {note}" for note in raw.notes]
        complete = has_covariates(study, self.design.covariates) & ~study.empty_samples
        if not complete.any():
            raise InputError(f"{raw.name}: every sample is empty, or lacks one of the model's covariates.")
        if lost := len(raw.samples) - int(complete.sum()):
            notes.append(f"No prediction for {counted(lost, 'new sample')}: empty, or lacking a covariate.")
        study = study.take_samples(complete)
        measured = study.features.index.isin(set(needed) - set(self.scaling.on_off))
        if gaps := int(np.isnan(study.values[:, measured]).sum()):
            notes.append(
                f"Filled {counted(gaps, 'missing value')} of the new samples with the feature's median."
            )
        unseen = ~np.isin(_digests(study.sample_ids), self.seen)
        if not unseen.all():
            notes.append(f"Samples with a training sample's id ({(~unseen).sum():,}) count in no figure.")
        pair = self.design.pair if self.design.pair in study.samples else None
        batches = self._batches(study)
        corrected = batches.isin(self.scaling.batches).to_numpy() | (test_scale == "cohort")
        if self.design.batch and not corrected.all():
            notes.append(
                f"No batch effect was taken out of {counted((~corrected).sum(), 'new sample')}, whose "
                f"'{self.design.batch}' is new or not given, so their predictions may be shifted. "
                "--test-scale cohort centres each batch on its own."
            )
        scaled = self.scaling.apply(study, test_scale, raw.name, batches if self.design.batch else None)
        covariates, subjects = encode(self.coding, study), columns.subjects(study, pair)
        baseline = None if self.baseline is None else (covariates * self.baseline).sum(axis=1)
        cohort = Cohort(scaled, self.coding, covariates, subjects, pd.factorize(batches)[0], tuple(notes))
        return NewSamples(**vars(cohort), unseen=unseen, corrected=corrected, baseline=baseline)

    def _batches(self, study: Study) -> pd.Series:
        """Each new sample's batch. Those with none are one new batch."""
        labels = columns.batch_labels(
            study, self.design.batch if self.design.batch in study.samples else None
        )
        return columns.known_spelling(labels.fillna(""), self.scaling.batches)


@dataclass(frozen=True, eq=False)
class Cohorts:
    """``train`` and ``test.study`` are standardised and have the same features: a model's candidates."""

    intake: Intake
    train: Study
    test: NewSamples | None
    notes: tuple[str, ...]


def align_cohorts(
    cohort: Contrast | FollowUp,
    preparation: Preparation,
    design: Design,
    test: RawStudy | None,
    test_scale: str | None,
) -> Cohorts:
    """Choose the usable features, learn their scaling, and admit the test cohort if there is one."""
    study, notes = cohort.study, [*cohort.notes]
    usable = np.ones(len(study.features), dtype=bool)
    tested = study.features.index.isin(study.feature_ids if test is None else test.features.index)
    on_off = _on_off(cohort)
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
            f"The model reads a gap as a low value in {counted(len(on_off_ids), 'feature')} whose detection "
            f"depends on the outcome: {listing(on_off_ids, 3)}."
        )
    if gaps := int(np.isnan(study.values[:, ~on_off[usable]]).sum()):
        notes.append(f"Filled {counted(gaps, 'missing value')} with the training median, for the model.")
    if isinstance(cohort, Contrast):
        design = replace(design, case=cohort.levels[0], control=cohort.levels[1])
    scaling, seen = Scaling.learn(study, on_off_ids, batches), tuple(sorted(_digests(study.sample_ids)))
    intake = Intake(preparation, scaling, cohort.coding, design, seen, covariate_weights(cohort))
    train = scaling.apply(study, "training", batches=batches)
    if test is None:
        return Cohorts(intake, train, None, tuple(notes))
    _require_independent(study, preparation.apply(test), design.pair, test.name)
    new = intake.admit(test, scaling.features, test_scale)
    return Cohorts(intake, train, new, (*notes, *new.notes))


def _on_off(cohort: Contrast | FollowUp) -> Bools:
    """The features whose detection clearly differs between the groups, or with having an event."""
    detected = ~np.isnan(cohort.study.values)
    found = sometimes_detected(detected)
    inside = cohort.is_case if isinstance(cohort, Contrast) else cohort.event
    _, first = np.unique(2 * cohort.subjects + inside, return_index=True)
    p = fisher_p(detected[first][:, found], inside[first])
    found[found] = (p <= 0.005) & (benjamini_hochberg(p) <= 0.05)
    return found


def _digests(ids: list[str]) -> list[str]:
    return [hashlib.sha256(sample.encode()).hexdigest()[:16] for sample in ids]


def _require_independent(train: Study, test: Study, pair: str | None, name: str) -> None:
    shared = {"samples": set(train.sample_ids) & set(test.sample_ids)}
    if pair in test.samples:
        shared["subjects"] = set(train.samples[pair].dropna()) & set(test.samples[pair].dropna())
    # A renamed copy is found by its values, where they are varied enough not to agree by chance.
    rows = {row.tobytes() for row in train.values}
    values = test.values[:, test.features.index.isin(train.feature_ids)]
    shared["samples' values"] = {
        sample
        for sample, row in zip(test.sample_ids, values, strict=True)
        if row.tobytes() in rows and len(np.unique(row)) >= 10
    }
    for kind, ids in shared.items():
        if ids:
            raise InputError(
                f"{name}: {len(ids):,} {kind} are in the training cohort too ({listing(sorted(ids), 3)}), "
                "which would inflate every figure. Keep each patient in one cohort, under an id of their own."
            )
