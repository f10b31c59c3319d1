"""The little of CSS that Word and the figures follow: which declarations reach an element, and their values."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

import cssselect2
import tinycss2
from tinycss2.color4 import parse_color

Properties = Mapping[str, str]

# What a browser assumes before it reads the page's own styles.
_DEFAULTS = """
address, article, aside, blockquote, body, caption, center, dd, details, div, dl, dt, fieldset, figcaption, figure,
footer, form, h1, h2, h3, h4, h5, h6, header, hgroup, hr, html, li, main, nav, ol, p, pre, section, summary, table, ul
  { display: block }
[hidden], audio, button, canvas, datalist, dialog, head, iframe, input, script, select, style, template, textarea,
title, video { display: none }
b, dt, strong, summary, th { font-weight: bold }
cite, dfn, em, i, var { font-style: italic }
ins, u { text-decoration: underline }
del, s { text-decoration: line-through }
code, kbd, samp, tt { font-family: monospace }
mark { background: yellow }
pre { white-space: pre }
center, [align=center] { text-align: center }
[align=right] { text-align: right }
"""
_INHERITED = {"color", "font-family", "font-style", "font-weight", "list-style", "text-align", "white-space"}
# CSS does not inherit this one, but what lies in an unbroken box is unbroken too.
_INHERITED |= {"break-inside"}
_SYNONYMS = {
    "background-color": "background",
    "list-style-type": "list-style",
    "page-break-before": "break-before",
    "page-break-inside": "break-inside",
    "text-decoration-line": "text-decoration",
}
_VARIABLE = re.compile(r"var\(\s*(--[\w-]+)\s*(?:,([^()]*))?\)")
_LENGTH = re.compile(r"(\d*\.?\d+)([a-z]*|%)")
_PRODUCT = re.compile(r"calc\(((?:\s*\d*\.?\d+\s*\*)+)([^()]+)\)")
# An em is taken to be the size of the body text.
POINTS_PER = {"px": 0.75, "": 0.75, "pt": 1.0, "pc": 12.0, "in": 72.0, "cm": 72 / 2.54, "mm": 72 / 25.4}
POINTS_PER |= {"em": 10.0, "rem": 10.0}


class Cascade:
    """The page's style sheets, as they apply on paper."""

    def __init__(self, sheets: Iterable[str]) -> None:
        self._defaults = _matcher([_DEFAULTS])
        self._authored = _matcher(sheets)

    def properties(self, element: Any, parent: Properties) -> Properties:
        """Those of a cssselect2 element, with its variables filled in."""
        declarations = [
            declaration
            for matcher in (self._defaults, self._authored)
            for _, _, pseudo_element, matched in matcher.match(element)
            if pseudo_element is None
            for declaration in matched
        ]
        if style := element.etree_element.get("style"):
            declarations += _declarations(style)
        own = {name: value for _, name, value in sorted(declarations, key=lambda declaration: declaration[0])}
        found = {name: value for name, value in parent.items() if name in _INHERITED or name.startswith("--")}
        found |= {name: value for name, value in own.items() if value != "inherit"}
        return {name: _filled(value, found) if "var(" in value else value for name, value in found.items()}


def is_for_paper(media: str) -> bool:
    return any(query.strip().lower() in ("", "all", "print", "only print") for query in media.split(","))


@lru_cache(maxsize=1024)
def colour(value: str) -> str | None:
    """As RRGGBB, with any transparency laid over white paper."""
    for token in tinycss2.parse_component_value_list(value):
        parsed = parse_color(token)
        if getattr(parsed, "space", None) in ("srgb", "hsl", "hwb") and parsed.alpha:
            channels = (min(max(channel, 0), 1) for channel in parsed.to("srgb").coordinates)
            return "".join(f"{round(255 * (1 + (channel - 1) * parsed.alpha)):02X}" for channel in channels)
    return None


def points(value: str, whole: float) -> float | None:
    """A plain length, a percentage of `whole`, or a product in calc()."""
    if product := _PRODUCT.fullmatch(value):
        length = points(product[2], whole)
        return length and length * math.prod(map(float, product[1].replace("*", " ").split()))
    if not (match := _LENGTH.fullmatch(value.strip().lower())):
        return None
    number, unit = float(match[1]), match[2]
    if unit == "%":
        return whole * number / 100
    return number * POINTS_PER[unit] if unit in POINTS_PER else None


def _matcher(sheets: Iterable[str]) -> Any:
    matcher = cssselect2.Matcher()
    for sheet in sheets:
        for rule in _rules(tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True)):
            declarations = _declarations(rule.content)
            # Browsers also pass over a rule whose selector they do not know.
            with suppress(cssselect2.SelectorError):
                for selector in cssselect2.compile_selector_list(rule.prelude):
                    matcher.add_selector(selector, declarations)
    return matcher


def _rules(rules: Iterable[Any]) -> Iterator[Any]:
    for rule in rules:
        if rule.type == "qualified-rule":
            yield rule
        is_media_rule = rule.type == "at-rule" and rule.lower_at_keyword == "media"
        if is_media_rule and is_for_paper(tinycss2.serialize(rule.prelude)):
            yield from _rules(tinycss2.parse_rule_list(rule.content or []))


def _declarations(source: Any) -> list[tuple[bool, str, str]]:
    """Whether each is !important, its name and its value."""
    return [
        (
            each.important,
            _SYNONYMS.get(each.lower_name, each.lower_name),
            tinycss2.serialize(each.value).strip().lower(),
        )
        for each in tinycss2.parse_blocks_contents(source, skip_comments=True, skip_whitespace=True)
        if each.type == "declaration"
    ]


def _filled(value: str, variables: Properties) -> str:
    return _VARIABLE.sub(lambda match: variables.get(match[1], match[2] or ""), value)
