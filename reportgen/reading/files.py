"""Choose a built-in reader by a file's content."""

from __future__ import annotations

import io
import re
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from reportgen.errors import ReportgenError
from reportgen.options import Options
from reportgen.reading import compression
from reportgen.reading.cell_types import classify_cells
from reportgen.reading.raw import RawTable
from reportgen.reading.table import Table

# How each format begins, its name for messages, and the module and function that read it.
_FORMATS = (
    (rb"PK\x03\x04|\xd0\xcf\x11\xe0", "a workbook", "sheets", "read"),
    (rb"PAR1", "Parquet", "columnar", "read_parquet"),
    (rb"\$FL[23]", "an SPSS file", "statistical", "read_labelled"),
    (rb"<stata_dta>|[\x6e-\x73][\x01\x02]\x01\x00", "a Stata file", "statistical", "read_labelled"),
    (rb"RD[XAB][23]\n|[XB]\n\0\0\0[\x02\x03]|A\n[23]\n\d{6}\n", "an R data file", "statistical", "read_r"),
    (rb'(\xef\xbb\xbf)?((```|//).*\n)?\s*(\[\s*[\[\]{]|\{\s*["}])', "JSON", "columnar", "read_json"),
)
_NOT_TABLES = {
    rb"%PDF": "a PDF document",
    rb"(?i)\s*<(!doctype|html|\?xml)": "a web page or XML",
    rb"SQLite f": "a database",
}


def read_file(path: Path, options: Options) -> Table:
    try:
        with compression.opened(path) as stream:
            return classify_cells(_open(path, stream, options), options)
    except OSError as error:
        locked = " It may be locked by another program." if isinstance(error, PermissionError) else ""
        raise ReportgenError(f"The file cannot be read: {error.strerror or error}.{locked}") from error


def _open(path: Path, stream: io.BufferedReader[Any], options: Options) -> RawTable:
    start = stream.peek(256)
    for magic, name in _NOT_TABLES.items():
        if re.match(magic, start):
            raise ReportgenError(f"The file is {name}, not a table. Save its table as CSV, or add a reader plugin.")
    for magic, name, module, function in _FORMATS:
        if re.match(magic, start):
            reader: Callable[..., RawTable] = getattr(import_module(f"reportgen.reading.{module}"), function)
            content = path if name == "Parquet" and stream.seekable() else compression.read_whole(stream)
            try:
                return reader(content, options)
            except (ReportgenError, MemoryError):
                raise
            except Exception as error:  # Each library has exceptions of its own for a damaged file.
                cause = " ".join(str(error).split())[:150] or type(error).__name__
                raise ReportgenError(
                    f"The file begins like {name} but is truncated, damaged or of an unusual kind ({cause})."
                ) from error
    from reportgen.reading import delimited

    return delimited.read(stream, options, path.stat().st_size if stream.seekable() else None)
