"""The spectra themselves, as the first page and their own section draw them."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.figures import palette
from reportgen.figures.specs import Curves, Series
from reportgen.kinds.spectra.plots import over_the_axis
from reportgen.sections.plots.colouring import colouring_of
from reportgen.sections.plots.score_map import along_the_first
from reportgen.sections.report import Report

# More lines than this only thicken the bundle.
_MOST_DRAWN = 80
# In an anonymous report, the ribbon reaches this many standard deviations from the mean.
_RIBBON = 2


def picture(report: Report) -> Curves:
    return replace(measured_spectra(report), width=420, height=200)


def measured_spectra(report: Report) -> Curves:
    """An anonymous report has only their mean, in a ribbon."""
    name = report.words("figures")["measured"]
    if individuals := report.result.individuals:
        return some_spectra(report, individuals.values, name)
    mean, sd = report.result.variables().mean, report.result.variables().sd
    lines = np.array([mean, mean - _RIBBON * sd, mean + _RIBBON * sd])
    curves = over_the_axis(report, lines, name, [Series("", palette.POSITIVE, "o")])
    return replace(curves, lines=curves.lines[:1], ribbon=(curves.lines[1], curves.lines[2]))


def some_spectra(report: Report, values_of: Callable[[Ints], Floats], name: str) -> Curves:
    rows, colouring = along_the_first(report.plotted, _MOST_DRAWN), colouring_of(report, (0, 1))
    return over_the_axis(
        report, values_of(rows), name, colouring.series, members=colouring.members[rows], legend_title=colouring.title
    )
