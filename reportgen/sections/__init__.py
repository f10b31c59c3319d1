"""The report's sections. `sections/NAME.py` decides what one says, and `templates/sections/NAME.html.j2` words it.

Each module has `build(report)`, which gives its `Content`, or None if it has nothing to say.
"""

from __future__ import annotations

from collections.abc import Iterable
from importlib import import_module
from typing import TYPE_CHECKING

from reportgen.errors import UsageError, did_you_mean
from reportgen.options import Options, flag

if TYPE_CHECKING:
    from reportgen.sections.content import Content
    from reportgen.sections.report import Report

ORDER = (
    *("findings", "comparison", "data", "correlations", "variance", "count", "rotation", "meaning", "ranking"),
    *("maps", "explorer", "groups", "clusters", "unusual", "robustness", "added", "lesson", "methods", "details"),
)


def sections_of(report: Report) -> dict[str, Content]:
    """The sections that apply, in order, with those of the table's kind."""
    kind, homes = report.kind, {}
    for shared in ORDER:
        if shared not in kind.replaces:
            homes[shared] = "sections"
        homes |= {name: f"kinds.{kind.name}" for name, follows in kind.sections.items() if follows == shared}
    built = {name: import_module(f"reportgen.{home}.{name}").build(report) for name, home in homes.items()}
    return {name: content for name, content in built.items() if content is not None}


def check_section_names(options: Options, of_kinds: Iterable[str]) -> None:
    known = [*ORDER, *of_kinds]
    for option, names in (("skip", options.skip), ("note", dict(options.note))):
        for name in names:
            if name not in known:
                raise UsageError(f"{flag(option)}: there is no section {name!r}. {did_you_mean(name, known)}")
