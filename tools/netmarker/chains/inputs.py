"""A run's files, read and matched: the training study, perhaps a test cohort, and how to prepare them."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from netmarker.errors import InputError
from netmarker.results.record import Provenance
from netmarker.settings import Design, Layout, Recipe
from netmarker.study.aggregate import aggregated
from netmarker.study.design import Contrast, FollowUp
from netmarker.study.normaliser import require_logged
from netmarker.study.prepare import PreparedStudy, prepare
from netmarker.study.readers import read_ids, read_study
from netmarker.study.study import RawStudy, Study
from netmarker.validation.cohorts import TrainAndTest, align_cohorts

Used = TypeVar("Used", bound=Contrast | FollowUp)


@dataclass(frozen=True)
class Files:
    matrix: Path
    samples: Path | None = None
    features: Path | None = None
    test_matrix: Path | None = None
    test_samples: Path | None = None


@dataclass(frozen=True, eq=False)
class Inputs:
    """``provenance`` covers the training study alone; ``with_test`` adds the test cohort's digests."""

    train: RawStudy
    test: RawStudy | None
    recipe: Recipe
    design: Design
    features: list[str] | None = None
    provenance: Provenance = Provenance()  # noqa: RUF009  (frozen, and never changed in place)
    with_test: Provenance = Provenance()  # noqa: RUF009

    def prepared(self) -> PreparedStudy:
        return prepare(self.train, self.recipe, self.features)

    def aligned(
        self, usable: Callable[[Study, Design], Used], test_scale: str | None
    ) -> tuple[PreparedStudy, Used, TrainAndTest]:
        """The prepared study, its usable samples, and both cohorts as a model takes them."""
        prepared = self.prepared()
        cohort = usable(prepared.study, self.design)
        return (
            prepared,
            cohort,
            align_cohorts(cohort, prepared.preparation, self.design, self.test, test_scale),
        )


def read_raw(
    matrix: Path,
    samples: Path | None,
    layout: Layout,
    recipe: Recipe,
    design: Design,
    known_features: Collection[str] = (),
) -> RawStudy:
    """Read one cohort, and join the rows or cells that the recipe says are one."""
    named = [
        design.group,
        *design.covariates,
        design.pair,
        design.batch,
        design.time,
        design.event,
        *recipe.sum_by,
    ]
    columns = [name for name in named if name]
    raw = read_study(matrix, samples, layout, columns=columns, known_features=known_features)
    return aggregated(raw, recipe)


def read_inputs(
    files: Files, layout: Layout, recipe: Recipe, design: Design, *, analysis: bool = True
) -> Inputs:
    """Read a run's files. An analysis refuses plainly unlogged values."""
    if files.test_samples and not files.test_matrix:
        raise InputError("--test-samples needs --test-matrix, the test cohort's values.")
    train = read_raw(files.matrix, files.samples, layout, recipe, design)
    if analysis and recipe.transform is None:
        require_logged(train)
    # Folds and chosen features are not judged again, as a part of a study can look unlike the whole.
    train, test = replace(train, on_scale=True), None
    if files.test_matrix:
        test = read_raw(
            files.test_matrix, files.test_samples, layout, recipe, design, list(train.features.index)
        )
        test = replace(test, on_scale=True)
    features = read_ids(files.features) if files.features else None
    provenance = Provenance().using(
        design, recipe, layout, matrix=files.matrix, samples=files.samples, features=files.features
    )
    with_test = provenance.using(test_matrix=files.test_matrix, test_samples=files.test_samples)
    return Inputs(train, test, recipe, design, features, provenance, with_test)
