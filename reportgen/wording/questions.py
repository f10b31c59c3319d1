"""Put a doubt into words."""

from collections.abc import Sequence
from dataclasses import replace

from reportgen.doubts import Doubt
from reportgen.languages.speech import PLAIN_ENGLISH, speaking
from reportgen.wording.words import DOUBTS, TERMINAL

# More questions than this go unread. Answering these brings up the rest.
_MOST_ASKED = 5


def worded(doubt: Doubt) -> Doubt:
    """In English, for the terminal and the JSON result, even if a page in another language is the first to ask."""
    with speaking(PLAIN_ENGLISH):
        question, sentence = DOUBTS("question", doubt), DOUBTS("sentence", doubt)
    # The option stays out of the template, which would join the spaces in a name.
    line = f"{question} If so, give {doubt.option}"
    return replace(doubt, question=question, line=line, sentence=sentence)


def asked(doubts: Sequence[Doubt]) -> list[str]:
    """The terminal's lines, for doubts that are in their order."""
    lines = [f"{TERMINAL('weight', doubt)} {doubt.line}" for doubt in doubts[:_MOST_ASKED]]
    return [*lines, TERMINAL("unasked", len(doubts) - _MOST_ASKED)] if doubts[_MOST_ASKED:] else lines
