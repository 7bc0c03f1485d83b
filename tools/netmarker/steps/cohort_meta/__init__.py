"""cohort-meta: several cohorts' results as one, with no need of their samples."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from netmarker.errors import InputError, listing
from netmarker.settings import SIGNIFICANT_Q, Pooling
from netmarker.steps.call import Call
from netmarker.steps.cohort_meta.joining import (
    FEATURE_COLUMNS,
    combined,
    combined_edges,
    own_effects,
    pooled_features,
    ranked,
)
from netmarker.steps.comparable import require_comparable, with_groups
from netmarker.steps.de_test import DeTestResult
from netmarker.steps.loading import read_record, with_files
from netmarker.steps.perm_diffnet import PAPERS_NULL, PermDiffnetResult
from netmarker.steps.result import Result, StudySize, TableFile
from netmarker.steps.rewire_scan import ScanResult
from netmarker.steps.set_diffnet import SetsResult
from netmarker.storage.record import Provenance

FEATURE_Q = 0.05
_KINDS: list[type[Result]] = [DeTestResult, PermDiffnetResult, ScanResult, SetsResult]
_COMBINED = ["p_value", "q_value", "cohorts", "supporting"]
_EMPTY = {
    "meta-features.tsv": FEATURE_COLUMNS,
    "cohort-effects.tsv": ["feature", "cohort", "effect", "standard_error"],
    "meta-edges.tsv": ["feature_a", "feature_b", "delta", "z", *_COMBINED],
    "meta-rewiring.tsv": ["feature", "test", *_COMBINED],
    "meta-sets.tsv": ["set", "kind", *_COMBINED],
}
_SCALE = ("transform", "normalise")


def significant(rows: pd.DataFrame, limit: float = SIGNIFICANT_Q) -> pd.DataFrame:
    return rows[(rows.q_value <= limit) & (rows.cohorts > 1)]


class MetaResult(Result):
    """``joined`` gives the cohorts that had each step. ``groups`` are those that all of them compared."""

    executable = "cohort-meta"
    cohorts: dict[str, StudySize]
    joined: dict[str, list[str]]
    groups: list[str]
    test: str | None
    features, effects = TableFile("meta-features.tsv"), TableFile("cohort-effects.tsv")
    pairs, rewiring, sets = (TableFile(f"meta-{name}.tsv") for name in ("edges", "rewiring", "sets"))

    @property
    def findings(self) -> dict[str, str]:
        """A sentence on each table that has rows."""
        tables = {
            "features": (self.features, FEATURE_Q, "features differ in level"),
            "edges": (self.pairs, SIGNIFICANT_Q, "edges changed"),
            **{
                test: (rows, SIGNIFICANT_Q, f"features are rewired in some cohort, by {test}")
                for test, rows in self.rewiring.groupby("test")
            },
            "sets": (self.sets, SIGNIFICANT_Q, "sets are rewired in some cohort"),
        }
        return {
            name: f"Of those in two or more cohorts, {len(significant(rows, limit)):,} of "
            f"{(rows.cohorts > 1).sum():,} {what} (q <= {limit})."
            for name, (rows, limit, what) in tables.items()
            if len(rows)
        }

    def summary(self) -> list[str]:
        samples = sum(each.samples for each in self.cohorts.values())
        return [
            f"Joined {len(self.cohorts)} cohorts with {samples:,} samples in all.",
            *self.findings.values(),
        ]


@dataclass(frozen=True, eq=False)
class _Given:
    """One step's result in one cohort. One that is in a ``folder`` has its tables read only when needed."""

    name: str
    record: Result
    folder: Path | None

    def whole(self) -> Any:
        if self.folder is None:
            return self.record
        path = self.folder / f"{self.record.executable}.json"
        return with_files(read_record(path, type(self.record), str(path)), self.folder)


def run(call: Call) -> None:
    settings, notes = call.settings(Pooling), list[str]()
    steps = {name: own for name, own in _by_step(call).items() if len(own) > 1}
    if not steps:
        raise InputError(
            "--results: no step has results from two cohorts. Give the folder of each cohort's analysis."
        )
    for own in steps.values():
        notes += _check(own, settings)
    tables, everyone = (
        _joined(steps, settings, notes),
        sorted((each for own in steps.values() for each in own), key=lambda each: each.name),
    )
    first, tests = everyone[0].record, [each.record for each in steps.get("de-test", [])]
    result = MetaResult(
        cohorts={each.name: size for each in everyone if (size := each.record.size)},
        joined={step: [each.name for each in own] for step, own in steps.items()},
        groups=_groups(everyone[-1].record) or _groups(first),
        test=getattr(tests[0], "test", None) if tests else None,
    )
    digests = {f"{each.name}: {each.record.executable}": each.record.digest for each in everyone}
    provenance = Provenance({"along": first.settings.get("exposure")}, digests).using(settings).noting(notes)
    call.deliver(
        result.recorded(
            provenance,
            {name: tables.get(name, pd.DataFrame(columns=columns)) for name, columns in _EMPTY.items()},
        )
    )


def _by_step(call: Call) -> dict[str, list[_Given]]:
    """Each step's results in order of name. Those of one study are one cohort, though in several folders."""
    folders: list[Any] = [each for each in call["results"] if isinstance(each, Path)]
    found: list[tuple[Result, Path | None]] = [
        (each, None) for each in call["results"] if type(each) in _KINDS
    ]
    for folder in folders:
        paths = {kind: folder / f"{kind.executable}.json" for kind in _KINDS}
        if not (
            records := [read_record(path, kind, str(path)) for kind, path in paths.items() if path.is_file()]
        ):
            raise InputError(
                f"{folder} has no results of {', '.join(kind.executable for kind in _KINDS)} to join."
            )
        found += [(each, folder) for each in records]
    studies: dict[str, Path | None] = {}
    for record, folder in found:
        studies.setdefault(_study(record), folder)
    names = dict(zip(studies, _names(list(studies.values()), call["names"]), strict=True))
    steps = defaultdict(list)
    for record, folder in found:
        steps[record.executable].append(_Given(names[_study(record)], record, folder))
    return {step: sorted(own, key=lambda each: each.name) for step, own in steps.items()}


def _study(record: Result) -> str:
    return repr(
        [
            record.inputs.get("matrix"),
            record.inputs.get("samples"),
            *(record.settings.get(each) or [] for each in ("only", "exclude")),
        ]
    )


def _names(folders: list[Path | None], given: tuple[str, ...] | None) -> list[str]:
    """By default, the last part of the folders' paths in which they all differ."""
    if given and len(set(given)) == len(given) == len(folders):
        return list(given)
    if given and len(folders) > 1:
        raise InputError(
            f"--names: give {len(folders)} different names, one for each cohort, and not {listing(given)}."
        )
    paths = [folder.absolute().parts[::-1] if folder else () for folder in folders]
    numbers = [f"cohort {number + 1}" for number in range(len(folders))]
    return next(
        (list(parts) for parts in zip(*paths, strict=False) if len(set(parts)) == len(parts)), numbers
    )


def _groups(record: Result) -> list[str]:
    return list(record.size.groups or ()) if record.size else []


def _check(own: list[_Given], settings: Pooling) -> list[str]:
    """Refuse cohorts that overlap or compare different things, and give notes on lesser differences."""
    places = [
        f"{each.record.place} (number {number + 1})"
        if sum(other.record.place == each.record.place for other in own) > 1
        else each.record.place
        for number, each in enumerate(own)
    ]
    require_comparable(
        {
            place: with_groups(each.record.provenance, _groups(each.record))
            for place, each in zip(places, own, strict=True)
        }
    )
    for each in own:
        if each.record.settings.get("null", "labels") != "labels":
            raise InputError(f"{each.record.place}: {PAPERS_NULL} Run it again with --null labels.")
        if getattr(each.record, "circular", False):
            raise InputError(
                f"{each.record.place}: its features are the top of a scan of its own samples, so its "
                "p-values cannot be combined. Run it on all the features."
            )
    if len({getattr(each.record, "test", "") == "logistic" for each in own}) > 1:
        raise InputError(
            "Only some cohorts have --test logistic, whose effects are of another kind. "
            "Run all with the same test."
        )
    differing = [
        name
        for name in (*_SCALE, "covariates")
        if len({repr(each.record.settings.get(name)) for each in own}) > 1
    ]
    if settings.effect == "raw" and (scales := [name for name in differing if name in _SCALE]):
        raise InputError(
            f"The cohorts differ in --{scales[0]}, so their raw effects cannot be pooled. Leave out --effect."
        )
    return [f"The cohorts differ in --{name}." for name in differing]


def _joined(steps: dict[str, list[_Given]], settings: Pooling, notes: list[str]) -> dict[str, pd.DataFrame]:
    def each_of(step: str, table: str) -> Iterator[pd.DataFrame]:
        return (getattr(each.whole(), table) for each in steps[step])

    tables = {}
    if tests := steps.get("de-test"):
        if len(_groups(tests[0].record)) > 2:
            notes.append(
                "Three or more groups have no one effect to pool, so the features' p-values were combined."
            )
            tables["meta-features.tsv"] = (
                combined(each_of("de-test", "table"), ["feature"])
                .reset_index()
                .reindex(columns=FEATURE_COLUMNS)
            )
        else:
            standardised = settings.effect == "standardised"
            effects = pd.concat(own_effects(each.name, each.whole(), standardised) for each in tests)
            tables["cohort-effects.tsv"] = effects.sort_values(["feature", "cohort"])
            tables["meta-features.tsv"] = pooled_features(effects)
        if not (tables["meta-features.tsv"].cohorts > 1).any():
            raise InputError("No feature is in two of the cohorts. All need the same kind of id.")
    if networks := steps.get("perm-diffnet"):
        tables["meta-edges.tsv"] = combined_edges(each.whole() for each in networks)
    rewiring = [
        combined(each_of(step, table), ["feature"]).reset_index().assign(test=step)
        for step, table, file in (
            ("perm-diffnet", "rewiring", "rewiring.tsv"),
            ("rewire-scan", "table", "scan.tsv"),
        )
        if step in steps and all(file in each.record.outputs for each in steps[step])
    ]
    if rewiring:
        tables["meta-rewiring.tsv"] = pd.concat(rewiring)[_EMPTY["meta-rewiring.tsv"]]
    named = [each for each in steps.get("set-diffnet", []) if getattr(each.record, "matched", None)]
    if len(named) > 1:
        own, relative = (
            combined((each.whole().table for each in named), ["set", "kind"], prefix)
            for prefix in ("", "relative_")
        )
        tables["meta-sets.tsv"] = ranked(own.join(relative.iloc[:, :2]), "relative_p_value").reset_index()
    elif "set-diffnet" in steps:
        notes.append(
            "Modules differ from cohort to cohort, and were not joined. Give every cohort the same --sets."
        )
    return tables
