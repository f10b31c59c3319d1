"""The bullets and numbers of lists."""

from reportgen.writing.word.markup import Element, twips, w
from reportgen.writing.word.model import Listing
from reportgen.writing.word.styles import LIST_NUMBERINGS, Style

# Word has nine levels of list.
DEEPEST = 8
_INDENT = 16.0


class Numbering:
    """Fills w:numbering as lists are met."""

    def __init__(self, root: Element) -> None:
        self._root = root
        self._numbers: dict[Listing, int] = {}
        root[:] = [
            *(_scheme(style, number) for style, number in LIST_NUMBERINGS.items()),
            *(w("num", w("abstractNumId", val=number), numId=number) for number in LIST_NUMBERINGS.values()),
        ]

    def marker(self, listing: Listing) -> Element:
        """The w:numPr of an item."""
        number = self._number(listing) if listing.ordered else LIST_NUMBERINGS[Style.LIST_BULLET]
        return w("numPr", w("ilvl", val=listing.depth), w("numId", val=number))

    def _number(self, listing: Listing) -> int:
        """Each ordered list needs its own numbering, or it would count on from the one before."""
        if listing not in self._numbers:
            number = self._numbers[listing] = len(LIST_NUMBERINGS) + len(self._numbers) + 1
            restart = w("lvlOverride", w("startOverride", val=listing.start), ilvl=listing.depth)
            scheme = w("abstractNumId", val=LIST_NUMBERINGS[Style.LIST_NUMBER])
            self._root.append(w("num", scheme, restart, numId=number))
        return self._numbers[listing]


def list_indent(depth: int) -> int:
    return twips(_INDENT * (depth + 1))


def _scheme(style: Style, number: int) -> Element:
    ordered = style is Style.LIST_NUMBER
    levels = (
        w(
            "lvl",
            w("start", val=1),
            w("numFmt", val="decimal" if ordered else "bullet"),
            w("pStyle", val=style.id) if depth == 0 else None,
            w("lvlText", val=f"%{depth + 1}." if ordered else "•"),
            w("lvlJc", val="left"),
            w("pPr", w("ind", left=list_indent(depth), hanging=twips(_INDENT))),
            ilvl=depth,
        )
        for depth in range(DEEPEST + 1)
    )
    return w("abstractNum", w("multiLevelType", val="multilevel"), *levels, abstractNumId=number)
