"""Read Weka's ARFF, whose header declares the columns and whose records are nearly CSV."""

import io
import re
from dataclasses import dataclass, replace

from reportgen import limits
from reportgen.errors import ReportgenError
from reportgen.notes import Note
from reportgen.options import Options
from reportgen.reading.formats import decoding, delimited
from reportgen.reading.raw import RawTable
from reportgen.table.table import Hints

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)")
# A value ends at a comma, a tab or a comment.
_VALUE = re.compile(rf"{_QUOTED}|%.*|[^,\t%\s][^,\t%]*")
_SPARSE_VALUE = re.compile(rf"(\d+)\s+({_QUOTED}|[^,}}]+)")


@dataclass(frozen=True)
class _Attribute:
    """`default` is what a sparse record means by leaving the attribute out."""

    name: str
    nominal: bool
    default: str


def read(content: bytes, options: Options) -> RawTable:
    notes: list[Note] = []
    decoded = (
        decoding.Text(io.BufferedReader(io.BytesIO(content)), options.encoding, notes).lines(len(content)).decode()
    )
    lines = [line.strip() for line in decoded.split("\n")]
    start = next((number for number, line in enumerate(lines) if line.lower().startswith("@data")), None)
    attributes = [_attribute(*found.groups()) for line in lines[:start] if (found := _ATTRIBUTE.match(line))]
    if start is None or not attributes:
        raise ReportgenError("The ARFF file is truncated: it has no @attribute or no @data line.")
    # Sparse records grow as they are written out.
    limits.check_compression(2 * (len(lines) - start) * len(attributes), len(content))
    # Every line keeps its number, so that messages point to the right one.
    header = ",".join(_as_csv(attribute.name) for attribute in attributes)
    records = (_record(line, attributes) for line in lines[start + 1 :])
    table = "\n".join([*[""] * start, header, *records]).encode()
    as_csv = replace(options, header_row=start + 1, header=True, delimiter=",", decimal=".", encoding="utf-8")
    raw = delimited.read(io.BufferedReader(io.BytesIO(table)), as_csv, len(table))
    nominal = frozenset(position for position, attribute in enumerate(attributes) if attribute.nominal)
    return replace(raw, notes=notes, hints=Hints(categorical=nominal))


def _attribute(name: str, kind: str) -> _Attribute:
    if kind.lower().startswith("relational"):
        raise ReportgenError("The ARFF file has a relational attribute, which is a table within a cell. Flatten it.")
    levels = _VALUE.findall(kind.strip("{} ")) if kind.startswith("{") else []
    return _Attribute(name, bool(levels), _as_csv(levels[0]) if levels else "0")


def _record(line: str, attributes: list[_Attribute]) -> str:
    if not line.startswith("{"):
        return ",".join(_as_csv(value) for value in _VALUE.findall(line) if not value.startswith("%"))
    values = [attribute.default for attribute in attributes]
    for position, value in _SPARSE_VALUE.findall(line):
        values[int(position)] = _as_csv(value)
    return ",".join(values)


def _as_csv(value: str) -> str:
    if not value.startswith(("'", '"')):
        return value.strip()
    return '"' + re.sub(r"\\(.)", r"\1", value[1:-1]).replace('"', '""') + '"'
