"""Find which ids of a matrix a sample sheet lists, and join the sheet to them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from netmarker.errors import InputError, listing
from netmarker.study.matching import Match, match_ids, match_parts
from netmarker.study.readers import words
from netmarker.study.readers.cells import as_text, is_number, with_missing
from netmarker.study.readers.sheets import read_sample_sheet
from netmarker.study.study import RawStudy


@dataclass(frozen=True, eq=False)
class Sheet:
    """A sample sheet whose id column is not yet known. ``needed`` are the columns that options name."""

    name: str
    cells: pd.DataFrame
    needed: Collection[str]

    @property
    def ids(self) -> set[str]:
        """The cells of the columns that may hold ids."""
        return set(self.cells[_id_columns(self.cells)[0]].to_numpy().ravel())


@dataclass(frozen=True, eq=False)
class Link:
    """The match between one list of a matrix's ids and one column of the sheet."""

    ids: Sequence[str]
    column: str
    match: Match

    @property
    def size(self) -> int:
        return len(set(self.match.pairs.values()))


def sample_sheet(samples: Path | str | pd.DataFrame | None, columns: Collection[str]) -> Sheet | None:
    samples = samples.to_frame() if isinstance(samples, pd.Series) else samples
    if not isinstance(samples, pd.DataFrame | PathLike | str | None):
        raise InputError(f"A sample sheet must be a path or a DataFrame. This is a {type(samples).__name__}.")
    if isinstance(samples, pd.DataFrame):
        # A frame's ids may be its index or a column. A plain numbering of its rows is neither.
        cells = as_text(samples).fillna("")
        if not isinstance(samples.index, pd.RangeIndex) or cells.columns.empty:
            name = samples.index.name if samples.index.name not in (None, *cells) else ""
            cells.insert(0, str(name), cells.index, allow_duplicates=True)
        return Sheet("the frame of samples", cells.reset_index(drop=True), columns)
    if samples is None:
        return None
    return Sheet(Path(samples).name, read_sample_sheet(Path(samples), columns), columns)


def with_sheet(raw: RawStudy, sheet: Sheet | None) -> RawStudy:
    if sheet is None:
        return raw
    (link,) = link_sheet(sheet, [list(raw.samples.index)], raw.name)
    assert link is not None
    return join_sheet(raw, sheet, link)


def link_sheet(sheet: Sheet, lists: Sequence[Sequence[str]], matrix: str) -> list[Link | None]:
    """Match each list of ids with a column of the sheet, as strictly as gives any match."""
    likely, numeric = _id_columns(sheet.cells)
    # Where ids plainly match, 60,000 feature ids need not be respelt for each column of the sheet.
    equal = [
        {column: len(set(sheet.cells[column]).intersection(ids) - {""}) for column in likely} for ids in lists
    ]
    plain = any(
        2 * max(each.values()) > min(len(ids), len(sheet.cells))
        for ids, each in zip(lists, equal, strict=True)
    )
    # A few chance matches are to be expected of the looser ways, so those must match most ids.
    ways = (likely, match_ids, 0), (numeric, match_ids, 0.9), (likely, match_parts, 0.5)
    for columns, match, share in ways:
        links = []
        for ids, each in zip(lists, equal, strict=True):
            worth = [column for column in columns if not plain or each.get(column)]
            try:
                tried = [Link(ids, column, match(ids, list(sheet.cells[column]))) for column in worth]
            except InputError as error:
                raise InputError(f"{sheet.name} and {matrix}: {error.message}") from None
            least = share * min(sum(map(bool, ids)), len(sheet.cells))
            links.append(_best(sheet, [link for link in tried if link.size > least]))
        if any(links):
            return links
    # The last of a header's names are shown, since its first are often annotations.
    shown = " or ".join(listing([name for name in ids if name][-3:]) for ids in lists[:2])
    raise InputError(
        f"{matrix} and {sheet.name} have no sample id in common. The matrix has ids such as {shown}; "
        f"the sheet has {listing(sheet.cells[likely[0]], 3)}. Spell the ids alike in both."
    )


def _id_columns(cells: pd.DataFrame) -> tuple[list[str], list[str]]:
    """The columns that may hold ids; and, for a last resort, other columns of distinct numbers."""
    names = list(cells.columns)
    if words.counts_rows(names[0], list(cells[names[0]])) and any(
        words.key(name) in words.IDS or (cells[name].is_unique and not is_number(cells[name].iloc[0]))
        for name in names[1:]
    ):
        names = names[1:]
    likely, numeric = [], []
    for name in names:
        values = set(cells[name]) - {""}
        if name == names[0] or words.key(name) in words.IDS:
            likely.append(name)
        elif not all(map(is_number, values)):
            if len(values) > (cells[name] != "").sum() / 2:
                likely.append(name)
        elif len(values) == len(cells) and not words.counts_rows(name, list(values)):
            numeric.append(name)
    return likely, numeric


def _best(sheet: Sheet, links: list[Link]) -> Link | None:
    def rank(link: Link) -> tuple[int, bool]:
        return link.size, words.key(link.column) in words.SAMPLE_IDS

    best = max(links, key=rank, default=None)
    for link in links:
        if best and rank(link) == rank(best) and link.match.pairs != best.match.pairs:
            raise InputError(
                f"{sheet.name}: the columns '{best.column}' and '{link.column}' both hold the matrix's ids, "
                "in different rows. Rename the column of sample ids to 'sample'."
            )
    return best


def check_ids(ids: Sequence[str], place: str, advice: str = "Give each sample an id of its own.") -> None:
    """Refuse repeated sample ids."""
    index = pd.Index(ids, dtype=object)
    if index.has_duplicates:
        repeated = index[index.duplicated()].unique()
        raise InputError(f"{place}: duplicate sample ids {listing(repeated)}. {advice}")


def join_sheet(raw: RawStudy, sheet: Sheet, link: Link) -> RawStudy:
    """Keep the samples that the sheet lists, with its columns. Those replace any that the matrix carries."""
    listed = [name for name in sheet.cells[link.column] if name]
    check_ids(listed, f"{sheet.name}, column '{link.column}'", "Keep one row for each sample.")
    row_of = {link.ids[i]: j for i, j in link.match.pairs.items()}
    inside = raw.samples.index.isin(row_of)
    absent = list(raw.samples.index[~inside])
    if link.column in absent:
        raise InputError(
            f"{sheet.name} has no header: its first row is the sample '{link.column}'. "
            "Add a line that names the columns."
        )
    raw = raw.take_samples(np.asarray(inside))
    rows = [row_of[name] for name in raw.samples.index]
    columns = with_missing(sheet.cells.iloc[rows].set_axis(raw.samples.index))
    if link.column in sheet.needed:
        columns[link.column] = sheet.cells[link.column].to_numpy()[rows]
    else:
        columns = columns.drop(columns=link.column)
    columns = columns.drop(columns="", errors="ignore")
    carried = raw.samples.drop(columns=columns.columns, errors="ignore")
    unused = sorted(set(listed) - set(sheet.cells[link.column].iloc[rows]))
    notes = [*raw.notes, *link.match.notes]
    if absent:
        notes.append(f"Left out, as not in the sample sheet ({len(absent):,}): {listing(sorted(absent))}.")
    if unused:
        notes.append(f"In the sample sheet but not in the matrix ({len(unused):,}): {listing(unused)}.")
    return replace(raw, samples=pd.concat([columns, carried], axis=1), sheet=sheet.name, notes=tuple(notes))
