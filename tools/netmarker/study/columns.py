"""Columns of the sample sheet as levels, numbers, subjects and events."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from netmarker.arrays import Floats, Ints
from netmarker.errors import InputError, listing, suggestion
from netmarker.study.study import RawStudy, Study

_HAPPENED = {"1", "yes", "y", "true", "t", "dead", "deceased", "died", "death", "event"}
_CENSORED = {"0", "no", "n", "false", "f", "alive", "living", "censored", "censor"}
_SHORT_FORMS = {"f": "female", "m": "male", "y": "yes", "n": "no"}
_SUBJECT_COLUMN = re.compile(r"(donor|patient|subject|individual|participant|mouse|animal)[ ._-]?(id)?", re.I)


def place(study: Study | RawStudy, name: str) -> str:
    return f"{study.sheet}, column '{name}'"


def column(study: Study | RawStudy, name: str, option: str) -> pd.Series:
    """The column that an option names, as text or missing values."""
    known = list(study.samples.columns)
    if name not in known:
        has = f"Its columns are {listing(known, 12)}." if known else "Give a sample sheet with --samples."
        raise InputError(f"{study.sheet}: no column '{name}'. {has}{suggestion(option, name, known)}")
    cells = study.samples[name].astype(object)
    return cells.map(str).where(cells.notna())


def level_counts(cells: pd.Series) -> str:
    counts = cells.value_counts().sort_index()
    more = f" and {len(counts) - 10} more" if len(counts) > 10 else ""
    return ", ".join(f"'{level}' ({count})" for level, count in counts[:10].items()) + more


def spelling(level: str) -> str:
    """What the spellings of one level have in common.

    >>> {spelling(each) for each in ("Female", " female", "F")}, spelling("2.0")
    ({'female'}, '2')
    """
    folded = re.sub(r"^(-?\d+)\.0+$", r"\1", " ".join(level.casefold().split()))
    return _SHORT_FORMS.get(folded, folded)


def known_spelling(cells: pd.Series, levels: Collection[str]) -> pd.Series:
    """The cells, each spelt as the level that it stands for. Any other stays as it is."""
    spelt = {spelling(level): level for level in levels}
    known = {
        cell: cell if cell in levels else spelt.get(spelling(cell), cell) for cell in set(cells.dropna())
    }
    return cells.map(known).astype(object)


def levels_of(study: Study | RawStudy, name: str, option: str) -> pd.Series:
    """A column of levels, each in its commonest spelling."""
    cells = column(study, name, option)
    counts = cells.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    commonest: dict[str, str] = {}
    for level in counts.index:
        first = commonest.setdefault(spelling(level), level)
        # Short codes can differ in case alone, as the genotypes AA and Aa do.
        if first.strip() != level.strip() and re.fullmatch(r"(?!no)[a-z]{1,2}", spelling(level)):
            raise InputError(
                f"{place(study, name)}: '{first}' and '{level}' differ only in case. Spell them alike if "
                "they are one level, or give them clearly different names."
            )
    return known_spelling(cells, list(commonest.values()))


def column_like(study: Study, name: str | None) -> str | None:
    """The sheet's column of this name, or one that differs from it only in case or punctuation."""
    if name is None or name in study.samples:
        return name
    plain = {re.sub(r"[\W_]", "", str(each)).casefold(): each for each in study.samples}
    return plain.get(re.sub(r"[\W_]", "", name).casefold())


def subject_columns(study: Study) -> list[str]:
    return [name for name in study.samples if _SUBJECT_COLUMN.fullmatch(str(name))]


def subject_column(study: Study, pair: str | None) -> str | None:
    """The column that --pair names or else one that, by its name and variety, seems to hold subjects."""
    return pair or next((name for name in subject_columns(study) if study.samples[name].nunique() >= 5), None)


def repeated_subjects(study: Study, used: Collection[str | None]) -> str | None:
    """A column, other than those in use, that seems to name subjects with several samples each."""
    named = (name for name in subject_columns(study) if name not in used)
    return next((name for name in named if study.samples[name].dropna().duplicated().any()), None)


def as_numbers(cells: pd.Series) -> Floats:
    """The cells as finite numbers, with NaN for any other text."""
    values: Floats = pd.to_numeric(cells, errors="coerce").to_numpy(dtype=np.float64)
    return np.where(np.isfinite(values), values, np.nan)


def numbers(study: Study | RawStudy, name: str, option: str, cells: pd.Series | None = None) -> Floats:
    """A column as numbers. ``cells`` stand in for its own, where they were tidied first."""
    cells = column(study, name, option) if cells is None else cells
    values = as_numbers(cells)
    text = cells[cells.notna() & np.isnan(values)]
    if len(text):
        raise InputError(
            f"{place(study, name)}: sample '{text.index[0]}' has '{text.iloc[0]}' where {option} needs a "
            "number. Correct it, or leave the cell empty."
        )
    return values


def subjects(study: Study | RawStudy, pair: str | None) -> Ints:
    """A number for each sample's subject. A sample with no subject named is its own."""
    own = np.arange(len(study.samples))
    if pair is None:
        return own
    codes = pd.factorize(column(study, pair, "--pair"))[0]
    renumbered: Ints = pd.factorize(np.where(codes < 0, len(own) + own, codes))[0]
    return renumbered


def batch_labels(study: Study | RawStudy, batch: str | None) -> pd.Series:
    """Each sample's batch. With no column named, all are in one."""
    return levels_of(study, batch, "--batch") if batch else pd.Series("", index=study.samples.index)


def events(study: Study | RawStudy, name: str, level: str | None) -> Floats:
    """1 where the event happened, 0 where the sample was censored, NaN where the sheet does not say."""
    cells = column(study, name, "--event")
    where = f"{place(study, name)}: it holds {level_counts(cells)}."
    # '1:DECEASED' and '1.0' are both 1.
    words = cells.map(lambda cell: re.sub(r"^([01])(\.0*|\s*:.*)$", r"\1", cell).lower(), na_action="ignore")
    if level is None and set(words.dropna()) <= _HAPPENED | _CENSORED:
        if "censor" in name.lower():
            raise InputError(f"{where} Its name leaves open which means an event: say with --event-level.")
        happened = words.isin(_HAPPENED)
    elif cells.nunique() > 2:
        raise InputError(f"{where} An event column needs two values, such as 1 (event) and 0 (censored).")
    elif level is None or (cells.nunique() == 2 and level not in set(cells)):
        raise InputError(f"{where} Name the one that means an event with --event-level.")
    else:
        happened = cells == level
    return np.where(cells.isna(), np.nan, happened)
