"""A table inside a larger file: between two marks, as one section of mzTab, or under a stepped header."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from netmarker.errors import InputError
from netmarker.study.readers.cells import MISSING, is_number
from netmarker.study.readers.rows import COMMENT, JOINT, Row, Source

_OPENING = re.compile(r"\^TABLE_BEGIN|(\w+_DATA)_START")
_SECTIONS = {"PRH": "PRT", "SMH": "SML", "PEH": "PEP"}
_MOST_BEFORE, _MOST_STEPS = 100_000, 100


def inner_table(source: Source) -> Source:
    """The rows that make up the table. Most files are nothing else."""
    for row in islice(source.rows(), _MOST_BEFORE):
        if (first := row.text.partition(JOINT)[0].strip()) == "MTD":
            return _mztab(source)
        if opening := _OPENING.fullmatch(first):
            closing = opening[1] and f"{opening[1]}_END"
            return replace(source, rows=partial(_between, source, row.number, closing))
        if not first.startswith(COMMENT) and sum(map(is_number, row.cells[:200])) > 2:
            break
    return source


def _between(source: Source, after: int, closing: str | None) -> Iterator[Row]:
    for row in source.rows():
        if closing and row.text.startswith(closing):
            return
        if row.number > after:
            yield row
    if closing:
        raise InputError(f"{source.name} is cut short: it has no line {closing}. Copy it again.")


def _mztab(source: Source) -> Source:
    """The abundances of the first section, by assay or else by study variable, under their given names."""
    names = {}
    for header in source.rows():
        kind, *cells = header.cells
        if kind in _SECTIONS:
            break
        if kind == "MTD" and len(cells) > 1:
            names[cells[0]] = cells[1]
    else:
        raise InputError(f"{source.name} is mzTab with no section of proteins, peptides or small molecules.")
    unit = "assay" if any("abundance_assay[" in name for name in cells) else "study_variable"
    found = [re.fullmatch(rf"\w*abundance_({unit}\[\d+\])", name) for name in cells]
    heading = [names.get(each[1], name) if each else name for name, each in zip(cells, found, strict=True)]

    def rows() -> Iterator[Row]:
        yield header._replace(text=JOINT.join(heading))
        own = (row for row in source.rows() if row.text[:3] == _SECTIONS[kind])
        yield from (row._replace(text=row.text[4:]) for row in own)

    others = tuple(name for name, each in zip(cells, found, strict=True) if not each)
    return replace(source, rows=rows, annotations=others)


def flat_header(source: Source, ids: Collection[str]) -> Source:
    """Turn a stepped header into one line of names, with its other lines as ``steps``.

    Its upper lines start to the right, each with a label, and describe the columns of values. Its last line
    names the columns at the left. The values take their names from the line that has most of the sheet's
    ``ids``, or else from one whose cells are distinct.
    """
    head = [(row, row.cells) for row in islice(source.rows(), _MOST_STEPS)]
    indents = [next((j for j, cell in enumerate(cells) if cell), 0) for _, cells in head]
    for at in range(1, len(head) - 1):
        (row, last), step = head[at], indents[at - 1]
        upper = [cells for (_, cells), indent in zip(head[:at], indents, strict=False) if indent == step]
        left, width = last[: step + 1], max(map(len, upper))
        if sum(map(is_number, last[step + 1 :])) > 2 and not indents[at] and step < 2:
            break
        labels = not any(is_number(cell) or (cell and cell in MISSING) for cell in left)
        corner = "".join(last[step:]) == "" or "".join(last[step : step + 1]) != ""
        if indents[at] or step * len(upper) < 2 or width < step + 3 or not (labels and corner):
            continue
        lines = [(cells + [""] * width)[step + 1 : width] for cells in (last, *upper)]
        fits = [(len({*line} & {*ids} - {""}), len({*line} - {""}) > 0.8 * len(line)) for line in lines]
        names = JOINT.join([*(left + [""] * step)[: step + 1], *lines[fits.index(max(fits))]])
        steps = tuple((cells[step], ("",) * (step + 1) + tuple(cells[step + 1 :])) for cells in upper)
        rows = partial(_under, source, row._replace(text=names))
        return replace(source, rows=rows, steps=steps, annotations=tuple(left))
    return source


def _under(source: Source, header: Row) -> Iterator[Row]:
    yield header
    yield from (row for row in source.rows() if row.number > header.number)
