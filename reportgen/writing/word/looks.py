"""Which Word style and which look of text an HTML element stands for."""

from dataclasses import replace
from typing import Literal

from reportgen.writing import css
from reportgen.writing.word.model import Alignment, Look
from reportgen.writing.word.page import Node
from reportgen.writing.word.styles import Style

_STYLE_OF_TAG = {
    "h1": Style.TITLE,
    "h2": Style.HEADING_1,
    "h3": Style.HEADING_2,
    "h4": Style.HEADING_3,
    "h5": Style.HEADING_4,
    "h6": Style.HEADING_5,
    "blockquote": Style.QUOTE,
    "caption": Style.CAPTION,
    "dd": Style.QUOTE,
    "figcaption": Style.FIGURE_NOTE,
    "pre": Style.CODE,
    "summary": Style.CAPTION,
}
_STYLE_OF_CLASS = {
    "aside": Style.ASIDE,
    "caution": Style.CAUTION,
    "finding": Style.FINDING,
    "headline": Style.HEADLINE,
    "kicker": Style.KICKER,
    "lede": Style.SUBTITLE,
    "references": Style.REFERENCE,
    "title": Style.CAPTION,
}
_ALIGNMENTS: dict[str, Alignment] = {
    "left": "left",
    "start": "left",
    "center": "center",
    "right": "right",
    "end": "right",
    "justify": "both",
}
_SHIFTS: dict[str, Literal["superscript", "subscript"]] = {"sup": "superscript", "sub": "subscript"}
# Word has only regular and bold, and a browser with those two faces divides the weights here.
_BOLD_WEIGHT = 600


def style_of(node: Node) -> Style | None:
    """None if the element takes the style of what it lies in."""
    by_class = (_STYLE_OF_CLASS[name] for name in node.classes if name in _STYLE_OF_CLASS)
    return _STYLE_OF_TAG.get(node.tag) or next(by_class, None)


def alignment_of(node: Node) -> Alignment | None:
    return _ALIGNMENTS.get(node.css.get("text-align", ""))


def background_of(node: Node) -> str | None:
    return css.colour(node.css.get("background", ""))


def look_of(node: Node, outer: Look) -> Look:
    """The look of the text directly inside an element, given that of the text around it."""
    decoration = node.css.get("text-decoration", "")
    # The styles have the language of the page as a whole.
    language = "" if node.tag == "html" else node.attribute("lang")
    return replace(
        outer,
        bold=_is_bold(node.css.get("font-weight", "")),
        colour=css.colour(node.css.get("color", "")),
        italic=node.css.get("font-style") in ("italic", "oblique"),
        underlined=outer.underlined or "underline" in decoration,
        struck=outer.struck or "line-through" in decoration,
        code="monospace" in node.css.get("font-family", ""),
        small=outer.small or node.tag == "small",
        shift=_SHIFTS.get(node.tag, outer.shift),
        link=node.attribute("href").strip() if node.tag == "a" else outer.link,
        language=language or outer.language,
    )


def _is_bold(weight: str) -> bool | None:
    if weight.isdecimal():
        return int(weight) >= _BOLD_WEIGHT
    return weight.startswith("bold") if weight else None
