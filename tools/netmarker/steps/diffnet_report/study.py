"""What the report says of the study as a whole: its samples, its preparation, its notes and its software."""

from importlib.metadata import version
from typing import Any

import pandas as pd

from netmarker import __version__
from netmarker.settings import Design
from netmarker.steps.de_test import DeTestResult
from netmarker.steps.draft import Draft
from netmarker.steps.findings import Findings
from netmarker.steps.glasso_fit import NetworkResult
from netmarker.steps.models import ModelResult
from netmarker.steps.omics_prep import OmicsPrepResult
from netmarker.steps.result import Result
from netmarker.steps.study_qc import QcResult

_PREPARATION = {
    "merge_duplicates": "Features with the same id were joined by their {}.",
    "rank": "Taxa were summed to the rank of {}.",
    "sum_by": "Cells were summed by {}.",
    "zero_as_missing": "Zeros were read as missing.",
    "normalise": "Samples were normalised by {}.",
    "transform": "Values were transformed to {}.",
    "max_missing": "Features missing in more than {:.4g}% of samples were dropped.",
    "max_zeros": "Features that were zero in more than {:.4g}% of samples were dropped.",
    "min_prevalence": "Features detected in less than {:.4g}% of samples were dropped.",
    "min_variance": "Features with a variance under {:g} were dropped.",
    "top_variable": "The {:,} features of greatest variance were kept.",
    "impute": "Missing values were imputed with their feature's {}.",
    "qc_samples": "Features that varied too much in the pooled quality-control samples ({}) were dropped.",
    "only": "Only samples with {} were used.",
    "exclude": "Samples with {} were left out.",
    "horizon": "Patients with an event by time {:g} formed the high-risk group, and those followed past it "
    "the low-risk group.",
    "covariates": "The analysis was adjusted for {}.",
    "batch": "Batches (column '{}') were adjusted for as levels, and took no part in any prediction.",
    "pair": "Samples of one subject (column '{}') were treated as related, and never split across folds.",
}
_SPELT_OUT = {
    "total": "their totals",
    "pqn": "probabilistic quotients",
    "log-cpm": "log2 counts per million",
    "clr": "centred log ratios",
    "rank-normal": "normal scores of their ranks",
    "log2": "base-2 logarithms",
}


def add_facts(step: Result, draft: Draft) -> None:
    design = step.used(Design)
    if isinstance(step, OmicsPrepResult):
        draft.facts.append(("Preparation", " ".join(step.summary())))
    if step.size:
        draft.cohorts.append(
            ("Training samples" if step.size.groups else "Training follow-up", str(step.size))
        )
    if design.horizon is not None:
        draft.facts.append(
            ("Risk groups", f"high_risk: an event by time {design.horizon:g}; low_risk: followed past it")
        )
    if design.covariates:
        draft.facts.append(("Adjusted for", ", ".join(design.covariates)))
    if design.batch:
        draft.facts.append(("Batches taken out", design.batch))


def study_notes(findings: Findings) -> list[str]:
    """What was left out, filled in or found doubtful. With both methods, each one's own notes are marked."""
    sources: dict[str, set[str]] = {}
    for step in findings.steps:
        for note in step.provenance.notes:
            sources.setdefault(note, set()).add("" if step.role == "omics-prep" else step.method or "INDEED")
    both = findings.find(NetworkResult) and any(step.method == "JDINAC" for step in findings.steps)
    marked = [
        f"{min(by)}: {note}" if both and by in ({"INDEED"}, {"JDINAC"}) else note
        for note, by in sources.items()
    ]
    return [*marked, *findings.notes]


def left_out(findings: Findings) -> pd.DataFrame:
    tables = [table for step in findings.steps if (table := step.frame("dropped.tsv")) is not None]
    rows = [tuple(row) for table in tables for row in table.to_numpy()]
    rows += [
        (feature, "feature", f"not in the networks: {reason}")
        for step in findings.steps
        if isinstance(step, NetworkResult)
        for feature, reason in step.left_out.items()
    ]
    return pd.DataFrame(list(dict.fromkeys(rows)), columns=["id", "kind", "reason"])


def sample_sizes(findings: Findings) -> list[str]:
    """The samples of the first step that used the training study, and the features that it was left with."""
    if not (size := next((step.size for step in findings.steps if step.size), None)):
        return []
    subjects = f" from {size.subjects:,} subjects" if size.subjects < size.samples else ""
    counts = size.groups or {"events": size.events or 0}
    used = f"{size.samples:,} samples{subjects} ({', '.join(f'{n:,} {name}' for name, n in counts.items())})"
    if checks := findings.find(QcResult):
        table, gone = checks.feature_table, left_out(findings)
        dropped = gone.id[(gone.kind == "feature") & ~gone.id.isin(table.feature)].nunique()
        used += f" and {len(table):,}{f' of {len(table) + dropped:,}' if dropped else ''} features"
        if missing := table.missing.mean():
            used += f", in which {100 * missing:.2g}% of the values were missing"
    return [f"The analysis used {used}."]


def gap_filling(findings: Findings) -> list[str]:
    """What the steps did about missing values, if the study had any left after its preparation."""
    checks = findings.find(QcResult)
    if not (checks and checks.feature_table.missing.any()):
        return []
    ways: dict[type[Result], str] = {
        DeTestResult: "Tests of single features used the values present.",
        NetworkResult: "For the networks, missing values were imputed with their group's mean.",
        ModelResult: "For prediction, missing values were imputed with the training median, or with a low "
        "value where detection followed the outcome.",
    }
    return [sentence for kind, sentence in ways.items() if findings.find(kind)]


def preparation(findings: Findings) -> list[str]:
    """A setting that only some of the steps had is said with their names."""
    prepared = [step for step in findings.steps if step.role == "omics-prep"]
    steps = [step for step in findings.fitted if step.size]
    steps = steps or [step for step in findings.steps if isinstance(step, ModelResult)]
    sentences = []
    for name, template in _PREPARATION.items():
        users: dict[str, list[Result]] = {}
        for step in [*prepared, *steps]:
            value = step.settings.get(name)
            if value is not False and value not in (None, []) and (name, value) != ("transform", "none"):
                users.setdefault(template.format(_spelt(name, value)), []).append(step)
        for sentence, each in users.items():
            only = " and ".join(dict.fromkeys(step.executable for step in each))
            general = len(each) >= len(steps) or each[0] in prepared or name == "horizon"
            sentences.append(sentence if general else f"{sentence[:-1]} (in {only} only).")
    return sentences


def _spelt(name: str, value: Any) -> Any:
    if name in ("max_missing", "max_zeros", "min_prevalence"):
        return 100 * value
    if name in ("normalise", "transform"):
        layers = [_SPELT_OUT.get(each, each) for each in value.split(",")]
        return ", ".join([*layers, "layer by layer"]) if len(layers) > 1 else layers[0]
    return ", ".join(value) if isinstance(value, list) else value


def software(findings: Findings) -> list[str]:
    versions = " and ".join(sorted({step.version for step in findings.steps}))
    seeds = sorted({step.settings["seed"] for step in findings.steps if "seed" in step.settings})
    seeded = f", with random seed {' and '.join(map(str, seeds))}" if seeds else ""
    libraries = ", ".join(f"{name} {version(name)}" for name in ("NumPy", "SciPy", "lifelines", "Matplotlib"))
    return [
        f"The analysis was made with netmarker {versions}{seeded}.",
        f"This report was made with netmarker {__version__}, installed with {libraries}.",
    ]
