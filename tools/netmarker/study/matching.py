"""Match a matrix's samples with a sample sheet's by id, never by position."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from unicodedata import normalize

from netmarker.errors import InputError, listing

_BOUNDARY = re.compile(r"[\W_]")
_MOST_PARTS = 16


@dataclass(frozen=True)
class Match:
    """``pairs`` maps positions in the matrix to positions in the sheet. ``notes`` list inexact matches."""

    pairs: dict[int, int] = field(default_factory=dict)
    notes: tuple[str, ...] = ()


def r_name(name: str) -> str:
    """The name as R's ``make.names`` leaves it, which ``read.table`` applies to a header.

    >>> r_name("TCGA-A7"), r_name("01 b")
    ('TCGA.A7', 'X01.b')
    """
    prefix = "" if re.match(r"[^\W\d_]|\.(?!\d)", name) else "X"
    return prefix + re.sub(r"[^\w.]", ".", name)


_SPELLINGS: tuple[tuple[Callable[[str], str], str], ...] = (
    (str.strip, ""),
    (lambda name: normalize("NFC", name.strip().casefold()), "differ in case"),
    (lambda name: r_name(name.strip()).casefold(), "differ as R rewrites names"),
)


def match_ids(matrix: Sequence[str], sheet: Sequence[str]) -> Match:
    """Pair equal ids, and then those that differ only by case or as R rewrites names.

    A loose pair is made only where one id on each side has that spelling. Repeats of one id all
    pair with its first place in the sheet, which leaves the caller to name them.

    >>> match_ids(["X1.a", "b", "c"], ["B", "1-a"]).pairs
    {0: 1, 1: 0}
    """
    ours, theirs = dict.fromkeys(filter(None, matrix)), dict.fromkeys(filter(None, sheet))
    found = {name: name for name in ours if name in theirs}
    notes = []
    for spell, how in _SPELLINGS:
        used = set(found.values())
        if len(used) in (len(ours), len(theirs)):
            break
        right = _by_spelling((name for name in theirs if name not in used), spell)
        left = _by_spelling((name for name in ours if name not in found), spell)
        new = {left[key][0]: right[key][0] for key in left if len(left[key]) == len(right.get(key, ())) == 1}
        found |= new
        if new and how:
            notes.append(_note(new, how))
    return Match(_places(found, matrix, sheet), tuple(notes))


def match_parts(matrix: Sequence[str], sheet: Sequence[str]) -> Match:
    """Match ids where one contains the other, as a file's name or a barcode contains a sample's id.

    Raises `InputError` where an id is part of several, since any choice among them would be a guess.

    >>> match_parts(["/data/S1.bam", "/data/S10.bam"], ["S10", "S1"]).pairs
    {0: 1, 1: 0}
    """
    found = _containing(matrix, sheet)
    claims = Counter(found.values())
    if repeated := next((name for name, count in claims.items() if count > 1), None):
        rivals = [name for name in found if found[name] == repeated]
        ends = (
            name.removesuffix(repeated) if name.endswith(repeated) else name.removeprefix(repeated)
            for name in rivals
        )
        prefixes = [rest.strip() for rest in ends if rest not in rivals]
        advice = f", or give --sample-prefix one of {listing(prefixes, 12)}" if len(prefixes) > 1 else ""
        raise InputError(
            f"the sheet's id '{repeated}' is part of several in the matrix: {listing(rivals, 3)}. "
            f"List the samples by their whole ids{advice}."
        )
    if not found:
        reverse = _containing(sheet, matrix)
        found = {part: whole for whole, part in reverse.items()}
        if len(found) < len(reverse):
            return Match()
    notes = (_note(found, "are longer in one file than in the other"),) if found else ()
    return Match(_places(found, matrix, sheet), notes)


def _containing(wholes: Sequence[str], parts: Sequence[str]) -> dict[str, str]:
    known = set(parts)
    found = {}
    for whole in wholes:
        inside = [part for part in _parts(whole) if part in known]
        longest = max(inside, key=len, default="")
        if longest and all(part in longest for part in inside):
            found[whole] = longest
    return found


def _parts(whole: str) -> Iterator[str]:
    """Each stretch of an id between punctuation. A bare number counts only as a file's whole name."""
    if whole.startswith("#"):
        return
    cuts = [-1, *(mark.start() for mark in _BOUNDARY.finditer(whole)), len(whole)][-_MOST_PARTS:]
    stem = re.sub(r"^.*[/\\]|(\.[A-Za-z]\w*)+$", "", whole)
    for i, start in enumerate(cuts):
        for end in cuts[i + 1 :]:
            part = whole[start + 1 : end]
            if part == stem or not part.isdigit():
                yield part


def _by_spelling(names: Iterable[str], spell: Callable[[str], str]) -> dict[str, list[str]]:
    spelt = defaultdict(list)
    for name in names:
        spelt[spell(name)].append(name)
    return spelt


def _places(found: dict[str, str], matrix: Sequence[str], sheet: Sequence[str]) -> dict[int, int]:
    first = {name: j for j, name in reversed(list(enumerate(sheet)))}
    return {i: first[found[name]] for i, name in enumerate(matrix) if name in found}


def _note(found: dict[str, str], how: str) -> str:
    example = min(found)
    return (
        f"Sample ids that {how} were matched ({len(found):,}), such as '{example}' in the matrix and "
        f"'{found[example]}' in the sample sheet."
    )
