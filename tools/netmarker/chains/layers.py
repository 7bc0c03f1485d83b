"""omics-prep: each layer prepared on its own, then joined, for the training and the test cohort."""

from dataclasses import replace

from netmarker.chains.inputs import Inputs
from netmarker.errors import counted
from netmarker.results.record import Provenance, Result, recorded
from netmarker.results.study import dropped_file, dropped_rows, features_file, study_files
from netmarker.settings import Design
from netmarker.study.design import chosen_levels, group_labels
from netmarker.study.join import clashing_ids, join_layers
from netmarker.study.study import Study


def prepare_layers(layers: dict[str, Inputs], design: Design, provenance: Provenance) -> Result:
    prepared = {name: inputs.prepared() for name, inputs in layers.items()}
    studies = {name: each.study for name, each in prepared.items()}
    clashing = clashing_ids(studies)
    study = join_layers(studies, clashing)
    dropped = [row for each in prepared.values() for row in dropped_rows(each)]
    unshared = sorted(
        {sample for each in studies.values() for sample in each.sample_ids} - set(study.sample_ids)
    )
    dropped += [(sample, "sample", "not in every layer") for sample in unshared]
    notes = [f"{name}: " * (len(layers) > 1) + note for name, each in prepared.items() for note in each.notes]
    if unshared:
        notes.append(f"Dropped {counted(len(unshared), 'sample')}: not in every layer.")
    if clashing:
        notes.append(
            f"{len(clashing):,} feature ids are in several layers, and now start with their layer's name."
        )
    if design.horizon is not None:
        chosen_levels(study, design)
    files = study_files(_with_risk_groups(study, design)) | features_file(study) | dropped_file(dropped)
    figures = {"samples": len(study.samples), "features": len(study.features), "dropped": len(dropped)}
    summary = [f"Kept {len(study.features):,} features and {len(study.samples):,} samples."]

    raws = {name: inputs.test for name, inputs in layers.items() if inputs.test is not None}
    if raws:
        test = join_layers(
            {name: prepared[name].preparation.apply(raw) for name, raw in raws.items()}, clashing
        )
        files |= study_files(
            _with_risk_groups(test, design) if design.time in test.samples else test, "test-"
        )
        figures |= {"test_samples": len(test.samples), "test_features": len(test.features)}
        notes += [f"Test cohort: {note}" for raw in raws.values() for note in raw.notes]
        summary.append(
            f"The test cohort has {len(test.features):,} of them, and {len(test.samples):,} samples."
        )
    return recorded("omics-prep", provenance.noting(notes), figures, files, summary)


def _with_risk_groups(study: Study, design: Design) -> Study:
    if design.horizon is None:
        return study
    sheet = study.samples.rename(columns={design.group: f"original_{design.group}"})
    return replace(study, samples=sheet.assign(**{design.group: group_labels(study, design)}))
