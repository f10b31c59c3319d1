"""One sheet of the workbook."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from reportgen.arrays import Floats
from reportgen.result.rows import Individuals
from reportgen.wording.words import Words


class Sheet(NamedTuple):
    """`key` finds its name and first headings, which `more_headings` follow. One whose `rows` are [] is left out."""

    key: str
    rows: Iterable[Sequence[Any]]
    more_headings: Sequence[str] = ()


def matrix_sheet(key: str, names: Sequence[str], columns: Sequence[str], values: Floats) -> Sheet:
    return Sheet(key, ([name, *own.tolist()] for name, own in zip(names, values, strict=True)), columns)


def label_heading(individuals: Individuals, words: Words) -> str:
    label = individuals.label_column
    return words["row_number"] if label is None else label or words["label"]
