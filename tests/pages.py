"""Read an HTML report as its recipient does: as sentences, tables and figures."""

import base64
import json
import re
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
import tinyhtml5
from drawings import SVG, Drawing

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
    if not isinstance(tag, str) or tag in _UNSEEN or _is_for_phones(element):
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


def _is_for_phones(element):
    return "phone" in element.get("class", "").split()


def _running_text(element):
    run = element.text or ""
    for child in element:
        if child.tag in _INLINE and not _is_for_phones(child):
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


class Page:
    def __init__(self, html):
        self._root = parse(html)
        self.lines = list(lines_of(self._root))
        self.prose = "\n".join(line for line in self.lines if not line.startswith(("|", " ")))

    def says(self, pattern):
        """Each match's named groups. Where it names no `pc`, that is the component last spoken of."""
        found = []
        for match in re.finditer(pattern, self.prose):
            earlier = re.findall(r"PC\d+", self.prose[: match.start()])
            found.append({"pc": earlier[-1] if earlier else None} | match.groupdict())
        return found

    @property
    def findings(self):
        """The text of each finding on the first page."""
        return ["\n".join(lines_of(each)) for each in self._root.iterfind(".//div[@class='finding']")]

    def tables(self, caption):
        """Each table whose caption matches, with the match."""
        return [
            (Table(table), match)
            for table in self._root.iter("table")
            if (match := re.search(caption, " ".join(map(text_of, table.iter("caption")))))
        ]

    def table(self, caption):
        found = self.tables(caption)
        assert len(found) == 1, f"{len(found)} tables have a caption like {caption!r}; see tests/wording.py"
        return found[0][0]

    def figures(self, description):
        """The figures whose text for screen readers matches."""
        drawn = self._root.iterfind(f".//figure/{SVG}svg")
        return [Drawing(svg) for svg in drawn if re.search(description, svg.get("aria-label"))]

    def figure(self, description):
        found = self.figures(description)
        assert len(found) == 1, f"{len(found)} figures are described like {description!r}; see tests/wording.py"
        return found[0]

    @property
    def explorer(self):
        return json.loads(self._root.find(".//script[@id='explorer-data']").text)


class Table:
    """`text` and `cells` hold each cell's words and its element, by the heads of the rows and columns."""

    def __init__(self, table):
        columns = [text_of(head) for head in table.find("thead/tr")][1:]
        rows = list(table.find("tbody"))
        names = [_row_name(row[0]) for row in rows]
        self.rows = dict(zip(names, rows, strict=True))
        self.cells = {name: dict(zip(columns, row[1:], strict=False)) for name, row in self.rows.items()}
        words = [dict(zip(columns, map(text_of, row[1:]), strict=False)) for row in rows]
        self.text = pd.DataFrame(words, names, columns).fillna("")


def _row_name(head):
    """Small print holds a row's number or description."""
    parts = [head.text or ""]
    for child in head:
        if child.tag != "small":
            parts += child.itertext()
        parts.append(child.tail or "")
    return squeezed("".join(parts))


def unpacked(packed):
    """Numbers as the explorer's data holds them."""
    return np.frombuffer(base64.b64decode(packed["floats"]), "<f4").astype(float) * packed["unit"]


def printed(text):
    """Equal to whatever rounds to this number."""
    number = Decimal(text.replace("−", "-").replace(",", "").rstrip("%*"))
    if text.endswith("%"):
        number = number.scaleb(-2)
    return pytest.approx(float(number), abs=0.5001 * 10.0 ** number.as_tuple().exponent)


def number_in(text):
    spelled = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
    return spelled.index(text.lower()) if text.lower() in spelled else printed(text).expected


def names_in(text, known):
    """The known names that the text holds, in its order."""
    longest_first = sorted(known, key=len, reverse=True)
    return re.findall(rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?!\w)", text or "")


def assert_prints(texts, values):
    """A row or column of a table shows these values, matched by name."""
    assert len(texts)
    for name, text in texts.items():
        assert values[name] == printed(text), f"{texts.name}, {name}"
