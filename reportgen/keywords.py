"""The options as keywords, for editors to complete. `options.py` declares them, and a test keeps the two in step."""

import os
from collections.abc import Iterable, Mapping
from typing import Literal, TypedDict

from reportgen.options import Length, Missing, PageSize, Rotate, Scale

PathLike = str | os.PathLike[str]
Names = str | Iterable[str]
Texts = Mapping[str, str] | tuple[str, str] | Iterable[tuple[str, str]]
Values = Mapping[str, object] | tuple[str, object] | Iterable[tuple[str, object]]


class Keywords(TypedDict, total=False):
    sheet: str | int
    header_row: int
    header: bool
    delimiter: str
    decimal: Literal[".", ","]
    encoding: str
    na_value: str | float | Iterable[str | float]
    keep_value: str | float | Iterable[str | float]

    where: Values
    missing_code: Values
    transpose: bool
    pivot: tuple[str, str]
    metadata: PathLike
    exclude_row: Names
    keep_row: Names

    codebook: PathLike
    label: str
    group: Names
    column: Names
    measurement: Names
    exclude: Names
    supplementary: Names
    dummy: Names
    weight: str
    time: str
    subject: str

    kind: str
    transform: Names
    scale: Scale
    center: bool
    log: bool | Names
    missing: Missing

    item: Texts
    reversed: Names
    components: int
    variance: float
    whiten: bool
    rank: bool
    rotate: Rotate
    clusters: int | Literal["auto"]
    positive: Names
    negative: Names
    compare: PathLike
    seed: int
    scheduler: str

    length: Length
    language: PathLike
    title: str
    author: str
    name: Texts
    note: Texts
    skip: Names
    highlight: Names
    templates: PathLike
    css: PathLike
    page_size: PageSize
    figure_width: int
    anonymous: bool

    no_header: bool
    no_center: bool
