"""Admitting new samples to a model: each is prepared as in training, or refused with a reason."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import log_expit, softmax

from netmarker.arrays import Bools, Floats
from netmarker.errors import InputError, counted, listing
from netmarker.settings import OPTIONS, Design
from netmarker.study import columns
from netmarker.study.aggregate import aggregated
from netmarker.study.covariates import Covariate, encode, has_covariates
from netmarker.study.design import Cohort
from netmarker.study.prepare import FittedRecipe
from netmarker.study.study import RawStudy, Study
from netmarker.validation import soundness
from netmarker.validation.concordance import Truth
from netmarker.validation.leaks import Fingerprints, digests
from netmarker.validation.standardiser import Standardiser

_SAME = {
    "id": "a training sample's id",
    "subject": "a training subject",
    "values": "a training sample's values",
}


def shares_of(log_odds: Floats) -> Floats:
    """Each class's probability against the rest, scaled so that a sample's add up to 1."""
    return np.asarray(softmax(log_expit(log_odds), axis=1))


@dataclass(frozen=True, eq=False)
class NewSamples(Cohort):
    """The samples that can be predicted, standardised.

    ``everyone`` has the sheet of all that were given, and ``reasons`` says why any of them cannot be
    predicted. ``shared`` is what each has in common with the training cohort: its id, subject or values, or
    ''. ``gaps`` marks the values that were filled in, and ``wild`` those that can only be slips.
    ``corrected`` marks the samples whose batch was taken out, and ``baseline`` is their score by covariates
    alone. ``levels`` are the model's, if it has three or more.
    """

    everyone: Study
    reasons: pd.Series
    shared: pd.Series
    gaps: Bools
    wild: Bools
    corrected: Bools
    baseline: Floats | None
    levels: tuple[str, ...]

    def truth(self, known: Bools, time: Floats, event: Bools, *, two_classes: bool = False) -> Truth:
        """The outcomes that may judge a model: those that are known, of patients who were not in training."""
        sound = self.reasons.isna().to_numpy()
        rows = (known & (self.shared == "").to_numpy())[sound]
        truth = Truth(rows, time[sound][rows], event[sound][rows], self.subjects[rows], two_classes)
        return truth.within(self.batches[rows], self.corrected[rows])

    def for_model(self, features: Collection[str], spare: int = 0) -> "NewSamples":
        """Leave out the samples whose prediction would rest on filled gaps or on one extreme value.

        A ``spare`` number of gaps is allowed however few the features are.
        """
        used, ids = self.study.features.index.isin(features), self.study.samples.index
        reasons = self.reasons.copy()
        for row, column in np.argwhere(self.wild & used):
            reasons[ids[row]] = f"its '{self.study.features.index[column]}' is far outside the training range"
        lacking = self.gaps[:, used].sum(axis=1) > max(len(features) / 2, spare)
        reasons[ids[lacking]] = "it lacks over half of the model's features"
        kept = reasons[ids].isna().to_numpy()
        names = ("covariates", "subjects", "batches", "gaps", "wild", "corrected", "baseline")
        rows = {name: getattr(self, name)[kept] for name in names if getattr(self, name) is not None}
        return replace(self, study=self.study.take_samples(kept), reasons=reasons, **rows)

    def table(self, outcomes: dict[str, Any], predictions: dict[str, Any]) -> pd.DataFrame:
        """A row for everyone, with the columns of their outcomes and of the predicted samples."""
        predicted = pd.DataFrame(predictions, self.study.samples.index).reindex(self.reasons.index)
        cohort = np.where(self.shared == "", "test", "train")
        cells = {"cohort": cohort, **outcomes, **predicted, "reason": self.reasons}
        return pd.DataFrame(cells).rename_axis("sample").reset_index()


@dataclass(frozen=True, eq=False)
class Preprocessor:
    """Prepares new samples as the training samples were. ``seen`` has digests of the training ids.

    ``baseline`` has the weights of a model on the covariates alone, or for several ``levels`` a row of
    weights and an intercept for each. Models of version 0.1.0 have no ``fingerprints``.
    """

    preparation: FittedRecipe
    scaling: Standardiser
    coding: tuple[Covariate, ...]
    design: Design
    seen: tuple[str, ...]
    baseline: Floats | None = None
    fingerprints: Fingerprints | None = None
    levels: tuple[str, ...] = ()

    def admit(self, raw: RawStudy, needed: Collection[str], test_scale: str | None) -> NewSamples:
        """Prepare and standardise new samples, whose file must list the ``needed`` features."""
        test_scale = test_scale and OPTIONS["test_scale"].checked(test_scale)
        raw = aggregated(raw, self.preparation.scale.recipe)
        if absent := sorted(set(needed) - set(raw.features.index)):
            raise InputError(
                f"{raw.name}: it lacks {len(absent):,} of the model's {len(needed):,} features: "
                f"{listing(absent)}. If the file lists only what was detected, give --absent-as-zero. "
                "If they were not measured, fit with these samples as --test-matrix to use only shared ones."
            )
        sheet = raw.samples.sort_index()
        everyone = Study(np.empty((len(sheet), 0)), sheet, raw.features[:0], sheet=raw.sheet)
        measured = self.preparation.measure(raw)
        reasons = self._reasons(everyone, measured, test_scale, raw.name)
        measured = measured.take_samples(reasons[measured.samples.index].isna().to_numpy())
        pair = columns.column_like(everyone, self.design.pair)
        pair = pair if pair and sheet[pair].notna().any() else None
        shared = self._shared(everyone, self.preparation.finish(measured), pair)

        study = self.preparation.finish(measured, own_ranks=test_scale == "cohort")
        batches = self._batches(study)
        scaled = self.scaling.apply(
            study, test_scale or "training", raw.name, batches if self.design.batch else None
        )
        corrected = batches.isin(self.scaling.batches).to_numpy() | (test_scale == "cohort")
        notes = [f"Test cohort: {note}" for note in raw.notes]
        notes += self._leak_notes(everyone, scaled, shared, pair)
        gaps = self._gaps(measured)
        if filled := int(gaps[:, scaled.features.index.isin(needed)].sum()):
            notes.append(
                f"Filled {counted(filled, 'missing value')} of the new samples with the feature's median."
            )
        if self.design.batch and not corrected.all():
            notes.append(
                f"No batch effect was taken out of {counted((~corrected).sum(), 'new sample')}, whose "
                f"'{self.design.batch}' is new or not given, so their predictions may be shifted. "
                "--test-scale cohort centres each batch on its own."
            )
        covariates, subjects = encode(self.coding, study), columns.subjects(study, pair)
        cohort = Cohort(scaled, self.coding, covariates, subjects, pd.factorize(batches)[0], tuple(notes))
        return NewSamples(
            **vars(cohort),
            everyone=everyone,
            reasons=reasons,
            shared=shared,
            gaps=gaps,
            wild=self.scaling.wild(scaled) & (test_scale is None),
            corrected=corrected,
            baseline=self._by_covariates(covariates),
            levels=self.levels,
        )

    def _by_covariates(self, covariates: Floats) -> Floats | None:
        if self.baseline is None or not self.levels:
            return None if self.baseline is None else (covariates * self.baseline).sum(axis=1)
        return shares_of(self.baseline[:, -1] + (covariates[:, None] * self.baseline[:, :-1]).sum(axis=2))

    def _reasons(self, everyone: Study, measured: Study, test_scale: str | None, name: str) -> pd.Series:
        """Why each sample cannot be predicted, if so. A file with no sound sample is refused."""
        reasons = pd.Series(None, everyone.samples.index, dtype=object)

        def refuse(study: Study, unsound: Bools, reason: str) -> None:
            reasons[reasons.index.isin(study.samples.index[unsound]) & reasons.isna()] = reason
            if reasons.notna().all():
                raise InputError(
                    f"{name}: no sample can be predicted. The first is '{reasons.index[0]}': "
                    f"{reasons.iloc[0]}."
                )

        refuse(everyone, ~reasons.index.isin(measured.samples.index), "it has no positive value")
        refuse(measured, measured.empty_samples, "it has no measured value")
        refuse(measured, soundness.all_alike(measured.values), "all of its values are the same")
        for covariate in self.design.covariates:
            refuse(everyone, ~has_covariates(everyone, (covariate,)), f"its '{covariate}' is missing")
        measured = measured.take_samples(reasons[measured.samples.index].isna().to_numpy())
        refuse(measured, self._off_scale(measured, test_scale, name), "its values are on another scale")
        return reasons

    def _off_scale(self, measured: Study, test_scale: str | None, name: str) -> Bools:
        """The samples on another scale. With --test-scale, only those that differ from their own cohort."""
        batches = self._batches(measured)
        if test_scale is None:
            self.scaling.require_same_scale(
                self.preparation.finish(measured), name, batches if self.design.batch else None
            )
        scaling, reference = self.scaling, self.preparation.reference
        if reference is not None:
            # Ranks would hide how far out a value lies.
            scaling = Standardiser.learn(
                Study(reference, pd.DataFrame(), pd.DataFrame(index=self.preparation.features))
            )
        beyond = scaling.beyond_range(measured, batches)
        if self.design.batch:
            new = ~batches.isin(scaling.batches).to_numpy()
            beyond[new] = soundness.loosened(beyond[new])
        if test_scale is None:
            return soundness.off_scale(beyond)
        apart = soundness.off_scale(soundness.beyond_own_cohort(measured.values, batches))
        return apart if test_scale == "cohort" else apart & soundness.off_scale(beyond)

    def _gaps(self, measured: Study) -> Bools:
        """The missing values, but not those that mean 'too low to detect', unless nearly all are missing."""
        known = measured.take_features(measured.features.index.isin(self.scaling.features))
        missing = np.isnan(known.values)
        too_low = known.features.index.isin(self.scaling.on_off)
        too_low |= self.preparation.scale.recipe.impute == "half-minimum"
        return np.asarray(missing & (~too_low | (missing.mean(axis=1, keepdims=True) > 0.9)))

    def _shared(self, everyone: Study, prepared: Study, pair: str | None) -> pd.Series:
        shared = pd.Series("", everyone.samples.index, dtype=object)
        if self.fingerprints:
            shared[prepared.samples.index[self.fingerprints.of_copies(prepared, self.scaling)]] = "values"
            shared[self.fingerprints.of_subjects(everyone, pair)] = "subject"
        shared[np.isin(digests(everyone.sample_ids), self.seen)] = "id"
        return shared

    def _leak_notes(self, everyone: Study, scaled: Study, shared: pd.Series, pair: str | None) -> list[str]:
        """Notes on the samples that count in no metric, and on checks that could not be made."""
        notes = [
            f"Samples with {_SAME[kind]} ({count:,}) count in no metric."
            for kind, count in shared[shared != ""].value_counts().sort_index().items()
        ]
        if not {self.design.group, self.design.time, self.design.exposure} & set(everyone.samples):
            return notes
        named = everyone.samples[columns.subject_columns(everyone)].notna().any(axis=None)
        unknown = "so it was not checked that the new samples come from other patients"
        if self.fingerprints is None:
            notes.append(f"The model has only its training samples' ids, {unknown}. Fit it again to check.")
        elif self.design.pair and not pair and not named:
            notes.append(
                f"The new sample sheet has no column '{self.design.pair}', {unknown}. Add that column."
            )
        if self.fingerprints and len(scaled.features) < 0.98 * len(self.scaling.features):
            notes.append("The new samples lack training features, so renamed copies could not be looked for.")
        return notes

    def _batches(self, study: Study) -> pd.Series:
        """Each new sample's batch. Those with none are one new batch."""
        labels = columns.batch_labels(study, columns.column_like(study, self.design.batch))
        return columns.known_spelling(labels.fillna(""), self.scaling.batches)
