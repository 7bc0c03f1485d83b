"""A font for the Chinese, Japanese and Korean characters that DejaVu Sans lacks."""

import re
from functools import cache
from pathlib import Path

CJK = re.compile("[\u1100-\u11ff\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\uff00-\uffef]+")
# Of Debian, Windows and macOS. All have TrueType outlines, which the PDF needs.
_FILES = ("wqy-microhei.ttc", "msyh.ttc", "Arial Unicode.ttf")


@cache
def cjk_font() -> str | None:
    """The file of such a font, if the system has one."""
    from matplotlib.font_manager import findSystemFonts

    found = {Path(path).name: path for path in sorted(findSystemFonts())}
    return next((found[name] for name in _FILES if name in found), None)
