"""The report of `project`, as a page like any other."""

from collections.abc import Mapping
from dataclasses import replace

from reportgen.figures.specs import Drawing, Spec
from reportgen.languages.language import language_named
from reportgen.languages.speech import speaking, speech_in
from reportgen.options import Options
from reportgen.resources import VERSION
from reportgen.result.placement import Placement
from reportgen.sections import placed
from reportgen.wording.templating import environment, explained
from reportgen.wording.words import Words
from reportgen.writing.markup import inline_svg, script_hash, user_css
from reportgen.writing.pages import Page


class PlacedPage(Page):
    def __init__(self, placement: Placement, options: Options) -> None:
        speech = speech_in(
            language_named(options.language), placement.earlier.row_noun, placement.earlier.variable_noun
        )
        super().__init__(options.css, options.templates, options.page_size, speech)
        self._placement, self._options = placement, options
        with speaking(speech):
            self._content = placed.build(placement, Words("words/figures", options.templates))

    @property
    def _specs(self) -> Mapping[str, Spec]:
        return self._content.figures

    def _in_english(self) -> "PlacedPage":
        return PlacedPage(self._placement, replace(self._options, language="en"))

    def _page(self, paged: bool, figures: Mapping[str, Drawing]) -> str:
        templates = environment(self._templates)
        context = {
            "placement": self._placement,
            "options": self._options,
            "facts": self._content.facts,
            "figures": figures,
            "paged": paged,
            "version": VERSION,
            "inline_svg": inline_svg,
            "english_tables": self.english_tables,
            "script_hash": script_hash,
            "user_css": user_css(self._css),
        }
        context["row"], context["rows"] = self.speech.rows
        context["variable"], context["variables"] = self.speech.variables
        with explained(self._templates):
            context["part"] = templates.get_template("parts.j2").make_module(context)
            return templates.get_template("placed.html.j2").render(context).lstrip()
