"""The spectra, as measured and as fitted."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from reportgen.figures import palette
from reportgen.figures.specs import Curves, Series, Spec
from reportgen.kinds.spectra.bands import band_text
from reportgen.kinds.spectra.plots import over_the_axis
from reportgen.sections.content import Content
from reportgen.sections.contents import on_first_page
from reportgen.sections.plots.colouring import colouring_of
from reportgen.sections.plots.score_map import along_the_first
from reportgen.sections.report import Report

# More lines than this only thicken the bundle.
_MOST_DRAWN = 80
# In an anonymous report, the ribbon reaches this many standard deviations from the mean.
_RIBBON = 2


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
    if individuals is None:
        mean, sd = report.result.variables().mean, report.result.variables().sd
        lines = np.array([mean, mean - _RIBBON * sd, mean + _RIBBON * sd])
        curves = over_the_axis(report, lines, words["measured"], [Series("", palette.POSITIVE, "o")])
        average = replace(curves, lines=curves.lines[:1], ribbon=(curves.lines[1], curves.lines[2]))
        return Content(Spectra(extent, 0, ""), {"spectra": average})

    rows = along_the_first(report.plotted, _MOST_DRAWN)
    colouring = colouring_of(report, (0, 1))
    stages = {"spectra": (individuals.values(rows), words["measured"])}
    if report.settings.rescaled:
        stages["treated_spectra"] = (individuals.transformed(rows), words["treated"])
    if length != "full" and on_first_page(report, Curves):
        del stages["spectra"]
    if not (stages or report.own or report.contents.insists_on("spectra")):
        return None
    figures: dict[str, Spec] = {
        key: over_the_axis(
            report, lines, name, colouring.series, members=colouring.members[rows], legend_title=colouring.title
        )
        for key, (lines, name) in stages.items()
    }
    return Content(Spectra(extent, len(rows), colouring.title), figures)
