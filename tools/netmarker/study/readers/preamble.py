"""What the lines above a matrix's header say of it: its size, and annotations of its samples."""

import re
from collections import defaultdict

from netmarker.errors import InputError
from netmarker.study.readers.grid import Grid
from netmarker.study.readers.header import GCT_VERSIONS


def declared_annotations(grid: Grid, ids: list[str]) -> list[str]:
    """Check the table against a GCT file's size line, and give the annotations that the format declares."""
    lines = [" ".join(cells).split() for cells in grid.table.preamble[:2]]
    if len(lines) < 2 or lines[0][0] not in GCT_VERSIONS or not all(map(str.isdecimal, lines[1])):
        return list(grid.table.source.annotations)
    sizes = [*map(int, lines[1]), 0, 0, 0]
    rows, columns, extra_columns, extra_rows = sizes[:4] if lines[0] == ["#1.3"] else (*sizes[:2], 1, 0)
    found = len(ids) - extra_rows, sum(map(bool, grid.table.names[1:])) - extra_columns
    if found != (rows, columns):
        raise InputError(
            f"{grid.table.source.name} declares {rows:,} features and {columns:,} samples, but has "
            f"{found[0]:,} and {found[1]:,}. It may be cut short. If not, correct its second line."
        )
    return grid.table.names[1 : 1 + extra_columns] + ids[:extra_rows]


def header_annotations(grid: Grid) -> dict[str, list[str]]:
    """GEO's '!Sample_' lines, with a cell for each column of the table.

    A characteristic is filed under its own key, cell by cell, since samples that lack one have the
    next moved up. Other lines are kept only if they tell samples apart.
    """
    width = len(grid.table.names)
    found: dict[str, list[str]] = defaultdict(lambda: [""] * width)
    for cells in grid.table.preamble:
        if not cells[0].startswith("!Sample_") or len(cells) < width:
            continue
        line = cells[0].removeprefix("!Sample_")
        keyed = re.fullmatch(r"characteristics_ch(\d)", line)
        if not keyed and len(set(cells[1:width])) == 1:
            continue
        for j in range(1, width):
            name, value = line, cells[j]
            if keyed and ":" in value:
                name, value = (part.strip() for part in value.split(":", 1))
                name += "" if keyed[1] == "1" else f" (channel {keyed[1]})"
            if value:
                found[name][j] = f"{found[name][j]}; {value}" if found[name][j] else value
    return dict(found)
