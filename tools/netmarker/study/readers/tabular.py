"""A study from delimited text or a workbook."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from netmarker.arrays import Bools, Floats, Ints
from netmarker.errors import InputError, listing, suggestion
from netmarker.settings import Layout
from netmarker.study.readers import words
from netmarker.study.readers.cells import is_number, with_missing, with_points
from netmarker.study.readers.grid import Grid, read_grid
from netmarker.study.readers.header import Table
from netmarker.study.readers.long import read_long
from netmarker.study.readers.notes import reading_notes
from netmarker.study.readers.orientation import Orientation, orient, sample_columns
from netmarker.study.readers.preamble import declared_annotations, header_annotations
from netmarker.study.readers.roles import (
    Axis,
    measurements,
    remarks,
    require_one_quantity,
    unlike_taxa,
    wordy_lines,
)
from netmarker.study.readers.samples import Sheet, check_ids, join_sheet
from netmarker.study.readers.sheets import distinct, mostly_numbers, tables_of, text_frame
from netmarker.study.study import RawStudy


def read_tabular(
    path: Path, sheet: Sheet | None, layout: Layout, columns: Collection[str], known: Collection[str]
) -> RawStudy:
    """The study in a text file, or in the one worksheet of a workbook that holds a matrix."""
    tables = tables_of(path, layout.sheet, sheet.ids if sheet else ())
    matrices = [table for table in tables if len(tables) == 1 or mostly_numbers(table)]
    if len(matrices) != 1:
        names = listing((table.source.worksheet for table in matrices or tables), 20)
        raise InputError(
            f"{path.name} has several worksheets that may hold the matrix. Give --sheet one of {names}."
        )
    others = [table for table in tables if table is not matrices[0]]
    wanted = {*map(str.casefold, columns)} - {*map(str.casefold, matrices[0].names)}
    labelled = [table for table in others if wanted & {*map(str.casefold, table.names)}]
    if sheet is None and len(labelled) == 1:
        sheet = Sheet(labelled[0].source.name, text_frame(labelled[0]), columns)
    raw = _read(matrices[0], sheet, layout, columns, known)
    if len(tables) > 1:
        raw = replace(
            raw, notes=(f"The matrix is the worksheet '{matrices[0].source.worksheet}'.", *raw.notes)
        )
    for table in others:
        raw = _with_worksheet(raw, table)
    return raw


def _read(
    table: Table, sheet: Sheet | None, layout: Layout, columns: Collection[str], known: Collection[str]
) -> RawStudy:
    grid, place = read_grid(table, layout.decimal), table.source.name
    if not layout.samples_in and (long := read_long(grid, layout.long, sheet, columns)):
        return long
    # An option's column is found whatever its case.
    folded, exact = {*map(str.casefold, columns)}, {*table.names, *grid.column(0)[:100]}
    columns = {*columns, *(name for name in exact if name.casefold() in folded & words.OF_SAMPLES)}
    way = orient(grid, layout, sheet, columns, known)
    is_row, is_column = _roles(grid, way, layout, columns, known)
    _check_names(grid, way)
    kept_rows, kept_columns = np.flatnonzero(is_row), np.flatnonzero(is_column)
    if len(kept_rows) == 0 or len(kept_columns) == 0:
        raise InputError(
            f"{place} has no measurements: its columns {listing(table.names)} hold text or annotations. "
            "Give the table of values as --matrix, and the sample sheet as --samples."
        )
    blank = np.array([not name for name in way.ids]), np.array([not name for name in table.names])
    noted_rows = np.flatnonzero(~is_row & ~blank[0]).tolist()
    noted_columns = [j for j in np.flatnonzero(~is_column & ~blank[1]).tolist() if j != way.id_column]
    of_columns = list(zip((way.ids[i] for i in noted_rows), grid.rows(noted_rows), strict=True))
    of_rows = list(zip((table.names[j] for j in noted_columns), grid.columns(noted_columns), strict=True))
    if table.names[way.id_column] in columns and way.samples_in_rows:
        of_rows.append((table.names[way.id_column], way.ids))
    of_columns += [(name, [*cells, *[""] * len(table.names)]) for name, cells in table.source.steps]
    if not way.samples_in_rows:
        of_columns += header_annotations(grid).items()
    row_frame = _frame(grid, way.ids, kept_rows, of_rows)
    column_frame = _frame(grid, table.names, kept_columns, of_columns)
    samples, features = (row_frame, column_frame) if way.samples_in_rows else (column_frame, row_frame)
    other_way = ", or name the column of ids with --id-column" if way.samples_in_rows else ""
    listed = {way.link.ids[i] for i in way.link.match.pairs} if way.link else samples.index
    check_ids(list(samples.index[samples.index.isin(listed)]), place, f"Give each its own id{other_way}.")
    of_samples, of_features = (kept_rows, kept_columns) if way.samples_in_rows else (kept_columns, kept_rows)
    values = _values(grid.numbers if way.samples_in_rows else grid.numbers.T, of_features)
    raw = RawStudy(values, of_samples, samples, features, table.source.file, table.source.file)
    set_aside = [way.ids[i] for i in noted_rows], [table.names[j] for j in noted_columns]
    raw = replace(raw, notes=reading_notes(raw, grid, way, set_aside, sheet))
    if sheet is not None and way.link is not None:
        raw = join_sheet(raw, sheet, way.link)
    _check_values(raw, grid, way, of_features)
    return raw


def _roles(
    grid: Grid, way: Orientation, layout: Layout, columns: Collection[str], known: Collection[str]
) -> tuple[Bools, Bools]:
    """Which rows and which columns are measurements."""
    names, place = grid.table.names, grid.table.source.name
    settled = {*_listed(layout.set_aside, [*names, *way.ids], place), *declared_annotations(grid, way.ids)}
    settled |= remarks(grid, way.ids) | (unlike_taxa(names, way.id_column) if way.samples_in_rows else set())
    linked = {way.link.ids[i] for i in way.link.match.pairs} if way.link else set()

    def axis(kind: str, ids: list[str], ruled_out: Bools, of_samples: bool) -> Axis:
        named = np.array([name in settled or (name in columns and not of_samples) for name in ids])
        sure = np.array([name in (linked if of_samples else known) for name in ids]) & ~named & ~ruled_out
        return Axis(kind, ids, named, sure, ruled_out, words.OF_FEATURES if of_samples else words.OF_SAMPLES)

    # Before the ids stand counters and labels, unless the ids were put after the values.
    position = np.arange(len(names))
    before = position <= way.id_column if way.id_column < len(names) / 2 else position == way.id_column
    allowed = sample_columns(names, None if way.samples_in_rows else layout.sample_prefix)
    ruled_out = np.array([not name for name in allowed]) | (position == way.id_column)
    ruled_out |= before & np.array([name not in linked and name not in known for name in names])
    rows = axis("row", way.ids, np.array([not name for name in way.ids]), way.samples_in_rows)
    across = axis("column", names, ruled_out, not way.samples_in_rows)
    wordy_rows, wordy_columns = wordy_lines(grid.numbers, across.sure if linked & set(names) else ~ruled_out)
    if linked & set(names):
        wordy_columns = wordy_lines(grid.numbers, ~ruled_out)[1]
    is_row = measurements(rows, wordy_rows, settled, place, way.samples_in_rows)
    is_column = measurements(across, wordy_columns, settled, place, not way.samples_in_rows)
    if not way.samples_in_rows and not linked:
        require_one_quantity([names[j] for j in np.flatnonzero(is_column)], place)
    return is_row, is_column


def _listed(option: str | None, present: list[str], place: str) -> list[str]:
    """The names given to --set-aside. One that holds a comma can be given alone."""
    if not option:
        return []
    names = [option] if option in present else [name.strip() for name in option.split(",") if name.strip()]
    for name in names:
        if name not in present:
            raise InputError(
                f"{place} has no row or column '{name}', which --set-aside names."
                + suggestion("--set-aside", name, present)
            )
    return names


def _check_names(grid: Grid, way: Orientation) -> None:
    """Refuse values that have no id, and a header that has slipped by a column."""
    names, source = grid.table.names, grid.table.source
    for i, name in enumerate(way.ids):
        if not name and np.isfinite(grid.numbers[i]).any():
            raise InputError(
                f"{source.place(grid.lines[i])} has values but no id. Give it one or delete it, or name "
                "another column of ids with --id-column."
            )
    for j in range(way.id_column + 1, len(names)):
        if not names[j] and np.isfinite(grid.numbers[:, j]).any():
            raise InputError(
                f"{source.name}: column {j + 1} has values but no name. Give it one or delete it. If the "
                "names have slipped to the left, add a first cell to the header."
            )
    names_ids = grid.table.short_header and words.key(names[1]) in words.IDS
    if names_ids and is_number(grid.column(1)[-1]) and not words.counts_rows("", grid.column(0)):
        raise InputError(
            f"{source.place(grid.table.header.number)}: the header is one cell shorter than the rows, "
            f"though '{names[1]}' seems to name the ids. Give every column a name."
        )


def _frame(grid: Grid, ids: list[str], kept: Ints, lines: Sequence[tuple[str, list[str]]]) -> pd.DataFrame:
    cells = [with_points([line[i] for i in kept], grid.style) for _, line in lines]
    columns = dict(zip(distinct(name for name, _ in lines), cells, strict=True))
    return with_missing(pd.DataFrame(columns, pd.Index([ids[i] for i in kept], dtype=object), dtype=object))


def _values(numbers: Floats, features: Ints) -> Floats:
    """Some columns of the numbers: a view where they stand together, as they mostly do."""
    together = features[-1] - features[0] == len(features) - 1
    return numbers[:, features[0] : features[-1] + 1] if together else numbers[:, features]


def _check_values(raw: RawStudy, grid: Grid, way: Orientation, features: Ints) -> None:
    """Refuse text and infinities among the values of the samples in use."""
    bad = np.isinf(raw.matrix)
    bad[np.setdiff1d(np.arange(len(bad)), raw.rows)] = False
    if not bad.any():
        return
    sample = int(bad.any(axis=1).argmax())
    feature = int(features[bad[sample].argmax()])
    row, column = (sample, feature) if way.samples_in_rows else (feature, sample)
    cell = grid.rows([row])[0][column]
    cause, advice = "is not a number", "Write a number, or leave the cell empty or NA if it is missing."
    if re.fullmatch(r"(?i)[+-]?(inf|infinity|∞|[\d.]+e\+?\d{3,})", cell):
        cause, advice = "is infinite", "If it is the logarithm of zero, give unlogged values and --transform."
    elif is_number(cell):
        mark = "comma" if grid.style.comma else "point"
        cause = f"is not a number with a decimal {mark}"
        advice = "Write all numbers alike, or give the decimal mark with --decimal."
    else:
        advice += " If the whole row or column is an annotation, name it with --set-aside."
    others = f" Nor can {bad.sum() - 1:,} more cells be read." if bad.sum() > 1 else ""
    raise InputError(
        f"{grid.table.source.place(grid.lines[row])}, row '{way.ids[row]}', column "
        f"'{grid.table.names[column]}': '{cell[:40]}' {cause}.{others} {advice}"
    )


def _with_worksheet(raw: RawStudy, table: Table) -> RawStudy:
    """Add the columns of another worksheet that lists every feature once."""
    try:
        cells = text_frame(table)
    except InputError:
        # Nobody asked for this worksheet, so it may hold anything.
        return raw
    ids = raw.features.index
    for name, column in cells.items():
        if column.is_unique and ids.isin(column).all() and not words.counts_rows(name, list(column)):
            more = with_missing(cells.set_index(name).loc[ids].set_axis(ids))
            more = more.drop(columns=["", *raw.features.columns], errors="ignore")
            note = f"The worksheet '{table.source.worksheet}' annotates the features."
            return replace(raw, features=pd.concat([raw.features, more], axis=1), notes=(*raw.notes, note))
    return raw
