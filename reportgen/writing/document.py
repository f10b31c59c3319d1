"""A report on its way to a file. The rendered HTML is the model from which the PDF and the Word file are converted."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from markupsafe import Markup

from reportgen.figures.specs import Drawing, Spec
from reportgen.languages.speech import speaking
from reportgen.sections import sections_of
from reportgen.sections.content import Content
from reportgen.sections.report import Report
from reportgen.wording.templating import environment, explained
from reportgen.writing.first_page import first_page
from reportgen.writing.markup import inline_svg, script_hash, user_css
from reportgen.writing.pages import Page

_SHARED_TEMPLATES = (
    "report.html.j2",
    "styles.html.j2",
    "parts.j2",
    "prose.j2",
    "findings.j2",
    "statements.j2",
    "references.j2",
    "notes/columns.j2",
)


class Rendered(NamedTuple):
    id: str
    heading: str
    body: Markup


class Document(Page):
    """`original` is the report in English, which is what the JSON result stores."""

    def __init__(self, report: Report, css: Path | None, original: Report) -> None:
        super().__init__(css, report.templates, report.settings.page_size, report.speech)
        self.report, self.original = report, original

    @cached_property
    def sections(self) -> dict[str, Content]:
        with speaking(self.speech):
            return sections_of(self.report)

    @property
    def warnings(self) -> list[str]:
        settings, own = self.report.settings, dict(self.report.provenance.options.get("note", ()))
        # Whoever skips a section that a plugin annotates has lost nothing that they wanted.
        wanted = [name for name, _ in settings.notes if name in own or name not in settings.skipped]
        lost = dict.fromkeys(name for name in wanted if name not in self.sections)
        return [f"--note {name}: this report has no such section, so the note is not shown." for name in lost]

    @cached_property
    def _specs(self) -> dict[str, Spec]:
        return {name: spec for content in self.sections.values() for name, spec in content.figures.items()}

    def _in_english(self) -> "Document":
        english = Document(self.original, self._css, self.original)
        # The explorer has no table, and its data take long to make.
        english.sections = english._sections_for(paged=True)
        return english

    def _sections_for(self, paged: bool) -> dict[str, Content]:
        return {name: content for name, content in self.sections.items() if content.on_paper or not paged}

    def _page(self, paged: bool, figures: Mapping[str, Drawing]) -> str:
        context = {
            "report": self.report,
            "paged": paged,
            "figures": figures,
            "shown": self._sections_for(paged).keys(),
            "citations": sorted({key for content in self.sections.values() for key in content.citations}),
            "inline_svg": inline_svg,
            "english_tables": self.english_tables,
        }
        context["row"], context["rows"] = self.report.row_noun
        context["variable"], context["variables"] = self.report.variable_noun
        with explained(self.report.templates):
            context["part"] = self._module("parts.j2", context)
            context["say"] = self._module("prose.j2", context)
            sections = list(self._rendered(context))
            findings = sections.pop(0) if "findings" in self.sections else None
            context |= {"first_page": first_page, "script_hash": script_hash, "user_css": user_css(self._css)}
            page = self._module("report.html.j2", {**context, "findings": findings, "sections": sections})
        return str(page).lstrip()

    def _rendered(self, context: Mapping[str, Any]) -> Iterator[Rendered]:
        # On paper a crowded first page drops its picture, which is known only once it is rendered.
        opens_on_picture = False
        for name, content in self._sections_for(context["paged"]).items():
            numbered = {f"{name}-{number}": facts for number, facts in enumerate(content.repeats, start=1)}
            notes = [text for key, text in self.report.settings.notes if key == name]
            for section_id, facts in (numbered or {name: content.facts}).items():
                template = f"sections/{name}.html.j2"
                own_context = {**context, "facts": facts, "length": self.report.contents.length_of(name)}
                own_context["opens_on_picture"] = opens_on_picture
                section = self._module(template, own_context)
                opens_on_picture |= name == "findings" and "<svg" in str(section)
                # A user's template that replaces ours need not have a heading.
                headed = section if hasattr(section, "heading") else self._module(f"default/{template}", own_context)
                yield Rendered(section_id, headed.heading, context["part"].notes(notes) + Markup(section))
                notes = []

    def _module(self, template: str, context: Mapping[str, Any]) -> Any:
        return environment(self.report.templates).get_template(template).make_module(dict(context))

    def _template_names(self, paged: bool) -> list[str]:
        return [*_SHARED_TEMPLATES, *(f"sections/{name}.html.j2" for name in self._sections_for(paged))]
