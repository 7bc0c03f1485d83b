"""Applying a saved model to the samples of a run's files."""

from dataclasses import dataclass, fields, replace
from pathlib import Path

from netmarker.chains.inputs import Files, read_raw
from netmarker.errors import InputError
from netmarker.parallel import Workers
from netmarker.results import pair_models, signature
from netmarker.results.archive import read_archive
from netmarker.results.record import Provenance, Result
from netmarker.settings import Design, Layout, Recipe
from netmarker.study.aggregate import with_zeros
from netmarker.study.columns import column
from netmarker.study.normaliser import unlogged_kind
from netmarker.validation.preprocessor import NewSamples, Preprocessor

_RENAMEABLE = ("group", "pair", "batch", "time", "event", "event_level")


@dataclass(frozen=True)
class Application:
    """A model's file, the new samples' files, and the options that were given with them."""

    model: Path
    files: Files
    layout: Layout
    recipe: Recipe
    design: Design
    test_scale: str | None
    absent_as_zero: bool


def apply_model(given: Application, executable: str, workers: Workers) -> Result:
    if given.files.test_matrix or given.files.features:
        raise InputError(
            "With --model, the new samples are --matrix. Leave out --test-matrix and --features."
        )
    archive = read_archive(given.model, executable)
    own_scale = archive.record["settings"].get("test_scale") == "cohort"
    if classifier := pair_models.read_pair_classifier(archive):
        intake, new, provenance = _admit(given, classifier.intake, classifier.features, own_scale)
        classifier = replace(classifier, intake=intake)
        return pair_models.applied_result(classifier, classifier.judge(None, new, workers), provenance)
    linear = signature.read_signature(archive)
    intake, new, provenance = _admit(given, linear.intake, linear.features, own_scale)
    linear = replace(linear, intake=intake)
    return signature.applied_result(linear, linear.judge(new), provenance)


def _renamed(given: Application, intake: Preprocessor) -> dict[str, str]:
    """Options may name other columns of the sample sheet, and change nothing else."""
    renamed = {}
    for asked, saved in ((given.recipe, intake.preparation.scale.recipe), (given.design, intake.design)):
        for setting in fields(asked):
            ours, theirs = getattr(asked, setting.name), getattr(saved, setting.name)
            if ours in (setting.default, theirs):
                continue
            if (setting.name == "batch" and theirs is None) or setting.name not in _RENAMEABLE:
                raise InputError(
                    f"The model was fitted with --{setting.name.replace('_', '-')} {theirs or 'unset'}, and "
                    "treats new samples in the same way. Leave the option out."
                )
            renamed[setting.name] = ours
    return renamed


def _admit(
    given: Application, intake: Preprocessor, needed: tuple[str, ...], own_scale: bool
) -> tuple[Preprocessor, NewSamples, Provenance]:
    """``own_scale`` says that the model was fitted with --test-scale cohort."""
    renamed, scale, files = _renamed(given, intake), intake.preparation.scale, given.files
    intake = replace(intake, design=replace(intake.design, **renamed))  # type: ignore[arg-type]
    raw = read_raw(files.matrix, files.samples, given.layout, scale.recipe, intake.design, scale.features)
    for name in renamed.keys() - {"event_level"}:
        column(raw, renamed[name], f"--{name}")
    if given.absent_as_zero:
        raw = with_zeros(raw, scale.features)
    test_scale, notes = given.test_scale, []
    if own_scale and test_scale is None:
        if scale.recipe.transform is None and (kind := unlogged_kind(raw)):
            raise InputError(
                f"{raw.name}: the values look like unlogged {kind}, and the model's training values did not. "
                "Log them first or, to use them as they are, give --test-scale cohort."
            )
        test_scale = "cohort"
        notes.append(
            "Standardised the new samples on their own, as the model was fitted with --test-scale cohort."
        )
    new = intake.admit(raw, needed, test_scale)
    options = {"test_scale": test_scale, "absent_as_zero": given.absent_as_zero}
    provenance = Provenance(notes=(*notes, *new.notes)).using(
        intake.design, scale.recipe, given.layout, options
    )
    return intake, new, provenance.using(matrix=files.matrix, samples=files.samples, model=given.model)
