"""Read JSON: a list of records, one record per line, or a table as pandas writes it."""

import io
import json
from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd

from reportgen import limits
from reportgen.errors import ReportgenError
from reportgen.options import Options
from reportgen.reading import frames
from reportgen.reading.raw import RawTable


def read(content: bytes, options: Options) -> RawTable:
    try:
        document = json.loads(content)
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":
            raise
        document = [json.loads(line) for line in io.BytesIO(content) if line.strip()]
    return frames.read(_from_mapping(document) if isinstance(document, dict) else _from_list(document), options)


def _from_list(records: list[Any]) -> pd.DataFrame:
    _refuse_scattered(records)
    if records and isinstance(records[0], dict):
        return pd.json_normalize(records)
    return pd.DataFrame(records).rename(columns=lambda position: f"V{position + 1}")


def _from_mapping(document: dict[str, Any]) -> pd.DataFrame:
    if {"format", "eigenvalues"} <= document.keys():
        raise ReportgenError("This is a saved result, not a table. Score new rows with `reportgen project`.")
    if {"columns", "data"} <= document.keys():
        _refuse_scattered(document["data"])
        return pd.DataFrame(document["data"], document.get("index"), document["columns"])
    lists = [value for value in document.values() if isinstance(value, list) and value and isinstance(value[0], dict)]
    if len(lists) == 1:
        return _from_list(lists[0])
    _refuse_scattered(document.values())
    return pd.DataFrame.from_dict(document, "index" if _is_by_rows(document) else "columns")


def _is_by_rows(document: dict[str, Any]) -> bool:
    """pandas writes a mapping of mappings by columns or by rows. Only a row mixes texts and numbers."""
    inner = next(iter(document.values()), None)
    if not isinstance(inner, dict) or all(map(str.isdecimal, inner)):
        return False
    return len(document) > len(inner) or {str, float} <= set(map(type, inner.values()))


def _refuse_scattered(records: Iterable[Any]) -> None:
    """Every key becomes a column, so records that each have keys of their own make a vast and empty table."""
    keys: set[object] = set()
    rows = values = 0
    for record in records:
        own = list(_keys(record))
        keys.update(own)
        rows += 1
        values += len(own)
    limits.check_scattered(rows, len(keys), values)


def _keys(record: Any) -> Iterator[object]:
    if isinstance(record, list):
        yield from range(len(record))
    elif isinstance(record, dict):
        for key, value in record.items():
            if isinstance(value, dict):
                yield from ((key, inner) for inner in _keys(value))
            else:
                yield key
