"""A language: its messages, its nouns, and how it writes numbers and lists. English needs no catalogue and no Babel."""

from __future__ import annotations

import datetime
import gettext
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

FOLDER = Path(__file__).parent


class Word(str):
    """One form of a noun. `gender` is a place in its language's list of genders."""

    __slots__ = ("gender",)
    gender: int

    def __new__(cls, text: str, gender: int = 0) -> Self:
        word = super().__new__(cls, text)
        word.gender = gender
        return word


class Noun(NamedTuple):
    one: Word
    several: Word


class Notation(NamedTuple):
    """How numbers are written. In `percent`, {} stands for the number."""

    decimal: str = "."
    group: str = ","
    percent: str = "{}%"


@dataclass(frozen=True, eq=False)
class Language:
    """`changes` says how a small word changes before certain letters: from a pattern, to each word's other form.

    `joints` has what stands between the last two items of a list, for "and" and for "or".
    """

    code: str = "en"
    messages: gettext.NullTranslations = field(default_factory=gettext.NullTranslations)
    notation: Notation = field(default_factory=Notation)
    joints: Mapping[str, str] = field(default_factory=lambda: {"and": " and ", "or": " or "})
    genders: Sequence[str] = ()
    changes: Mapping[re.Pattern[str], Mapping[str, str]] = field(default_factory=dict)
    # Babel's name for the language, or for English if Babel does not know it.
    locale: str = "en"

    def noun(self, one: str, several: str, gender: str = "") -> Noun:
        if gender and self.genders and gender not in self.genders:
            raise ValueError(f"the gender of {one!r} must be {' or '.join(map(repr, self.genders))}, not {gender!r}.")
        place = self.genders.index(gender) if gender in self.genders else 0
        return Noun(Word(one, place), Word(several, place))

    def translated_noun(self, english: Sequence[str]) -> Noun | None:
        """The catalogue's entry for this singular, which reads: singular, plural, gender."""
        if self is ENGLISH:
            return self.noun(english[0], english[1])
        parts = [part.strip() for part in self.messages.pgettext("noun", english[0]).split(",")]
        return self.noun(*parts[:3]) if len(parts) > 1 else None

    def date(self, day: datetime.date, skeleton: str = "yMd") -> str:
        """With the parts that the `skeleton` has, in Unicode's letters for them."""
        from babel.dates import format_skeleton

        return format_skeleton(skeleton, day, locale=self.locale)

    def before(self, small_words: str, text: str) -> str:
        """`small_words` as they are written before `text`: French "de " becomes "d’" before a vowel."""
        for start, forms in self.changes.items():
            if start.match(text):
                for usual, changed in forms.items():
                    if found := re.search(rf"(?<!\w){re.escape(usual)}\Z", small_words, re.IGNORECASE):
                        capital = changed[:1].upper() if found[0][:1].isupper() else changed[:1]
                        return small_words[: found.start()] + capital + changed[1:]
        return small_words


ENGLISH = Language(changes={re.compile("(?!uni|use|eu)[aeiou]", re.IGNORECASE): {"a ": "an "}})


def language_named(name: str | Path) -> Language:
    """`name` is the code of a bundled language, or the path of a .po file."""
    if name == "en":
        return ENGLISH
    if isinstance(name, str):
        return _bundled(name)
    from reportgen.languages.catalogue import read_catalogue

    return read_catalogue(name, check=True)


@cache
def _bundled(code: str) -> Language:
    from reportgen.languages.catalogue import read_catalogue

    return read_catalogue(FOLDER / f"{code}.po", check=False)
