"""A study from a long table, which has a row for each feature in each sample."""

from collections.abc import Collection
from itertools import combinations, product

import numpy as np
import pandas as pd

from netmarker.arrays import Bools, Ints
from netmarker.errors import InputError, listing
from netmarker.study.readers import files
from netmarker.study.readers.cells import TEXT, with_missing, with_points
from netmarker.study.readers.grid import Grid
from netmarker.study.readers.orientation import column_at
from netmarker.study.readers.samples import Sheet, with_sheet
from netmarker.study.readers.words import FEATURE_IDS, IDS, SAMPLE_IDS, counts_rows, key
from netmarker.study.study import RawStudy

_WIDEST = 200
_SAMPLES = (*SAMPLE_IDS, "replicate", "replicatename", "filename", "rfilename", "run")
_FEATURES = {*FEATURE_IDS, "olinkid", "assay", "molecule", "moleculename", "pgproteingroups", "variable"}
_VALUES = ("value", "npx")


def _follows(values: Ints, keys: Ints) -> bool:
    """Whether the rows that share a key share their value too."""
    return bool(np.array_equal(values, values[np.unique(keys, return_index=True)[1]][keys]))


def _joint(first: Ints, second: Ints) -> Ints:
    return np.asarray(pd.factorize(first * (second.max() + 1) + second)[0])


def read_long(
    grid: Grid, option: str | None, sheet: Sheet | None, columns: Collection[str]
) -> RawStudy | None:
    """None if the table is not long. Other columns annotate the samples or the features that they follow."""
    names, place = grid.table.names, grid.table.source.name
    wordy = (grid.numbers[:, :_WIDEST] == TEXT).mean(axis=0) > 0.5
    if not option and (len(names) > _WIDEST or _has_row_ids(grid, wordy)):
        return None
    coded = [pd.factorize(pd.Series(cells)) for cells in grid.columns(range(len(names)))]
    codes, levels = [each[0] for each in coded], [each[1] for each in coded]
    found = _named(option, names, place) if option else _detected(grid, codes, levels, wordy, sheet)
    if found is None:
        return None
    feature, sample, value = found
    nameless = (levels[feature] == "")[codes[feature]] | (levels[sample] == "")[codes[sample]]
    for row in np.flatnonzero(nameless | np.isinf(grid.numbers[:, value])):
        raise InputError(
            f"{grid.table.source.place(grid.lines[row])} needs a '{names[feature]}', a '{names[sample]}', "
            f"and a number or an empty cell under '{names[value]}'. Correct it or delete it."
        )
    if not _follows(codes[value], cell := _joint(codes[feature], codes[sample])):
        raise InputError(
            f"{place}: one '{names[feature]}' has several values of '{names[value]}' in one "
            f"'{names[sample]}'. Give --long finer columns of features or samples, or keep one row for each."
        )
    files.check_cells(place, len(levels[sample]) * len(levels[feature]))
    values = np.full((len(levels[sample]), len(levels[feature])), np.nan)
    values[codes[sample], codes[feature]] = grid.numbers[:, value]

    def frame(by: int) -> pd.DataFrame:
        first = np.unique(codes[by], return_index=True)[1]
        own = [j for j, name in enumerate(names) if name and (j not in found or name in columns)]
        own = [j for j in own if _follows(codes[j], codes[by])]
        cells = {names[j]: with_points(list(levels[j][codes[j][first]]), grid.style) for j in own}
        return with_missing(pd.DataFrame(cells, pd.Index(levels[by], dtype=object), dtype=object))

    notes = [f"Read a long table: '{names[value]}' for each '{names[feature]}' and '{names[sample]}'."]
    if absent := values.size - cell.max() - 1:
        notes.append(f"Values that have no row are missing, and not zero ({absent:,}).")
    file = grid.table.source.file
    raw = RawStudy(values, np.arange(len(values)), frame(sample), frame(feature), file, file, tuple(notes))
    return with_sheet(raw, sheet)


def _has_row_ids(grid: Grid, wordy: Bools) -> bool:
    """Whether some column names most rows on its own, as in any matrix."""
    names = grid.table.names[: len(grid.leading)]
    likely = [wordy[j] or key(name) in IDS or not (j or key(name) in _VALUES) for j, name in enumerate(names)]
    ids = ((names[j], grid.column(j)) for j in np.flatnonzero(likely).tolist())
    return any(len(set(cells)) > len(cells) / 2 and not counts_rows(name, cells) for name, cells in ids)


def _named(option: str, names: list[str], place: str) -> tuple[int, ...]:
    if len(set(given := [name.strip() for name in option.split(",")])) != 3 or len(given) != 3:
        raise InputError(f"--long takes three different columns, as FEATURE,SAMPLE,VALUE, not '{option}'.")
    return tuple(column_at(names, name, "--long", place) for name in given)


def _detected(
    grid: Grid, codes: list[Ints], levels: list[pd.Index], wordy: Bools, sheet: Sheet | None
) -> tuple[int, ...] | None:
    """The columns of features, samples and values, if the table is long. Any doubt about them is refused."""
    names, count, ids = grid.table.names, len(grid.numbers), sheet.ids if sheet else set()
    keys = list(map(key, names))
    labels = [j for j, name in enumerate(keys) if wordy[j] or name in (*_SAMPLES, *_FEATURES)]
    labels = [j for j in labels if 1 < len(levels[j]) <= count / 2]
    listed = [j for j in labels if levels[j].isin(ids).mean() > 0.5]
    samples = listed or [j for j in labels if keys[j] in _SAMPLES]
    crossed = [{i, j} for i, j in combinations(labels, 2) if _joint(codes[i], codes[j]).max() + 1 == count]
    named = sorted((j for j in labels if keys[j] in _FEATURES), key=lambda j: not keys[j].endswith("id"))
    if not crossed and not (samples and named):
        return None
    numeric = np.flatnonzero(~wordy & np.isfinite(grid.numbers).any(axis=0)).tolist()
    numeric = [j for j in numeric if not counts_rows(names[j], list(levels[j]))]
    readings: dict[object, tuple[int, ...]] = {}
    for sample, value in product(samples, numeric):
        for feature in named + [j for j in labels if {j, sample} in crossed and j not in samples]:
            own = not any(_follows(codes[value], codes[j]) for j in (feature, sample))
            if own and _follows(codes[value], _joint(codes[feature], codes[sample])):
                # An id and a name that divide the rows alike are one reading.
                division = codes[feature].tobytes(), codes[sample].tobytes(), value
                readings.setdefault(division, (feature, sample, value))
    likely = [each for each in readings.values() if keys[each[2]] in _VALUES] or list(readings.values())
    if len(likely) == 1:
        return likely[0]
    examples = listing((",".join(names[j] for j in each) for each in likely), 4)
    hint = f"It could be {examples}." if likely else f"They are {listing(names, 12)}."
    raise InputError(
        f"{grid.table.source.name} seems to be a long table, with a row for each value. Name its columns "
        f"with --long FEATURE,SAMPLE,VALUE. {hint} If it is a matrix, give each row an id of its own."
    )
