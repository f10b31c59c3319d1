"""Read SPSS, Stata and R data files."""

import io
import re
import warnings
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from reportgen import limits
from reportgen.errors import ReportgenError, did_you_mean
from reportgen.notes import Note
from reportgen.options import Options
from reportgen.reading import frames
from reportgen.reading.raw import Hints, RawTable

_NON_ANSWER = re.compile(
    r"(?i)(don.?t know|do not know|dk\b|refus|no answer|not answered|no response|not applicable"
    r"|n/?a$|missing|prefer not)"
)


def read_labelled(content: bytes, options: Options) -> RawTable:
    """SPSS or Stata. Codes stay numbers, and their labels go along as hints."""
    import pyreadstat

    reader = pyreadstat.read_sav if content.startswith(b"$FL") else pyreadstat.read_dta
    _, about = reader(io.BytesIO(content), metadataonly=True, output_format="dict")
    limits.check_in_memory((about.number_rows or 0) * len(about.column_names), "to be read")
    table, about = reader(io.BytesIO(content), output_format="polars")
    position = {name: index for index, name in enumerate(about.column_names)}
    non_answers = {
        name: codes
        for name, labels in about.variable_value_labels.items()
        if (codes := [code for code, text in labels.items() if _NON_ANSWER.match(str(text))])
        and table[name].dtype.is_numeric()
        and table[name].cast(pl.Float64).is_in(list(map(float, codes))).any()
    }
    table = table.with_columns(table[name].replace(codes, None) for name, codes in non_answers.items())
    hints = Hints(
        descriptions={position[name]: text for name, text in about.column_names_to_labels.items() if text},
        value_labels={
            position[name]: {float(code): str(text) for code, text in labels.items() if not isinstance(code, str)}
            for name, labels in about.variable_value_labels.items()
        },
        ordered=frozenset(position[name] for name, level in about.variable_measure.items() if level == "ordinal"),
    )
    notes = [Note("non_answers", names=list(non_answers))] if non_answers else []
    return replace(frames.read(table, options, hints), notes=notes)


def read_r(content: bytes, options: Options) -> RawTable:
    import pandas as pd
    import rdata

    def dated(unit: Any) -> Callable[[Any, Any], Any]:
        return lambda values, _: pd.to_datetime(np.ma.filled(np.ma.asarray(values, float), np.nan), unit=unit)

    def matrix(values: Any, _: Any) -> Any:
        return values

    with warnings.catch_warnings():
        # rdata warns of each class, such as a tibble, that it reads as a plain data frame.
        warnings.simplefilter("ignore")
        suffix = ".rda" if content.startswith(b"RD") else ".rds"
        classes = {**rdata.conversion.DEFAULT_CLASS_MAP, "Date": dated("D"), "POSIXct": dated("s"), "ts": matrix}
        parsed = rdata.parser.parse_data(content, extension=suffix)
        stored = rdata.conversion.convert(parsed, classes, default_encoding="utf-8")
    objects = stored if isinstance(stored, dict) else {"": stored}
    tables = {str(name): value for name, value in objects.items() if getattr(value, "ndim", 0) == 2}
    if not tables:
        raise ReportgenError("The R file holds no data frame or matrix.")
    name = options.sheet or next(iter(tables))
    if name not in tables:
        raise ReportgenError(f"The R file has no table {name!r}. {did_you_mean(name, tables)}")
    table = tables[name].to_pandas().rename_axis(None) if hasattr(tables[name], "dims") else tables[name]
    raw = frames.read(table, options)
    others = [other for other in tables if other != name]
    notes = [Note("sheet", name=name, others=others, told=bool(options.sheet))] if others else []
    return replace(raw, notes=notes, row_numbers=raw.row_numbers if isinstance(table, pd.DataFrame) else None)
