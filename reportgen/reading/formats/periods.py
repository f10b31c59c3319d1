"""Write out the dates that files store as a count of days, months or other periods."""

import polars as pl

_FORMATS = {"y": "%Y", "q": "%YQ%q", "mo": "%Y-%m", "w": "%F", "d": "%F"}


def period_texts(counts: pl.Series, unit: str, epoch: tuple[int, int, int] = (1970, 1, 1)) -> pl.Series:
    """`unit` is one of Polars' units of duration, and `epoch` the day on which period 0 starts."""
    whole = counts.cast(pl.Float64).floor().cast(pl.Int64, strict=False)
    starts = pl.datetime(*epoch).dt.offset_by(pl.lit(whole.cast(pl.String) + unit))
    return pl.select(starts.dt.strftime(_FORMATS.get(unit, "%F %T")).alias(counts.name)).to_series()
