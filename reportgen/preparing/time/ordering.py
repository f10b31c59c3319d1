"""The columns that may say when a row was measured, and of whom. Whether the values bear that out is judged later."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from reportgen.arrays import Floats, Ints
from reportgen.frozen import frozen
from reportgen.name_words import words_of
from reportgen.options import Options
from reportgen.preparing.time.dates import LEAST_SHARE_READ, PREFIX, YEARS, calendar_days, read_times
from reportgen.roles import lexicon
from reportgen.roles.assigning import find_column
from reportgen.roles.decisions import Roles
from reportgen.table.table import Chunk, Table

# More candidates than this are attributes of the rows, and each costs a look at the values.
_MOST_CANDIDATES = 6
# From the coarsest unit to the finest. Whatever else says when comes between days and hours.
_UNITS = ("year", "quarter|qtr", "month|mo|mois|monat|mes", "week", "day|jour|tag", "hour")
_SUBJECT = re.compile(
    r"^p?id$|\b(?:subject|subj|patient|participant|respondent|individual|person|student|child|customer|user|household|"
    r"animal|mouse|rat|donor|volunteer|firm|company|ticker) ?(?:id|no|nr|num|number|code|name)?$"
)
# These count rows within a group, so rows that share one have nothing else in common.
_COUNTER = re.compile(r"^(?:index|idx|rep|replicate|trial|order|serial)(?: (?:no|nr|num|number))?$")
# Numbers that label the rows are times if they all lie in one of these spans: years, or yyyymmdd.
_SPANS = (YEARS, (19000101, 21001231))


@frozen
class Timing:
    """Columns that together say when, the coarsest first."""

    columns: tuple[int, ...]

    def keys(self, rows: Chunk) -> Floats:
        """Each row's place among the different times of these rows. Rows without a time come last."""
        parts = [part for column in self.columns for part in read_times(rows, column).parts]
        table = pl.DataFrame({str(slot): np.nan_to_num(part, nan=np.inf) for slot, part in enumerate(parts)})
        return np.asarray(table.select(pl.struct(pl.all()).rank("dense")).to_series().to_numpy() - 1.0)

    def elapsed(self, rows: Chunk, names: Sequence[str]) -> tuple[Floats | None, bool]:
        """The times on one even scale, if they have one, and whether its unit is the day."""
        readings = [read_times(rows, column) for column in self.columns]
        if len(readings) == 1 or any(each.dated for each in readings):
            finest = max(readings, key=lambda each: (each.dated, len(np.unique(each.parts[0]))))
            return finest.elapsed, finest.dated
        units = {_fineness(names[column]): each.parts[0] for column, each in zip(self.columns, readings, strict=True)}
        year, quarter, month, week, day = (units.get(place) for place in range(5))
        if year is None:
            return None, False
        if month is not None:
            return calendar_days(year, month, day), True
        if week is not None:
            return calendar_days(year, None, 7 * week), True
        return calendar_days(year, None if quarter is None else 3 * quarter, day), True


@frozen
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
        return [Timing((find_column(table.names, options.time, "time"),))]
    found = [column for column in _described(roles, options, table) if _says_when(table, roles, column)]
    found = sorted(found, key=lambda column: _fineness(table.names[column]))[:_MOST_CANDIDATES]
    together = [Timing(tuple(found))] if len(found) > 1 else []
    return [Timing((column,)) for column in found] + together


def subject_candidates(table: Table, roles: Roles, options: Options) -> list[Subjects]:
    """Those with a telling name come first."""
    if options.subject:
        return [Subjects(find_column(table.names, options.subject, "subject"), named=True)]
    keys = {*roles.of("label", "group"), *roles.because("identifier", "code", "many_categories", "names")}
    keys |= {*roles.because("personal_names", "private", "stored_index")}
    found = [
        Subjects(column, bool(_SUBJECT.search(words_of(table.names[column]))))
        for column in _described(roles, options, table)
        if column in keys
        and not _says_when(table, roles, column)
        and not _COUNTER.search(words_of(table.names[column]))
    ]
    return sorted(found, key=lambda each: not each.named)[: 2 * _MOST_CANDIDATES]


def _described(roles: Roles, options: Options, table: Table) -> list[int]:
    """The columns that describe rows, apart from any that the options have made the time or the subject.

    They come by name, so that their order in the file decides nothing.
    """
    given = (options.time, options.subject)
    columns = [column for column in roles.of("label", "group", "aside") if table.names[column] not in given]
    return sorted(columns, key=lambda column: table.names[column].casefold())


def _says_when(table: Table, roles: Roles, column: int) -> bool:
    decision = roles.decisions[column]
    if decision.reason in ("constant", "empty", "blank", "mostly_empty"):
        return False
    if lexicon.BIRTH.search(words_of(table.names[column])):
        return False
    if decision.reason in ("date", "year"):
        return True
    meaning = lexicon.read_name(table.names[column])
    # "Visit number" and "day of week" say when, but "reaction time" and "year of study" do not.
    only_of_time = all(lexicon.sense_of(word) in (*lexicon.OF_TIME, "serial", "plain") for word in meaning.words)
    if not meaning.guessed and ("date" in meaning.senses or (only_of_time and meaning.senses & lexicon.OF_TIME)):
        return True
    if decision.role != "label" and decision.reason != "told":
        return False
    if not table.text_cells.words[column]:
        return any(low <= table.profile.low[column] and table.profile.high[column] <= high for low, high in _SPANS)
    cells = table.head.text(column).drop_nulls().str.replace(PREFIX, "")
    return bool(cells.str.contains(lexicon.DATE_TEXT).sum() > LEAST_SHARE_READ * len(cells))


def _fineness(heading: str) -> float:
    name = words_of(heading)
    if senses := lexicon.read_name(heading).senses & {"year", "date"}:
        return 0.5 * ("date" in senses)
    return next((place for place, unit in enumerate(_UNITS) if re.fullmatch(unit, name)), len(_UNITS) - 1.5)
