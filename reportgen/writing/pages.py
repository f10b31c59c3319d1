"""A page with figures, which are drawn once for all formats, in the page's own colours."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import IO

from reportgen.figures import scheme
from reportgen.figures.painter import draw_figures
from reportgen.figures.specs import PHONE_WIDTH, Drawing, Map, Narrowable, Spec
from reportgen.languages.language import ENGLISH
from reportgen.languages.speech import Speech, speaking
from reportgen.options import PageSize
from reportgen.wording.templating import environment, explained
from reportgen.writing.ownership import sealed

_BLANK = Drawing("<svg></svg>", 1, 1)
# In points. For a journal's single column, a figure is drawn in its narrow form and scaled.
_LEAST_WIDE_FORM = 300
# A map that shares no page with text may be this tall for its width.
_TALLEST_MAP = 0.7


class Page(ABC):
    def __init__(self, css: Path | None, templates: Path | None, page_size: PageSize, speech: Speech) -> None:
        self.speech = speech
        self._css, self._templates, self.page_size = css, templates, page_size
        self._drawings: dict[str, Drawing] = {}

    @property
    @abstractmethod
    def _specs(self) -> Mapping[str, Spec]:
        """The figures, by the names that the templates know them by."""

    @abstractmethod
    def _page(self, paged: bool, figures: Mapping[str, Drawing]) -> str: ...

    @abstractmethod
    def _in_english(self) -> "Page": ...

    def english_tables(self) -> list[str]:
        """What a page in another language downloads as CSV, so that a program can read any report's alike."""
        if self.speech.language is ENGLISH:
            return []
        english = self._in_english()
        with speaking(english.speech):
            page = english._page(False, dict.fromkeys(english._specs, _BLANK))
        return re.findall(r"(?s)<table>.*?</table>", page)

    @property
    def warnings(self) -> list[str]:
        """What the author asked for and will not find."""
        return []

    def _template_names(self, paged: bool) -> list[str]:
        """The templates to compile while the figures are drawn."""
        return []

    def html(self, paged: bool) -> str:
        """The page, for the screen or for paper."""
        with speaking(self.speech), scheme.using(self._scheme):
            return self._page(paged, self._drawn(paged))

    def html_with_figures_at(self, width: float) -> str:
        """The page for paper, with each figure drawn to stand alone at this width in points."""
        with speaking(self.speech), scheme.using(self._scheme):
            specs = {name: _standing_alone(spec, width) for name, spec in self._specs.items()}
            return self._page(True, draw_figures(specs, lambda: None))

    @cached_property
    def _scheme(self) -> scheme.Scheme:
        """The user's colours may be set anywhere in their files, so the page is first made without its figures."""
        if self._css is None and self._templates is None:
            return scheme.OURS
        from reportgen.writing.branding import scheme_of

        return scheme_of(self._page(True, dict.fromkeys(self._specs, _BLANK)))

    def _drawn(self, paged: bool) -> Mapping[str, Drawing]:
        def compile_templates() -> None:
            with explained(self._templates):
                for name in self._template_names(paged):
                    environment(self._templates).get_template(name)

        specs = dict(self._specs)
        if not paged:
            specs |= {f"{name}-phone": narrow for name, spec in self._specs.items() if (narrow := spec.for_phone())}
        if wanted := {name: spec for name, spec in specs.items() if name not in self._drawings}:
            self._drawings |= draw_figures(wanted, compile_templates)
        return {name: replace(self._drawings[name], phone=self._drawings.get(f"{name}-phone")) for name in self._specs}


def _standing_alone(spec: Spec, width: float) -> Spec:
    if isinstance(spec, Map):
        spec = replace(spec, legend=True, tallest=max(spec.tallest, _TALLEST_MAP * width))
    if isinstance(spec, Narrowable):
        spec = replace(spec, width=PHONE_WIDTH if width < _LEAST_WIDE_FORM else width)
    return spec


def write_html(page: Page, file: IO[bytes]) -> list[str]:
    file.write(sealed(page.html(paged=False)).encode())
    return []
