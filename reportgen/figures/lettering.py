"""Measure and shorten text in the report's own typeface."""

import unicodedata
from functools import cache

from matplotlib.ft2font import FT2Font, LoadFlags

from reportgen.resources import FONTS

FACES = {False: FONTS / "Inter-Regular.ttf", True: FONTS / "Inter-SemiBold.ttf"}


@cache
def _face(strong: bool) -> FT2Font:
    return FT2Font(str(FACES[strong]))


@cache
def _advance(character: str, strong: bool) -> float:
    """In ems. The reader's fonts supply what ours lacks, so that is estimated generously."""
    face = _face(strong)
    if face.get_char_index(ord(character)):
        face.set_size(100, 72)
        return float(face.load_char(ord(character), LoadFlags.NO_HINTING).linearHoriAdvance) / 65536 / 100
    if unicodedata.combining(character):
        return 0.0
    return 1.25 if ord(character) > 0x1F000 else 1.05 if unicodedata.east_asian_width(character) in "WF" else 0.8


def width_of(text: str, size: float, strong: bool = False) -> float:
    return size * sum(_advance(character, strong) for character in text)


def fitted(text: str, size: float, room: float, strong: bool = False) -> str:
    """Cut the middle out of a long name: names that begin alike usually end differently."""
    kept, shown = min(len(text), int(room / size * 4)), text
    while width_of(shown, size, strong) > room and kept > 2:
        kept -= 1
        tail = kept // 3 if " " not in text[: kept // 2] or text[-1].isdigit() else 0
        shown = text[: kept - tail].rstrip() + "…" + text[len(text) - tail :].lstrip()
    return shown


def runs_right_to_left(text: str) -> bool:
    return not text.isascii() and any(unicodedata.bidirectional(character) in ("R", "AL") for character in text)
