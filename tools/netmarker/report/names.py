"""What features are called in the report: their ids, or labels from an annotation table."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass

import pandas as pd

from netmarker.errors import InputError, listing, suggestion
from netmarker.storage.record import Source
from netmarker.storage.tables import text_table
from netmarker.study.readers import MISSING

LONGEST = 36
"""Characters in a name that is drawn in a figure."""


def printable(text: str) -> str:
    r"""Text with its control characters spelt out, since XML cannot hold them.

    >>> printable("a\x01β")
    'a\\x01β'
    """
    return re.sub("[\x00-\x1f\x7f-\x9f\ufffe\uffff]", lambda match: ascii(match[0])[1:-1], text)


def shortened(name: str, longest: int = LONGEST) -> str:
    """A long lineage's last named rank, or a long name without its middle.

    >>> shortened("k__Bacteria; p__Firmicutes; g__Blautia; s__")
    'g__Blautia'
    >>> shortened("phosphatidylcholine 34:2", 14)
    'phosph…ne 34:2'
    """
    name = printable(name)
    if len(name) > longest and (ranks := re.findall(r"(?:^|[;|] ?)([a-z]__[^;|]+)", name)):
        name = ranks[-1]
    head = (longest - 1) // 2
    return name if len(name) <= longest else f"{name[:head]}…{name[head + 1 - longest :]}"


def wrapped(name: str, width: int) -> str:
    r"""A long name on two lines, broken at the space or underscore nearest its middle.

    >>> wrapped("Fusobacterium_nucleatum", 16), wrapped("TP53", 16)
    ('Fusobacterium_\nnucleatum', 'TP53')
    """
    breaks = [match.end() for match in re.finditer(r"(?<=...)[ _](?=[^ _])", name)]
    if len(name) <= width or not breaks:
        return name
    cut = min(breaks, key=lambda place: abs(place - len(name) / 2))
    return f"{name[:cut].rstrip()}\n{name[cut:]}"


@dataclass(frozen=True, eq=False)
class Names:
    """Each feature's name in text and tables, and in figures. No two features share either."""

    full: dict[str, str]
    short: dict[str, str]
    labelled: bool


def name_features(features: Collection[str], labels: Mapping[str, str]) -> Names:
    """A label that several features share gains the id; a shared short form gains a number.

    >>> name_features(["p1", "p2", "p3"], {"p1": "TP53", "p2": "TP53"}).full
    {'p1': 'TP53 (p1)', 'p2': 'TP53 (p2)', 'p3': 'p3'}
    """
    full = {feature: labels.get(feature, feature) for feature in features}
    uses = Counter(full.values())
    full = {key: name if uses[name] == 1 or name == key else f"{name} ({key})" for key, name in full.items()}
    sharing = defaultdict(list)
    for feature, name in full.items():
        sharing[shortened(name)].append(feature)
    short = {
        feature: f"{name} #{number}" if len(group) > 1 else name
        for name, group in sharing.items()
        for number, feature in enumerate(group, 1)
    }
    return Names(full, short, any(feature in labels for feature in features))


def read_labels(
    path: Source, column: str | None, features: Collection[str], option: str = "--label"
) -> dict[str, str]:
    """Labels from a table. Its ids are in whichever other column holds most of the ``features``."""
    table = text_table(path)
    if column is not None:
        _require_column(table, column, path.name, option)
    matches = {name: table[name][table[name].isin(features)].nunique() for name in table if name != column}
    if not any(matches.values()):
        raise InputError(
            f"{path.name}: no column{' beside the labels' if column else ''} has the study's features "
            f"({listing(features, 3)}). Both need the same kind of id."
        )
    table = table.set_index(max(matches, key=lambda name: matches[name]))
    if column is None and table.shape[1] != 1:
        raise InputError(
            f"{path.name}: say which column holds the names with --label. Beside the ids it has "
            f"{listing(table.columns, 12) or 'none'}."
        )
    return column_labels(table, table.columns[0] if column is None else column, path.name)


def column_labels(
    annotations: pd.DataFrame, column: str, place: str, option: str = "--label"
) -> dict[str, str]:
    """One column of a table that is indexed by id. An id with several labels gets them all."""
    _require_column(annotations, column, place, option)
    labels: dict[str, dict[str, None]] = defaultdict(dict)
    for feature, label in annotations[column].dropna().items():
        if label not in MISSING:
            labels[feature][str(label)] = None
    return {feature: " / ".join(each) for feature, each in labels.items()}


def _require_column(table: pd.DataFrame, column: str, place: str, option: str) -> None:
    if column not in table:
        has = f"Its columns are {listing(table.columns, 12)}." if table.shape[1] else "It has no annotations."
        hint = suggestion(option, column, table.columns) or " Name a column of the --annotations table."
        raise InputError(f"{place}: no column '{column}' for {option}. {has}{hint}")
