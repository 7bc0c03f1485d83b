"""Applying a saved model to new samples."""

from dataclasses import replace

from netmarker.errors import InputError
from netmarker.jdinac.classifier import DensityClassifier, ProductClassifier
from netmarker.settings import Clinic, Design, Layout, Recipe
from netmarker.steps.call import Call
from netmarker.steps.inputs import read_cohort
from netmarker.steps.models import RESULT_OF, ModelResult
from netmarker.storage.archive import Archive, read_archive
from netmarker.storage.record import Provenance
from netmarker.study.aggregate import with_zeros
from netmarker.study.columns import column
from netmarker.study.normaliser import unlogged_kind
from netmarker.validation.linear_models import OneAgainstRest, Signature
from netmarker.validation.model import Model
from netmarker.validation.preprocessor import Preprocessor

_RENAMEABLE = ("group", "pair", "batch", "time", "event", "event_level", "exposure")


def model_in(archive: Archive) -> Model:
    return archive.content("a saved model", Signature, OneAgainstRest, DensityClassifier, ProductClassifier)


def apply_model(call: Call) -> ModelResult:
    if call["test_matrix"] is not None or call["features"]:
        raise InputError(
            "With --model, the new samples are --matrix. Leave out --test-matrix and --features."
        )
    archive = read_archive(call["model"], call.command.name)
    model = model_in(archive)
    renamed, scale = _renamed(call, model.intake), model.intake.preparation.scale
    # Which of the new samples to predict is for this call to say.
    chosen = {name: call[name] or () for name in ("only", "exclude")}
    design = replace(model.intake.design, **renamed, **chosen)  # type: ignore[arg-type]
    model = replace(model, intake=replace(model.intake, design=design))
    raw, digests = read_cohort(call.source(), scale.recipe, design, scale.features)
    for name in renamed.keys() - {"event_level"}:
        column(raw, renamed[name], f"--{name}")
    if call["absent_as_zero"]:
        raw = with_zeros(raw, scale.features)
    test_scale, notes = call["test_scale"], []
    if test_scale is None and archive.record["settings"].get("test_scale") == "cohort":
        if scale.recipe.transform is None and (kind := unlogged_kind(raw)):
            raise InputError(
                f"{raw.name}: the values look like unlogged {kind}, and the model's training values did not. "
                "Log them first or, to use them as they are, give --test-scale cohort."
            )
        test_scale = "cohort"
        notes.append(
            "Standardised the new samples on their own, as the model was fitted with --test-scale cohort."
        )
    clinic = call.settings(Clinic)
    if clinic.time_unit and model.facts:
        model = replace(model, facts=replace(model.facts, time_unit=clinic.time_unit))
    new = model.intake.admit(raw, model.features, test_scale)
    options = {
        "test_scale": test_scale,
        "absent_as_zero": bool(call["absent_as_zero"]),
        "prevalence": clinic.prevalence,
    }
    provenance = Provenance({}, digests, (*notes, *new.notes))
    provenance = provenance.using(design, scale.recipe, call.settings(Layout), options, model=call["model"])
    return RESULT_OF[model.outcome].of(model, model.evaluate(new, None, call.workers, clinic), provenance, {})


def _renamed(call: Call, intake: Preprocessor) -> dict[str, str]:
    """Options may name other columns of the sample sheet, and change nothing else."""
    renamed = {}
    for kind, saved in ((Recipe, intake.preparation.scale.recipe), (Design, intake.design)):
        for name, option in kind.options().items():
            ours, theirs = call.given.get(name, option.default), getattr(saved, name)
            if ours in (option.default, theirs) or name in ("only", "exclude"):
                continue
            if (name in ("batch", "exposure") and theirs is None) or name not in _RENAMEABLE:
                raise InputError(
                    f"The model was fitted with {option.flag} {theirs or 'unset'}, and treats new samples in "
                    "the same way. Leave the option out."
                )
            renamed[name] = ours
    return renamed
