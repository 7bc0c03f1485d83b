"""A run's studies, read and matched: the training cohort, perhaps a test cohort, and how to prepare them."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from netmarker.settings import Design, Recipe
from netmarker.storage.record import Provenance, Source, as_json, digest
from netmarker.study.aggregate import aggregated
from netmarker.study.batches import REMOVED_BATCH
from netmarker.study.choice import chosen_samples, conditions
from netmarker.study.columns import column_like
from netmarker.study.design import Contrast
from netmarker.study.normaliser import require_logged
from netmarker.study.prepare import PreparedStudy, prepare
from netmarker.study.readers import read_ids
from netmarker.study.sources import StudySource, values_digest
from netmarker.study.study import Origin, RawStudy, Study
from netmarker.validation.cohorts import TrainAndTest, align_cohorts
from netmarker.validation.leaks import patient_digests
from netmarker.validation.outcomes.base import Outcome


@dataclass(frozen=True, eq=False)
class Inputs:
    """``provenance`` covers the training study alone; ``with_test`` adds the test cohort's digests."""

    train: RawStudy
    test: RawStudy | None
    recipe: Recipe
    design: Design
    features: list[str] | None
    provenance: Provenance
    with_test: Provenance

    @cached_property
    def prepared(self) -> PreparedStudy:
        return prepare(self.train, self.recipe, self.features)

    @property
    def has_chosen_features(self) -> bool:
        return bool(self.features or self.recipe.top_variable)

    @property
    def noted(self) -> Provenance:
        """That of the training study, with the notes of its preparation."""
        return self.provenance.noting(self.prepared.notes)

    def for_model(self, kind: type[Outcome], test_scale: str | None) -> "ModelData":
        prepared = self.prepared
        outcome = kind.of(prepared.study, self.design)
        cohorts = align_cohorts(outcome.cohort, prepared.preparation, self.design, self.test, test_scale)
        notes = [*prepared.notes, *cohorts.notes, *(cohorts.test.notes if cohorts.test else ())]
        return ModelData(self, outcome, cohorts, self.with_test.noting(notes))


@dataclass(frozen=True, eq=False)
class ModelData:
    """Both cohorts as a model takes them, with the training cohort's outcomes."""

    inputs: Inputs
    outcome: Outcome
    cohorts: TrainAndTest
    provenance: Provenance

    def using(self, *settings: Any, **inputs: bytes | Source | None) -> Self:
        return replace(self, provenance=self.provenance.using(*settings, **inputs))

    @property
    def groups(self) -> Contrast:
        """The two groups with the standardised values of the usable features."""
        assert isinstance(self.outcome.cohort, Contrast)
        return replace(self.outcome.cohort, study=self.cohorts.train)

    @property
    def has_test_outcomes(self) -> bool:
        test = self.cohorts.test
        return test is not None and self.outcome.known(test, self.cohorts.intake.design)[1].comparable

    @cached_property
    def test_study(self) -> tuple[Study, Design]:
        """The test cohort's sound samples, prepared for an analysis of their own, and their design."""
        raw, new, intake = self.inputs.test, self.cohorts.test, self.cohorts.intake
        assert raw is not None and new is not None
        study = intake.preparation.apply(
            raw.take_samples(raw.samples.index.isin(new.study.sample_ids)), own_ranks=True
        )
        pair, batch = (column_like(study, name) for name in (intake.design.pair, intake.design.batch))
        return study, replace(intake.design, pair=pair, batch=batch)

    @property
    def training_provenance(self) -> Provenance:
        """A test cohort has no part in a fit, unless it lacks features."""
        inputs, prepared = self.inputs, self.inputs.prepared
        lacks = inputs.test and not prepared.study.features.index.isin(inputs.test.features.index).all()
        return (inputs.with_test if lacks else inputs.provenance).noting(
            [*prepared.notes, *self.cohorts.notes]
        )


@dataclass(frozen=True, eq=False)
class Background:
    """What a step knows besides its study: its origin, and ``cohorts`` if a test cohort has outcomes.

    The user may have ``chosen`` the features. They are ``circular`` if they are the top of a scan.
    """

    provenance: Provenance = field(default_factory=Provenance)
    cohorts: ModelData | None = None
    chosen: bool = False
    circular: bool = False

    @property
    def with_test(self) -> Provenance:
        more = self.cohorts.inputs.with_test.inputs if self.cohorts else {}
        return replace(self.provenance, inputs=self.provenance.inputs | more)


def read_cohort(
    source: StudySource, recipe: Recipe, design: Design, known: Collection[str] = (), *, is_test: bool = False
) -> tuple[RawStudy, dict[str, str]]:
    """One cohort, merged as the recipe asks, and the digests of its matrix and sheet."""
    named = [design.group, *design.covariates, design.pair, design.batch, design.time, design.event]
    named += [design.exposure, *(name for _, name in conditions(design))]
    as_read = {}
    if isinstance(source.matrix, RawStudy) and (origin := source.matrix.origin):
        origin.require_order(source.matrix)
        if origin.is_unchanged(source.matrix) and source.samples is None:
            as_read = origin.digests
    raw = source.read([name for name in (*named, *recipe.sum_by) if name], known)
    return aggregated(chosen_samples(raw, design, lenient=is_test), recipe), as_read or study_digests(
        source, raw
    )


def study_digests(source: StudySource, raw: RawStudy) -> dict[str, str]:
    from_file = isinstance(source.matrix, Path)
    digests = {"matrix": digest(source.matrix) if from_file else values_digest(raw)}
    if isinstance(source.samples, Path):
        return digests | {"samples": digest(source.samples)}
    if from_file and source.samples is None:
        return digests
    return digests | {"samples": digest(as_json([list(raw.samples), raw.samples.to_numpy()]))}


def read_inputs(
    sources: tuple[StudySource, StudySource],
    features: Source | None,
    recipe: Recipe,
    design: Design,
    *,
    allow_unlogged: bool = False,
) -> Inputs:
    """Read the training cohort and, if the second source has a matrix, the test cohort."""
    (train, digests), test = read_cohort(sources[0], recipe, design), None
    if REMOVED_BATCH in train.samples and not (design.batch or allow_unlogged):
        design = replace(design, batch=REMOVED_BATCH)
        note = "omics-prep took out batches with the help of the groups, so they are adjusted for here too."
        train = replace(train, notes=(*train.notes, note))
    if recipe.transform is None and not allow_unlogged:
        require_logged(train)
    # The layout that a study was read with holds for a test cohort that is yet to be read.
    origin, second = getattr(sources[0].matrix, "origin", None), sources[1]
    layout = origin.layout if isinstance(origin, Origin) else second.layout
    if not isinstance(second.matrix, RawStudy | Study):
        second = replace(second, layout=layout)
    provenance = with_test = Provenance(inputs=digests, patients=patient_digests(train, design.pair)).using(
        design, recipe, layout, features=features
    )
    if second.matrix is not None:
        test, digests = read_cohort(second, recipe, design, list(train.features.index), is_test=True)
        named = {f"test_{name}": value for name, value in digests.items()}
        test, with_test = replace(test, on_scale=True), replace(provenance, inputs=provenance.inputs | named)
    ids = None
    if features:
        ids = read_ids(features) if isinstance(features, Path) else features.content.decode().split("\n")[:-1]
    # Folds and chosen features are not checked again, as a part of a study can look unlike the whole.
    return Inputs(replace(train, on_scale=True), test, recipe, design, ids, provenance, with_test)
