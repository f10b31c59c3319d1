"""The spectra, as measured and as fitted."""

from typing import NamedTuple

from reportgen.figures.specs import Curves, Spec
from reportgen.kinds.spectra.bands import band_text
from reportgen.kinds.spectra.plots import measured_spectra, some_spectra
from reportgen.sections.content import Content
from reportgen.sections.contents import on_first_page
from reportgen.sections.report import Report


class Spectra(NamedTuple):
    """`drawn` is 0 where only the mean is."""

    extent: str
    drawn: int
    coloured_by: str


def build(report: Report) -> Content | None:
    length = report.contents.length_of("spectra")
    if length == "brief":
        return Content() if report.own else None
    axis, individuals, words = report.result.of_kind(), report.result.individuals, report.words("figures")
    extent = band_text(axis, 0, len(axis.positions) - 1, words)
    measured = measured_spectra(report)
    if individuals is None:
        return Content(Spectra(extent, 0, ""), {"spectra": measured})
    figures: dict[str, Spec] = {} if length != "full" and on_first_page(report, Curves) else {"spectra": measured}
    if report.settings.rescaled:
        figures["treated_spectra"] = some_spectra(report, individuals.transformed, words["treated"])
    if not (figures or report.own or report.contents.insists_on("spectra")):
        return None
    return Content(Spectra(extent, len(measured.lines), measured.legend_title), figures)
