"""A sheet with a row for each of several analyses, named in its column id."""

import re
from collections.abc import Iterator, Sequence

from netmarker.errors import InputError, listing
from netmarker.storage.record import Source
from netmarker.storage.tables import text_table

# An id names a folder, on any file system and in any shell.
_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.+-]{0,99}")


def listed_rows(
    path: Source, kind: str, needed: Sequence[str], optional: Sequence[str]
) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row's place for messages, and its cells. An optional cell that is absent is ''."""
    table = text_table(path)
    if absent := [name for name in needed if name not in table]:
        raise InputError(
            f"{path.name}: no column {listing(absent)}. Its columns are {listing(table.columns, 10)}. "
            f"A sheet of {kind}s needs {listing(needed)}."
        )
    # To pass over a filter, a formula or a misspelt column would run another analysis than was meant.
    if unknown := [name for name in table if name not in (*needed, *optional, "") and any(table[name])]:
        raise InputError(
            f"{path.name}: the column {listing(unknown)} would have no effect. "
            f"Keep only {listing([*needed, *optional], 10)}."
        )
    if table.empty:
        raise InputError(f"{path.name} has no {kind}. Add a row below the header.")
    for number, row in enumerate(table.to_dict("records"), start=1):
        place = f"{path.name}, {kind} {number}"
        if empty := [name for name in needed if not row[name]]:
            raise InputError(f"{place}: {listing(empty)} is empty. Fill it in.")
        if not _ID.fullmatch(row["id"]):
            raise InputError(
                f"{place}: the id '{row['id']}' cannot name a folder. Start with a letter or digit, and "
                "use at most 100 of A-Z, a-z, 0-9 and _ . + -"
            )
        # R writes NA for an empty cell.
        yield place, row | {name: "" for name in optional if row.get(name, "NA") == "NA"}
