"""Read numbers as people write them, a whole block of cells at a time."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from reportgen.arrays import Flags, Floats
from reportgen.errors import ReportgenError, quoted

GAP_MARKS = (
    *("", "na", "n/a", "n.a.", "n.a", "nan", "-nan", "null", "none", "nil", "missing", "<na>", "nat", "\\n"),
    *("?", ".", "..", "...", "…", "-", "--", "---", "–", "—", ":", ": c", ": u", ": z"),
    *("#n/a", "#na", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!"),
    *("#nv", "#wert!", "#zahl!", "#bezug!", "#valeur!", "#nombre!", "#¡div/0!", "#¡valor!", "#n/d", "err:502"),
)

_MONEY = r"(?:[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|INR|kr\.?|zł|Kč)"
_UNIT = rf"(?:[%‰]|{_MONEY}|°[CF]?| ?(?:[kmµ]?g|[kcmµn]m|[mµ][lL]|lbs?|ms|min|kcal|km/h|mph)| [mslLh])"
# Asterisks, and the letters with which Eurostat flags a value as provisional or estimated.
_FOOTNOTE = r"(?: ?[*†‡]+| [bdepu]{1,3})"
_DRESSED = (
    rf"^(?<open>\()?(?<sign>[-+−–])? ?(?<prefix>{_MONEY})? ?(?<inner>[-+−–])?"
    r"(?<digits>[0-9][0-9.,'’ ]*?|[.,][0-9]+)(?<exponent>[eE][-+]?[0-9]+|[dD][-+][0-9]+)?"
    rf"(?<trailing>-)? ?(?<suffix>{_UNIT})?(?<close>\))?{_FOOTNOTE}?$"
)
# Much quicker than the full pattern, and most text fails it.
_COULD_BE_NUMBER = r"^[(\-+−–\s]*(?:" + _MONEY + r")?[\-+−–\s]*[.,]?\d"
_ANY_COLUMN = -1


@dataclass(frozen=True)
class Cells:
    """A block of cells, shape (rows, columns). A cell that is neither a number nor a word is a gap."""

    values: Floats
    words: Flags
    padded: Flags  # per column: it has whole numbers with a leading zero


class NumberReader:
    """Reads cells, and remembers what they show about the file's decimal mark and each column's units.

    `1,5` and `1,234.5` can be read one way only. `1,234` follows the other cells of its column, then those of the
    file, then `convention`: the marks that this kind of file is trusted to use the English way.
    """

    def __init__(self, decimal: str | None, gap_marks: Sequence[str], convention: str = ".") -> None:
        self._decimal = decimal
        self._convention = convention
        own_marks = [mark.strip() for mark in gap_marks]
        cased = {spelling for mark in GAP_MARKS for spelling in (mark, mark.upper(), mark.title())}
        self._marks = [*cased, "NaN", "NaT", *own_marks]
        self._evidence: dict[str, set[int]] = {".": set(), ",": set()}
        self.units: dict[int, set[str]] = defaultdict(set)
        own = pl.Series(own_marks, dtype=pl.String).str.replace(",", ".", literal=True)
        self.gap_numbers: Floats = own.cast(pl.Float64, strict=False).drop_nulls().to_numpy()

    @property
    def mark(self) -> str | None:
        """The file's decimal mark, as far as it is known."""
        shown = [mark for mark, columns in self._evidence.items() if columns]
        return self._decimal or (shown[0] if len(shown) == 1 else None)

    def gaps(self, cells: pl.Series) -> pl.Series:
        return cells.is_in(self._marks).fill_null(True)

    def learn_mark(self, cells: pl.Series) -> None:
        """Take the decimal mark from the file's first cells, if all that show one agree."""
        shown = [
            mark
            for mark, other in (".,", ",.")
            if cells.str.contains(
                rf"^ *[-+]?(?:\d*[{mark}](?:\d\d?|\d{{4,}})|(?:0?|\d{{4,}})[{mark}]\d+|\d+(?:[{other}]\d{{3}}){{2,}})$"
            ).any()
        ]
        if len(shown) == 1:
            self._evidence[shown[0]].add(_ANY_COLUMN)

    def read_rows(self, rows: Sequence[Sequence[str]], width: int) -> tuple[Floats, Flags]:
        """Rough values, and which cells are words, for rows that may be titles or headers. Learns nothing."""
        flat = [cell for row in rows for cell in (*row[:width], *[""] * (width - len(row)))]
        cells = pl.Series(flat, dtype=pl.String).str.strip_chars()
        values = cells.cast(pl.Float64, strict=False).to_numpy(writable=True)
        rest = np.flatnonzero(np.isnan(values) & ~self.gaps(cells).to_numpy())
        words = np.zeros(len(cells), bool)
        if len(rest):
            with_point, with_comma, _ = _bare_numbers(cells.gather(rest))
            values[rest] = np.where(np.isnan(with_point), with_comma, with_point)
            words[rest] = np.isnan(values[rest])
        return values.reshape(len(rows), width), words.reshape(len(rows), width)

    def read(self, cells: pl.Series, columns: Sequence[int], names: Sequence[str]) -> Cells:
        """Read the texts of `columns`, laid end to end in `cells`."""
        rows = len(cells) // len(columns)
        cells = cells.str.strip_chars()
        values = cells.cast(pl.Float64, strict=False).to_numpy(writable=True)
        plain = ~np.isnan(values)
        shows_point, shows_comma, ambiguous, padded = (np.zeros(len(cells), bool) for _ in range(4))
        spelled = cells.filter(plain) if plain.any() else cells.clear()
        padded[plain] = _matching(spelled, r"^0\d+$")
        if self._decimal != ".":
            # A point may separate thousands, so the cast above cannot be trusted with it.
            dotted = _matching(spelled, r"\.")
            doubtful = dotted if self._decimal else _matching(spelled, r"^[-+]?[1-9]\d{0,2}\.\d{3}$")
            shows_point[plain] = dotted & ~doubtful
            if self._decimal or self._evidence[","] or _ANY_COLUMN not in self._evidence["."]:
                plain[plain] = ~doubtful
        values[~plain] = np.nan
        words = ~plain
        others = cells if words.all() else cells.filter(words)
        unmarked = ~self.gaps(others).to_numpy()
        rest = np.flatnonzero(words)[unmarked & _matching(others, _COULD_BE_NUMBER)]
        words[words] = unmarked
        with_point, with_comma, units = _bare_numbers(cells.gather(rest) if len(rest) else cells.clear())
        if self._decimal:
            with_point = with_comma = with_point if self._decimal == "." else with_comma
        shows_point[rest] = np.isnan(with_comma) & ~np.isnan(with_point)
        shows_comma[rest] = np.isnan(with_point) & ~np.isnan(with_comma)
        ambiguous[rest] = np.abs(with_point - with_comma) > 0
        values[rest] = np.where(np.isnan(with_point), with_comma, with_point)
        words[rest] = np.isnan(values[rest])

        def by_column(flags: Flags) -> Flags:
            return flags.reshape(len(columns), rows)

        positions = np.asarray(columns)
        numeric = by_column(~np.isnan(values)).sum(axis=1) > by_column(words).sum(axis=1)
        for mark, shown in ((".", shows_point), (",", shows_comma)):
            self._evidence[mark].update(positions[by_column(shown).any(axis=1) & numeric].tolist())
        as_comma = np.zeros(len(columns), bool)
        for slot in np.flatnonzero(by_column(ambiguous).any(axis=1) & numeric).tolist():
            example = cells[int(slot * rows + by_column(ambiguous)[slot].argmax())]
            hundreds = np.any(values[slot * rows : (slot + 1) * rows][~by_column(ambiguous)[slot]] >= 100)
            as_comma[slot] = self._settle(columns[slot], names[columns[slot]], example, bool(hundreds)) == ","
        swap = ambiguous[rest] & as_comma[rest // rows]
        values[rest[swap]] = with_comma[swap]
        if len(rest):
            found = pl.DataFrame({"column": positions[rest // rows], "unit": units}).filter(~words[rest])
            for column, unit in found.filter(pl.col("unit") != "").unique().iter_rows():
                self.units[column].add(unit)
        return Cells(
            values.reshape(len(columns), rows).T, by_column(words).T, np.asarray(by_column(padded).any(axis=1))
        )

    def _settle(self, column: int, name: str, example: str, beside_hundreds: bool) -> str:
        own = [mark for mark, columns in self._evidence.items() if column in columns]
        if len(own) == 1:
            return own[0]
        anywhere = [mark for mark, columns in self._evidence.items() if columns]
        if len(anywhere) == 1:
            return anywhere[0]
        # 1.057 beside 410 and 820 is more likely a thousand than a fraction, whatever the kind of file.
        if "," in self._convention if "," in example else "." in self._convention and not beside_hundreds:
            return "."
        raise ReportgenError(
            f"{quoted(example)} in column {quoted(name)} could have a decimal mark or a thousands separator, and "
            "no other number settles it. Say which mark is the decimal one: --decimal . or --decimal ,"
        )


def is_withheld(text: str) -> bool:
    """Whether a word stands in for a measurement, as `<0.1` and `n.d.` do."""
    return bool(re.match(r"(?i)\s*([<>≤≥~]|(n\.?d\.?|bdl|lo[dq]|trace|absent)\s*$)", text))


def _matching(cells: pl.Series, pattern: str) -> Flags:
    # Even an empty column would wait its turn behind the parsing of the next block.
    return cells.str.contains(pattern).fill_null(False).to_numpy() if len(cells) else np.zeros(0, bool)


def exact_text(number: float) -> str:
    """A stored number spelled so that it reads back the same among texts: 1.234 becomes 1.2340."""
    spelled = repr(float(number)).removesuffix(".0")
    return spelled + "0" if spelled[-4:-3] == "." and "e" not in spelled else spelled


def _bare_numbers(cells: pl.Series) -> tuple[Floats, Floats, pl.Series]:
    """Each cell's value if the decimal mark is a point, its value if that is a comma, and its unit."""
    if not len(cells):
        return np.empty(0), np.empty(0), cells
    field = pl.col

    def reading(decimal: str, thousands: str) -> pl.Expr:
        grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}'’ ]\d{{3}})+|[1-9]\d?(?:[{thousands}]\d\d)+[{thousands}]\d{{3}}"
        valid = field("digits").str.contains(rf"^(?:\d*|{grouped})(?:[{decimal}]\d*)?$")
        bare = field("digits").str.replace_all(f"[{thousands}'’ ]", "").str.replace(",", ".", literal=True)
        number = (bare + field("exponent").fill_null("").str.replace("[dD]", "e")).cast(pl.Float64, strict=False)
        signs = pl.concat_str("open", "sign", "inner", "trailing", ignore_nulls=True)
        balanced = (field("open").is_null() == field("close").is_null()) & (signs.str.len_chars() <= 1)
        return pl.when(valid & balanced).then(pl.when(signs.is_in(["", "+"])).then(number).otherwise(-number))

    # NFKC turns no-break spaces and full-width digits into plain ones; it would also turn ² into a digit.
    texts = cells.str.replace_all(r"[²³¹⁰-⁹]", "^").str.normalize("NFKC").str.replace_all("μ", "µ", literal=True)
    parts = texts.str.extract_groups(_DRESSED).struct.unnest()
    read = parts.select(
        point=reading(".", ","),
        comma=reading(",", "."),
        unit=pl.concat_str("prefix", "suffix", ignore_nulls=True).str.strip_chars(),
    )
    return read["point"].to_numpy(), read["comma"].to_numpy(), read["unit"]
