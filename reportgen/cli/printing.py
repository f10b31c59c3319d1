"""What the commands print."""

from __future__ import annotations

import sys
import textwrap
from typing import TYPE_CHECKING

from reportgen.cli.terminal import say
from reportgen.host.dataset import BundledTransform, Transform
from reportgen.host.plugins import Host
from reportgen.notes import ASKED
from reportgen.writing import FORMATS

if TYPE_CHECKING:
    from reportgen.analysis.loading import Loaded
    from reportgen.cli.batch.jobs import Outcome
    from reportgen.cli.projecting import Projected
    from reportgen.preparing.prepare import Prepared

_WIDTH = 110
# `inspect` is where a user looks for the whole list, but a wide table would fill many screens.
_NAMES_IN_A_CAUTION = 50


def outcome(result: Outcome) -> Outcome:
    if summary := result.summary:
        say(f"{result.name}: {summary.outline}")
        for line in (*summary.notes, *summary.doubts):
            _wrapped(line, "  ")
    for path in result.written:
        say(f"  Wrote {path}")
    if result.skipped:
        say(f"{result.name}: skipped. {result.skipped}")
    for warning in result.warnings:
        say(f"Warning: {warning}", err=True)
    for error in result.errors:
        say(f"Error: {error}" if result.name in error else f"Error: {result.name}: {error}", err=True)
    return result


def projected(result: Projected) -> None:
    from reportgen.wording.words import TERMINAL

    for note in result.notes:
        say(f"Note: {note}", err=True)
    for warning in result.warnings:
        say(f"Warning: {warning}", err=True)
    say(f"{TERMINAL('scored', result)} {result.file}")
    if remarks := TERMINAL("misfits", result):
        _wrapped(remarks, "  ")


def problems(host: Host) -> None:
    for problem in host.problems.values():
        say(f"Warning: {problem}", err=True)


def listing(host: Host) -> None:
    from reportgen.wording.words import Words

    def described(transform: Transform | BundledTransform) -> str:
        return transform.description if isinstance(transform, Transform) else Words(f"steps/{transform.name}")["called"]

    tables = {
        "Datasets": [(entry.dataset.name, entry.dataset.title, str(entry.plugin)) for entry in host.entries],
        "Kinds": [(name, kind.description, host.maker_of(kind)) for name, kind in host.kinds.items()],
        "Transforms": [(name, described(each), host.maker_of(each)) for name, each in host.transforms.items()],
        "Formats": [(suffix[1:], "", plugin) for suffix, plugin in host.formats(FORMATS).items()],
        "Plugins": [(plugin, "", ", ".join(host.hooks_of(plugin))) for plugin in host.plugins],
    }
    for title, rows in tables.items():
        widths = [max((len(row[column]) for row in rows), default=0) for column in (0, 1)]
        say(title if title == "Datasets" else f"\n{title}")
        for name, description, plugin in rows:
            say(f"  {name:{widths[0]}}  {description:{widths[1]}}  {plugin}")


def inspection(loaded: Loaded) -> None:
    from reportgen.analysis.account import account_of, value_cautions
    from reportgen.analysis.doubting import doubts_of
    from reportgen.errors import ReportgenError
    from reportgen.preparing.disclosure import blamed_for
    from reportgen.preparing.dropping import ROWS_NAMED
    from reportgen.preparing.prepare import require_fittable
    from reportgen.wording.questions import asked
    from reportgen.wording.words import COLUMNS, TERMINAL, plain_notes

    prepared = loaded.prepared
    refusal = None
    try:
        with blamed_for(prepared.notes):
            require_fittable(prepared)
    except ReportgenError as error:
        refusal = error
    account = account_of(prepared, [] if refusal else value_cautions(loaded))
    shape = f"{len(prepared.table):,} rows and {len(prepared.variables):,} variables"
    say(f"{loaded.dataset.name}: {shape} would be fitted.")
    _section("Kind", [TERMINAL("recognition", loaded.recognition)])
    _section("Reading", plain_notes(account.steps, ROWS_NAMED))
    say("\nColumns")
    for columns in account.columns:
        _wrapped(f"{COLUMNS('role', columns)}: {', '.join(columns.names)}", "  ")
        _wrapped(f"{COLUMNS('why', columns)} To change: {COLUMNS('change', columns)}", "      ")
    _section("Evidence", _evidence(prepared))
    _section("Dropped rows", plain_notes(account.dropped, ROWS_NAMED))
    measured = prepared.roles.of("measurement")
    gaps = len(prepared.table) - prepared.table.profile.count[measured]
    holed = [
        f"{prepared.table.names[column]} ({count:,})"
        for column, count in zip(measured, gaps.tolist(), strict=True)
        if count
    ]
    if holed:
        _section("Gaps, which will be imputed (--missing drop leaves their rows out)", [", ".join(holed)])
    stated = [note for note in account.cautions if refusal or note.kind not in ASKED]
    _section("Cautions", plain_notes(stated, _NAMES_IN_A_CAUTION))
    _section("Doubts", asked(doubts_of(loaded)))
    if refusal:
        raise refusal


def _evidence(prepared: Prepared) -> list[str]:
    """Why each column of numbers was taken for a code, or nearly so."""
    from reportgen.wording.words import EVIDENCE

    roles = prepared.roles
    return [
        EVIDENCE("weighed", prepared.table.names[column], score)
        for column, score in sorted(roles.scores.items())
        if score.sets_aside or (score.is_close and column in roles.close_calls)
    ]


def _section(title: str, lines: list[str]) -> None:
    if lines:
        say(f"\n{title}")
    for line in lines:
        _wrapped(line, "  ")


def _wrapped(text: str, indent: str) -> None:
    """Wrap for a terminal. In a pipe or a log, one line per fact is easier to search."""
    if sys.stdout.isatty():
        text = f"\n{indent}  ".join(textwrap.wrap(text, _WIDTH - len(indent), break_on_hyphens=False))
    say(indent + text)
