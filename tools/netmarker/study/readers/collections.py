"""Files of sets: GMT, or a table with a row for each member of each set."""

from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

import pandas as pd

from netmarker.errors import InputError, listing
from netmarker.study.readers import files, words
from netmarker.study.readers.rows import COMMENT, Source, text_source, worksheets

_OWNERS = ("set", "regulator", "tf", "gsname", "geneset", "pathway", "term", "module", "source")
_MEMBERS = ("feature", "target", "targetgene", "member", "gene", "genesymbol", "symbol")
_GMT = "A line of a GMT file has a name, a description and then the members, between tabs."


def read_sets(path: Path, known: Collection[str]) -> dict[str, list[str]]:
    """Each set's members, or each regulator's targets. ``known`` ids show which column holds them."""
    if (kind := files.kind_of(path)) not in ("text", "workbook"):
        raise InputError(f"{path.name} is {kind.upper()}. Give a GMT file, or a table of set and feature.")
    source, *others = [text_source(path, tabs_first=True)] if kind == "text" else worksheets(path)
    if others:
        raise InputError(
            f"{path.name} has several worksheets. Save the one with the sets as a file of its own."
        )
    rows: dict[int, list[str]] = {}
    cells = 0
    for row in source.rows():
        if not row.text.startswith(COMMENT):
            rows[row.number] = row.cells
            if files.projected(cells := cells + len(rows[row.number]), row.share) > files.MAX_SMALL_CELLS:
                raise InputError(
                    f"{path.name} has more than {files.MAX_SMALL_CELLS:,} cells. Keep fewer sets."
                )
    if not rows:
        raise InputError(f"{path.name} is empty. {_GMT}")
    return sets_in(rows, source, known)


def sets_in(rows: dict[int, list[str]], source: Source, known: Collection[str]) -> dict[str, list[str]]:
    """A table has two columns, or a header that names them, or equal rows whose first cells repeat."""
    header, widths = [words.key(cell) for cell in next(iter(rows.values()))], list(map(len, rows.values()))
    repeats = len({cells[0] for cells in rows.values()}) <= len(rows) / 2 and len(set(widths)) == 1
    named = set(header) & set(_OWNERS) and set(header) & set(_MEMBERS)
    is_table = max(widths) == 2 or repeats or named
    return _from_table(rows, source, known) if is_table else _from_gmt(rows, source, known)


def _from_gmt(rows: dict[int, list[str]], source: Source, known: Collection[str]) -> dict[str, list[str]]:
    sets: dict[str, list[str]] = {}
    for number, cells in rows.items():
        name, members = cells[0], list(filter(None, cells[2:]))
        if not (name and members):
            fault = f"the set '{name[:60]}' has no members" if name else "the set has no name"
            raise InputError(f"{source.place(number)}: {fault}, so the file may be damaged. {_GMT}")
        if sets.setdefault(name, members) != members:
            raise InputError(
                f"{source.place(number)}: another set is called '{name}' too. Rename one of them."
            )
    second = [
        cells[1] for cells in rows.values() if cells[1] in known and cells[1] not in (cells[0], *cells[2:])
    ]
    third = [cells[2] for cells in rows.values() if cells[2] in known]
    if len(second) > len(third) / 2:
        raise InputError(
            f"{source.file}: features such as {listing(second, 3)} stand in second place. {_GMT}"
        )
    return sets


def _from_table(rows: dict[int, list[str]], source: Source, known: Collection[str]) -> dict[str, list[str]]:
    table = pd.DataFrame.from_dict(rows, orient="index").fillna("")
    header = [words.key(cell) for cell in table.iloc[0]]
    owner, member = (
        next((header.index(name) for name in names if name in header), None) for names in (_OWNERS, _MEMBERS)
    )
    # A header under other names is read as one more set, which is too small to be tested.
    table = table[1:] if owner is not None and member is not None else table
    matches = table.apply(lambda cells: cells[cells.isin(known)].nunique())
    if member is None or not matches[member]:
        # In a table of regulators both columns hold features, and the targets come second.
        best = matches[1:].sort_values(ascending=False, kind="stable").index[:1]
        member = next((each for each in best if matches[each] or not matches[0]), 0)
    if owner in (None, member):
        owner = int(member == 0)
    sets = defaultdict(list)
    for number, name, feature in table[[owner, member]].itertuples():
        if not (name and feature):
            raise InputError(
                f"{source.place(number)}: a cell is empty. Each row of a table needs a set or regulator, and "
                f"one of its features. {_GMT}"
            )
        sets[name].append(feature)
    return dict(sets)
