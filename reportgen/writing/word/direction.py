"""Right-to-left text. Word does not find it for itself: it goes by a flag on each run."""

import re
from collections.abc import Iterator

# The blocks that Unicode keeps for Hebrew, Arabic and the other scripts that run from right to left.
_LETTER = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff"
_LEFT_TO_RIGHT_MARK = "\u200e"
# A stretch takes in the spaces, signs and digits between its words, and any digits after them.
_BETWEEN = rf"(?:[^\w{_LEFT_TO_RIGHT_MARK}]|[\d_{_LETTER}])"
_STRETCH = re.compile(rf"([{_LETTER}](?:{_BETWEEN}*[\d{_LETTER}])?)")


def stretches(text: str) -> Iterator[tuple[str, bool]]:
    """The text in parts, each with whether it runs from right to left."""
    for position, part in enumerate(_STRETCH.split(text)):
        if part:
            yield part, position % 2 == 1


def isolating_mark(name: str) -> str:
    """What to put after a name, so that it does not change places with the next name or number."""
    return _LEFT_TO_RIGHT_MARK if _STRETCH.search(name) else ""
