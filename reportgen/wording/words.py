"""The templates' words as plain text, for figures, the workbook and the terminal."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from markupsafe import Markup

from reportgen.frozen import frozen
from reportgen.languages.speech import Speech, current, speaking
from reportgen.notes import Note
from reportgen.wording.templating import environment, explained

# A line in the terminal has room for about this many names.
_USUALLY_LISTED = 5


@frozen
class Words:
    """The macros and values of one template, such as `words/figures`. `overrides` is the user's template folder."""

    template: str
    overrides: Path | None = None
    # Without it, the words are in whatever language is being written.
    speech: Speech | None = None

    def __call__(self, macro: str, *arguments: object) -> str:
        with explained(self.overrides), speaking(self.speech or current()):
            return plain_text(self[macro](*arguments))

    def __getitem__(self, name: str) -> Any:
        with explained(self.overrides), speaking(self.speech or current()):
            found = getattr(environment(self.overrides).get_template(f"{self.template}.j2").module, name)
        return _plain(found)


def _plain(value: Any) -> Any:
    if isinstance(value, Markup):
        return Markup(value).unescape()
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    return type(value)(map(_plain, value)) if isinstance(value, (list, tuple)) else value


def plain_text(markup: str) -> str:
    """Without tags and line breaks. `striptags` alone would also undo the spaces that must not break."""
    return Markup(str(markup).replace("\u00a0", "&nbsp;")).striptags()


COLUMNS = Words("notes/columns")
DOUBTS = Words("notes/doubts")
EVIDENCE = Words("notes/evidence")
TERMINAL = Words("words/terminal")


def plain_notes(notes: Iterable[Note], most: int = _USUALLY_LISTED) -> list[str]:
    return [Words(f"notes/{note.topic}")(note.kind, note.facts, most) for note in notes]
