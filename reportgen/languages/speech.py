"""The language that is being written, with its nouns for rows and variables, and the filling of its messages."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from markupsafe import Markup, escape

from reportgen.errors import ReportgenError
from reportgen.languages.language import ENGLISH, Language, Notation, Noun, Word

# Every message may use these, so a translation can agree with a noun that its English leaves out.
NOUN_SLOTS = frozenset(["row", "rows", "Row", "Rows", "variable", "variables", "Variable", "Variables"])


class Speech(NamedTuple):
    language: Language
    rows: Noun
    variables: Noun


def speech_in(
    language: Language, rows: tuple[str, ...] = ("row", "rows"), variables: tuple[str, ...] = ("variable", "variables")
) -> Speech:
    """The nouns are English or, with a gender as their third part, the language's own. Unknown ones become neutral."""

    def noun(given: tuple[str, ...], neutral: tuple[str, str]) -> Noun:
        if len(given) > 2:
            try:
                return language.noun(*given)
            except ValueError as fault:
                raise ReportgenError(f"translations.{language.code}: {neutral[1]}: {fault}") from None
        return language.translated_noun(given) or language.translated_noun(neutral) or language.noun(*neutral)

    return Speech(language, noun(rows, ("row", "rows")), noun(variables, ("variable", "variables")))


PLAIN_ENGLISH = speech_in(ENGLISH)
_current = ContextVar("speech", default=PLAIN_ENGLISH)


def current() -> Speech:
    return _current.get()


@contextmanager
def speaking(speech: Speech) -> Iterator[None]:
    token = _current.set(speech)
    try:
        yield
    finally:
        _current.reset(token)


def notation() -> Notation:
    return current().language.notation


def written(number: str) -> str:
    """A number that Python has formatted, with the language's marks and a true minus."""
    return number.translate({ord("."): notation().decimal, ord(","): notation().group, ord("-"): "−"})


class _Slots(dict[str, Markup]):
    """`%(x)s` is the value. `%(x?a|b)s` is a or b, by its gender. `%(x:a |b )s` is that choice, and then the value."""

    def __init__(self, given: Mapping[str, object]) -> None:
        self._given = given

    def __missing__(self, key: str) -> Markup:
        name, use, choices = [*re.split("([?:])", key, maxsplit=1), "", ""][:3]
        value = _noun_for(name) if name in NOUN_SLOTS else self._given[name]
        if not use:
            return escape(value)
        forms = choices.split("|")
        form = forms[min(getattr(value, "gender", 0), len(forms) - 1)]
        if use == "?":
            return Markup(form)
        return Markup(current().language.before(form, escape(value).striptags())) + escape(value)


def _noun_for(name: str) -> Word:
    noun = current().rows if name.lower().startswith("row") else current().variables
    word = noun.several if name.endswith("s") else noun.one
    return Word(word[:1].upper() + word[1:], word.gender) if name[0].isupper() else word


def _filled(message: str, slots: Mapping[str, object]) -> Markup:
    return Markup(message % _Slots(slots))


# Jinja's `trans` calls these four.
def gettext(message: str, /, **slots: object) -> Markup:
    return _filled(current().language.messages.gettext(message), slots)


def ngettext(one: str, several: str, count: int, /, **slots: object) -> Markup:
    return _filled(current().language.messages.ngettext(one, several, int(count)), {"num": count, **slots})


def pgettext(context: str, message: str, /, **slots: object) -> Markup:
    return _filled(current().language.messages.pgettext(context, message), slots)


def npgettext(context: str, one: str, several: str, count: int, /, **slots: object) -> Markup:
    return _filled(current().language.messages.npgettext(context, one, several, int(count)), {"num": count, **slots})
