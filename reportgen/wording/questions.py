"""Put a doubt into words."""

from dataclasses import replace

from reportgen.doubts import Doubt
from reportgen.wording.words import DOUBTS


def worded(doubt: Doubt) -> Doubt:
    question = DOUBTS("question", doubt)
    # The option stays out of the template, which would join the spaces in a name.
    line = f"{question} If so, give {doubt.option}"
    return replace(doubt, question=question, line=line, sentence=DOUBTS("sentence", doubt))
