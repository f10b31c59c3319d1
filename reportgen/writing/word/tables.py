"""Write a fitted table."""

from collections.abc import Callable
from dataclasses import replace

from reportgen.writing.word.markup import Element, shading, twips, w
from reportgen.writing.word.model import Bar, Block, Cell, Paragraph, Table
from reportgen.writing.word.styles import TABLE_STYLE, Style
from reportgen.writing.word.widths import Fitted

# Word cuts off a row that may not be split and is taller than a page. With more text than this, it could be.
_LONG_CELL_CHARACTERS = 600
# No page ends or begins with fewer of a table's rows.
_FEWEST_ROWS_ALONE = 2
_BAR_HEIGHT = 6.0
# The most that Word takes as the title in a table’s alternative text.
_LONGEST_DESCRIPTION = 255
# The flags of w:tblLook, for programs that read only their sum.
_HEADER_LOOK, _PLAIN_LOOK = "0620", "0600"

BlockWriter = Callable[[list[Block], float], list[Element]]


def table_element(fit: Fitted, write: BlockWriter) -> Element:
    """`write` gives the elements for a cell's blocks, at a width."""
    grid = w("tblGrid", *(w("gridCol", w=twips(width)) for width in fit.widths))
    return w("tbl", _properties(fit), grid, *(_row(fit, number, write) for number in range(len(fit.table.rows))))


def bar_element(bar: Bar, room: float) -> Element:
    """An empty paragraph, shaded and indented to the bar's length."""
    right = max(0.0, 1 - bar.start - bar.length)
    return w(
        "p",
        w(
            "pPr",
            w("pStyle", val=Style.CELL.id),
            shading(bar.colour) if bar.length else None,
            w("spacing", before=0, after=0, line=twips(_BAR_HEIGHT), lineRule="exact"),
            w("ind", left=twips(bar.start * room), right=twips(right * room)),
            w("rPr", w("sz", val=2)),
        ),
    )


def _properties(fit: Fitted) -> Element:
    table = fit.table
    return w(
        "tblPr",
        None if table.is_layout else w("tblStyle", val=TABLE_STYLE),
        w("tblW", w=sum(map(twips, fit.widths)), type="dxa"),
        w("tblLayout", type="fixed"),
        w("tblCellMar", *(w(side, w=twips(fit.padding), type="dxa") for side in ("left", "right"))),
        w("tblLook", val=_HEADER_LOOK if table.header_rows else _PLAIN_LOOK),
        w("tblCaption", val=table.description[:_LONGEST_DESCRIPTION]) if table.description else None,
    )


def _row(fit: Fitted, number: int, write: BlockWriter) -> Element:
    table, cells = fit.table, fit.table.rows[number]
    is_header = number < table.header_rows
    is_long = not table.is_layout and any(map(_is_long, cells))
    row = w("tr", w("trPr", None if is_long else w("cantSplit"), w("tblHeader") if is_header else None))
    keeps = not is_long and _keeps_with_next(table, number)
    for cell in cells:
        width = sum(fit.widths[cell.column : cell.column + cell.span])
        blocks = [_set_in(block, fit.style, keeps) for block in cell.blocks or [Paragraph(Style.CELL)]]
        properties = _cell_properties(cell, width, is_header)
        row.append(w("tc", properties, *write(blocks, width - 2 * fit.padding)))
    return row


def _cell_properties(cell: Cell, width: float, is_header: bool) -> Element:
    level = None
    if is_header:
        level = w("vAlign", val="bottom")
    elif any(isinstance(block, Bar) for block in cell.blocks):
        level = w("vAlign", val="center")
    return w(
        "tcPr",
        w("tcW", w=twips(width), type="dxa"),
        w("gridSpan", val=cell.span) if cell.span > 1 else None,
        w("vMerge", val=cell.merge) if cell.merge else None,
        shading(cell.shade),
        level,
    )


def _is_long(cell: Cell) -> bool:
    """A table inside the cell could be of any height, so it counts as long."""
    characters = sum(len(block.text) for block in cell.blocks if isinstance(block, Paragraph))
    return characters > _LONG_CELL_CHARACTERS or any(isinstance(block, Table) for block in cell.blocks)


def _keeps_with_next(table: Table, number: int) -> bool:
    rows_after = len(table.rows) - 1 - number
    if not rows_after:
        return False
    return table.keeps_whole or number + 1 < table.header_rows + _FEWEST_ROWS_ALONE or rows_after < _FEWEST_ROWS_ALONE


def _set_in(block: Block, style: Style, keeps_with_next: bool) -> Block:
    if not isinstance(block, Paragraph):
        return block
    return replace(block, style=style if block.style is Style.CELL else block.style, keeps_with_next=keeps_with_next)
