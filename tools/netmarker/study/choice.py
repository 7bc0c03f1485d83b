"""The samples that --only and --exclude leave."""

from dataclasses import replace

import numpy as np

from netmarker.errors import InputError, counted, listing, suggestion
from netmarker.settings import Design
from netmarker.study import columns
from netmarker.study.study import RawStudy


def conditions(design: Design) -> dict[tuple[str, str], list[str]]:
    """The levels that each option names in each column.

    >>> conditions(Design(only=("site=a", "site=b=c")))
    {('--only', 'site'): ['a', 'b=c']}
    """
    found: dict[tuple[str, str], list[str]] = {}
    for option, given in (("--only", design.only), ("--exclude", design.exclude)):
        for condition in given:
            name, _, level = map(str.strip, condition.partition("="))
            if not (name and level):
                raise InputError(f"{option} takes COLUMN=LEVEL, such as sex=female, and not '{condition}'.")
            found.setdefault((option, name), []).append(level)
    return found


def chosen_samples(raw: RawStudy, design: Design, *, lenient: bool = False) -> RawStudy:
    """A sample must have one of the --only levels of each such column, and no --exclude level.

    A test cohort is ``lenient``: it may lack a column, or be from another site than those named.
    """
    kept, notes = np.ones(len(raw.samples), dtype=bool), []
    for (option, name), levels in conditions(design).items():
        cells = columns.levels_of(raw, name, option) if name in raw.samples or not lenient else None
        known = {columns.spelling(each) for each in ([] if cells is None else cells.dropna())}
        absent = [level for level in levels if columns.spelling(level) not in known]
        if cells is None or (lenient and absent == levels):
            notes.append(f"No sample has {listing(levels)} in '{name}', so {option} left none out.")
            continue
        if absent and not lenient:
            hint = suggestion(
                option, f"{name}={absent[0]}", (f"{name}={each}" for each in set(cells.dropna()))
            )
            raise InputError(
                f"{columns.place(raw, name)}: no level '{absent[0]}' for {option}. Its levels are "
                f"{columns.level_counts(cells)}.{hint}"
            )
        named = cells.map(columns.spelling, na_action="ignore").isin(map(columns.spelling, levels)).to_numpy()
        gone = kept & (named if option == "--exclude" else ~named)
        which = f"{'is not' if option == '--only' else 'is'} {' or '.join(map(repr, levels))}"
        kept, notes = (
            kept & ~gone,
            [*notes, f"Left out {counted(gone.sum(), 'sample')} whose '{name}' {which}."],
        )
    if not kept.any():
        raise InputError(f"{raw.sheet}: --only and --exclude leave no sample. {' '.join(notes)}")
    return replace(raw.take_samples(kept), notes=(*raw.notes, *notes)) if notes else raw
