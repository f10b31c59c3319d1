"""The report's sections. `sections/NAME.py` decides what one says, and `templates/sections/NAME.html.j2` words it.

Each module has `build(report)`, which gives its `Content`, or None if it has nothing to say.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from reportgen.errors import UsageError, did_you_mean
from reportgen.options import Options, flag
from reportgen.sections.contents import ORDER

if TYPE_CHECKING:
    from reportgen.sections.content import Content
    from reportgen.sections.report import Report


def sections_of(report: Report) -> dict[str, Content]:
    """The sections that are shown, in order, with those of the table's kind."""
    return report.contents.sections


def check_section_names(options: Options, of_kinds: Iterable[str]) -> None:
    known = [*ORDER, *of_kinds]
    for option, names in (("skip", options.skip), ("note", dict(options.note))):
        for name in names:
            if name not in known:
                raise UsageError(f"{flag(option)}: there is no section {name!r}. {did_you_mean(name, known)}")
