"""Make the names of the columns from the header, and from the rows of headings around it."""

from collections import Counter
from collections.abc import Sequence

from reportgen.reading.layout.numeric_header import is_years
from reportgen.reading.layout.top_rows import TopRows, extent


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
        names = _told_apart(names, [*headings, *[""] * len(names)], "{name} {heading}")
    return names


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
    for heading in [*headings, *[""] * width][:width]:
        current = heading.strip() or current
        spread.append(current)
    return spread


def _told_apart(names: Sequence[str], headings: Sequence[str], pattern: str) -> list[str]:
    """Each name that repeats is joined with its heading, if the headings differ."""
    pairs = [(name, heading.strip()) for name, heading in zip(names, headings, strict=False)]
    variants = Counter(name for name, _ in set(pairs) if name.strip())
    return [
        pattern.format(name=name, heading=heading).strip() if variants[name] > 1 else name for name, heading in pairs
    ]
