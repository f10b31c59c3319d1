"""Measure and shorten text in the report's own typeface."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cache
from io import BytesIO

from matplotlib.font_manager import fontManager
from matplotlib.ft2font import FT2Font, LoadFlags

from reportgen.resources import FONTS

FACES = {False: FONTS / "Inter-Regular.ttf", True: FONTS / "Inter-SemiBold.ttf"}

_WORD = re.compile(r"[^\s_,]+")


@cache
def _face(strong: bool) -> FT2Font:
    # From memory: forked processes would share an open file, and move each other's place in it.
    return FT2Font(BytesIO(FACES[strong].read_bytes()))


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


def fitted_apart(texts: Sequence[str], size: float, room: float, strong: bool = False) -> list[str]:
    """Names that would read alike once cut lose the words that they share instead, all but the first."""
    alike: dict[str, set[str]] = defaultdict(set)
    shown = [fitted(text, size, room, strong) for text in texts]
    for text, cut in zip(texts, shown, strict=True):
        alike[cut].add(text)
    return [
        fitted(_own_words(text, alike[cut]), size, room, strong) if len(alike[cut]) > 1 else cut
        for text, cut in zip(texts, shown, strict=True)
    ]


def _own_words(text: str, alike: Collection[str]) -> str:
    shared = set.intersection(*(set(_WORD.findall(each)) for each in alike))
    first, *words = _WORD.findall(text) or [text]
    own = [word for word in words if word not in shared]
    return f"{first}… {' '.join(own)}" if own else text


def shaping_font(text: str) -> str | None:
    """A font in which to draw the text as outlines, if it runs right to left or its letters join."""
    for character in "" if text.isascii() else text:
        if unicodedata.bidirectional(character) in ("R", "AL"):
            return "DejaVu Sans"
        if "\u0900" <= character <= "\u109f":
            # The scripts of India and South-East Asia, for which matplotlib brings no font.
            family = f"Noto Sans {unicodedata.name(character, '?').split()[0].title()}"
            return family if any(font.name == family for font in fontManager.ttflist) else None
    return None
