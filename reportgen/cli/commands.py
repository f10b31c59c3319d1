"""The commands. Each imports what it needs when it runs, so that --help is instant."""

import glob
import sys
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import click

from reportgen.cli.declaring import Group, declared, given_options, plugins_dir
from reportgen.cli.starting import defer_unused_imports
from reportgen.cli.terminal import say
from reportgen.errors import ReportgenError, UsageError
from reportgen.figures import render_process
from reportgen.languages import BUNDLED
from reportgen.processes import can_fork, use_one_thread
from reportgen.resources import VERSION
from reportgen.shell import command_line
from reportgen.writing import FORMATS

_TABLE_OPTIONS = ("Reading", "Shape", "Roles", "Preparing")
_PAGE_OPTIONS = ("language", "title", "author", "templates", "css", "page_size", "anonymous")
# On the matrices of a smaller file, threads wait for each other longer than they work, above all on a busy machine.
_SMALL_FILE_BYTES = 10_000_000
_PROJECTED = (".csv", *(suffix for suffix, each in FORMATS.items() if each.is_page))
_OUR_FORMATS = [suffix[1:] for suffix in FORMATS]


@click.group(cls=Group, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(VERSION, message="reportgen %(version)s")
def main() -> None:
    """Turn a table into a plainly worded report of a principal component analysis.

    \b
    Examples:
      reportgen app
      reportgen build food --open
      reportgen build my.csv -f html,pdf
      reportgen inspect my.xlsx
    """


@main.command()
@click.argument("sources", nargs=-1, metavar="SOURCE...")
@click.option("--all", "everything", is_flag=True, help="Build every dataset that is on this machine.")
@click.option("-o", "--output", default="reports/", metavar="PATH", help="A folder [reports/], or one file.")
@click.option(
    "-f",
    "--format",
    "formats",
    multiple=True,
    metavar="LIST",
    help=f"Any of {','.join(_OUR_FORMATS)}, or a plugin's [html].",
)
@click.option("--open", "show", is_flag=True, help="Open the result when it is done.")
@plugins_dir
@declared(*_TABLE_OPTIONS, "Analysis", "Report")
def build(
    sources: tuple[str, ...],
    everything: bool,
    output: str,
    formats: tuple[str, ...],
    show: bool,
    plugins_dir: tuple[str, ...],
    **options: Any,
) -> None:
    """Build reports. A SOURCE is a dataset's name, a data file, a .toml settings file or a plugin's .py file.

    \b
    Examples:
      reportgen build --all -f html,pdf
      reportgen build wine.csv --group cultivar -o wine.pdf
      reportgen build counts.tsv.gz --transpose --metadata samples.csv --log

    Options that name a column or a row can be repeated.
    """
    if not sources and not everything:
        raise UsageError("Name a dataset or a file, or give --all. `reportgen list` shows the datasets.")
    given = given_options(options)
    suffixes = list(dict.fromkeys(f".{each.strip().lower()}" for each in ",".join(formats).split(",") if each.strip()))
    sources = _expanded(sources)
    alone = len(sources) == 1 and not everything
    if can_fork() and not any(map(_is_large, sources)):
        use_one_thread()
    # Several sources keep the other cores busy without a helper.
    with render_process.started(_warm_ups(suffixes or [Path(output).suffix.lower() or ".html"]) if alone else []):
        if alone:
            defer_unused_imports()
        from reportgen.cli import printing
        from reportgen.cli.batch import planning, running
        from reportgen.host.plugins import Host

        host = Host(plugins_dir)
        plan = planning.plan(host, sources, output, suffixes, given, everything=everything)
        if alone:
            host.check_names(given)
        with closing(running.run(plan.jobs, host)) as finished:
            outcomes = [printing.outcome(outcome) for outcome in finished]
    printing.problems(host)
    to_open = next((outcome.report for outcome in outcomes if outcome.written), None)
    if to_open:
        from reportgen.cli.batch.index import refresh_index, write_index

        if len(outcomes) > 1:
            to_open = write_index(outcomes, plan)
            say(f"Index: {to_open}")
        elif index := refresh_index(outcomes, plan):
            say(f"Index: {index}")
        if show:
            click.launch(str(to_open.resolve()))
    if any(outcome.errors for outcome in outcomes):
        raise SystemExit(1)


@main.command()
@click.argument("source", required=False)
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="The port [0: a free one].")
@click.option("--no-open", is_flag=True, help="Only print the address.")
@click.option("--language", type=click.Choice(BUNDLED, case_sensitive=False), help="Of the page and its report [en].")
def app(source: str | None, port: int, no_open: bool, language: str | None) -> None:
    """Open a page on this machine: drop a file, answer its questions, take the report.

    \b
    Examples:
      reportgen app
      reportgen app survey.xlsx
    """
    # The workers inherit this, and so reckon as `build` does for a usual table.
    use_one_thread()
    from reportgen.app.server import serve

    serve(source, port, language, say, None if no_open else click.launch)


@main.command("list")
@plugins_dir
def list_datasets(plugins_dir: tuple[str, ...]) -> None:
    """List the datasets, kinds, transforms and plugins, and where each comes from."""
    from reportgen.cli import printing
    from reportgen.host.plugins import Host

    host = Host(plugins_dir)
    printing.listing(host)
    printing.problems(host)
    for entry in host.entries:
        host.named(entry.dataset.name)


@main.command()
@click.argument("source")
@click.option("--save", metavar="FILE.toml", type=Path, help="Write a settings file, to edit and build from.")
@plugins_dir
@declared(*_TABLE_OPTIONS, "Analysis", "Report")
def inspect(source: str, save: Path | None, plugins_dir: tuple[str, ...], **options: Any) -> None:
    """Show how each column and row would be read, and why.

    \b
    Examples:
      reportgen inspect survey.xlsx --sheet Answers
      reportgen inspect shops.csv --save shops.toml
    """
    given = given_options(options)
    if save and save.suffix.lower() != ".toml":
        raise UsageError(f"--save must name a file that ends in .toml, not {save}.")
    from reportgen.analysis.loading import load
    from reportgen.cli import inspecting, printing
    from reportgen.host.plugins import Host

    host = Host(plugins_dir)
    entries = host.resolve(source)
    if save and len(entries) > 1:
        raise UsageError(f"--save takes one dataset. Name it, as in {source}:{entries[0].dataset.name}.")
    for entry in entries:
        loaded = load(entry, host, given)
        if save:
            # First, since the inspection ends in an error if the table cannot be fitted as it is read.
            inspecting.save_settings(loaded, save)
            say(f"Wrote {save}. Edit it, then: {command_line(['reportgen', 'build', str(save)])}\n")
        inspecting.print_inspection(loaded)
    printing.problems(host)


@main.command("new-plugin")
@click.argument("name")
@click.option("--from", "table", metavar="FILE", type=Path, help="Spell out the roles found in this data file.")
@click.option("--package", is_flag=True, help="Write an installable package, with a test.")
@declared(*_TABLE_OPTIONS)
def new_plugin(name: str, table: Path | None, package: bool, **options: Any) -> None:
    """Write a working dataset plugin in the current folder.

    \b
    Example:
      reportgen new-plugin wines --from wines.csv
    """
    given = given_options(options)
    from reportgen.cli.scaffold import write_plugin

    created = write_plugin(name, table, package, given)
    steps = f"pip install ./{created} && reportgen build {name}" if package else f"reportgen build {created}"
    say(f"Wrote {created}. Try it: {steps}")


@main.command()
@click.argument("source")
@plugins_dir
def check(source: str, plugins_dir: tuple[str, ...]) -> None:
    """Validate a plugin or a settings file, and build its reports in a scratch folder.

    \b
    Example:
      reportgen check wines.py
    """
    from reportgen.cli.checking import check_plugin

    passed = True
    for verdict, message in check_plugin(source, plugins_dir):
        say(f"{verdict}: {message}", err=verdict == "Error")
        if verdict == "Error":
            passed = False
    if not passed:
        raise SystemExit(1)


@main.command()
@click.argument("saved", metavar="RESULT.json", type=Path)
@click.argument("table", metavar="NEW_FILE", type=Path)
@click.option(
    "-o", "--output", metavar="FILE", type=Path, help="A CSV file, or an HTML, PDF or Word report [scores.csv]."
)
@plugins_dir
@declared("Reading", "where", "transpose", "metadata", "label", "missing", *_PAGE_OPTIONS)
def project(saved: Path, table: Path, output: Path | None, plugins_dir: tuple[str, ...], **options: Any) -> None:
    """Score new rows on the components of a saved result, and flag those that do not fit.

    \b
    Example:
      reportgen build old.csv -o result.json
      reportgen project result.json new.csv -o scores.csv
      reportgen project result.json new.csv -o new.html
    """
    given = given_options(options)
    if output and output.suffix.lower() not in _PROJECTED:
        raise UsageError(f"-o must name a file that ends in one of {', '.join(_PROJECTED)}, not {output}.")
    from reportgen.cli import printing
    from reportgen.cli.projecting import project_file
    from reportgen.host.plugins import Host

    printing.projected(project_file(saved, table, output, Host(plugins_dir), given))


def _is_large(source: str) -> bool:
    with suppress(OSError, ValueError, ReportgenError):
        path = Path(source)
        if path.suffix.lower() == ".toml":
            from reportgen.host.settings_file import read_settings

            path = Path(str(read_settings(path).table))
        return path.is_dir() or path.stat().st_size > _SMALL_FILE_BYTES
    return False


def _warm_ups(suffixes: Sequence[str]) -> list[Callable[[], None]]:
    """What the helper process can load for these formats while the table is analysed."""
    from reportgen.figures import painter
    from reportgen.writing import typesetting

    warm_ups = [painter.warm_up] if any(suffix in FORMATS and FORMATS[suffix].is_page for suffix in suffixes) else []
    return [*warm_ups, typesetting.warm_up] if ".pdf" in suffixes else warm_ups


def _expanded(sources: tuple[str, ...]) -> tuple[str, ...]:
    """Shells on Windows leave a pattern such as *.csv to the program."""
    if sys.platform != "win32":
        return sources
    return tuple(match for source in sources for match in sorted(glob.glob(source)) or [source])  # noqa: PTH207
