"""Read Weka's ARFF, whose header declares the columns and whose records are nearly CSV."""

import io
import re
from dataclasses import replace

from reportgen import limits
from reportgen.errors import ReportgenError
from reportgen.frozen import frozen
from reportgen.notes import Note
from reportgen.options import Options
from reportgen.reading.formats import decoding, delimited
from reportgen.reading.raw import RawTable
from reportgen.table.table import Hints

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)")
# Weka ends a value at a space too, but other programs write spaces within unquoted values.
_VALUE = re.compile(rf"{_QUOTED}|[^,\s][^,\t]*")
_WORD = re.compile(rf"{_QUOTED}|[^,\s]+")
_WEIGHT = re.compile(r"(?<=[,\s}])\{\s*([\d.eE+-]+)\s*\}$")
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|[^%])*+")
_SPARSE_VALUE = re.compile(rf"(\d+)\s+({_QUOTED}|[^,}}]+)")


@frozen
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
    lines = [_without_comment(line) for line in decoded.split("\n")]
    start = next((number for number, line in enumerate(lines) if line.lower().startswith("@data")), None)
    attributes = [_attribute(*found.groups()) for line in lines[:start] if (found := _ATTRIBUTE.match(line))]
    if start is None or not attributes:
        raise ReportgenError("The ARFF file is truncated: it has no @attribute or no @data line.")
    # Sparse records grow as they are written out.
    limits.check_compression(2 * (len(lines) - start) * len(attributes), len(content))
    weighted = any(line.endswith("}") and _WEIGHT.search(line) for line in lines[start + 1 :])
    header = ",".join([*(_as_csv(attribute.name) for attribute in attributes), *["weight"] * weighted])
    numbered = enumerate(lines[start + 1 :], start + 2)
    records = (_record(line, number, attributes, weighted) if line else "" for number, line in numbered)
    # Every line keeps its number, so that messages point to the right one.
    table = "\n".join([*[""] * start, header, *records]).encode()
    as_csv = replace(options, header_row=start + 1, header=True, delimiter=",", decimal=".", encoding="utf-8")
    raw = delimited.read(io.BufferedReader(io.BytesIO(table)), as_csv, len(table))
    nominal = frozenset(position for position, attribute in enumerate(attributes) if attribute.nominal)
    return replace(raw, notes=notes, hints=Hints(categorical=nominal, weight=len(attributes) if weighted else None))


def _without_comment(line: str) -> str:
    before = _BEFORE_COMMENT.match(line) if "%" in line else None
    return (before[0] if before else line).strip()


def _attribute(name: str, kind: str) -> _Attribute:
    if kind.lower().startswith("relational"):
        raise ReportgenError("The ARFF file has a relational attribute, which is a table within a cell. Flatten it.")
    levels = (_VALUE if "," in kind else _WORD).findall(kind.strip("{} ")) if kind.startswith("{") else []
    return _Attribute(name, bool(levels), _as_csv(levels[0]) if levels else "0")


def _record(line: str, number: int, attributes: list[_Attribute], weighted: bool) -> str:
    weight = _WEIGHT.search(line) if weighted else None
    values = _values(line[: weight.start()] if weight else line, attributes)
    if len(values) != len(attributes):
        raise ReportgenError(f"Line {number} has {len(values)} values for {len(attributes)} attributes.")
    return ",".join([*values, weight[1] if weight else "1"] if weighted else values)


def _values(line: str, attributes: list[_Attribute]) -> list[str]:
    if not line.startswith("{"):
        values = _VALUE.findall(line)
        return list(map(_as_csv, values if len(values) >= len(attributes) else _WORD.findall(line)))
    values = [attribute.default for attribute in attributes]
    for position, value in _SPARSE_VALUE.findall(line):
        values[int(position)] = _as_csv(value)
    return values


def _as_csv(value: str) -> str:
    if not value.startswith(("'", '"')):
        return value.strip()
    return '"' + re.sub(r"\\(.)", r"\1", value[1:-1]).replace('"', '""') + '"'
