"""Fit the first page, and number the contents. Only Word lays pages out, so heights are estimated."""

import math
from dataclasses import replace

from reportgen.writing.word.model import Block, Contents, Paragraph, Picture, Size, Table, has_style
from reportgen.writing.word.styles import Style

# In ems. Both are those of Noto Sans, which is roomier than Arial and may stand in for it.
_LINE, _CHARACTER = 1.36, 0.5
# Below this, a figure's labels are too small to read.
_LEAST_SCALE = 0.72
_SPARE = 8.0
_FEW_LINES = 28.0


def with_first_page_fitted(blocks: list[Block], page: Size) -> list[Block]:
    """`page` is the area inside the margins. Contents that do not fit below the picture start the next page."""
    place, contents = next(((i, each) for i, each in enumerate(blocks) if isinstance(each, Contents)), (0, None))
    opening = blocks[:place]
    figures = [each for each in opening if has_style(each, Style.FIGURE)]
    if contents is None or not figures or not isinstance(picture := figures[-1].pieces[0], Picture):
        return blocks
    free = page.height - _SPARE - sum(_height(block, page.width) for block in opening)
    scale = min(1 + free / picture.height, 1)
    if scale < _LEAST_SCALE:
        return blocks
    figures[-1].pieces[0] = replace(picture, width=scale * picture.width, height=scale * picture.height)
    needed = _contents_height(blocks)
    return [*opening, replace(contents, starts_page=contents.starts_page or needed > free), *blocks[place + 1 :]]


def with_contents_numbered(blocks: list[Block], page: Size) -> list[Block]:
    """These numbers show until a word processor has laid the pages out, which it is asked to do on opening."""
    pages, number, used = [], 1, 0.0
    for block in blocks:
        height = _height(block, page.width)
        if isinstance(block, Contents):
            height = _contents_height(blocks)
        # Tables and text go on over the page. A picture moves there whole, and a heading with some lines.
        is_whole = has_style(block, Style.HEADING_1) or has_style(block, Style.FIGURE)
        needed = height + _FEW_LINES if is_whole else min(height, _FEW_LINES)
        if (getattr(block, "starts_page", False) and used) or used + needed > page.height:
            number, used = number + 1, 0.0
        if has_style(block, Style.HEADING_1):
            pages.append(number)
        further, used = divmod(used + height, page.height)
        number += int(further)
    return [replace(each, pages=pages) if isinstance(each, Contents) else each for each in blocks]


def _contents_height(blocks: list[Block]) -> float:
    entries = sum(has_style(block, Style.HEADING_1) for block in blocks)
    return _text_height(Style.CONTENTS_HEADING, 1) + entries * _text_height(Style.CONTENTS_ENTRY, 1)


def _height(block: Block, width: float) -> float:
    if isinstance(block, Table):
        return len(block.rows) * _text_height(Style.CELL, 1)
    if not isinstance(block, Paragraph):
        return 0
    lines = math.ceil(len(block.text) * _CHARACTER * block.style.value.size / width)
    pictures = [piece.height for piece in block.pieces if isinstance(piece, Picture) and not piece.floats]
    return _text_height(block.style, lines) + max(pictures, default=0)


def _text_height(style: Style, lines: int) -> float:
    definition = style.value
    return definition.before + lines * _LINE * definition.leading * definition.size + definition.after
