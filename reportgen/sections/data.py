"""The table, and how it was prepared."""

from collections.abc import Sequence
from typing import NamedTuple

from reportgen.notes import Note
from reportgen.sections.content import Content
from reportgen.sections.report import Report

# More cautions than this would bury the section.
_MOST_CAUTIONS = 6


class Data(NamedTuple):
    cautions: Sequence[Note]
    further_cautions: int
    has_ranges: bool


def build(report: Report) -> Content:
    cautions = report.account.cautions
    data = Data(
        cautions=cautions[:_MOST_CAUTIONS],
        further_cautions=len(cautions[_MOST_CAUTIONS:]),
        has_ranges=report.result.individuals is not None,
    )
    citations = ["jolliffe", *(key for step in report.settings.steps for key in step.citations)]
    if report.gaps and report.gaps.rank:
        citations.append("josse")
    return Content(data, citations=citations)
