"""A component of counts, read by the features that weigh most in it and by the samples' traits."""

from typing import NamedTuple

from reportgen.sections.report import Report
from reportgen.sections.shared.interpretation import Interpretation
from reportgen.sections.shared.leads import Leads
from reportgen.sections.shared.separations import Separation, separation


class LeadingFeatures(NamedTuple):
    """`leads` and `separations` have an entry for each of the theme's components."""

    theme: Interpretation
    leads: list[Leads]
    separations: list[Separation | None]


def read(report: Report, theme: Interpretation) -> LeadingFeatures | None:
    if theme.shape == "average":
        return None
    indices = [each.index for each in theme.components]
    separations = [separation(report.result, report.groups, [index]) for index in indices]
    return LeadingFeatures(theme, [report.leads(index) for index in indices], separations)
