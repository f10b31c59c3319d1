"""A report's text and tables. Every name from the user's table stands between ⟦ and ⟧."""

import json
import re
from decimal import Decimal
from typing import NamedTuple

import lxml.html

COMPONENT = r"[PR]C\d+"
NAME = r"⟦[^⟧]*⟧"
NAMES = rf"{NAME}(?:(?:, |; | and |, and )(?:the change in )?{NAME})*"
NUMBER = r"−?(?:\d[\d,]*\.?\d+|\d|\.\d+)(?:e−?\d+)?(?: [bt]n)?"
SHARE = r"[<>]?[\d.]*\d%"
_COUNTS = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]


class Table(NamedTuple):
    """Each of the `rows` gives its texts by heading, and its own head under ""."""

    caption: str
    headings: list
    rows: list


class Page:
    def __init__(self, html, own_name=None):
        """`own_name` is a component and what the author called it. That name is read as the component's own."""
        if own_name:
            component, name = own_name
            html = re.sub(rf"\b{name}\b(?: \({component}\))?", component, html)
        self._root = lxml.html.fromstring(html)
        for name in self._root.iterfind(".//bdi[@class='name']"):
            name.text = "⟦" + (name.text or "")
            name.tail = "⟧" + (name.tail or "")
        for small in self._root.xpath("//th/small"):
            small.drop_tree()
        self._sections = {None: self._root} | {each.get("id"): each for each in self._root.iter("section")}
        self.findings = [_text_of(each) for each in self._root.find_class("finding")]
        self.prose = "\n".join(self.paragraphs())

    def paragraphs(self, section=None):
        return [_text_of(each) for each in self._within(section, "*[self::p or self::li or self::h3]")]

    def text(self, section):
        return "\n".join(self.paragraphs(section))

    def figure_labels(self, section=None):
        return [_text_of(each) for each in self._within(section, "text")]

    def whole_text(self, section):
        """With its tables and figures."""
        return " ".join(self._within(section, "text()[not(ancestor::script)]"))

    def tables(self, caption, section=None):
        for table in self._within(section, "table[thead]"):
            title = " ".join(map(_text_of, table.iter("caption")))
            if re.search(caption, title):
                headings = ["", *map(_text_of, table.find("thead/tr")[1:])]
                rows = [dict(zip(headings, map(_text_of, row), strict=False)) for row in table.find("tbody")]
                yield Table(title, headings[1:], rows)

    @property
    def explorer(self):
        script = self._root.find(".//script[@id='explorer-data']")
        return None if script is None else json.loads(script.text)

    def _within(self, section, path):
        return self._sections[section].xpath(f"descendant::{path}") if section in self._sections else []


def _text_of(element):
    return " ".join(element.text_content().split())


def names_in(text):
    return re.findall(r"⟦([^⟧]*)⟧", text or "")


def components_in(text):
    return re.findall(rf"\b{COMPONENT}\b", re.sub(NAME, "", text))


def count_in(text):
    return _COUNTS.index(text.lower()) if text.lower() in _COUNTS else int(text.replace(",", ""))


def is_number(text):
    return bool(re.fullmatch(rf"(?:{NUMBER}|{SHARE})\*?", text))


def read(text):
    """A printed number, and half a unit of its last digit."""
    digits, _, unit = text.replace("−", "-").replace(",", "").strip("<>*").replace("%", " %").partition(" ")
    number = Decimal(digits).scaleb({"": 0, "%": -2, "bn": 9, "tn": 12}[unit])
    return float(number), (1.0 if text[0] in "<>" else 0.5001) * 10.0 ** number.as_tuple().exponent


def prints(text, value, slack=0.0):
    number, half_unit = read(text)
    return abs(number - value) <= half_unit + slack + 1e-9 * abs(value)
