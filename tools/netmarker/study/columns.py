"""Columns of the sample sheet as levels, numbers, subjects and events."""

import re

import numpy as np
import pandas as pd

from netmarker.arrays import Floats, Ints
from netmarker.errors import InputError, listing, suggestion
from netmarker.study.study import RawStudy, Study

_HAPPENED = {"1", "yes", "y", "true", "t", "dead", "deceased", "died", "death", "event"}
_CENSORED = {"0", "no", "n", "false", "f", "alive", "living", "censored", "censor"}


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


def as_numbers(cells: pd.Series) -> Floats:
    """The cells as finite numbers, with NaN for any other text."""
    values: Floats = pd.to_numeric(cells, errors="coerce").to_numpy(dtype=np.float64)
    return np.where(np.isfinite(values), values, np.nan)


def numbers(study: Study | RawStudy, name: str, option: str) -> Floats:
    cells = column(study, name, option)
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
