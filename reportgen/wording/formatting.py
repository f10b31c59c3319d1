"""Numbers and lists as the templates print them."""

import math
import re
from collections.abc import Iterable, Sequence

from markupsafe import Markup, escape

# A line and a half of text. Anything longer is a description, not a name.
LONGEST_NAME = 120
_WORDS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
GAP = "–"
# A name up to this long stays on one line. A longer one would leave a hole in a paragraph, or overflow a phone.
_LONGEST_UNBROKEN = 26
_DATE = re.compile(r"\d{1,4}[-/.]\w{1,3}[-/.]\d{1,4}(?:[ T][\d:]{4,8})?")


def shortened(text: str, longest: int = LONGEST_NAME) -> str:
    return text if len(text) <= longest else text[: longest - 1].rstrip() + "…"


def fixed(value: float | None, places: int = 2) -> str:
    if value is None or math.isnan(value):
        return GAP
    return f"{value:z,.{places}f}".replace("-", "−")


def number(value: float | None, scale: float | None = None, digits: int = 3) -> str:
    """Rounded to `digits` significant digits of `scale`, so that numbers of one kind line up."""
    if value is None or math.isnan(value):
        return GAP
    size = abs(scale or value)
    if not size:
        return "0"
    places = digits - 1 - math.floor(math.log10(size))
    if places > 7 or (size >= 1e6 and abs(value) >= 1e15):
        return f"{value:.{digits - 1}e}".replace("e+", "e").replace("-", "−")
    for unit, word in ((1e12, "tn"), (1e9, "bn")):
        if size >= unit / 10 and abs(value) >= unit:
            return f"{number(value / unit)}\u00a0{word}"
    return fixed(value, max(places, 0))


def compact(value: float) -> str:
    """Three significant digits in at most nine characters, for crowded tables."""
    if not value or math.isnan(value) or 1e-3 <= abs(value) < 1e6:
        return number(value)
    digits, power = f"{value:.2e}".split("e")
    return f"{digits}e{int(power)}".replace("-", "−")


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
    smallest = 10.0**-places
    if 1e-15 < 100 * share < smallest / 2:
        return f"<{smallest:.{places}f}%"
    if 1e-9 < 100 * (1 - share) <= smallest / 2:
        return f">{100 - smallest:.{places}f}%"
    return f"{fixed(100 * share, places)}%"


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def spelled(count: int) -> str:
    return _WORDS[count] if 0 <= count < len(_WORDS) else f"{count:,}"


def counted(count: int, noun: str | Sequence[str], spell: bool = False) -> str:
    """`noun` is a singular that takes an s, or a singular and a plural."""
    singular, plural = (noun, noun + "s") if isinstance(noun, str) else noun
    return f"{spelled(count) if spell else format(count, ',')} {singular if count == 1 else plural}"


def breakable(text: object) -> Markup:
    """Let a very long word break anywhere, or it would push its table off the page. A date never breaks."""
    if _DATE.fullmatch(str(text)):
        return Markup('<span class="whole">{}</span>').format(text)
    if isinstance(text, Markup) or not re.search(r"\S{19}", str(text)):
        return escape(text)
    return Markup('<span class="long">{}</span>').format(text)


def named(text: object) -> Markup:
    """Mark a user's text as a name, apart from the sentence around it."""
    name = shortened(str(text))
    shown = name if len(name) <= _LONGEST_UNBROKEN else Markup('<span class="wraps">{}</span>').format(breakable(name))
    return Markup('<bdi class="name">{}</bdi>').format(shown)


def series(items: Iterable[object], most: int | None = None, total: int | None = None, last: str = "and") -> Markup:
    """a, b and c. Past `most` items, or short of `total`, it ends in "and 4 more".

    Items that have commas of their own, as "Bermuda, 1999" has, are parted by semicolons.
    """
    every = list(items)
    shown = [escape(item) for item in every[:most]]
    if (rest := (total or len(every)) - len(shown)) > 0:
        shown.append(Markup(f"{rest:,} more"))
    comma = Markup("; " if any(", " in each for each in shown) else ", ")
    return Markup(f" {last} ").join([comma.join(shown[:-1]), shown[-1]] if len(shown) > 1 else shown)


def names(items: Sequence[object], most: int | None = None, total: int | None = None, last: str = "and") -> Markup:
    return series(map(named, items[:most]), None, total or len(items), last)


def naming(items: Sequence[object], most: int | None = None, total: int | None = None) -> Markup:
    """A colon and the names, to end a sentence with; nothing if they are withheld."""
    return Markup(": ") + names(items, most, total) if items else Markup()


def article(noun: str) -> str:
    vowel = noun[:1].lower() in "aeiou" and not noun.lower().startswith(("uni", "use", "eu"))
    return f"{'an' if vowel else 'a'} {noun}"


def upper_first(text: str) -> str:
    return text[:1].upper() + text[1:]


def paragraphs(text: str) -> list[str]:
    return [part.strip() for part in text.split("\n\n") if part.strip()]


def without_remedies(note: Markup) -> Markup:
    """A note less its advice on options, which is for the author and not for the reader."""
    return Markup(re.sub('(?s)<span class="remedy">.*?</span>', "", note))
