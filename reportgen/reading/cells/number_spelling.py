"""The ways in which one number can be written. Which way a file means is for `numbers.py` to say."""

from typing import NamedTuple

import numpy as np
import polars as pl

from reportgen.arrays import Flags, Floats

# From here on, a float cannot tell one whole number from the next.
LARGEST_EXACT = 2**53

MONEY = r"(?:[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|INR|kr\.?|zł|Kč)"
_UNIT = rf"(?:[%‰]|{MONEY}|°[CF]?| ?(?:[kmµ]?g|[kcmµn]m|[mµ][lL]|lbs?|ms|min|kcal|km/h|mph)| [mslLh])"
# Asterisks, and the letters with which Eurostat flags a value as provisional or estimated.
_FOOTNOTE = r"(?: ?[*†‡]+| [bdepu]{1,3})"
_WRITTEN_NUMBER = (
    rf"^(?<open>\()?(?<sign>[-+−–])? ?(?<prefix>{MONEY})? ?(?<inner>[-+−–])?"
    r"(?<digits>[0-9][0-9.,'’ ]*?|[.,][0-9]+)(?<exponent>[eE][-+]?[0-9]+|[dD][-+][0-9]+)?"
    rf"(?<trailing>-)? ?(?<suffix>{_UNIT})?(?<close>\))?{_FOOTNOTE}?$"
)
# A spreadsheet's accounting format shows zero as a dash beside the currency sign.
_ACCOUNTING_ZERO = rf"^(?:({MONEY})\s*-|-\s*({MONEY}))$"
# Much quicker than the full pattern, and most text fails it.
COULD_BE_NUMBER = rf"^[(\-+−–\s]*(?:{MONEY})?[\-+−–\s]*[.,]?\d|{_ACCOUNTING_ZERO}"


class Readings(NamedTuple):
    """Each cell's value if the decimal mark is a point, and if it is a comma; NaN where that cannot be."""

    with_point: Floats
    with_comma: Floats
    units: pl.Series

    def preferring(self, mark: str | None) -> Floats:
        first, second = (self.with_comma, self.with_point) if mark == "," else (self.with_point, self.with_comma)
        return np.where(np.isnan(first), second, first)


def readings_of(cells: pl.Series) -> Readings:
    if not len(cells):
        return Readings(np.empty(0), np.empty(0), cells)
    # NFKC turns no-break spaces and full-width digits into plain ones; it would also turn ² into a digit.
    texts = cells.str.replace_all(r"[²³¹⁰-⁹]", "^").str.normalize("NFKC").str.replace_all("μ", "µ", literal=True)
    parts = texts.str.replace(_ACCOUNTING_ZERO, "${1}0${2}").str.extract_groups(_WRITTEN_NUMBER).struct.unnest()
    read = parts.select(
        point=_value(decimal=".", thousands=","),
        comma=_value(decimal=",", thousands="."),
        unit=pl.concat_str("prefix", "suffix", ignore_nulls=True).str.strip_chars(),
    )
    return Readings(read["point"].to_numpy(), read["comma"].to_numpy(), read["unit"])


def _value(decimal: str, thousands: str) -> pl.Expr:
    digits = pl.col("digits")
    in_threes = rf"[1-9]\d{{0,2}}(?:[{thousands}'’ ]\d{{3}})+"
    indian = rf"[1-9]\d?(?:[{thousands}]\d\d)+[{thousands}]\d{{3}}"
    valid = digits.str.contains(rf"^(?:\d*|{in_threes}|{indian})(?:[{decimal}]\d*)?$")
    bare = digits.str.replace_all(f"[{thousands}'’ ]", "").str.replace(",", ".", literal=True)
    number = (bare + pl.col("exponent").fill_null("").str.replace("[dD]", "e")).cast(pl.Float64, strict=False)
    signs = pl.concat_str("open", "sign", "inner", "trailing", ignore_nulls=True)
    balanced = (pl.col("open").is_null() == pl.col("close").is_null()) & (signs.str.len_chars() <= 1)
    return pl.when(valid & balanced).then(pl.when(signs.is_in(["", "+"])).then(number).otherwise(-number))


def exact_text(number: float, decimal: str | None = None) -> str:
    """A stored number spelled so that it reads back the same among texts: 1.234 becomes 1.2340."""
    spelled = repr(float(number)).removesuffix(".0")
    if len(spelled.partition(".")[2]) == 3 and "e" not in spelled:
        spelled += "0"
    return spelled.replace(".", decimal or ".")


def matching(cells: pl.Series, pattern: str) -> Flags:
    # Even an empty column would wait its turn behind the parsing of the next block.
    return cells.str.contains(pattern).fill_null(False).to_numpy() if len(cells) else np.zeros(0, bool)
