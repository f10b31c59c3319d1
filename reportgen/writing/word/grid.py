"""Lay an HTML table's cells out on the full grid that Word needs."""

from collections.abc import Callable
from dataclasses import replace

from reportgen.writing import css
from reportgen.writing.word import looks
from reportgen.writing.word.model import Bar, Block, Cell, Table
from reportgen.writing.word.page import Node

# A table of up to this many rows moves to the next page whole, which leaves only a small hole.
_SHORT_ROWS = 12
# HTML's own limit.
_WIDEST_SPAN = 1000


def table_of(node: Node, content_of: Callable[[Node], list[Block]], shade: str | None) -> Table | None:
    """None if it has no cells. `shade` is the colour behind the table."""
    rows: list[list[Cell]] = []
    header_rows = 0
    for group in (*node.tagged("thead"), *node.tagged("tbody"), *node.tagged("tfoot")):
        # The cells that reach down into later rows, by row and column.
        continued: dict[tuple[int, int], Cell] = {}
        group_rows = group.tagged("tr")
        for number, row in enumerate(group_rows):
            cells = [cell for (below, _), cell in continued.items() if below == number]
            behind = looks.background_of(row) or looks.background_of(group) or shade
            for source in row.tagged("th", "td"):
                cell = _cell(source, _first_free_column(cells), content_of, behind)
                for below in range(number + 1, min(number + source.integer("rowspan", 1), len(group_rows))):
                    cell = replace(cell, merge="restart")
                    continued[below, cell.column] = replace(cell, blocks=[], merge="continue")
                cells.append(cell)
            if header_rows == len(rows) and (group.tag == "thead" or not row.tagged("td")):
                header_rows += 1
            rows.append(cells)
    columns = max((cell.column + cell.span for cells in rows for cell in cells), default=0)
    if not columns:
        return None
    return Table(
        [_completed(cells, columns) for cells in rows],
        header_rows=header_rows,
        description=" ".join(word for caption in node.tagged("caption") for word in caption.text.split()),
        keeps_whole=len(rows) <= _SHORT_ROWS or node.css.get("break-inside") == "avoid",
    )


def _cell(node: Node, column: int, content_of: Callable[[Node], list[Block]], behind: str | None) -> Cell:
    bars: list[Block] = [_bar(bar) for bar in node.tagged("i")] if "bar" in node.classes else []
    return Cell(
        column,
        min(max(node.integer("colspan", 1), 1), _WIDEST_SPAN),
        bars or content_of(node),
        shade=looks.background_of(node) or behind,
        wraps=node.css.get("white-space") != "nowrap",
        share=_share(node, "width"),
    )


def _bar(node: Node) -> Bar:
    return Bar(_share(node, "margin-left"), _share(node, "width"), looks.background_of(node))


def _share(node: Node, name: str) -> float:
    """A property that is given as a percentage, and else 0."""
    value = node.css.get(name, "")
    share = css.points(value, whole=1) if value.endswith("%") else None
    return min(share or 0.0, 1.0)


def _first_free_column(cells: list[Cell]) -> int:
    column = 0
    for cell in sorted(cells, key=lambda cell: cell.column):
        if cell.column > column:
            break
        column = cell.column + cell.span
    return column


def _completed(cells: list[Cell], columns: int) -> list[Cell]:
    """In order, with an empty cell in each gap."""
    while (column := _first_free_column(cells)) < columns:
        cells = [*cells, Cell(column, 1, [])]
    return sorted(cells, key=lambda cell: cell.column)
