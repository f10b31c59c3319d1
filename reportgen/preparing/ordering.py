"""The columns that may say when a row was measured, and of whom. Whether the values bear that out is judged later."""

import re
from dataclasses import dataclass

import numpy as np
import polars as pl

from reportgen.arrays import Floats, Ints
from reportgen.options import Options
from reportgen.preparing import vocabulary
from reportgen.preparing.decisions import Roles
from reportgen.reading.table import Chunk, Table

# More candidates than this are attributes of the rows, and each costs a look at the values.
_MOST_CANDIDATES = 6
# Dates that do not begin with the year, once their separators are dashes. A month alone is given a day and a year.
_DATE_FORMATS = ("%d-%m-%y", "%m-%d-%y", "%d-%m-%Y", "%m-%d-%Y", "%d-%b-%y", "%d-%b-%Y", "%b-%d-%Y", "%Y-%b-%d")
_WITHOUT_DAY = (("1-{}", "%d-%b-%y"), ("1-{}", "%d-%b-%Y"), ("1-{}", "%d-%Y-%b"), ("1-{}-2000", "%d-%b-%Y"))
_CLOCK = r"[ t]?(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)?.*$"
# A few cells of a column of dates may say "unknown".
_LEAST_SHARE_READ = 0.8
_MOST_NUMBERS_IN_TEXT = 3
# From the coarsest unit to the finest. Whatever else says when comes between days and hours.
_UNITS = ("year", "quarter|qtr", "month|mo|mois|monat|mes", "week", "day|jour|tag", "hour")
_SUBJECT = re.compile(
    r"^p?id$|\b(?:subject|subj|patient|participant|respondent|individual|person|student|child|customer|user|household|"
    r"animal|mouse|rat|donor|volunteer|firm|company|ticker) ?(?:id|no|nr|num|number|code|name)?$"
)
# These count rows within a group, so rows that share one have nothing else in common.
_COUNTER = re.compile(r"^(?:index|idx|rep|replicate|trial|order|serial)(?: (?:no|nr|num|number))?$")
# Numbers that label the rows are times if they all lie in one of these spans: years, or yyyymmdd.
_SPANS = ((1800, 2100), (19000101, 21001231))
# A letter or two may stand before a date, as in D-1/3/90.
_PREFIX = r"^[A-Za-z]{1,2}[-_ ]"


@dataclass(frozen=True)
class Timing:
    """Columns that together say when, the coarsest first."""

    columns: tuple[int, ...]

    def keys(self, rows: Chunk) -> Floats:
        """Each row's place among the different times of these rows. Rows without a time come last."""
        parts = [part for column in self.columns for part in _sortable(rows, column)]
        table = pl.DataFrame({str(slot): np.nan_to_num(part, nan=np.inf) for slot, part in enumerate(parts)})
        return np.asarray(table.select(pl.struct(pl.all()).rank("dense")).to_series().to_numpy() - 1.0)


@dataclass(frozen=True)
class Subjects:
    """A column whose values may repeat for one subject. `named` says that its name suggests so."""

    column: int
    named: bool

    def codes(self, rows: Chunk) -> Ints:
        """From 0, for these rows. A row without a value is a subject of its own."""
        codes = rows.text(self.column).rank("dense").fill_null(0).to_numpy().astype(np.int64) - 1
        codes[codes < 0] = codes.max() + 1 + np.arange(np.count_nonzero(codes < 0))
        return codes


def time_candidates(table: Table, roles: Roles, options: Options) -> list[Timing]:
    if options.time:
        return [Timing((table.names.index(options.time),))]
    found = [column for column in _described(roles, options, table) if _says_when(table, roles, column)]
    found = sorted(found[:_MOST_CANDIDATES], key=lambda column: _fineness(table, column))
    together = [Timing(tuple(found))] if len(found) > 1 else []
    return [Timing((column,)) for column in found] + together


def subject_candidates(table: Table, roles: Roles, options: Options) -> list[Subjects]:
    """Those with a telling name come first."""
    if options.subject:
        return [Subjects(table.names.index(options.subject), named=True)]
    keys = {*roles.of("label", "group"), *roles.because("identifier", "code", "many_categories", "names")}
    keys |= {*roles.because("personal_names", "private", "stored_index")}
    found = [
        Subjects(column, bool(_SUBJECT.search(vocabulary.words_of(table.names[column]))))
        for column in _described(roles, options, table)
        if column in keys
        and not _says_when(table, roles, column)
        and not _COUNTER.search(vocabulary.words_of(table.names[column]))
    ]
    return sorted(found, key=lambda each: not each.named)[: 2 * _MOST_CANDIDATES]


def _described(roles: Roles, options: Options, table: Table) -> list[int]:
    """The columns that describe rows, apart from any that the options have made the time or the subject."""
    given = (options.time, options.subject)
    return [column for column in roles.of("label", "group", "aside") if table.names[column] not in given]


def _says_when(table: Table, roles: Roles, column: int) -> bool:
    decision = roles.decisions[column]
    if decision.reason in ("constant", "empty", "blank", "mostly_empty"):
        return False
    if vocabulary.BIRTH.search(name := vocabulary.words_of(table.names[column])):
        return False
    if decision.reason in ("date", "year"):
        return True
    rules = (vocabulary.DATE, vocabulary.CALENDAR, vocabulary.TIME, vocabulary.OCCASION)
    if name in ("year", "yr") or any(rule.search(name) for rule in rules):
        return True
    if decision.role != "label" and decision.reason != "told":
        return False
    if not table.text_cells.words[column]:
        return any(low <= table.profile.low[column] and table.profile.high[column] <= high for low, high in _SPANS)
    cells = table.head.text(column).drop_nulls().str.replace(_PREFIX, "")
    return bool(cells.str.contains(vocabulary.DATE_TEXT).sum() > _LEAST_SHARE_READ * len(cells))


def _fineness(table: Table, column: int) -> float:
    name = vocabulary.words_of(table.names[column])
    if vocabulary.YEAR.search(name) or vocabulary.DATE.search(name):
        return 0.5 * bool(vocabulary.DATE.search(name))
    return next((place for place, unit in enumerate(_UNITS) if re.fullmatch(unit, name)), len(_UNITS) - 1.5)


def _sortable(rows: Chunk, column: int) -> list[Floats]:
    """Numbers that order the cells in time, the most significant first."""
    numbers = rows.numbers[:, column]
    if np.mean(~np.isnan(numbers)) > _LEAST_SHARE_READ:
        return [numbers]
    cells = rows.text(column).str.replace(_PREFIX, "").str.to_lowercase().alias("cell")
    hour, minute, second, half = cells.str.extract_groups(_CLOCK).struct.unnest()
    hours = np.where(
        half.is_null(), _floats(hour), _floats(hour) % 12 + 12 * (half == "pm").fill_null(False).to_numpy()
    )
    clock = (hours * 60 + _floats(minute)) * 60 + np.nan_to_num(_floats(second))
    return [*_days(cells.str.replace(_CLOCK, "")), np.nan_to_num(clock)]


def _days(cells: pl.Series) -> list[Floats]:
    dashed = cells.str.replace_all(r"[-./, ]+", "-").str.replace(r"([a-z]{3})[a-z]+", "$1").to_frame()
    # A leading year needs no format, and could be mistaken for a day.
    if not cells.str.contains(r"^\d{4}\D+\d").any():
        attempts = [*(("{}", pattern) for pattern in _DATE_FORMATS), *_WITHOUT_DAY]
        read = dashed.select(
            pl.format(frame, "cell").str.to_date(pattern, strict=False).alias(str(slot))
            for slot, (frame, pattern) in enumerate(attempts)
        )
        best = min(read, key=lambda dates: dates.null_count())
        if best.count() > _LEAST_SHARE_READ * cells.count():
            return [_floats(best.to_physical())]
    # Such as 2020-03-01, "Q1 2020" and "visit 3". Words alone are taken in the order in which they first appear.
    groups = cells.str.extract_all(r"\d+")
    parts = [_floats(groups.list.get(slot, null_on_oob=True)) for slot in range(_MOST_NUMBERS_IN_TEXT)]
    if np.isnan(parts[0]).all():
        _, first, inverse = np.unique(
            cells.fill_null("").rank("dense").to_numpy(), return_index=True, return_inverse=True
        )
        return [first[inverse] * 1.0]
    # "Baseline" comes before "week 2".
    parts[0] = np.where(cells.is_null(), np.nan, np.nan_to_num(parts[0], nan=-1))
    return sorted(parts, key=lambda part: not np.any(part >= 1000))


def _floats(cells: pl.Series) -> Floats:
    return cells.cast(pl.Float64, strict=False).to_numpy()
