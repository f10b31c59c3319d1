"""Read a language from its .po file."""

import gettext
import io
import re
import tomllib
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from babel import Locale, UnknownLocaleError
from babel.messages.catalog import Catalog, Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import PoFileError, read_po
from babel.numbers import format_percent, get_decimal_symbol, get_group_symbol

from reportgen.errors import ReportgenError
from reportgen.languages.language import Language, Notation
from reportgen.languages.speech import NOUN_SLOTS

_SLOT, _TAG = re.compile(r"%\((\w+)([?:][^()]*)?\)s"), re.compile(r"<[^>]*>?")
# The places that a page's script fills in.
_SCRIPT_SLOT = re.compile(r"\{\w+\}")
# A plural form that serves any of these must say the number. One for "one" or "two" alone need not.
_LARGER_COUNTS = range(3, 200)


class _Grammar(NamedTuple):
    genders: Sequence[str]
    changes: dict[re.Pattern[str], dict[str, str]]
    joints: dict[str, str]


def read_catalogue(path: Path, check: bool) -> Language:
    """With `check`, a translation that would lose a fact or bring its own markup is refused."""
    compiled = io.BytesIO()
    try:
        with path.open("rb") as file:
            catalogue = read_po(file, abort_invalid=True)
        write_mo(compiled, catalogue)
        messages, grammar = gettext.GNUTranslations(io.BytesIO(compiled.getvalue())), _grammar(catalogue)
        mistake = next(mistakes_in(catalogue), None) if check else None
    except (OSError, ValueError, LookupError, ArithmeticError, PoFileError) as error:
        raise ReportgenError(f"--language: {path} cannot be read as a .po file: {error}") from error
    if not re.fullmatch(r"[A-Za-z][\w-]*", code := catalogue.locale_identifier or ""):
        raise ReportgenError(f"--language: the header of {path} must name its language, as in 'Language: de'.")
    if mistake:
        raise ReportgenError(f"--language: {path}, {mistake}")
    locale = _locale(code)
    patterns = {"and": locale.list_patterns["standard"], "or": locale.list_patterns["or"]}
    return Language(
        code=code.replace("_", "-"),
        messages=messages,
        notation=_notation(locale),
        joints={word: pattern["2"].format("", "") for word, pattern in patterns.items()} | grammar.joints,
        genders=grammar.genders,
        changes=grammar.changes,
        locale=str(locale),
    )


def _grammar(catalogue: Catalog) -> _Grammar:
    entry = catalogue.get("rules", "grammar")
    if entry is None:
        return _Grammar((), {}, {})
    try:
        rules = tomllib.loads(str(entry.string or ""))
        changes = {re.compile(start, re.IGNORECASE): dict(forms) for start, forms in rules.get("before", {}).items()}
        grammar = _Grammar(list(rules.get("genders", ())), changes, dict(rules.get("lists", {})))
        words = [word for forms in (*changes.values(), grammar.joints) for word in forms.values()]
        if _markup("".join([*grammar.genders, *words])):
            raise ValueError('its words may hold no < or "')
    except (ValueError, TypeError, AttributeError, re.error) as error:
        raise ValueError(f"line {entry.lineno}: the grammar is not as docs/languages.md has it: {error}") from error
    return grammar


def mistakes_in(catalogue: Catalog) -> Iterator[str]:
    genders, form_for = _grammar(catalogue).genders, gettext.c2py(catalogue.plural_expr)
    counting = set(map(form_for, _LARGER_COUNTS))
    for message in catalogue:
        if message.id and not message.fuzzy and message.context != "grammar":
            found = _noun_mistakes(message, genders) if message.context == "noun" else _mistakes(message, counting)
            yield from (f"line {message.lineno}: {mistake}" for mistake in found)


def _noun_mistakes(message: Message, genders: Sequence[str]) -> Iterator[str]:
    parts = [part.strip() for part in str(message.string).split(",")]
    if message.string and (len(parts) != 2 + bool(genders) or not all(parts)):
        yield f"a noun must be written as: singular, plural{', gender' if genders else ''}."
    elif message.string and genders and parts[2] not in genders:
        yield f"the gender must be {' or '.join(map(repr, genders))}, not {parts[2]!r}."


def _mistakes(message: Message, counting: Container[int] = (1,)) -> Iterator[str]:
    """`counting` has the places of the plural forms that serve many numbers."""
    english = [message.id] if isinstance(message.id, str) else list(message.id)
    translated = [message.string] if isinstance(message.string, str) else list(message.string or ())
    known = set().union(*map(_slots, english))
    for place, text in enumerate(translated):
        # "One row" may leave out what "%(count)s rows" has.
        needed = _slots(english[-1]) if place in counting else set.intersection(*map(_slots, english))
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
    names = {name for name, use in _SLOT.findall(text.replace("%%", "")) if not (shown and use.startswith("?"))}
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
