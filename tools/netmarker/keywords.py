"""Messages name options by their flags. In Python they are shown as keywords."""

import re

CHOICES: set[str] = set()
"""Every word that an option offers as a choice. The options add theirs as they are declared."""
_FLAG = re.compile(r"((?:give|mean) )?(?<![\w'\"-])--([a-z][a-z-]*)(?: ([^\s,;:?]*[^\s,;:?.)])(?=([.?])?))?")


def keyword(flag: str) -> str:
    name = flag.removeprefix("--").replace("-", "_")
    return "lambda_" if name == "lambda" else name


def with_keywords(message: str) -> str:
    """
    >>> print(with_keywords("Leave out --max-q, or give --cv 5. Did you mean --case Tumor?"))
    Leave out `max_q`, or give cv=5. Did you mean case='Tumor'?
    """

    def respelt(match: re.Match[str]) -> str:
        verb, flag, word, stop = match.groups("")
        if re.fullmatch(r"\d+(\.\d+)?", word):
            return f"{verb}{keyword(flag)}={word}"
        if word in CHOICES or (verb and stop):
            return f"{verb}{keyword(flag)}={word!r}"
        return f"{verb}`{keyword(flag)}` {word}".rstrip()

    return _FLAG.sub(respelt, message)
