"""Make the names of the columns from the header, and from the rows of headings around it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from reportgen.reading.layout.numeric_header import is_years
from reportgen.reading.layout.top_rows import TopRows, extent
from reportgen.reading.names import tidy, to_width

# Q7, gdp_pc or UNRATE.
_CODE = re.compile(r"\S*[\d_]\S*|[A-Z.]{2,}")
# A name has a word in it. Units come in brackets or as a ratio, and Qualtrics' third row in braces.
_NAME = re.compile(r"(?![(\[{]|\S*[/%°]\S*$).*[^\W\d_]{3}")
# "Per cent" may be a unit, but a text of this many words says more.
_WORDS_IN_A_PHRASE = 3
# Units and classes repeat; names hardly do.
_LEAST_SHARE_OF_NAMES = 0.75


def column_names(top: TopRows, header: int, first_record: int) -> list[str]:
    names = uncommented(top.rows[header])
    records = [top.rows[row] for row in top.records_after(first_record - 1)]
    if names[0].strip() and _has_row_names(records, len(names)):
        return ["", *names]
    above = []
    for row in reversed(range(header)):
        # A title has only its first cell.
        if not top.filled[row, 1:].any():
            break
        above.append(top.rows[row])
    below = [top.rows[row] for row in range(header + 1, first_record) if top.is_wordy(row)]
    if header and not names[0].strip() and top.rows[header - 1] and (above or is_years(top, header)):
        # The label's heading often stands beside the upper headings, merged down over both rows.
        corner = top.rows[header - 1][0]
        names[0] = "" if corner.startswith("#") or corner.rstrip().endswith(("=", ":")) else corner
    for headings in above:
        names = _told_apart(names, _spread(headings, len(names)), "{heading} {name}")
    for headings in below:
        names = _told_apart(names, to_width(headings, len(names)), "{name} {heading}")
    return names


def column_descriptions(top: TopRows, names: Sequence[str], subheaders: Iterable[int]) -> dict[int, str]:
    """From a row of names or questions under a header of codes."""
    measured = [column for column in range(min(len(names), len(top.numeric))) if top.numeric[column]]
    coded = sum(1 for column in measured if _CODE.fullmatch(names[column].strip())) > len(measured) / 2
    for row in subheaders:
        texts = [tidy(cell) for cell in top.rows[row]]
        if len(texts) != len(names):
            continue
        distinct = {texts[column] for column in measured if _NAME.match(texts[column])}
        phrases = sum(1 for text in distinct if len(text.split()) >= _WORDS_IN_A_PHRASE) > len(measured) / 2
        if len(distinct) >= _LEAST_SHARE_OF_NAMES * len(measured) and (coded or phrases):
            return {column: text for column, text in enumerate(texts) if text and text != tidy(names[column])}
    return {}


def uncommented(row: Sequence[str]) -> list[str]:
    """NumPy and gnuplot write the header as a comment."""
    return [row[0].removeprefix("# "), *row[1:]]


def _has_row_names(records: Sequence[Sequence[str]], named: int) -> bool:
    """R writes no name for its column of row names, which are all different."""
    one_longer = sum(1 for row in records if extent(row) == named + 1)
    return one_longer > len(records) / 2 and len({row[0] for row in records}) == len(records)


def _spread(headings: Sequence[str], width: int) -> list[str]:
    """A merged heading is stored in its first cell, and covers the empty ones to its right."""
    spread, current = [], ""
    for heading in to_width(headings, width):
        current = heading.strip() or current
        spread.append(current)
    return spread


def _told_apart(names: Sequence[str], headings: Sequence[str], pattern: str) -> list[str]:
    """Each name that repeats is joined with its heading, if the headings differ."""
    pairs = [(name, heading.strip()) for name, heading in zip(names, headings, strict=True)]
    variants = Counter(name for name, _ in set(pairs) if name.strip())
    return [
        pattern.format(name=name, heading=heading).strip() if variants[name] > 1 else name for name, heading in pairs
    ]
