"""A made-up language that ends every word of every message in ß, so that any other word stands out."""

import json
import re

import lxml.html
from messages import messages, save

_NOT_WORDS = r"(%\([^()]*\)s|<[^>]*>|\{\w+\}|&\w+;)"
_WORD = re.compile(r"[^\W\d_²]+")
# Commands, options and checksums, where a format has no way to mark them as code.
_CODE = re.compile(r"^reportgen build .*|--[a-z-]+|\b[0-9a-f]{64}\b")
_SYMBOLS = {"PC", "RC", "reportgen", "varimax", "promax", "oblimin", "Varimax", "Promax", "Oblimin"}
_SYMBOLS |= {"Python", "NumPy", "SciPy", "Polars", "FactoMineR", "SPSS", "SHA", "prcomp", "scikit", "learn"}


def _marked(text):
    parts = re.split(_NOT_WORDS, text)
    return "".join(part if place % 2 else _WORD.sub(r"\g<0>ß", part) for place, part in enumerate(parts))


def write_marked_language(path):
    catalogue = messages()
    catalogue.locale, catalogue.fuzzy = "de", False
    for message in (each for each in catalogue if each.id and each.context != "grammar"):
        if message.context == "noun":
            message.string = f"{_marked(message.id)}, {_marked(message.id + 's')}"
        elif message.context == "indefinite":
            message.string = "%(noun:aß )s"
        else:
            message.string = tuple(map(_marked, message.id)) if message.pluralizable else _marked(message.id)
    save(catalogue, path)
    return path


def unmarked_in(texts, own=""):
    """Each text that has an unmarked word. `own` holds the user's words; "and" and "or" come from Babel."""
    allowed = {*_WORD.findall(own), *_SYMBOLS, "und", "oder"}
    found = {}
    for text in texts:
        if words := [
            word for word in _WORD.findall(_CODE.sub("", text)) if word[1:] and word[-1] != "ß" and word not in allowed
        ]:
            found.setdefault(" ".join(dict.fromkeys(words)), " ".join(text.split())[:120])
    return found


def _values(words):
    if isinstance(words, (dict, list)):
        return [text for each in (words.values() if isinstance(words, dict) else words) for text in _values(each)]
    return [str(words)]


def texts_of_page(html):
    """All that a reader sees or hears, but for code and the passages that are marked as English."""
    page = lxml.html.fromstring(html)
    texts = []
    for script in page.xpath("//script[@id='words']"):
        # These two say how to sort cells and write numbers, and are never shown.
        words = {key: each for key, each in json.loads(script.text).items() if key not in ("orders", "locale")}
        texts += [re.sub(r"\{\w+\}", "", text) for text in _values(words)]
    for element in page.xpath("//script | //style | //code | //pre | //body//*[@lang='en']"):
        element.drop_tree()
    return texts + page.xpath("//text() | //@aria-label | //@title | //@alt | //@placeholder")
