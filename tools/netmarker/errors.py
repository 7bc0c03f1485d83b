"""The errors that netmarker raises on purpose, and the wording that their messages share."""

from collections.abc import Iterable
from difflib import get_close_matches

from netmarker.keywords import with_keywords


class InputError(ValueError):
    """A fault in the input or options. The message names the place, the cause and the way out.

    ``message`` names options by their flags, for the command line. As a string it names their keywords.
    """

    def __init__(self, message: str) -> None:
        super().__init__(with_keywords(message))
        self.message = message


class FolderError(InputError):
    """The output folder holds something that this run may not replace."""


class ConvergenceError(RuntimeError):
    """A solver stopped short of its optimality conditions."""


def listing(names: Iterable[object], most: int = 5) -> str:
    """Quote the first few names, and count the rest.

    >>> listing("abcd", most=2)
    "'a', 'b' and 2 more"
    """
    quoted = [f"'{name}'" for name in names]
    rest = f" and {len(quoted) - most:,} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest


def suggestion(option: str, given: str, known: Iterable[str]) -> str:
    """A closing 'Did you mean' for a near miss, or nothing."""
    folded = {name.casefold(): name for name in known}
    close = get_close_matches(given.casefold(), folded, n=1)
    return f" Did you mean {option} {folded[close[0]]}?" if close else ""


def counted(count: int, noun: str) -> str:
    """A number with its noun.

    >>> counted(1, "edge"), counted(1200, "edge")
    ('1 edge', '1,200 edges')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
