"""Level, slope and curvature, where the series lie along an axis."""

from reportgen.sections.report import Report
from reportgen.sections.shared.curves import Axis, Curve, axis_of, curve_of
from reportgen.sections.shared.interpretation import Interpretation


def axis(report: Report) -> Axis | None:
    return axis_of(report.result)


def read(report: Report, theme: Interpretation) -> Curve | None:
    if report.own is None or not theme.has_direction:
        return None
    *larger, own = (curve_of(report.result, report.own, index) for index in range(theme.components[0].index + 1))
    # Only the largest component of a shape is "the" slope.
    return None if own is None or any(each and each.shape == own.shape for each in larger) else own
