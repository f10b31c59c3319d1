"""Which sections a report has, in what order, and how long each is."""

from __future__ import annotations

from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, TypeVar

from reportgen.figures.specs import Spec
from reportgen.options import Length

if TYPE_CHECKING:
    from reportgen.sections.content import Content
    from reportgen.sections.report import Report

_Figure = TypeVar("_Figure", bound=Spec)

ORDER = (
    *("findings", "comparison", "data", "correlations", "variance", "count", "rotation", "meaning", "ranking"),
    *("maps", "explorer", "groups", "clusters", "unusual", "robustness", "added", "lesson", "methods", "details"),
)
# A shorter report has what was asked for straight after the findings, and the results before their support.
# The biplot cannot be split, so it comes near the top of a page, where it leaves no hole.
_AFTER_THE_ANSWERS = (
    *("data", "maps", "rotation", "meaning", "explorer", "groups", "correlations", "variance", "count"),
    *("unusual", "robustness", "lesson", "methods", "details"),
)
_ALWAYS_IN_BRIEF = ("findings", "data", "methods")
_CAVEATS_FOLLOW = ("data", "meaning")
_ONLY_IN_FULL = ("lesson",)


class Contents:
    """A section is built only if it is shown, and whatever points at one asks here first."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._built: dict[str, Content | None] = {}

    @cached_property
    def sections(self) -> dict[str, Content]:
        """Those that are shown, in order."""
        return {name: content for name in self._homes if (content := self.section(name)) is not None}

    def section(self, name: str) -> Content | None:
        if name not in self._built:
            module = f"reportgen.{self._homes[name]}.{name}" if name in self._homes and self._has_room(name) else None
            self._built[name] = import_module(module).build(self._report) if module else None
        return self._built[name]

    def length_of(self, name: str) -> Length:
        """A user's template may rely on any part of its section, so it gets them all."""
        if self._is_overridden(name):
            return "full"
        return "standard" if self._report.length == "brief" and self._is_annotated(name) else self._report.length

    def insists_on(self, name: str) -> bool:
        """Whether the section is to stand even if it has little to say."""
        return self.length_of(name) == "full" or self._is_annotated(name)

    @cached_property
    def asked(self) -> list[str]:
        """The sections that answer an option or a plugin. The first four are empty unless they do."""
        report, asked = self._report, ["comparison", "ranking", "clusters", "added"]
        by_kind = report.kind.count_for_rotation and "rotate" not in report.provenance.options
        if report.settings.rotate not in (None, "none") and not by_kind:
            asked.append("rotation")
        if any(each.role in ("group", "supplementary") and each.reason == "told" for each in report.account.columns):
            asked.append("groups")
        return asked

    @cached_property
    def _homes(self) -> dict[str, str]:
        """The package of each section, in order. A kind's own sections move with the one that they follow."""
        kind, homes = self._report.kind, {}
        order = ORDER if self._report.length == "full" else ("findings", *self.asked, *_AFTER_THE_ANSWERS)
        for shared in order:
            if shared not in kind.replaces:
                homes[shared] = "sections"
            homes |= {name: f"kinds.{kind.name}" for name, follows in kind.sections.items() if follows == shared}
        return homes

    def _has_room(self, name: str) -> bool:
        kind = self._report.kind
        if name in self._report.settings.skipped:
            return False
        if self.insists_on(name):
            return True
        if self._report.length == "standard":
            return name not in _ONLY_IN_FULL
        follows = kind.sections.get(name)
        if follows is None:
            return name in _ALWAYS_IN_BRIEF or name in self.asked
        # A kind's section may hold a caveat that nothing else gives. At this length it is only that, or is None.
        return follows in _CAVEATS_FOLLOW or (follows in kind.replaces and follows in self.asked)

    def _is_annotated(self, name: str) -> bool:
        return any(key == name for key, _ in self._report.settings.notes)

    def _is_overridden(self, name: str) -> bool:
        folder = self._report.templates
        return folder is not None and (folder / "sections" / f"{name}.html.j2").is_file()


def on_first_page(report: Report, form: type[_Figure]) -> _Figure | None:
    """The picture beside the findings, if it has this form. No later section need repeat it."""
    findings = report.contents.section("findings")
    return next((spec for spec in findings.figures.values() if isinstance(spec, form)), None) if findings else None
