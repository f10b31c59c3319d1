"""Choose a built-in reader by a file's content."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from reportgen.errors import ReportgenError
from reportgen.options import Options
from reportgen.reading.formats import compression
from reportgen.reading.raw import RawTable
from reportgen.shell import readable

# A library's own account of what is wrong is cut to this, since it may go on for pages.
_CAUSE_CHARACTERS = 150


class _Format(NamedTuple):
    """`module` is imported only when needed, and has `read(content, options)`."""

    start: bytes
    name: str
    module: str


# A Parquet file goes on with binary, which a header such as "PAR1,PAR2" does not.
_PARQUET = _Format(rb"(?s)PAR1.{0,8}[\x00-\x08\x0e-\x1f]", "Parquet", "parquet")
_FORMATS = (
    _Format(rb"PK\x03\x04|\xd0\xcf\x11\xe0", "a workbook", "sheets"),
    _PARQUET,
    _Format(rb"\$FL[23]", "an SPSS file", "spss_stata"),
    _Format(rb"<stata_dta>|[\x6e-\x73][\x01\x02]\x01\x00", "a Stata file", "spss_stata"),
    _Format(rb"RD[XAB][23]\n|[XB]\n\0\0\0[\x02\x03]|A\n[23]\n\d{6}\n", "an R data file", "r_data"),
    _Format(rb'(\xef\xbb\xbf)?((```|//).*\n)?\s*(\[\s*[\[\]{]|\{\s*["}])', "JSON", "json_records"),
    _Format(rb"(?i)(\xef\xbb\xbf)?(\s*+%[^\r\n]*+)*+\s*@relation\s", "an ARFF file", "arff"),
)
_NOT_TABLES = {
    rb"%PDF": "a PDF document",
    rb"(?i)\s*<(!doctype|html|\?xml)": "a web page or XML",
    rb"SQLite f": "a database",
}


@contextmanager
def raw_table(path: Path, options: Options) -> Iterator[RawTable]:
    """The table in a file or pipe. Its frames can be read until the block ends."""
    try:
        with compression.opened(path) as stream:
            yield _read(path, stream, options)
    except OSError as error:
        locked = " It may be locked by another program." if isinstance(error, PermissionError) else ""
        raise ReportgenError(f"The file cannot be read: {error.strerror or error}.{locked}") from error
    except pl.exceptions.PanicException as error:  # This is no Exception, so it would end a whole batch.
        raise ReportgenError(
            f"The file holds something that Polars cannot read ({_cause(error)}). Save the table as CSV."
        ) from error


def _read(path: Path, stream: io.BufferedReader[Any], options: Options) -> RawTable:
    start = stream.peek()
    for magic, name in _NOT_TABLES.items():
        if re.match(magic, start):
            raise ReportgenError(f"The file is {name}, not a table. Save its table as CSV, or add a reader plugin.")
    on_disk = stream.seekable() and path.is_file()
    known = next((each for each in _FORMATS if re.match(each.start, start)), None)
    if known is None:
        from reportgen.reading.formats import delimited

        return delimited.read(stream, options, path.stat().st_size if on_disk else None)
    reader = import_module(f"reportgen.reading.formats.{known.module}")
    # Polars opens no file whose name is not UTF-8.
    by_name = known is _PARQUET and on_disk and readable(str(path)) == str(path)
    content = path if by_name else compression.read_whole(stream)
    try:
        raw: RawTable = reader.read(content, options)
    except (ReportgenError, MemoryError):
        raise
    except Exception as error:  # Each library has exceptions of its own for a damaged file.
        raise ReportgenError(
            f"The file begins like {known.name} but is truncated, damaged or of an unusual kind ({_cause(error)})."
        ) from error
    return raw


def _cause(error: BaseException) -> str:
    return " ".join(str(error).split())[:_CAUSE_CHARACTERS] or type(error).__name__
