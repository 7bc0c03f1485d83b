"""Studies as files, for omics-prep and diffnet-simulate, and the line that says which samples were used."""

from typing import Any

import pandas as pd

from netmarker.results.record import Provenance, Result, recorded
from netmarker.results.tables import tsv
from netmarker.simulate.scenarios import Simulation
from netmarker.study.design import Contrast, FollowUp
from netmarker.study.prepare import PreparedStudy
from netmarker.study.study import Study


def _with_ids(table: pd.DataFrame, name: str) -> bytes:
    table = table.rename(columns={name: f"original_{name}"})
    return tsv(table.rename_axis(name).reset_index())


def study_files(study: Study, prefix: str = "") -> dict[str, bytes]:
    matrix = pd.DataFrame(study.values.T, columns=study.samples.index)
    matrix.insert(0, "feature", study.feature_ids, allow_duplicates=True)
    return {f"{prefix}matrix.tsv": tsv(matrix), f"{prefix}samples.tsv": _with_ids(study.samples, "sample")}


def features_file(study: Study) -> dict[str, bytes]:
    return {"features.tsv": _with_ids(study.features, "feature")}


def dropped_rows(prepared: PreparedStudy) -> list[tuple[str, str, str]]:
    kinds = {"feature": prepared.dropped_features, "sample": prepared.dropped_samples}
    return [(name, kind, reason) for kind, reasons in kinds.items() for name, reason in reasons.items()]


def dropped_file(rows: list[tuple[str, str, str]]) -> dict[str, bytes]:
    return {"dropped.tsv": tsv(pd.DataFrame(rows, columns=["id", "kind", "reason"]))}


def cohort_figures(cohort: Contrast | FollowUp) -> dict[str, Any]:
    sizes = {"groups": cohort.sizes} if isinstance(cohort, Contrast) else {"events": cohort.event.sum()}
    return {"samples": len(cohort.subjects), "subjects": cohort.subjects.max() + 1, **sizes}


def cohort_line(cohort: Contrast | FollowUp) -> str:
    samples, subjects = len(cohort.subjects), cohort.subjects.max() + 1
    if isinstance(cohort, Contrast):
        sizes = ", ".join(f"{count:,} {level}" for level, count in cohort.sizes.items())
    else:
        sizes = f"{cohort.event.sum():,} events"
    return (
        f"Samples used: {samples:,} ({sizes}){f', from {subjects:,} subjects' * (subjects < samples).item()}."
    )


def simulation_result(simulation: Simulation, provenance: Provenance) -> Result:
    files = study_files(simulation.train) | study_files(simulation.test, "test-")
    files["truth.tsv"] = tsv(pd.DataFrame(simulation.pairs, columns=["feature_a", "feature_b"]))
    samples, features = simulation.train.values.shape
    summary = f"Drew two cohorts of {samples:,} samples and {features:,} features."
    figures = {"pairs": len(simulation.pairs), "markers": simulation.markers}
    return recorded(
        "diffnet-simulate",
        provenance,
        figures,
        files,
        [summary, f"{len(simulation.pairs):,} pairs differ between the groups."],
    )
