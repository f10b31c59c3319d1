"""A page with figures, which are drawn once for all formats, in the page's own colours."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import IO

from reportgen.figures import scheme
from reportgen.figures.painter import draw_figures
from reportgen.figures.specs import Drawing, Spec
from reportgen.options import PageSize
from reportgen.wording.templating import environment, explained
from reportgen.writing.ownership import sealed

_BLANK = Drawing("<svg></svg>", 1, 1)


class Page(ABC):
    def __init__(self, css: Path | None, templates: Path | None, page_size: PageSize) -> None:
        self._css, self._templates, self.page_size = css, templates, page_size
        self._drawings: dict[str, Drawing] = {}

    @property
    @abstractmethod
    def _specs(self) -> Mapping[str, Spec]:
        """The figures, by the names that the templates know them by."""

    @abstractmethod
    def _page(self, paged: bool, figures: Mapping[str, Drawing]) -> str: ...

    @property
    def warnings(self) -> list[str]:
        """What the author asked for and will not find."""
        return []

    def _template_names(self, paged: bool) -> list[str]:
        """The templates to compile while the figures are drawn."""
        return []

    def html(self, paged: bool) -> str:
        """The page, for the screen or for paper."""
        with scheme.using(self._scheme):
            return self._page(paged, self._drawn(paged))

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


def write_html(page: Page, file: IO[bytes]) -> list[str]:
    file.write(sealed(page.html(paged=False)).encode())
    return []
