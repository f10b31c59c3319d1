"""Read a language from its .po file."""

import gettext
import io
import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from babel import Locale, UnknownLocaleError
from babel.messages.catalog import Catalog, Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import PoFileError, read_po
from babel.numbers import format_percent, get_decimal_symbol, get_group_symbol

from reportgen.errors import ReportgenError
from reportgen.languages.language import Language, Notation
from reportgen.languages.speech import NOUN_SLOTS

_SLOT, _TAG = re.compile(r"%\((\w+)([^()]*)\)s"), re.compile(r"<[^>]*>?")
# The places that a page's script fills in.
_SCRIPT_SLOT = re.compile(r"\{\w+\}")


def read_catalogue(path: Path, check: bool) -> Language:
    """With `check`, a translation that would lose a fact or bring its own markup is refused."""
    try:
        with path.open("rb") as file:
            catalogue = read_po(file, abort_invalid=True)
        entry = catalogue.get("rules", "grammar")
        grammar = tomllib.loads(str(entry.string or "") if entry else "")
        changes = {re.compile(start, re.IGNORECASE): dict(forms) for start, forms in grammar.get("before", {}).items()}
    except (OSError, ValueError, PoFileError, re.error) as error:
        raise ReportgenError(f"--language: {path} cannot be read as a .po file: {error}") from error
    if not re.fullmatch(r"[A-Za-z][\w-]*", code := catalogue.locale_identifier or ""):
        raise ReportgenError(f"--language: the header of {path} must name its language, as in 'Language: de'.")
    for mistake in mistakes_in(catalogue) if check else ():
        raise ReportgenError(f"--language: {path}, {mistake}")
    compiled = io.BytesIO()
    write_mo(compiled, catalogue)
    locale = _locale(code)
    return Language(
        code=code.replace("_", "-"),
        messages=gettext.GNUTranslations(io.BytesIO(compiled.getvalue())),
        notation=_notation(locale),
        joints={
            word: locale.list_patterns[style]["2"].format("", "") for word, style in (("and", "standard"), ("or", "or"))
        },
        genders=grammar.get("genders", ()),
        changes=changes,
        locale=str(locale),
    )


def mistakes_in(catalogue: Catalog) -> Iterator[str]:
    for message in catalogue:
        if message.id and not message.fuzzy and message.context != "grammar":
            yield from (f"line {message.lineno}: {mistake}" for mistake in _mistakes(message))


def _mistakes(message: Message) -> Iterator[str]:
    english = [message.id] if isinstance(message.id, str) else list(message.id)
    translated = [message.string] if isinstance(message.string, str) else list(message.string or ())
    known = set().union(*map(_slots, english))
    for place, text in enumerate(translated):
        # "One row" may leave out what "%(count)s rows" has.
        needed = _slots(english[-1]) if place else set.intersection(*map(_slots, english))
        if not text:
            continue
        if missing := needed - _slots(text, shown=True):
            yield f"the translation lacks {', '.join(sorted(missing))}."
        if unknown := _slots(text) - known:
            yield f"the English has no {', '.join(sorted(unknown))}."
        if "%" in _SLOT.sub("", text.replace("%%", "")):
            yield "a % must be doubled, or begin a slot such as %(name)s."
        if _markup(text) not in map(_markup, english):
            yield 'the translation must have the same HTML tags as the English, and no other < or ".'


def _slots(text: str, shown: bool = False) -> set[str]:
    """The nouns for rows and variables may come and go. A slot that only chooses an ending is not `shown`."""
    names = {name for name, use in _SLOT.findall(text) if not (shown and use.startswith("?"))}
    return {*(names - NOUN_SLOTS), *_SCRIPT_SLOT.findall(text)}


def _markup(text: str) -> Counter[str]:
    # A message may stand in an attribute.
    return Counter([*_TAG.findall(text), *re.findall('"', _TAG.sub("", text))])


def _locale(code: str) -> Locale:
    try:
        return Locale.parse(code.replace("-", "_"))
    except (UnknownLocaleError, ValueError):
        return Locale("en")


def _notation(locale: Locale) -> Notation:
    marks = (get_decimal_symbol(locale), get_group_symbol(locale), format_percent(0, locale=locale).replace("0", "{}"))
    # Our font has no narrow space.
    return Notation(*(mark.replace("\u202f", "\u00a0") for mark in marks))
