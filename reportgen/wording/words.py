"""The templates' words as plain text, for figures, the workbook and the terminal."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from markupsafe import Markup

from reportgen.notes import Note
from reportgen.wording.templating import environment, explained

# A line in the terminal has room for about this many names.
_USUALLY_LISTED = 5


@dataclass(frozen=True)
class Words:
    """The macros and values of one template, such as `words/figures`. `overrides` is the user's template folder."""

    template: str
    overrides: Path | None = None

    def __call__(self, macro: str, *arguments: object) -> str:
        with explained(self.overrides):
            return Markup(self[macro](*arguments)).striptags()

    def __getitem__(self, name: str) -> Any:
        with explained(self.overrides):
            return getattr(environment(self.overrides).get_template(f"{self.template}.j2").module, name)


COLUMNS = Words("notes/columns")
DOUBTS = Words("notes/doubts")
EVIDENCE = Words("notes/evidence")
TERMINAL = Words("words/terminal")


def plain_notes(notes: Iterable[Note], most: int = _USUALLY_LISTED) -> list[str]:
    return [Words(f"notes/{note.topic}")(note.kind, note.facts, most) for note in notes]
