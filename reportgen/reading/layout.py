"""Find the header and the first record among the top rows of a file or sheet."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from reportgen.arrays import Flags, Floats
from reportgen.errors import ReportgenError, quoted
from reportgen.notes import Note
from reportgen.options import Options
from reportgen.reading.numbers import NumberReader, is_withheld
from reportgen.reading.raw import Hints

Rows = Sequence[Sequence[str]]

# The header shows in the first columns as well as in all of them.
_COLUMNS_EXAMINED = 300
_CORNER_WORDS = re.compile(r"(?i)^(.*[ _.])?(id|name|label|sample|gene|probe|country|item|variable|time|date|year)s?$")


@dataclass(frozen=True)
class Layout:
    names: list[str]
    first_record: int
    notes: list[Note] = field(default_factory=list)
    hints: Hints = field(default_factory=Hints)


@dataclass(frozen=True)
class _Top:
    rows: Rows
    values: Floats
    words: Flags
    filled: Flags
    numeric: Flags  # per column
    records: Flags  # per row


def find_layout(rows: Rows, options: Options, numbers: NumberReader) -> Layout:
    top = _survey(rows, numbers)
    if not top.filled.any():
        raise ReportgenError("The file is empty.")
    header: int | None
    if options.header_row:
        header = options.header_row - 1
        if header >= len(rows) or not top.filled[header].any():
            raise ReportgenError(f"--header-row {options.header_row}: that line holds no column names.")
    else:
        header = _find_header(top) if options.header else None
    if header is None:
        first = _first_record(top)
        width = max(
            _extent(row) for row, record in zip(rows, top.records, strict=True) if record or not top.records.any()
        )
        notes = [Note("no_header", told=not options.header), *_titles(top, first)]
        return Layout([f"V{number}" for number in range(1, width + 1)], first, notes, Hints(headerless=True))

    first = header + 1
    while top.records[first + 1 :].any() and (_is_subheader(top, first) or not top.filled[first].any()):
        first += 1
    subheaders = [row for row in range(header + 1, first) if top.filled[row].any()]
    names = _names(top, header, first)
    notes = _titles(top, header) + [Note("subheader", line=row + 1) for row in subheaders]
    return Layout(names, first, notes, Hints(subheaders=[rows[row] for row in subheaders]))


def _survey(rows: Rows, numbers: NumberReader) -> _Top:
    width = min(max(map(len, rows), default=0), _COLUMNS_EXAMINED)
    values, words = numbers.read_rows(rows, width)
    filled = np.zeros(values.shape, bool)
    for flags, row in zip(filled, rows, strict=True):
        flags[: len(row)] = [bool(cell.strip()) for cell in row[:width]]
    words |= np.isinf(values)
    values[words] = np.nan
    is_number = ~np.isnan(values)
    counts = is_number.sum(axis=1)
    rich = counts >= max(1, np.percentile(counts[counts > 0], 80) / 2) if counts.any() else counts > 0
    numeric = is_number[rich].sum(axis=0) > words[rich].sum(axis=0)
    if rich.any():
        # A row whose gaps are marked, or whose last field is present, is a record however few numbers it has.
        usual = np.median(filled[rich].sum(axis=1))
        rich = is_number[:, numeric].any(axis=1) & (filled.sum(axis=1) > usual / 2)
    return _Top(rows, values, words, filled, numeric, rich)


def _is_wordy(top: _Top, row: int) -> bool:
    """Whether the row has mostly words where the records have numbers."""
    words = sum(
        not is_withheld(top.rows[row][column]) for column in np.flatnonzero(top.words[row] & top.numeric).tolist()
    )
    return bool(words > np.count_nonzero(~np.isnan(top.values[row, top.numeric])))


def _is_subheader(top: _Top, row: int) -> bool:
    """A row of units, or one that numbers the columns."""
    below = top.records & (np.arange(len(top.rows)) > row)
    unlabelled = not top.filled[row, 0] and top.words[below, 0].all()
    own = np.abs(top.values[row][~np.isnan(top.values[row])])
    numbering = len(own) > 2 and own[0] <= 2 and np.all(np.diff(own) == 1)
    odd_label = top.words[below, 0].all() and not top.words[row, 0]
    bracketed = top.rows[row][-1].strip().startswith("(") if top.rows[row] else False
    return _is_wordy(top, row) or bool(
        (unlabelled and top.words[row].any()) or (numbering and (odd_label or bracketed))
    )


def _is_years(top: _Top, row: int) -> bool:
    """Whether the row holds years, where the rows below it do not."""
    values = top.values[row:][top.records[row:]][:, top.numeric]
    years = (values % 1 == 0) & (values >= 1800) & (values <= 2100)
    return bool(len(values) > 1 and years[0].sum() > 1 and years[0].mean() > 0.7 and years[1:].mean() < 0.2)


def _first_record(top: _Top) -> int:
    if top.records.any():
        return int(top.records.argmax())
    widths = top.filled.sum(axis=1)
    return int((widths > widths.max() / 2).argmax())


def _find_header(top: _Top) -> int | None:
    first = _first_record(top)
    if not top.records.any():
        return first
    named = top.filled[:, top.numeric].sum(axis=1)
    wordy = [row for row in range(len(top.rows)) if _is_wordy(top, row) and named[row] >= top.numeric.sum() / 2]
    # Details such as "Year,2020" above a narrow table look like records, but are narrower than its header.
    widths = top.filled.sum(axis=1)
    for row in wordy:
        if row > first and top.records[row:].sum() > top.records[:row].sum() and widths[:row].max() < widths[row]:
            first = row + int(top.records[row:].argmax())
            break
    above = [row for row in wordy if row < first]
    if not above:
        return first if _numbers_are_names(top, first) else None
    lengths = [len(row) for row, record in zip(top.rows, top.records, strict=True) if record]

    def fitness(row: int) -> tuple[bool, int, int, int]:
        cells = top.rows[row][: len(top.numeric)]
        distinct = {cell for cell, numeric in zip(cells, top.numeric, strict=False) if numeric and cell.strip()}
        blanks_below = int((~top.filled[row:first].any(axis=1)).sum())
        return _extent(_uncommented(top.rows[row])) <= max(lengths), len(distinct), -blanks_below, -row

    best = max(above, key=fitness)
    spans_years = _evenly_spaced(top.values[first, top.numeric]) and named[best] < top.numeric.sum()
    return first if _is_years(top, first) or (spans_years and _numbers_are_names(top, first)) else best


def _numbers_are_names(top: _Top, first: int) -> bool:
    """Whether the first row of numbers is a header of years, wavelengths or sample numbers."""
    below = np.flatnonzero(top.records)
    below = below[below > first]
    if not len(below):
        return False
    own = top.values[first, top.numeric]
    body = top.values[below][:, top.numeric][:, ~np.isnan(own)]
    own = own[~np.isnan(own)]
    if _is_years(top, first) or (len(own) > 1 and np.array_equal(own, range(len(own))) and np.any(body % 1 > 0)):
        return True
    if len(set(own)) < len(own):
        return False
    if len(top.rows[first]) + 1 == len(top.rows[below[0]]) or (not top.filled[first, 0] and top.filled[below, 0].all()):
        return True
    low, high = np.fmin.reduce(body), np.fmax.reduce(body)
    outside = np.mean((own < low - (high - low) / 4) | (own > high + (high - low) / 4))
    whole_above_fractions = np.all(own % 1 == 0) and np.mean(np.nan_to_num(body) % 1 != 0) > 0.8 and len(own) > 2
    sorted_alone = len(own) >= 6 and _is_sorted(own) and np.mean([_is_sorted(row) for row in body]) < 0.5
    years = len(own) > 1 and np.all((own % 1 == 0) & (own >= 1800) & (own <= 2100)) and _is_sorted(own)
    spaced_alone = len(own) > 3 and _evenly_spaced(own) and not any(map(_evenly_spaced, body))
    # A word above labels such as s1, s2, s3 is their heading.
    numbered = [bool(re.search(r"\d", top.rows[row][0])) for row in (first, *below.tolist())]
    heads_codes = len(below) > 3 and not numbered[0] and all(numbered[1:]) and top.words[below, 0].all()
    corner = top.words[first, 0] and (heads_codes or _CORNER_WORDS.match(top.rows[first][0].strip()))
    if corner or sorted_alone or years or spaced_alone or (outside > 0.7 and whole_above_fractions):
        return True
    strays = np.flatnonzero(top.words[first] & top.numeric)
    if (len(strays) and outside > 0.5) or len(strays) >= max(2, top.numeric.sum() / 3):
        return True
    if len(strays) or (outside == 1 and len(below) >= 10 and len(own) > 2 and np.all(own % 1 == 0)):
        example = top.rows[first][int(strays[0] if len(strays) else top.numeric.argmax())]
        raise ReportgenError(
            f"Line {first + 1} could be column names or a row of data (see {quoted(example)}). "
            f"Say which with --header-row {first + 1} or --no-header."
        )
    return False


def _names(top: _Top, header: int, first: int) -> list[str]:
    names = _uncommented(top.rows[header])
    records = [row for row, record in zip(top.rows[first:], top.records[first:], strict=True) if record]
    one_short = records and names[0].strip() and np.mean([_extent(row) == len(names) + 1 for row in records]) > 0.5
    # R writes no name for its column of row names, which are all different.
    if one_short and len({row[0] for row in records}) == len(records):
        return ["", *names]
    if header and not names[0].strip() and _is_years(top, header) and top.rows[header - 1]:
        names[0] = top.rows[header - 1][0]
    given = [name for name in names if name.strip()]
    if len(set(given)) < len(given) and header and top.filled[header - 1, 1:].any():
        # Names repeat under a row of merged headings, which tell them apart.
        heading, joined = "", []
        for position, name in enumerate(names):
            above = top.rows[header - 1]
            heading = (above[position].strip() if position < len(above) else "") or heading
            joined.append(f"{heading} {name}".strip() if given.count(name) > 1 else name)
        return joined
    return names


def _uncommented(row: Sequence[str]) -> list[str]:
    """NumPy and gnuplot write the header as a comment."""
    first = row[0].removeprefix("# ")
    return [first, *row[1:]]


def _titles(top: _Top, end: int) -> list[Note]:
    count = int(top.filled[:end].any(axis=1).sum())
    return [Note("title_rows", count=count, line=end + 1)] if count else []


def _extent(row: Sequence[str]) -> int:
    return next((len(row) - back for back, cell in enumerate(reversed(row)) if cell.strip()), 0)


def _is_sorted(values: Floats) -> bool:
    steps = np.diff(values)
    return bool(np.all(steps > 0) or np.all(steps < 0))


def _evenly_spaced(values: Floats) -> bool:
    steps = np.diff(values[~np.isnan(values)])
    return len(steps) > 1 and steps[0] != 0 and bool(np.allclose(steps, steps[0]))
