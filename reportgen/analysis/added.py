"""Turn the sections that plugins add into plain values."""

import hashlib
from numbers import Real
from typing import Any

from reportgen.figures.specs import Drawing
from reportgen.host.dataset import Section
from reportgen.host.plugins import Host
from reportgen.reading.names import tidy
from reportgen.result.context import AddedSection

# As much of a table as fits across a page, and as anyone will read.
_MOST_ROWS, _MOST_COLUMNS = 200, 10


def added_sections(host: Host, analysis: object, kind: str) -> list[AddedSection]:
    if not host.adds_sections(kind):
        return []
    from reportgen.figures.theme import themed

    # Plugins draw under our theme, so their figures match the report and treat `$` in a label as text.
    with themed(""):
        return host.sections(analysis, kind, _added)


def _added(section: Section) -> AddedSection:
    header: list[str] = []
    rows: list[list[float | str]] = []
    abridged = False
    if section.table is not None:
        table = section.table.iloc[:_MOST_ROWS, :_MOST_COLUMNS]
        abridged = table.shape != section.table.shape
        if table.index.dtype.kind != "i" or table.index.name:
            table = table.reset_index(names=table.index.names if any(table.index.names) else "", allow_duplicates=True)
        header = [str(name) for name in table.columns]
        rows = [[_cell(value) for value in row] for row in table.itertuples(index=False)]
    return AddedSection(
        title=str(section.title),
        text=str(section.text),
        figure=_drawing(section),
        caption=str(section.caption),
        header=header,
        rows=rows,
        abridged=abridged,
    )


def _drawing(section: Section) -> Drawing | None:
    from reportgen.figures.theme import export, themed

    if section.figure is None:
        return None
    salt = hashlib.sha256(section.title.encode()).hexdigest()[:8]
    with themed(salt):
        return Drawing(export(section.figure, f"s{salt}"), *section.figure.get_size_inches() * 72)


def _cell(value: Any) -> float | str:
    if isinstance(value, Real) and not isinstance(value, bool) and abs(value) != float("inf"):
        return float(value)
    return tidy(str(value))
