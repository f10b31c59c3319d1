"""Try a plugin as a user would meet it."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from reportgen.analysis.loading import load
from reportgen.api import Analysis
from reportgen.errors import PluginError, ReportgenError, did_you_mean
from reportgen.host.plugins import DatasetEntry, Host
from reportgen.options import checked
from reportgen.writing import FORMATS
from reportgen.writing.typesetting import load_weasyprint

Verdict = tuple[Literal["OK", "Warning", "Error"], str]

# One slip often repeats in every key, and a few examples show it.
_UNKNOWN_KEYS_SHOWN = 5


def check_plugin(source: str, plugin_dirs: Sequence[str]) -> Iterator[Verdict]:
    """Yield OK, Warning or Error, each with a message."""
    host = Host(plugin_dirs)
    path = Path(source)
    if path.suffix == ".py" and path.is_file():
        if (plugin := host.load_file(path)) not in host.problems:
            yield from _check_file(path, plugin, host)
    else:
        try:
            for entry in host.resolve(source):
                yield from _check_dataset(entry, host)
        except ReportgenError as error:
            yield "Error", str(error)
    yield from (("Error", str(problem)) for problem in host.problems.values())


def _check_file(path: Path, plugin: str, host: Host) -> Iterator[Verdict]:
    if not (hooks := host.hooks_of(plugin)):
        yield "Error", f"{path} implements no hook. Define reportgen_datasets() under @reportgen.hookimpl."
        return
    yield "OK", f"{path} implements {', '.join(hooks)}."
    # A plugin without datasets of its own is tried on a bundled one.
    entries = [entry for entry in host.entries if entry.plugin == plugin] or host.resolve("states")
    for entry in entries:
        yield from _check_dataset(entry, host)
    for option, offered in (("kind", host.kinds), ("transform", host.transforms)):
        for name in (name for name, each in offered.items() if host.maker_of(each) == plugin):
            yield _check_option(entries[0], host, option, name)


def _check_dataset(entry: DatasetEntry, host: Host) -> Iterator[Verdict]:
    name = entry.dataset.name
    try:
        if entry.plugin:
            host.named(name)
        # Asking for the highlights as a user would makes an unknown one an error.
        given = {option: value for option, value in entry.opened().defaults().items() if option == "highlight"}
        mistakes = list(_unknown_names(entry, host))
        analysis = Analysis(entry, host, given)
        formats = [suffix[1:] for suffix in host.formats(FORMATS)]
        try:
            load_weasyprint()
        except ReportgenError as error:
            formats.remove("pdf")
            yield "Warning", str(error)
        with TemporaryDirectory() as scratch:
            for kind in formats:
                yield from (("Warning", message) for message in analysis.write(Path(scratch, f"report.{kind}")))
    except ReportgenError as error:
        mistakes = [str(error)]
    place = f"{entry.plugin or name}, dataset {name!r}"
    for mistake in mistakes:
        yield "Error", mistake if mistake.startswith("Plugin ") else f"{place}: {mistake}"
    if not mistakes:
        shape = f"{analysis.rows:,} rows, {len(analysis.variables):,} variables"
        yield "OK", f"{name} builds as {', '.join(formats)}: {shape}."


def _check_option(entry: DatasetEntry, host: Host, option: str, name: str) -> Verdict:
    """A table that the plugin was not made for may be refused. Only a failure of its own code is an error."""
    tried = f"--{option} {name} on {entry.dataset.name}"
    try:
        Analysis(entry, host, checked({option: name})).to_html()
    except ReportgenError as error:
        return "Error" if isinstance(error, PluginError) else "Warning", f"{tried}: {error}"
    return "OK", f"{tried} builds."


def _unknown_names(entry: DatasetEntry, host: Host) -> Iterator[str]:
    """Keys that match nothing are ignored by a build, but are nearly always slips."""
    loaded = load(entry, host, {})
    columns = list(loaded.prepared.table.names)
    levels = [level for grouping in loaded.prepared.groupings for level in grouping.levels]
    codes = [code for column in loaded.columns.values() for code in column.get("levels", {})]
    for field, keys, known in (
        ("descriptions", loaded.descriptions, columns),
        ("display_names", loaded.display_names, columns),
        ("colors", entry.opened().colors, [*levels, *codes]),
        ("level_names", loaded.dataset.level_names, levels),
    ):
        for key in sorted(keys.keys() - set(known))[:_UNKNOWN_KEYS_SHOWN]:
            yield f"{field} names {key!r}, which is not in the table. {did_you_mean(key, known)}"
