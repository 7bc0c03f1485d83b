"""Tell the rows and columns of a table that are measurements from those that are annotations."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from netmarker.arrays import Bools, Floats
from netmarker.errors import InputError, listing
from netmarker.study.readers import words
from netmarker.study.readers.cells import SPOILT, TEXT
from netmarker.study.readers.grid import Grid

# More stray columns of numbers than this are other quantities of the samples, not a few annotations.
FEW = 10


@dataclass(frozen=True, eq=False)
class Axis:
    """The rows or the columns of a table.

    ``named`` were called annotations by the user. ``sure`` are known to be measurements, from the
    sample sheet or a model. ``ruled_out`` cannot be measurements. ``usual`` are the names of annotations.
    """

    kind: str
    names: list[str]
    named: Bools
    sure: Bools
    ruled_out: Bools
    usual: Collection[str]


def wordy_lines(numbers: Floats, columns: Bools) -> tuple[Bools, Bools]:
    """The rows that are mostly text in the numeric columns, and the columns that are in the numeric rows."""
    text = numbers == TEXT
    text &= columns
    if not text.any():
        return np.zeros(len(numbers), dtype=bool), np.zeros(len(columns), dtype=bool)
    values = np.isfinite(numbers)
    values |= numbers == SPOILT
    values &= columns

    def mostly_text(axis: int, where: Bools) -> Bools:
        across = np.expand_dims(where, 1 - axis)
        return np.asarray(text.sum(axis, where=across) > values.sum(axis, where=across))

    rows = mostly_text(1, ~mostly_text(0, np.asarray(values.any(axis=1))))
    return rows, mostly_text(0, ~rows)


def measurements(axis: Axis, wordy: Bools, settled: Collection[str], place: str, of_samples: bool) -> Bools:
    """Which lines of an axis are measurements.

    Measurements stand together. Text at either side of them is annotation, and so are numbers under
    a usual name. Other numbers that text parts from the measurements could be either, and are refused,
    unless the user has ``settled`` that text as annotation.
    """
    usual = np.array([words.key(name) in axis.usual for name in axis.names])
    measured: Bools = axis.sure | ~(wordy | usual | axis.named | axis.ruled_out)
    parting = wordy & ~measured & ~axis.ruled_out & np.array([name not in settled for name in axis.names])
    run = np.cumsum(parting)
    if not measured.any():
        return measured
    if of_samples and axis.sure.any():
        # The sheet says which are samples. The rest of their runs are counted as samples that it lacks.
        return np.asarray(measured & np.isin(run, run[axis.sure]))
    main = np.bincount(run[measured]).argmax()
    stray = np.flatnonzero(measured & (run != main))
    if len(stray) == 0 or axis.sure[stray].all():
        return measured
    first, last = np.flatnonzero(measured)[[0, -1]]
    between = [axis.names[i] for i in np.flatnonzero(parting) if first < i < last]
    numbers = [axis.names[i] for i in stray]
    if of_samples and len(stray) > FEW:
        raise InputError(
            f"{place} has several sets of numeric columns between columns of text, so it is not clear which "
            "are the samples. List them in a sample sheet, or give --sample-prefix what their names share"
            f"{_choices([axis.names[i] for i in np.flatnonzero(measured)])}."
        )
    raise InputError(
        f"{place}: text in the {axis.kind} {listing(between)} separates the numbers in {listing(numbers)} "
        "from the other values. If those numbers are annotations, name them with --set-aside. If they are "
        f"measurements, correct the text, or name its {axis.kind} with --set-aside."
    )


def _choices(names: list[str]) -> str:
    counts = Counter(filter(None, map(words.quantity, names)))
    shared = [label for label, count in counts.items() if count > 1]
    return f": one of {listing(shared, 12)}" if shared else ""


def require_one_quantity(samples: list[str], place: str) -> None:
    """Refuse columns of which only some are named after a quantity or a statistic: not all are samples."""
    choices = _choices(samples) if len(set(map(words.quantity, samples))) > 1 else ""
    if choices or 0 < words.share(words.LIKE_STATISTIC, samples) < 1:
        raise InputError(
            f"{place}: its columns of numbers hold different quantities, so it is not clear which are the "
            f"samples. List them in a sample sheet, or give --sample-prefix what their names share{choices}."
        )


def remarks(grid: Grid, ids: list[str]) -> set[str]:
    """Comments and a program's messages that a merging script padded with zeros, as if they were rows."""
    marked = (i for i, name in enumerate(ids) if re.match(r"#\D|(WARNING|ERROR|INFO)\b", name))
    return {ids[i] for i in marked if not np.nan_to_num(grid.numbers[i], posinf=0, neginf=1).any()}


def unlike_taxa(names: list[str], id_column: int) -> set[str]:
    """The columns after a table's lineages, where QIIME 2 puts the samples' metadata."""
    taxa = [j for j, name in enumerate(names) if words.LINEAGE.match(name)]
    others = names[taxa[-1] + 1 :] if len(taxa) > 1 else []
    return set(others) if len(others) <= FEW or names[id_column] == "index" else set()
