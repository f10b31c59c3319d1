"""Render a report's page, for the screen or for WeasyPrint."""

import base64
import hashlib
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any

from markupsafe import Markup, escape

from reportgen.errors import ReportgenError
from reportgen.figures.painter import draw_figures
from reportgen.figures.plan import plan_figures
from reportgen.figures.specs import Drawing
from reportgen.findings.report import Report
from reportgen.host.dataset import Section
from reportgen.host.plugins import Host
from reportgen.options import Options
from reportgen.reading.names import tidy
from reportgen.writing import formatting, templating
from reportgen.writing.explorer import explorer_data
from reportgen.writing.first_page import first_page

_SECTION_ROWS, _SECTION_COLUMNS = 200, 10


@dataclass(frozen=True)
class Added:
    """A plugin's section, ready for the template. Each cell is its text and whether it is a number."""

    title: str
    text: str
    figure: Drawing | None
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[tuple[str, bool]]]
    abridged: bool


@dataclass(frozen=True)
class Page:
    """Everything that both renderings share."""

    report: Report
    options: Options
    figures: Mapping[str, Drawing]
    added: Sequence[Added]

    def render(self, paged: bool) -> str:
        environment = templating.environment(self.options.templates)
        with templating.explained(self.options.templates):
            return (
                environment.get_template("report.html.j2")
                .render(
                    report=self.report,
                    figures=self.figures,
                    added=self.added,
                    paged=paged,
                    explorer=None if paged else explorer_data(self.report),
                    user_css=_user_css(self.options.css),
                    inline_svg=_inline_svg,
                    script_hash=_script_hash,
                    first_page=first_page,
                )
                .lstrip()
            )


def compose(
    report: Report, options: Options, added: Sequence[Added], meanwhile: Callable[[], object] = lambda: None
) -> Page:
    """Draw the figures, while the templates compile."""
    environment = templating.environment(options.templates)

    def compile_templates() -> None:
        with templating.explained(options.templates):
            for name in environment.list_templates(
                filter_func=lambda name: name.endswith(".j2") and not name.startswith(("default/", "index", "scaffold"))
            ):
                environment.get_template(name)
        meanwhile()

    return Page(report, options, draw_figures(plan_figures(report), compile_templates), added)


def added_sections(host: Host, analysis: object) -> list[Added]:
    if not host.adds_sections:
        return []
    from reportgen.figures.theme import themed

    # Plugins draw under our theme, so their figures match the report and treat `$` in a label as text.
    with themed(""):
        return host.sections(analysis, _added)


def _added(section: Section) -> Added:
    from reportgen.figures.theme import export, themed

    figure = None
    if section.figure is not None:
        salt = hashlib.sha256(section.title.encode()).hexdigest()[:8]
        with themed(salt):
            figure = Drawing(export(section.figure, f"s{salt}"), *section.figure.get_size_inches() * 72)
    header: list[str] = []
    rows: list[list[tuple[str, bool]]] = []
    if section.table is not None:
        table = section.table.iloc[:_SECTION_ROWS, :_SECTION_COLUMNS]
        if table.index.dtype.kind != "i" or table.index.name:
            table = table.reset_index(names=table.index.names if any(table.index.names) else "", allow_duplicates=True)
        header = [str(name) for name in table.columns]
        rows = [[_cell(value) for value in row] for row in table.itertuples(index=False)]
    abridged = section.table is not None and (
        len(section.table) > _SECTION_ROWS or section.table.shape[1] > _SECTION_COLUMNS
    )
    return Added(str(section.title), str(section.text), figure, str(section.caption), header, rows, abridged)


def _cell(value: Any) -> tuple[str, bool]:
    if isinstance(value, Real) and not isinstance(value, bool) and abs(value) != float("inf"):
        return formatting.cell(float(value)), True
    return tidy(str(value)), False


def _inline_svg(drawing: Drawing, description: str) -> Markup:
    """The figure with its text alternative, which the PDF's tags take from the title element."""
    opening, rest = drawing.svg.split(">", 1)
    text = escape(Markup(description).striptags() if isinstance(description, Markup) else description)
    opening = re.sub(r' (width|height)="[^"]*"', "", opening)
    return Markup(
        f'{opening} role="img" aria-label="{text}" style="--width: {drawing.width:g}"><title>{text}</title>{rest}'
    )


def _script_hash(script: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()


def _user_css(path: Path | None) -> Markup:
    try:
        css = path.read_text("utf-8-sig") if path else ""
    except (OSError, UnicodeError) as error:
        raise ReportgenError(
            f"--css: {path} cannot be read as UTF-8 text ({getattr(error, 'strerror', error)})."
        ) from error
    return Markup(css.replace("</", "<\\/"))
