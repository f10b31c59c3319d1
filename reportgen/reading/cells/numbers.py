"""Read numbers as people write them, a whole block of cells at a time."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal

import numpy as np
import polars as pl

from reportgen.arrays import Flags, Floats, Ints
from reportgen.errors import AmbiguousError, quoted
from reportgen.frozen import frozen
from reportgen.reading.cells.number_spelling import COULD_BE_NUMBER, matching, readings_of

# These are gaps until `dashes.py` has seen the whole table.
DASHES = ("-", "–", "—", "−")
GAP_MARKS = (
    *("", "na", "n/a", "n.a.", "n.a", "nan", "-nan", "null", "none", "nil", "missing", "<na>", "nat", "\\n"),
    *("?", ".", "..", "...", "…", *DASHES, "--", "---", ":", ": c", ": u", ": z"),
    *("#n/a", "#na", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!"),
    *("#nv", "#wert!", "#zahl!", "#bezug!", "#valeur!", "#nombre!", "#¡div/0!", "#¡valor!", "#n/d", "err:502"),
)

# Which marks a kind of file is trusted to use the English way, where no number settles it.
TrustedMarks = Literal["both", "point", "neither"]

_ANY_COLUMN = -1
# 1.057 beside numbers this large, such as 410 and 820, is more likely a thousand than a fraction.
_LARGE_NEIGHBOUR = 100


@frozen
class Cells:
    """A block of cells, shape (rows, columns). A cell that is neither a number nor a word is a gap."""

    values: Floats
    words: Flags
    dashes: Flags
    padded: Flags  # per column: it has whole numbers with a leading zero


class NumberReader:
    """Reads cells, and remembers what they show about the file's decimal mark and each column's units.

    `1,5` and `1,234.5` can be read one way only. `1,234` follows the other cells of its column, then those of the
    file, then the `trusted` marks.
    """

    def __init__(self, decimal: str | None, gap_marks: Sequence[str], trusted: TrustedMarks = "point") -> None:
        self._decimal = decimal
        # The decimal mark to use unless the file shows its own.
        self.assumed_mark: str | None = None
        self._trusted = trusted
        own_marks = [mark.strip() for mark in gap_marks]
        cased = {spelling for mark in GAP_MARKS for spelling in (mark, mark.upper(), mark.title())}
        self._marks = [*cased, "NaN", "NaT", *own_marks]
        self._dashes = [dash for dash in DASHES if dash not in own_marks]
        # For each mark, the columns that have a number in which it can only be the decimal one.
        self._evidence: dict[str, set[int]] = {".": set(), ",": set()}
        self.units: dict[int, set[str]] = defaultdict(set)
        own = pl.Series(own_marks, dtype=pl.String).str.replace(",", ".", literal=True)
        codes = own.cast(pl.Float64, strict=False).drop_nulls()
        # Stored in single precision, -999.9 comes back as -999.90002.
        self.gap_numbers: Floats = np.append(codes.to_numpy(), codes.cast(pl.Float32).to_numpy())

    @property
    def mark(self) -> str | None:
        """The file's decimal mark, as far as it is known."""
        shown = [mark for mark, columns in self._evidence.items() if columns]
        if not shown:
            return self._decimal or self.assumed_mark
        return self._decimal or (shown[0] if len(shown) == 1 else None)

    def gaps(self, cells: pl.Series) -> pl.Series:
        return cells.is_in(self._marks).fill_null(True)

    def dashes(self, cells: pl.Series) -> pl.Series:
        """The dashes that could be zeros: all, unless the user has called them gaps."""
        return cells.is_in(self._dashes).fill_null(False)

    def learn_mark(self, cells: pl.Series) -> None:
        """Take the decimal mark from the file's first cells, if all that show one agree."""
        shown = [mark for mark, other in (".,", ",.") if cells.str.contains(_showing_mark(mark, other)).any()]
        if len(shown) == 1:
            self._evidence[shown[0]].add(_ANY_COLUMN)

    def read_roughly(self, cells: pl.Series) -> tuple[Floats, Flags]:
        """Rough values, and which cells are words, for cells that may be titles or headers. Learns nothing."""
        cells = cells.str.strip_chars()
        values = cells.cast(pl.Float64, strict=False).to_numpy(writable=True)
        rest = np.flatnonzero(np.isnan(values) & ~self.gaps(cells).to_numpy())
        words = np.zeros(len(cells), bool)
        if len(written := rest[matching(cells.gather(rest), COULD_BE_NUMBER)]):
            values[written] = readings_of(cells.gather(written)).preferring(".")
        words[rest] = np.isnan(values[rest])
        return values, words

    def read(self, cells: pl.Series, columns: Sequence[int], names: Sequence[str]) -> Cells:
        """Read the texts of `columns`, laid end to end in `cells`."""
        shape = (len(columns), len(cells) // len(columns))
        cells = cells.str.strip_chars()
        values, shows_point, padded = self._read_plain(cells)
        unread = np.isnan(values)
        others = cells if unread.all() else cells.filter(unread)
        words, dashes, shows_comma, ambiguous = (np.zeros(len(cells), bool) for _ in range(4))
        words[unread] = ~self.gaps(others).to_numpy()
        if not words[unread].all():
            dashes[unread] = self.dashes(others).to_numpy()

        written = np.flatnonzero(unread)[words[unread] & matching(others, COULD_BE_NUMBER)]
        with_point, with_comma, units = readings_of(cells.gather(written) if len(written) else cells.clear())
        if self._decimal:
            with_point = with_comma = with_point if self._decimal == "." else with_comma
        shows_point[written] = np.isnan(with_comma) & ~np.isnan(with_point)
        shows_comma[written] = np.isnan(with_point) & ~np.isnan(with_comma)
        ambiguous[written] = np.abs(with_point - with_comma) > 0
        values[written] = np.where(np.isnan(with_point), with_comma, with_point)
        words[written] = np.isnan(values[written])

        positions = np.asarray(columns)
        grid, unsettled = values.reshape(shape), ambiguous.reshape(shape)
        numeric = np.count_nonzero(~np.isnan(grid), axis=1) > words.reshape(shape).sum(axis=1)
        for mark, shown in ((".", shows_point), (",", shows_comma)):
            self._evidence[mark].update(positions[shown.reshape(shape).any(axis=1) & numeric].tolist())
        as_comma = np.zeros(len(columns), bool)
        for slot in np.flatnonzero(unsettled.any(axis=1) & numeric).tolist():
            example = cells[int(slot * shape[1] + unsettled[slot].argmax())]
            mark = self._settle(columns[slot], names[columns[slot]], example, grid[slot, ~unsettled[slot]])
            as_comma[slot] = mark == ","
        swap = ambiguous[written] & as_comma[written // shape[1]]
        values[written[swap]] = with_comma[swap]
        if len(written):
            numbers = ~words[written]
            self._record_units(positions[written[numbers] // shape[1]], units.filter(numbers))
            self._record_fractions(grid, written[(units == "%").to_numpy() & numbers], positions)
        return Cells(grid.T, words.reshape(shape).T, dashes.reshape(shape).T, np.any(padded.reshape(shape), axis=1))

    def _read_plain(self, cells: pl.Series) -> tuple[Floats, Flags, Flags]:
        """The numbers that need no more than a cast; which show a decimal point; which have a leading zero."""
        values = cells.cast(pl.Float64, strict=False).to_numpy(writable=True)
        plain = ~np.isnan(values)
        shows_point, padded = np.zeros(len(cells), bool), np.zeros(len(cells), bool)
        spelled = cells.filter(plain) if plain.any() else cells.clear()
        padded[plain] = matching(spelled, r"^0\d+$")
        if self._decimal != ".":
            # A point may separate thousands, so the cast above cannot be trusted with it.
            dotted = matching(spelled, r"\.")
            doubtful = dotted if self._decimal else matching(spelled, r"^[-+]?[1-9]\d{0,2}\.\d{3}$")
            shows_point[plain] = dotted & ~doubtful
            if self._decimal or self._evidence[","] or _ANY_COLUMN not in self._evidence["."]:
                plain[plain] = ~doubtful
        values[~plain] = np.nan
        return values, shows_point, padded

    def _record_units(self, columns: Ints, units: pl.Series) -> None:
        found = pl.DataFrame({"column": columns, "unit": units}).filter(pl.col("unit") != "")
        for column, unit in found.unique().iter_rows():
            self.units[column].add(unit)

    def _record_fractions(self, grid: Floats, percentages: Ints, positions: Ints) -> None:
        """Bare numbers that never pass 1, beside percentages that mostly do, are in another unit."""
        if not len(percentages):
            return
        signed = np.zeros(grid.shape, bool)
        signed.flat[percentages] = True
        for slot in np.flatnonzero(signed.any(axis=1)):
            sizes = np.abs(grid[slot])
            bare = sizes[~signed[slot] & (sizes > 0)]
            if len(bare) and bare.max() <= 1 and np.median(sizes[signed[slot]]) > 10 * np.median(bare):
                self.units[int(positions[slot])].add("fractions of 1")

    def _settle(self, column: int, name: str, example: str, neighbours: Floats) -> str:
        """The decimal mark of a column that has a number such as `1,234`, the `example`."""
        own = [mark for mark, columns in self._evidence.items() if column in columns]
        if len(own) == 1:
            return own[0]
        if self.mark:
            return self.mark
        if "," in example:
            is_english = self._trusted == "both"
        else:
            is_english = self._trusted != "neither" and not np.any(neighbours >= _LARGE_NEIGHBOUR)
        if is_english:
            return "."
        raise AmbiguousError(
            f"{quoted(example)} in column {quoted(name)} could have a decimal mark or a thousands separator, and "
            "no other number settles it.",
            "Say which mark is the decimal one: --decimal . or --decimal ,",
            [{"decimal": "."}, {"decimal": ","}],
        )


def _showing_mark(mark: str, other: str) -> str:
    """The pattern of the numbers in which `mark`, and not the `other`, must be the decimal one."""
    not_three_after = rf"\d*[{mark}](?:\d\d?|\d{{4,}})"
    no_group_before = rf"(?:0?|\d{{4,}})[{mark}]\d+"
    other_repeats = rf"\d+(?:[{other}]\d{{3}}){{2,}}"
    # Without Unicode's digits, the pattern compiles several times as fast.
    return rf"(?-u)^ *[-+]?(?:{not_three_after}|{no_group_before}|{other_repeats})$"
