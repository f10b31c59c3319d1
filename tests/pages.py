"""Read an HTML report as its recipient does: as sentences, tables and figures."""

import re

import tinyhtml5

SVG = "{http://www.w3.org/2000/svg}"
_UNSEEN = {"head", "script", "style"}
_INLINE = {"a", "b", "bdi", "br", "code", "em", "i", "small", "span", "strong", "sub", "sup", "wbr"}
_SENTENCE_END = re.compile(r"(?<=[.?])(?<!\b[A-Z]\.)(?<!\bal\.) (?=[A-Z“η])")


def parse(html):
    return tinyhtml5.parse(html, namespace_html_elements=False)


def squeezed(text):
    return " ".join(text.split())


def text_of(element):
    return squeezed("".join(element.itertext()))


def lines_of(element):
    """What the element shows, with a line for each heading, sentence, table row and kind of label in a figure."""
    tag = element.tag
    if not isinstance(tag, str) or tag in _UNSEEN:
        return
    if re.fullmatch(r"h\d", tag):
        yield ""
        yield f"{'#' * int(tag[1])} {text_of(element)}"
    elif tag == "caption":
        yield f"Table: {text_of(element)}"
    elif tag == "tr":
        yield f"| {' | '.join(map(text_of, element))} |"
    elif tag == f"{SVG}svg":
        yield f"Figure: {squeezed(element.get('aria-label'))}"
        yield from _figure_labels(element)
    else:
        yield from _running_text(element)


def _running_text(element):
    run = element.text or ""
    for child in element:
        if child.tag in _INLINE:
            run += "".join(child.itertext())
        else:
            yield from _sentences(run)
            yield from lines_of(child)
            run = ""
        run += child.tail or ""
    yield from _sentences(run)


def _sentences(text):
    return _SENTENCE_END.split(squeezed(text)) if text.strip() else []


def _figure_labels(svg):
    """Labels set in one style play one part, such as ticks, axis names or the names of points."""
    by_style = {}
    for label in svg.iter(f"{SVG}text"):
        style = tuple(label.get(name) for name in ("font-size", "font-weight", "fill", "text-anchor"))
        by_style.setdefault(style, []).append(text_of(label))
    return ["    " + " · ".join(labels) for labels in by_style.values()]
