"""The sheets of a rotation, a survey, a mixed table and a ranking."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from reportgen.claims.report import Report
from reportgen.claims.scales import items_of
from reportgen.result.rows import Individuals
from reportgen.writing.sheet import Sheet, label_heading, matrix_sheet


def rotation_sheets(report: Report) -> Iterator[Sheet]:
    rotated, keys = report.result.rotated, report.result.variables().keys
    if rotated is None or report.rotation is None:
        return
    names = report.components.names(report.kept)
    yield matrix_sheet("rotated", keys, names, report.components.correlations[:, : report.kept])
    headings = [*names, report.words("workbook")["communality"]]
    yield matrix_sheet("pattern", keys, headings, np.column_stack([rotated.pattern, rotated.communalities]))
    rows = [
        [
            each.name,
            "firm" if verdict.grade == "firm" else "tentative",
            each.share,
            each.congruence,
            *rotated.between[each.index].tolist(),
        ]
        for each, verdict in zip(report.rotation.components, report.verdicts, strict=True)
    ]
    yield Sheet("rotated_components", rows, names)


def scale_sheets(report: Report) -> Iterator[Sheet]:
    if not report.scales:
        return
    rows: list[list[Any]] = []
    for scale in report.scales:
        found = scale.reliability
        figures = [found.alpha, *found.interval, found.mean_r] if found else []
        rows.append([scale.name, len(scale.items), len(scale.reversed), *figures])
    yield Sheet("scales", rows)
    items = []
    for each in items_of(report.result, report.scales):
        figures = [each.loading, each.communality, each.with_rest, each.without]
        items.append([each.key, each.scale, each.reversed, *(None if np.isnan(x) else x for x in figures), each.kmo])
    yield Sheet("items", items)


def mixture_sheets(report: Report, depth: int) -> Iterator[Sheet]:
    if report.settings.kind != "mixed":
        return
    mixture, names = report.mixture, report.components.names(depth)
    yield Sheet("by_column", [[each.column, *each.parts[:depth].tolist()] for each in mixture.contributions], names)
    levels = [[each.column, each.level or True, each.share, *each.means[:depth].tolist()] for each in mixture.levels]
    yield Sheet("levels", levels, [report.words("workbook")("mean", name) for name in names])


def ranking_sheets(report: Report) -> Iterator[Sheet]:
    result, words = report.result, report.words("workbook")
    if result.ranking is None:
        return
    if individuals := result.individuals:
        yield Sheet("ranking", _ranked_rows(individuals), [label_heading(individuals, words), *words["ranks"]])
    if (profiles := result.ranking().profiles) is not None:
        yield matrix_sheet("fifths", result.variables().keys, (), profiles.T)


def _ranked_rows(individuals: Individuals) -> Iterator[Sequence[Any]]:
    for chunk in individuals.ranked():
        columns = (chunk.index, chunk.ranks, chunk.fifths, chunk.best, chunk.worst)
        yield from zip(chunk.labels, *(column.tolist() for column in columns), strict=True)
