"""omics-prep: each layer prepared on its own, then joined, for the training and the test cohort."""

from dataclasses import replace
from typing import Any

from msgspec import field

from netmarker.errors import InputError, counted
from netmarker.settings import Cleaning, Design, Recipe
from netmarker.steps.call import Call
from netmarker.steps.inputs import Inputs, read_inputs
from netmarker.steps.result import Result, TableFile
from netmarker.storage.record import Provenance
from netmarker.storage.studies import dropped_table, study_tables, with_ids
from netmarker.study.batches import pooled_samples, unsteady_features, without_batches
from netmarker.study.design import chosen_levels, group_labels
from netmarker.study.join import clashing_ids, join_layers
from netmarker.study.prepare import PreparedStudy, prepare
from netmarker.study.study import RawStudy, Study


class OmicsPrepResult(Result):
    executable = "omics-prep"
    samples: int
    features: int
    dropped_count: int = field(name="dropped")
    test_samples: int | None = None
    test_features: int | None = None
    dropped = TableFile("dropped.tsv")

    def summary(self) -> list[str]:
        kept = f"Kept {self.features:,} features and {self.samples:,} samples."
        if self.test_samples is None:
            return [kept]
        return [
            kept,
            f"The test cohort has {self.test_features:,} of them, and {self.test_samples:,} samples.",
        ]


def run(call: Call) -> None:
    count, transforms = len(call["matrix"]), call["transforms"] or ()

    def for_each_layer(option: str, values: tuple[Any, ...] | None) -> tuple[Any, ...]:
        if values and len(values) != count:
            raise InputError(f"{option}: {len(values)} given for {count} layers. Give one for each --matrix.")
        return values or (None,) * count

    names = call["names"] or tuple(f"layer{number + 1}" for number in range(count))
    design, cleaning = call.settings(Design), call.settings(Cleaning)
    layers, provenance = {}, Provenance()
    for name, matrix, test, transform in zip(
        for_each_layer("--names", tuple(dict.fromkeys(names))),
        call["matrix"],
        for_each_layer("--test-matrix", call["test_matrix"]),
        for_each_layer("--transform", transforms * count if len(transforms) == 1 else transforms),
        strict=True,
    ):
        sources = replace(call.source(), matrix=matrix), replace(call.source("test_"), matrix=test)
        recipe = replace(call.settings(Recipe), transform=transform)
        layers[name] = read_inputs(sources, call["features"], recipe, design, allow_unlogged=True)
        own = layers[name].with_test
        digests = {
            f"{key}_{name}" if count > 1 and key.endswith("matrix") else key: value
            for key, value in own.inputs.items()
        }
        provenance = Provenance(own.settings, provenance.inputs | digests)
    provenance = provenance.using({"transform": ",".join(transforms) or None, "names": names}, cleaning)
    call.deliver(_joined(layers, design, cleaning, provenance))


def _prepared(inputs: Inputs, cleaning: Cleaning) -> PreparedStudy:
    raw, recipe, unfit = inputs.train, inputs.recipe, {}
    if cleaning.qc_samples:
        pooled = pooled_samples(raw, cleaning.qc_samples)
        unfit = unsteady_features(raw.take_samples(pooled), recipe, cleaning, inputs.design.batch)
        note = f"Left out {counted(pooled.sum(), 'quality-control sample')}."
        raw = replace(raw.take_samples(~pooled), notes=(*raw.notes, note))
    return prepare(raw, recipe, inputs.features, whole=recipe == Recipe(), unfit=unfit)


def _patients(raw: RawStudy, cleaning: Cleaning) -> RawStudy:
    return (
        raw.take_samples(~pooled_samples(raw, cleaning.qc_samples, lenient=True))
        if cleaning.qc_samples
        else raw
    )


def _joined(
    layers: dict[str, Inputs], design: Design, cleaning: Cleaning, provenance: Provenance
) -> OmicsPrepResult:
    prepared = {name: _prepared(inputs, cleaning) for name, inputs in layers.items()}
    studies = {name: each.study for name, each in prepared.items()}
    clashing = clashing_ids(studies)
    study = join_layers(studies, clashing)
    unshared = sorted({name for each in studies.values() for name in each.sample_ids} - set(study.sample_ids))
    dropped = dropped_table(
        *prepared.values(), more=[(name, "sample", "not in every layer") for name in unshared]
    )
    notes = [
        f"{name}: {note}" if len(layers) > 1 else note
        for name, each in prepared.items()
        for note in each.notes
    ]
    if unshared:
        notes.append(f"Dropped {counted(len(unshared), 'sample')}: not in every layer.")
    if clashing:
        notes.append(
            f"{len(clashing):,} feature ids are in several layers, and now start with their layer's name."
        )
    if design.horizon is not None:
        chosen_levels(study, design)
    if design.batch:
        chosen = any(inputs.recipe.transform for inputs in layers.values())
        study = without_batches(replace(study, on_scale=chosen), design)
        notes.append(f"Took out the batches of '{design.batch}', in the training cohort only.")
    tables = study_tables(_with_risk_groups(study, design))
    tables |= {"features.tsv": with_ids(study.features, "feature"), "dropped.tsv": dropped}
    result = OmicsPrepResult(len(study.samples), len(study.features), len(dropped))
    if raws := {name: inputs.test for name, inputs in layers.items() if inputs.test is not None}:
        test = join_layers(
            {name: prepared[name].preparation.apply(_patients(raw, cleaning)) for name, raw in raws.items()},
            clashing,
        )
        tables |= study_tables(
            _with_risk_groups(test, design) if design.time in test.samples else test, "test-"
        )
        result.test_samples, result.test_features = test.values.shape
        notes += [f"Test cohort: {note}" for raw in raws.values() for note in raw.notes]
    return result.recorded(provenance.noting(notes), tables)


def _with_risk_groups(study: Study, design: Design) -> Study:
    if design.horizon is None:
        return study
    sheet = study.samples.rename(columns={design.group: f"original_{design.group}"})
    return replace(study, samples=sheet.assign(**{design.group: group_labels(study, design)}))
