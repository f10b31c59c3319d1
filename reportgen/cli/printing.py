"""What the commands print."""

from __future__ import annotations

from typing import TYPE_CHECKING

from reportgen.cli.terminal import say, say_wrapped
from reportgen.host.dataset import BundledTransform, Transform
from reportgen.host.plugins import Host
from reportgen.writing import FORMATS

if TYPE_CHECKING:
    from reportgen.cli.batch.jobs import Outcome
    from reportgen.cli.projecting import Projected


def outcome(result: Outcome) -> Outcome:
    if summary := result.summary:
        say(f"{result.name}: {summary.outline}")
        for line in (*summary.notes, *summary.doubts):
            say_wrapped(line, "  ")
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
        say_wrapped(remarks, "  ")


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
