"""The table, and how it was prepared."""

from collections.abc import Sequence
from typing import NamedTuple

from reportgen.notes import Note
from reportgen.sections.content import Content
from reportgen.sections.report import Report
from reportgen.sections.shared.variables import MOST_SUMMARISED, Variable

# More cautions than this would bury the section.
_MOST_CAUTIONS, _MOST_CAUTIONS_ALONE = 6, 12
# The table of so many takes a quarter of a page.
_FEW_VARIABLES = 10


class Data(NamedTuple):
    """Variables that are not `tabulated` still have their descriptions in a `glossary`."""

    cautions: Sequence[Note]
    further_cautions: int
    has_ranges: bool
    tabulated: bool
    glossary: Sequence[Variable]


def build(report: Report) -> Content:
    length, listable = report.contents.length_of("data"), not report.kind.many_variables
    # A brief report has no appendix to take the rest.
    most = _MOST_CAUTIONS_ALONE if report.length == "brief" else _MOST_CAUTIONS
    cautions = report.account.cautions
    tabulated = listable and (length == "full" or (length == "standard" and report.variables <= _FEW_VARIABLES))
    has_glossary = listable and length == "standard" and not tabulated and report.variables <= MOST_SUMMARISED
    data = Data(
        cautions=cautions[:most],
        further_cautions=len(cautions[most:]),
        has_ranges=report.result.individuals is not None,
        tabulated=tabulated,
        glossary=[each for each in report.summaries if each.description] if has_glossary else [],
    )
    citations = [key for step in report.settings.steps for key in step.citations]
    return Content(data, citations=citations)
