"""Numbers and lists as the templates print them."""

import math
import re
from collections.abc import Iterable, Sequence
from datetime import date

from markupsafe import Markup, escape

from reportgen.languages.language import ENGLISH, Word
from reportgen.languages.speech import current, notation, npgettext, pgettext, written

# A line and a half of text. Anything longer is a description, not a name.
LONGEST_NAME = 120
GAP = "–"
# A name up to this long stays on one line. A longer one would leave a hole in a paragraph, or overflow a phone.
_LONGEST_UNBROKEN = 26
_DATE = re.compile(r"\d{1,4}[-/.]\w{1,3}[-/.]\d{1,4}(?:[ T][\d:]{4,8})?")
# Alone, before a time of day, or after the subject of a panel. Within a code or a file's name it stays as it is.
_ISO_DATE = re.compile(r"(?:^|(?<=, ))\d{4}-\d\d-\d\d(?=$| )")


def shortened(text: str, longest: int = LONGEST_NAME) -> str:
    return text if len(text) <= longest else text[: longest - 1].rstrip() + "…"


def fixed(value: float | None, places: int = 2) -> str:
    if value is None or math.isnan(value):
        return GAP
    return written(f"{value:z,.{places}f}")


def number(value: float | None, scale: float | None = None, digits: int = 3) -> str:
    """Rounded to `digits` significant digits of `scale`, so that numbers of one kind line up."""
    if value is None or math.isnan(value):
        return GAP
    size = abs(scale or value)
    if not size:
        return "0"
    places = digits - 1 - math.floor(math.log10(size))
    if places > 7 or (size >= 1e6 and abs(value) >= 1e15):
        return written(f"{value:.{digits - 1}e}".replace("e+", "e"))
    if size >= 1e11 and abs(value) >= 1e12:
        return str(pgettext("million million", "%(number)s\u00a0tn", number=number(value / 1e12)))
    if size >= 1e8 and abs(value) >= 1e9:
        return str(pgettext("thousand million", "%(number)s\u00a0bn", number=number(value / 1e9)))
    return fixed(value, max(places, 0))


def compact(value: float) -> str:
    """Three significant digits in at most nine characters, for crowded tables."""
    if not value or math.isnan(value) or 1e-3 <= abs(value) < 1e6:
        return number(value)
    digits, power = f"{value:.2e}".split("e")
    return written(f"{digits}e{int(power)}")


def cell(value: float | None, column: Iterable[float] = (), scale: float | None = None) -> str:
    """A row's own value, with no more decimals than its `column` has, nor than three digits of `scale` need."""
    if value is None or math.isnan(value):
        return GAP
    known = [each for each in (value, *column) if not math.isnan(each)]
    size = scale or max(map(abs, known))
    for places in range(7):
        if size < 10 ** (3 - places) and all(abs(each - round(each, places)) <= 1e-9 * abs(each) for each in known):
            return fixed(value, places)
    return number(value, size)


def percent(share: float, places: int | None = None) -> str:
    """Never rounds to 0% or 100% what is not."""
    if places is None:
        places = 0 if 0.095 <= share < 0.995 or share > 1 - 1e-9 else 1
    smallest, sign = 10.0**-places, notation().percent
    if 1e-15 < 100 * share < smallest / 2:
        return "<" + sign.format(fixed(smallest, places))
    if 1e-9 < 100 * (1 - share) <= smallest / 2:
        return ">" + sign.format(fixed(100 - smallest, places))
    return sign.format(fixed(100 * share, places))


def p_value(p: float) -> str:
    return f"p < {fixed(0.001, 3)}" if p < 0.001 else f"p = {fixed(p, 3)}"


def spelled(count: int, noun: str = "") -> str:
    """A small number in words, which may agree with the `noun` that it counts."""
    # Translators: Each may have a form for each gender, as in no, un/une, deux.
    words = pgettext("numbers", "no, one, two, three, four, five, six, seven, eight, nine, ten").split(",")
    if not 0 <= count < len(words):
        return fixed(count, 0)
    forms = str(words[count]).strip().split("/")
    return forms[min(getattr(noun, "gender", 0), len(forms) - 1)]


def counted(count: int, noun: str | Sequence[str], spell: bool = False) -> str:
    """`noun` is an English singular that takes an s, or a singular and a plural. One that we know is translated."""
    forms = (noun, noun + "s") if isinstance(noun, str) else noun
    if not isinstance(forms[0], Word):
        forms = current().language.translated_noun(forms) or forms
    number = spelled(count, forms[0]) if spell else fixed(count, 0)
    said = npgettext(
        "count", "%(number)s %(one)s", "%(number)s %(several)s", count, number=number, one=forms[0], several=forms[1]
    )
    return said.unescape()


def quoted(text: object) -> Markup:
    return pgettext("quotation", "“%(text)s”", text=text)


def localised(name: str) -> str:
    """A name for the reader to see: as `numbered` has it, or with a date that leads with its year in their own form."""
    if current().language is ENGLISH:
        return name
    return _ISO_DATE.sub(lambda found: dated(found[0]), numbered(name))


def is_date(text: object) -> bool:
    return bool(_DATE.fullmatch(str(text)))


def dated(text: str) -> str:
    """A day as 2008-10-17, or a month as 2008-10, in the reader's language."""
    if current().language is ENGLISH:
        return text
    try:
        if len(text) == len("2008-10"):
            return current().language.date(date.fromisoformat(f"{text}-01"), "yM")
        return current().language.date(date.fromisoformat(text))
    except ValueError:
        return text


def numbered(name: str) -> str:
    """What has no name is "Row 7" or "Column 2" in options and results, and the like in the reader's language."""
    if current().language is ENGLISH or not (found := re.fullmatch(r"(Row|Column) (\d+)", name)):
        return name
    if found[1] == "Row":
        return pgettext("label", "Row %(number)s", number=found[2]).unescape()
    return pgettext("label", "Column %(number)s", number=found[2]).unescape()


def breakable(text: object) -> Markup:
    """Let a very long word break anywhere, or it would push its table off the page. A date never breaks."""
    if is_date(text):
        return Markup('<span class="whole">{}</span>').format(localised(str(text)))
    if isinstance(text, Markup) or not re.search(r"\S{19}", str(text)):
        return escape(text if isinstance(text, Markup) else localised(str(text)))
    return Markup('<span class="long">{}</span>').format(text)


def named(text: object) -> Markup:
    """Mark a user's text as a name, apart from the sentence around it."""
    name = shortened(localised(str(text)))
    shown = name if len(name) <= _LONGEST_UNBROKEN else Markup('<span class="wraps">{}</span>').format(breakable(name))
    return Markup('<bdi class="name">{}</bdi>').format(shown)


def series(items: Iterable[object], most: int | None = None, total: int | None = None, last: str = "and") -> Markup:
    """a, b and c. Past `most` items, or short of `total`, it ends in "and 4 more".

    Items that have commas of their own, as "Bermuda, 1999" has, are parted by semicolons.
    """
    every = list(items)
    shown = [escape(item) for item in every[:most]]
    if (rest := (total or len(every)) - len(shown)) > 0:
        # Translators: The last item of a list, as in "a, b and 4 more".
        shown.append(npgettext("list", "%(count)s more", "%(count)s more", rest, count=fixed(rest, 0)))
    with_comma = r", |\d,\d" if notation().decimal == "," else ", "
    comma = pgettext("list", ";") + " " if any(re.search(with_comma, each) for each in shown) else Markup(", ")
    if len(shown) < 2:
        return Markup().join(shown)
    language = current().language
    return (
        comma.join(shown[:-1])
        + language.before(language.joints.get(last, f" {last} "), shown[-1].striptags())
        + shown[-1]
    )


def names(items: Sequence[object], most: int | None = None, total: int | None = None, last: str = "and") -> Markup:
    # "And 1 more" takes as much room as the name.
    most = None if most and len(items) == (total or len(items)) == most + 1 else most
    return series(map(named, items[:most]), None, total or len(items), last)


def naming(items: Sequence[object], most: int | None = None, total: int | None = None) -> Markup:
    """A colon and the names, to end a sentence with; nothing if they are withheld."""
    return pgettext("list", ": %(names)s", names=names(items, most, total)) if items else Markup()


def article(noun: str) -> str:
    return pgettext("indefinite", "%(noun:a )s", noun=noun).unescape()


def upper_first(text: str) -> str:
    return text[:1].upper() + text[1:]


def paragraphs(text: str) -> list[str]:
    return [part.strip() for part in text.split("\n\n") if part.strip()]


def without_remedies(note: Markup) -> Markup:
    """A note less its advice on options, which is for the author and not for the reader."""
    return Markup(re.sub('(?s)<span class="remedy">.*?</span>', "", note))
