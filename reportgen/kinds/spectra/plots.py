"""Curves over the axis of spectra."""

from typing import Any

import numpy as np

from reportgen.arrays import Floats
from reportgen.figures import palette
from reportgen.figures.specs import Curves, Label, Series, Span
from reportgen.kinds.spectra.bands import SpectralAxis
from reportgen.sections.report import Report
from reportgen.sections.shared.interpretation import Interpretation
from reportgen.sections.shared.leads import Lead

_MOST_LABELLED = 6
# Infrared and NMR spectra are drawn from high to low, whichever way they were saved.
_DESCENDING_UNITS = ("per_cm", "chemical_shift")


def over_the_axis(report: Report, lines: Floats, name: str, series: list[Series], **more: Any) -> Curves:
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
    return over_the_axis(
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
