"""The figures of spectra: the spectra themselves and the weights, as curves over their axis."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.figures import palette
from reportgen.figures.specs import Curves, Label, Series, Span
from reportgen.kinds.spectra.bands import SpectralAxis
from reportgen.sections.plots.colouring import colouring_of
from reportgen.sections.plots.score_map import along_the_first
from reportgen.sections.report import Report
from reportgen.sections.shared.interpretation import Interpretation
from reportgen.sections.shared.leads import Lead

# More lines than this only thicken the bundle.
_MOST_DRAWN = 80
# In an anonymous report, the ribbon reaches this many standard deviations from the mean.
_RIBBON = 2
_MOST_LABELLED = 6
# Infrared and NMR spectra are drawn from high to low, whichever way they were saved.
_DESCENDING_UNITS = ("per_cm", "chemical_shift")


def picture(report: Report) -> Curves:
    return replace(measured_spectra(report), width=420, height=200)


def measured_spectra(report: Report) -> Curves:
    """An anonymous report has only their mean, in a ribbon."""
    name = report.words("figures")["measured"]
    if individuals := report.result.individuals:
        return some_spectra(report, individuals.values, name)
    mean, sd = report.result.variables().mean, report.result.variables().sd
    lines = np.array([mean, mean - _RIBBON * sd, mean + _RIBBON * sd])
    curves = _over_the_axis(report, lines, name, [Series("", palette.POSITIVE, "o")])
    return replace(curves, lines=curves.lines[:1], ribbon=(curves.lines[1], curves.lines[2]))


def some_spectra(report: Report, values_of: Callable[[Ints], Floats], name: str) -> Curves:
    rows, colouring = along_the_first(report.plotted, _MOST_DRAWN), colouring_of(report, (0, 1))
    return _over_the_axis(
        report, values_of(rows), name, colouring.series, members=colouring.members[rows], legend_title=colouring.title
    )


def _over_the_axis(report: Report, lines: Floats, name: str, series: list[Series], **more: Any) -> Curves:
    """`lines` has a column for each variable. They break where the axis was cut."""
    axis = report.result.of_kind()
    return Curves(
        x=np.insert(axis.positions, axis.resumes, axis.positions[axis.resumes - 1]),
        lines=np.insert(lines[:, axis.slots], axis.resumes, np.nan, axis=1),
        series=series,
        axis_names=(report.words("figures")("spectral_axis", axis.unit), name),
        descending=axis.unit in _DESCENDING_UNITS or (axis.unit is None and axis.descending),
        **more,
    )


def weight_figures(report: Report) -> dict[str, Curves]:
    read = [theme for theme in report.evidenced if report.reading(theme)]
    return {f"weights-{each.components[0].index}": _weight_curves(report, each) for each in read}


def _weight_curves(report: Report, theme: Interpretation) -> Curves:
    """The bands of a single component are shaded and named."""
    indices = [each.index for each in theme.components]
    axis, several = report.result.of_kind(), len(indices) > 1
    series = [
        Series(each.name if several else "", color, "o")
        for each, color in zip(theme.components, palette.GROUPS if several else [palette.INK], strict=False)
    ]
    places = dict(zip(axis.slots.tolist(), axis.positions, strict=True))
    leads = [] if several else report.leads(indices[0]).all
    return _over_the_axis(
        report,
        report.components.weights[:, indices].T,
        report.words("figures")["weight"],
        series,
        spans=[_span(axis, lead) for lead in leads],
        labels=[Label(each.name, np.array([places[each.index], each.weight])) for each in leads[:_MOST_LABELLED]],
        zero=True,
        height=150,
    )


def _span(axis: SpectralAxis, lead: Lead) -> Span:
    assert lead.band is not None
    half_step = np.median(np.diff(axis.positions)) / 2
    low, high = np.clip(axis.positions[list(lead.band)] + [-half_step, half_step], *axis.positions[[0, -1]])
    return Span(low, high, palette.POSITIVE if lead.weight > 0 else palette.NEGATIVE)
