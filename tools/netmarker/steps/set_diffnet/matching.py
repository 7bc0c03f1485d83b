"""The sets that a call names, as places among the study's features."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np

from netmarker.errors import InputError, listing
from netmarker.indeed.standardise import NetworkData
from netmarker.report.names import column_labels, read_labels
from netmarker.rewiring.modules import find_modules
from netmarker.rewiring.set_networks import FeatureSet
from netmarker.settings import Sets
from netmarker.steps.call import Call
from netmarker.storage.record import Source
from netmarker.storage.tables import text_table
from netmarker.study.readers import rows
from netmarker.study.readers.collections import read_sets, sets_in

_SEVERAL_NAMES = re.compile(r"\s*(?:;|///| / )\s*")


class Matched(msgspec.Struct):
    """How many of a file's ids name a feature, and how many of its sets could be tested."""

    ids: int
    matched_ids: int
    listed: int
    tested: int


@dataclass(frozen=True, eq=False)
class ChosenSets:
    """``matched`` has an entry for each kind of set that a file gave. ``files`` are those that were read."""

    sets: list[FeatureSet]
    matched: dict[str, Matched]
    settings: Sets
    files: dict[str, Source | None]


def choose_sets(call: Call, data: NetworkData) -> ChosenSets:
    given = {kind: call[f"{kind}s"] for kind in ("set", "regulator") if call[f"{kind}s"]}
    settings = call.settings(Sets)
    if settings.min_size > settings.max_size:
        raise InputError(f"--min-size {settings.min_size} is above --max-size {settings.max_size}.")
    if not given:
        return ChosenSets(find_modules(data, settings.min_size, settings.max_size), {}, settings, {})
    settings = Sets(settings.match_by or call["label"], settings.min_size, settings.max_size)
    places, sets, matched = _places(call, data, settings.match_by), list[FeatureSet](), {}
    for kind, source in given.items():
        listed = _read(source, places)
        ids = dict.fromkeys(each for members in listed.values() for each in members)
        if not (found := sum(each in places for each in ids)):
            raise InputError(
                f"{source.name}: none of its ids ({listing(ids, 3)}) is among the study's "
                f"({listing(places, 3)}). {_way_out(call, data, ids)}"
            )
        every = (_matched(kind, name, members, places) for name, members in sorted(listed.items()))
        own = [each for each in every if each and settings.min_size <= each.size <= settings.max_size]
        if not own:
            what = "measured regulator has" if kind == "regulator" else "set has"
            raise InputError(
                f"{source.name}: no {what} from {settings.min_size} to {settings.max_size} usable features, "
                f"as {found:,} of its {len(ids):,} ids match the study's. Change --min-size or --max-size, "
                "or match by another kind of id with --match-by."
            )
        sets, matched[kind] = sets + own, Matched(len(ids), found, len(listed), len(own))
    return ChosenSets(
        sets, matched, settings, {name: call[name] for name in ("sets", "regulators", "annotations")}
    )


def _read(source: Source, known: Collection[str]) -> dict[str, list[str]]:
    if isinstance(source, Path):
        return read_sets(source, known)
    table = text_table(source)
    cells = dict(enumerate([list(table.columns), *table.to_numpy().tolist()]))
    return sets_in(cells, rows.Source(source.name, lambda: iter(()), worksheet=None), known)


def _places(call: Call, data: NetworkData, column: str | None) -> dict[str, list[int]]:
    """The features that go by each id or name, those with that name first. A cell may hold several names."""
    names: dict[str, str] = {}
    option = "--match-by" if call["match_by"] else "--label"
    if call["annotations"]:
        names = read_labels(call["annotations"], column, data.features, option)
    elif column:
        names = column_labels(data.contrast.study.features, column, call.inputs.train.name, option)
    places = defaultdict(list)
    for place, feature in enumerate(data.features):
        own = names.get(feature, feature)
        for name in dict.fromkeys([own, *_SEVERAL_NAMES.split(own if feature in names else ""), feature]):
            places[name].append(place)
    places.pop("", None)
    return dict(places)


def _matched(kind: str, name: str, members: list[str], places: dict[str, list[int]]) -> FeatureSet | None:
    """A regulator that has several features is represented by the first."""
    hub = places.get(name, []) if kind == "regulator" else []
    found = sorted({place for member in members for place in places.get(member, ())} - set(hub))
    if kind == "regulator" and not hub:
        return None
    return FeatureSet(name, kind, np.array([*hub[:1], *found], dtype=np.int64))


def _way_out(call: Call, data: NetworkData, ids: Collection[str]) -> str:
    annotations = text_table(call["annotations"]) if call["annotations"] else data.contrast.study.features
    if fitting := [name for name in annotations if annotations[name].isin(ids).any()]:
        return f"Did you mean --match-by {fitting[0]}?"
    if {each.casefold() for each in ids} & {each.casefold() for each in data.features}:
        return (
            "Some differ only in capitals, as the genes of two species do. Use sets of the study's species."
        )
    return "Use the same kind of id in both, or name a column of such ids with --annotations and --match-by."
