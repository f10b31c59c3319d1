"""Fill the page's templates. A table of any size is shown a screenful at a time."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self
from urllib.parse import urlencode

from markupsafe import Markup, escape

from reportgen.app.builder import Build
from reportgen.app.controls import controls_for
from reportgen.app.draft import language_of
from reportgen.app.guards import MOST_UPLOAD_BYTES
from reportgen.app.jobs import Outcome
from reportgen.app.overview import Column, Head
from reportgen.app.workspace import Refused, Workspace
from reportgen.host.columns import ROLES
from reportgen.host.dataset import Dataset
from reportgen.host.plugins import Host
from reportgen.host.translations import texts_for
from reportgen.languages import BUNDLED
from reportgen.languages.speech import current
from reportgen.options import as_words, checked
from reportgen.wording.formatting import quoted
from reportgen.wording.templating import environment
from reportgen.wording.words import Words
from reportgen.writing import FORMATS
from reportgen.writing.markup import script_hash

_TABS = ("table", "rows", "analysis", "report", "download", "start")
_SCREENFUL = 40
_FLAG = re.compile(r"(?<!\S)--([a-z][a-z-]*)")


class Offer(NamedTuple):
    """What this installation has. A dataset that would have to be fetched is left out."""

    datasets: Mapping[str, Dataset]
    kinds: Mapping[str, str]
    transforms: Sequence[str]
    formats: Sequence[str]


def offer_of(host: Host) -> Offer:
    return Offer(
        {each.dataset.name: each.dataset for each in host.entries if isinstance(each.dataset.table, (str, Path))},
        {name: kind.description for name, kind in host.kinds.items()},
        list(host.transforms),
        [suffix[1:] for suffix in host.formats(FORMATS)],
    )


class Place(NamedTuple):
    """Where the reader is. It is kept in the address, and so outlasts a reload."""

    tab: str
    search: str
    role: str
    start: int

    @classmethod
    def of(cls, query: Mapping[str, str]) -> Self:
        tab, start = query.get("tab", ""), query.get("start", "")[:9]
        first = int(start) if start.isdecimal() else 0
        return cls(tab if tab in _TABS else _TABS[0], query.get("search", ""), query.get("role", ""), first)

    def finds(self, name: str) -> bool:
        return self.search.casefold() in name.casefold()

    def link(self, path: str = "/", **changes: object) -> str:
        return f"{path}?{urlencode({key: value for key, value in (self._asdict() | changes).items() if value})}"


class Screenful(NamedTuple):
    """`before` and `after` are where the neighbouring ones start, if there are any."""

    items: Sequence[Any]
    start: int
    total: int
    before: int | None
    after: int | None


def render(workspace: Workspace, offer: Offer, place: Place, is_refused: bool) -> str:
    draft, build, shown = workspace.draft, workspace.builder.current, workspace.builder.shown
    context: dict[str, Any] = {
        "workspace": workspace,
        "draft": draft,
        "offer": offer,
        "languages": BUNDLED,
        "chosen_language": language_of(draft.settings) if draft else workspace.language,
        "most_bytes": MOST_UPLOAD_BYTES,
        "problem": workspace.refused if is_refused else Refused("", ""),
        "is_refused": is_refused,
        "without_flags": _without_flags,
    }
    if draft is None or build is None or place.tab == "start":
        return environment().get_template("app/start.html.j2").render(context, place=Place("start", "", "", 0))
    outcome, options = shown_outcome(workspace, shown), draft.settings.get("options", {})
    is_busy = shown is not build
    stop = None if is_busy else outcome.stop
    if stop and not is_refused:
        context["problem"] = Refused(draft.cause, stop.message)
    head = outcome.head or Head([], [], [], 0, "", [])
    context |= {
        "place": place,
        "build": build,
        "is_busy": is_busy,
        "stop": stop,
        "report": shown.draft.number if shown and outcome.html else None,
        "head": head,
        "findings": outcome.findings,
        "doubts": outcome.doubts,
        "options": options,
        "translated": texts_for(draft.settings.get("translations", {}), language_of(draft.settings)),
        "controls": controls_for(options),
        "role_options": list(ROLES.values()),
        "role_counts": Counter(column.role for column in head.columns if column.role),
        "columns": _screenful(found_columns(head, place), place),
        "rows": _screenful([row for row in head.rows if place.finds(row.label)], place),
        "as_flags": lambda choice: " ".join(as_words(checked(choice))),
    }
    return environment().get_template("app/work.html.j2").render(context)


def shown_outcome(workspace: Workspace, build: Build | None) -> Outcome:
    """While a change is built, the page keeps what it had of the same table."""
    draft = workspace.draft
    is_of_the_table = draft and build and build.draft.settings["table"] == draft.settings["table"]
    return (build.outcome if build and is_of_the_table else None) or Outcome()


def found_columns(head: Head, place: Place) -> list[Column]:
    return [each for each in head.columns if place.finds(each.name) and place.role in ("", each.role)]


def framed(report: str) -> str:
    """The report with a script that keeps the reader's place, since the page cannot reach into a sandbox."""
    script = environment().get_template("app/frame.js").render()
    report = report.replace("script-src ", f"script-src '{script_hash(script)}' ", 1)
    before, end, after = report.rpartition("</body>")
    return f"{before}<script>{script}</script>{end}{after}"


def _without_flags(message: str) -> Markup:
    """An English message for the terminal, with each option called what its control is."""
    words = Words("app/words")
    labels = {name: label for name, (label, _) in words["options"].items()}
    labels |= {ROLES[role]: label for role, label in words["roles"].items()}

    def label_of(flag: re.Match[str]) -> str:
        label = labels.get(flag[1].replace("-", "_"))
        return Markup('<span lang="{}">{}</span>').format(current().language.code, quoted(label)) if label else flag[0]

    return Markup(_FLAG.sub(label_of, str(escape(message))))


def _screenful(items: Sequence[Any], place: Place) -> Screenful:
    start = place.start if place.start < len(items) else 0
    end = start + _SCREENFUL
    before = max(start - _SCREENFUL, 0) if start else None
    return Screenful(items[start:end], start, len(items), before, end if end < len(items) else None)
