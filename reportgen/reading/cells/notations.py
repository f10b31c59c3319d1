"""Texts that stand for numbers: `<0.012`, `3.2M`, `4:30.7`, `5 - Agree`. Each function takes a column of them."""

import numpy as np
import polars as pl

from reportgen.arrays import Flags, Floats
from reportgen.reading.cells import answer_words
from reportgen.reading.cells.number_spelling import MONEY, matching, readings_of

SECONDS = {"days": 86_400, "hours": 3600, "minutes": 60, "seconds": 1}
# The units of time that a plain number may carry.
TIME_UNITS = frozenset({"h", "min", "s"})

_BOUND = r"^(?<side>[<≤>≥])=? ?(?<number>-?[.,]?\d[\d.,]*(?:[eE][-+]?\d+)?(?: ?[%a-zµμ/L]{1,6})?)$"
UNSTATED_LIMIT = (
    r"(?i)^(?:(?:< ?|below )(?:l?lo[dq]|m?[dr]\.?l\.?|l[dq]|detection(?: limit)?)|b\.?[dq]\.?l\.?|bl[dq]|blo[dq]|lo[dq]"
    r"|not detected|non-?detect|undetected)$"
)
_MULTIPLES = {
    **dict.fromkeys(("k", "K", "thousand"), 1e3),
    **dict.fromkeys(("m", "M", "mn", "Mn", "Mio", "million", "Million"), 1e6),
    **dict.fromkeys(("b", "B", "bn", "Bn", "Mrd", "billion", "Billion"), 1e9),
    **dict.fromkeys(("T", "tn", "trillion", "Trillion"), 1e12),
}
_MAGNITUDE = rf"^(?<number>[-+−]?{MONEY}? ?-?\d[\d.,]*) ?(?<multiple>{'|'.join(_MULTIPLES)})\.?(?<money> ?{MONEY})?$"
# Without a currency, these are metres, minutes or a letter of a code.
_NO_MAGNITUDE = r"^[-+−]?[\d.,]+ ?[mb]$"
CLOCK = r"^(?<first>\d{1,3}):(?<second>[0-5]\d)(?::(?<third>[0-5]\d))?(?<fraction>[.,]\d+)?$"
_AMOUNT = r"\d+(?:[.,]\d+)?"
_SPELLED_DURATIONS = (
    rf"^(?:(?<days>-?{_AMOUNT}) ?(?:d|days?),? ?)?(?:(?<hours>{_AMOUNT}) ?(?:h|hrs?|hours?),? ?)?"
    rf"(?:(?<minutes>{_AMOUNT}) ?(?:m|mins?|minutes?),? ?)?(?:(?<seconds>{_AMOUNT}) ?(?:s|secs?|seconds?))?$",
    # As pandas and Python write them, and ISO 8601.
    rf"^(?<days>-?\d+) days?,? \+?(?<hours>\d\d?):(?<minutes>\d\d):(?<seconds>{_AMOUNT})$",
    rf"^P(?:(?<days>\d+)D)?T(?:(?<hours>\d+)H)?(?:(?<minutes>\d+)M)?(?:(?<seconds>{_AMOUNT})S)?$",
)
_NUMBERED = (
    r"^\(?(?<number>-?\d\d?) ?(?:[-–—=:.)] ?|\(| )(?<label>\pL[^\d]{2,}?)\)?$",
    r"^(?<label>\pL[^\d]{2,}?) ?(?:\(|[-–=] )(?<number>-?\d\d?)\)?$",
)
# How every notation starts or ends. Names and codes are spared the full patterns, which are slow to compile.
_COULD_STAND_IN = (
    rf"^(?:[<>≤≥]|[(\-+−]*{MONEY}? ?-?[0-9]|PT[0-9]|P[0-9]+DT)|(?:\(|[-–=] )-?[0-9][0-9]?\)?$|{UNSTATED_LIMIT}"
)


def notation_of(texts: pl.Series) -> pl.Series:
    """Each text's `Notation`, or null. Whether its column bears that out is for `notation_evidence.py` to say."""
    text = pl.col("text")
    is_duration = text.str.contains(r"\d") & pl.any_horizontal(map(text.str.contains, (CLOCK, *_SPELLED_DURATIONS)))
    notation = (
        pl.when(text.str.contains(_BOUND) | text.str.contains(UNSTATED_LIMIT))
        .then(pl.lit("limit"))
        .when(text.str.contains(_MAGNITUDE) & ~text.str.contains(_NO_MAGNITUDE))
        .then(pl.lit("magnitude"))
        .when(is_duration)
        .then(pl.lit("duration"))
        .when(pl.any_horizontal(map(text.str.contains, _NUMBERED)))
        .then(pl.lit("numbered"))
    )
    return texts.to_frame("text").select(notation).to_series()


def stands_in(texts: pl.Series) -> Flags:
    """Which texts may stand for a number, by a notation or as an answer on a scale."""
    flags = np.zeros(len(texts), bool)
    if len(possible := np.flatnonzero(matching(texts, _COULD_STAND_IN))):
        flags[possible] = notation_of(texts.gather(possible)).is_not_null().to_numpy()
    lowered = texts.str.to_lowercase()
    first_words = lowered.str.extract("([a-zà-ÿß]+)")
    if first_words.is_in(answer_words.vocabulary()).any():
        folded = lowered.str.replace_all(r"[\W_]+", " ").str.strip_chars()
        flags |= folded.is_in(answer_words.phrases()).fill_null(False).to_numpy()
    return flags


def bounds(texts: pl.Series, mark: str | None) -> tuple[Floats, Flags]:
    """The limit that each text states, if any, and whether the value lies below it."""
    parts = texts.str.extract_groups(_BOUND).struct.unnest()
    digits = parts["number"].str.replace(r" ?[%a-zµμ/L]+$", "")
    return readings_of(digits).preferring(mark), ~matching(texts, "^[>≥]")


def magnitudes(texts: pl.Series, mark: str | None) -> tuple[Floats, pl.Series]:
    """The values, and their currencies."""
    parts = texts.str.extract_groups(_MAGNITUDE).struct.unnest()
    readings = readings_of(parts["number"] + parts["money"].fill_null(""))
    multiples = parts["multiple"].replace_strict(_MULTIPLES, return_dtype=pl.Float64).to_numpy()
    return readings.preferring(mark) * multiples, readings.units


def durations(texts: pl.Series) -> Floats:
    """Shape (texts, 4): the amount of each unit in `SECONDS`, NaN for one not written. 4:30 is minutes and seconds."""
    parts = [texts.str.extract_groups(pattern).struct.unnest() for pattern in _SPELLED_DURATIONS]
    first, second, third = pl.col("first"), pl.col("second"), pl.col("third")
    clock = texts.str.extract_groups(CLOCK).struct.unnest()
    parts.append(
        clock.select(
            days=pl.lit(None, pl.String),
            hours=pl.when(third.is_not_null()).then(first),
            minutes=pl.when(third.is_not_null()).then(second).otherwise(first),
            seconds=third.fill_null(second) + pl.col("fraction").fill_null(""),
        )
    )
    amounts = pl.select(pl.coalesce(part[unit] for part in parts) for unit in SECONDS)
    return amounts.select(pl.all().str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)).to_numpy()


def numbered(texts: pl.Series) -> tuple[Floats, list[str]]:
    """The numbers and their labels."""
    before, after = (texts.str.extract_groups(pattern).struct.unnest() for pattern in _NUMBERED)
    numbers = before["number"].fill_null(after["number"]).cast(pl.Float64, strict=False)
    return numbers.to_numpy(), before["label"].fill_null(after["label"]).to_list()
