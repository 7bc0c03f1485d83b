"""Decide whether a table has its samples in rows or in columns, and which column holds its ids."""

import re
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from netmarker.errors import InputError, listing, suggestion
from netmarker.settings import Layout
from netmarker.study.readers import words
from netmarker.study.readers.cells import TEXT, is_number
from netmarker.study.readers.grid import Grid
from netmarker.study.readers.samples import Link, Sheet, link_sheet

_SAY_WHICH = "Say which with --samples-in rows or --samples-in columns."


@dataclass(frozen=True, eq=False)
class Orientation:
    """``ids`` are the cells of the column ``id_column``. ``link`` is there if a sample sheet is."""

    samples_in_rows: bool
    id_column: int
    ids: list[str]
    link: Link | None = None


def orient(
    grid: Grid, layout: Layout, sheet: Sheet | None, columns: Collection[str], known: Collection[str]
) -> Orientation:
    """Find where the samples are: by the option, the sheet's ids, known features or annotations, in turn."""
    if layout.sample_prefix and not any(sample_columns(grid.table.names, layout.sample_prefix)):
        raise InputError(
            f"{grid.table.source.name}: no column has the --sample-prefix '{layout.sample_prefix}'. "
            f"Its columns are {listing(grid.table.names)}."
        )
    candidates = _id_columns(grid, layout.id_column)
    in_rows = layout.samples_in == "rows" if layout.samples_in else False if layout.sample_prefix else None
    link = None
    if sheet is not None:
        link, at = _by_sheet(grid, layout, sheet, candidates, in_rows)
        if at is not None:
            return Orientation(True, at, candidates[at], link)
        in_rows = False
    hits = {j: sum(name in known for name in set(ids)) for j, ids in candidates.items()}
    at = max(hits, key=lambda j: hits[j])
    across = sum(name in known for name in grid.table.names)
    if in_rows is None and hits[at] != across:
        in_rows = across > hits[at]
    if in_rows is None:
        in_rows = _by_annotations(grid, at, candidates, columns)
    if not in_rows:
        return Orientation(False, at, _peaks_apart(grid, at, candidates[at]), link)
    at = min(candidates, key=lambda j: (words.key(grid.table.names[j]) not in words.SAMPLE_IDS, j))
    return Orientation(True, at, candidates[at])


def column_at(names: list[str], name: str, option: str, place: str) -> int:
    if name not in names:
        hint = suggestion(option, name, names)
        raise InputError(f"{place} has no column '{name}'. Its columns are {listing(names, 12)}.{hint}")
    return names.index(name)


def _peaks_apart(grid: Grid, at: int, ids: list[str]) -> list[str]:
    """Masses that repeat are different compounds, so each id gets its retention time."""
    keys = [words.key(name) for name in grid.table.names]
    time = next((j for j, key in enumerate(keys) if key in words.TIMES), None)
    if keys[at] not in words.MASSES or time is None or len(set(ids)) == len(ids):
        return ids
    return [f"{mass}@{when}" for mass, when in zip(ids, grid.column(time), strict=True)]


def sample_columns(names: list[str], prefix: str | None) -> list[str]:
    """The header with '' for each name that --sample-prefix rules out."""
    if not prefix:
        return names
    text = prefix.strip()
    cut = (name[len(prefix) :] if name.startswith(prefix) else name.removesuffix(prefix) for name in names)
    rests = {name: rest.strip(" _.") for name, rest in zip(names, cut, strict=True) if rest != name != text}
    # 'Intensity' must not take in 'MaxLFQ Intensity' too, nor 'Intensity H a' beside 'Intensity a'.
    plain = {name for name in rests if words.quantity(name) == text} or set(rests)
    known = {rests[name] for name in plain}
    longer = {name for name in plain if " " in rests[name] and rests[name].split(" ", 1)[1] in known}
    channels = {rests[name].split(" ", 1)[0] for name in longer}
    kept = {name for name in plain - longer if rests[name] not in channels}
    return [name if name in kept else "" for name in names]


def _id_columns(grid: Grid, wanted: str | None) -> dict[int, list[str]]:
    names, place = grid.table.names, grid.table.source.name
    if wanted is not None:
        return {(at := column_at(names, wanted, "--id-column", place)): grid.column(at)}
    leading = range(len(grid.leading))
    first = next((j for j in leading if any(grid.column(j))), len(names))
    if first >= len(names) - 1:
        raise InputError(
            f"{place} has no column of ids with columns of values beside it. Separate the cells by tabs, "
            "commas or semicolons."
        )

    def wordy(j: int) -> bool:
        return bool((grid.numbers[:, j] == TEXT).mean() > 0.5)

    if not wordy(first) and words.key(names[first]) not in words.IDS | words.OF_FEATURES | words.COUNTERS:
        # The table starts with values, so its ids may come after them.
        for j in range(max(len(names) - len(leading), len(names) // 2), len(names)):
            name = words.key(names[j])
            if (name in words.SAMPLE_IDS or (name in words.IDS and j == len(names) - 1)) and wordy(j):
                return {j: grid.column(j)}
    found = {
        j: ids
        for j in leading[first:]
        if (named := j == first or words.key(names[j]) in words.IDS) or wordy(j)
        if len(set(ids := grid.column(j))) > len(ids) / 2 or named
    }
    numbered = first + 1 in found and words.counts_rows(names[first], found[first])
    if numbered and not names[first] and words.key(names[first + 1]) not in words.IDS:
        # Numbers under no name are ids, Entrez's for one, unless they run 1, 2, 3.
        numbered = bool((np.diff(grid.numbers[:, first]) == 1).all())
    return {j: ids for j, ids in found.items() if j != first or not numbered}


def _by_sheet(
    grid: Grid, layout: Layout, sheet: Sheet, candidates: dict[int, list[str]], in_rows: bool | None
) -> tuple[Link, int | None]:
    """The link with the sheet, and the column that has the sheet's ids, or None if the header has them."""
    place, first = grid.table.source.name, min(candidates)
    header = sample_columns(grid.table.names, layout.sample_prefix)
    lists: dict[int | None, list[str]] = {}
    if not in_rows:
        lists[None] = ["" if j == first else name for j, name in enumerate(header)]
    if in_rows is not False:
        lists.update(candidates.items())
    links = dict(zip(lists, link_sheet(sheet, list(lists.values()), place), strict=True))
    sizes = {at: link.size if link else 0 for at, link in links.items()}
    at = max(sizes, key=lambda at: sizes[at])
    across, down = sizes.pop(None, 0), max(sizes.values(), default=0)
    if 2 * min(across, down) > max(across, down):
        raise InputError(f"{place} has the sheet's ids both in its header and down a column. {_SAY_WHICH}")
    link = links[at]
    assert link is not None
    corner = grid.table.names[first]
    if corner and corner in set(sheet.cells[link.column]):
        lacking = "column of feature ids" if at is None else "header"
        raise InputError(f"{place} has no {lacking}: its first cell is the sample '{corner}'. Add one.")
    return link, at


def _by_annotations(grid: Grid, at: int, candidates: dict[int, list[str]], columns: Collection[str]) -> bool:
    """Whether samples are in rows, going by where their labels stand, or else by the look of the ids."""
    names, place, ids = grid.table.names, grid.table.source.name, candidates[at]
    others = np.flatnonzero([j != at and bool(name) for j, name in enumerate(names)])
    headings = [names[j] for j in others]
    if any(name in columns for name in ids):
        return False
    if any(name in columns for name in headings):
        return True
    top = grid.numbers[:100, others]
    wordy = top == TEXT
    if wordy[0].sum() > np.isfinite(top[0]).sum() and np.isfinite(top[1:, wordy[0]]).any():
        return False
    corner = words.key(names[at])
    if corner in words.FEATURE_IDS or words.key(ids[0]) in words.OF_SAMPLES:
        return False
    labels = [
        name
        for name, text in zip(headings, wordy.any(axis=0) & ~np.isfinite(top).any(axis=0), strict=True)
        if text or words.key(name) in words.OF_SAMPLES - words.OF_FEATURES
    ]
    if labels and any(words.key(names[j]) in words.SAMPLE_IDS | words.SUBJECT_IDS for j in candidates):
        return True
    down, across = ([name for name in each if name not in labels] for each in (ids, headings))
    hint = words.share(words.LIKE_FEATURE, across) > 0.5 or words.share(words.LIKE_SAMPLE, down) > 0.5
    against = words.share(words.LIKE_FEATURE, down) > 0.5 or words.share(words.LIKE_SAMPLE, across) > 0.5
    if hint != against:
        return not against
    if doubtful := [name for name in labels if words.key(name) in words.OF_SAMPLES]:
        raise InputError(
            f"{place}: the column '{doubtful[0]}' may describe samples or features. {_SAY_WHICH}"
        )
    if headings and all(is_number(name) and not name.isdigit() for name in headings):
        raise InputError(
            f"{place}: the header holds numbers such as '{headings[-1]}', which may be ids, or values "
            "under a header that is missing. Add the header, or give --samples-in rows or columns."
        )
    # Samples are mostly numbered in a series, and far fewer than the features.
    serial = [len({re.sub(r"\d+", "", name) for name in each}) <= len(each) / 3 for each in (down, across)]
    described = any(words.key(name) in words.OF_FEATURES - words.OF_SAMPLES for name in names)
    usual = serial[1] if serial[0] != serial[1] else len(down) > max(500, 5 * len(across))
    usual = (usual or len(across) == 1) and corner not in words.SAMPLE_IDS | words.SUBJECT_IDS
    if described or usual or any(map(words.quantity, across)):
        return False
    raise InputError(
        f"{place}: nothing shows whether the samples are the rows ({listing(down, 2)}) or the columns "
        f"({listing(across, 2)}). {_SAY_WHICH} A sample sheet (--samples) settles it too."
    )
