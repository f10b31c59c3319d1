"""The page that links the reports in a folder. It is its own record: the entries that stay are read back from it."""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from html import unescape
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote_to_bytes

from reportgen.cli.batch.jobs import Outcome, place_of_format
from reportgen.cli.batch.planning import INDEX, Plan
from reportgen.errors import ReportgenError
from reportgen.languages.language import ENGLISH, Language, language_named
from reportgen.languages.speech import speaking, speech_in
from reportgen.shell import readable
from reportgen.wording.templating import environment
from reportgen.writing.files import replacing
from reportgen.writing.ownership import is_our_page, require_ours, sealed

# Only an untouched page of ours is read, and in that every text is escaped.
_ENTRY = re.compile(
    r'<article>\s*<h2><a href="[^"]*">([^<]*)</a></h2>\s*(?:<p(?: lang="([\w-]+)")?>([^<]*)</p>)?(.*?)</article>',
    re.DOTALL,
)
_LANGUAGE = re.compile(r'<html lang="([\w-]+)">')
_LINK = re.compile(r'<a href="([^"]*)">')
_UNBUILT = re.compile(r'<li data-source="([^"]*)" data-why="(\w+)">')
_INDEX_MARK = '<body class="index">'


class Entry(NamedTuple):
    """One report. `files` are names in the folder, with the one to open first. `language` is the outline's."""

    title: str
    outline: str
    language: str
    files: Sequence[str]
    incomplete: bool


def write_index(outcomes: Sequence[Outcome], plan: Plan) -> Path:
    """Add these reports to the index, or renew their entries. It takes the language of the first."""
    target = plan.folder / f"{INDEX}.html"
    require_ours(target, plan.inputs, is_our_page)
    earlier = _earlier_index(target)
    asked = dict.fromkeys(outcome.summary.language for outcome in outcomes if outcome.summary)
    languages = {name: language_named(name) for name in asked}
    with speaking(speech_in(next(iter(languages.values()), ENGLISH))):
        template = environment().get_template("index.html.j2")
        page = template.render(
            built=_built(outcomes, _entries_in(earlier, plan.folder), languages),
            unbuilt=_unbuilt(outcomes, earlier),
            link=lambda name: quote(os.fsencode(name)),
        )
    with replacing(target, plan.inputs) as file:
        file.write(sealed(readable(page)).encode())
    return target


def refresh_index(outcomes: Sequence[Outcome], plan: Plan) -> Path | None:
    """Likewise, but only where the folder has an index of ours. Nobody asked for one, so any other is no error."""
    with suppress(OSError, ReportgenError):
        if _earlier_index(plan.folder / f"{INDEX}.html"):
            return write_index(outcomes, plan)
    return None


def _earlier_index(target: Path) -> str:
    page = target.read_text("utf-8", errors="replace") if target.is_file() else ""
    return page if _INDEX_MARK in page else ""


def _entries_in(page: str, folder: Path) -> list[Entry]:
    """Without the files that have gone."""
    entries = []
    usual = found[1] if (found := _LANGUAGE.search(page)) else ENGLISH.code
    for title, language, outline, rest in _ENTRY.findall(page):
        names = [os.fsdecode(unquote_to_bytes(link)) for link in _LINK.findall(rest)]
        if files := [name for name in names if (folder / name).exists()]:
            incomplete = '"aside incomplete"' in rest
            entries.append(Entry(unescape(title), unescape(outline), language or usual, _in_order(files), incomplete))
    return entries


def _built(
    outcomes: Sequence[Outcome], earlier: Sequence[Entry], languages: Mapping[str | Path, Language]
) -> list[Entry]:
    """A report that is built again keeps its place, and its links to other formats."""
    entries = {Path(entry.files[0]).stem: entry for entry in earlier}
    for outcome in (outcome for outcome in outcomes if outcome.written):
        stem, summary = outcome.report.stem, outcome.summary
        files = [*(path.name for path in outcome.written), *(entries[stem].files if stem in entries else ())]
        title, outline = (summary.title, summary.own_outline) if summary else ("", "")
        language = languages[summary.language] if summary else ENGLISH
        entries[stem] = Entry(title or stem, outline, language.code, _in_order(files), bool(outcome.errors))
    return list(entries.values())


def _in_order(files: Sequence[str]) -> list[str]:
    return sorted(dict.fromkeys(files), key=place_of_format)


def _unbuilt(outcomes: Sequence[Outcome], page: str) -> dict[str, str]:
    """Why each source has no report. The index may be shared, so it names no folder, and quotes no error.

    A batch starts this list afresh, or a mistyped name would stay on it for ever.
    """
    unbuilt = {unescape(name): why for name, why in _UNBUILT.findall(page) if len(outcomes) == 1}
    for outcome in outcomes:
        name = readable(Path(outcome.name).name)
        if outcome.written:
            unbuilt.pop(name, None)
    failures = (outcome for outcome in outcomes if not outcome.written)
    return unbuilt | {Path(each.name).name: "skipped" if each.skipped else "failed" for each in failures}
