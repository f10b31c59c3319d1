"""A mixed table: its levels on the map, and each column's part in the components."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reportgen.figures import palette
from reportgen.figures.specs import Label, Map, Series
from reportgen.kinds.mixed.mixture import Contribution, LevelPlace
from reportgen.sections.content import Content
from reportgen.sections.plots.score_map import axis_name
from reportgen.sections.report import Report
from reportgen.sections.shared.variables import MOST_SUMMARISED, strongest_in_turn

# As many labels as a map has room for, over enough rows to show the cloud.
_MOST_LEVELS, _MOST_ROWS = 36, 600
# A shorter report has a lower map, with fewer.
_MOST_IN_SHORT, _TALLEST, _TALLEST_IN_SHORT = 20, 280, 215
# The average of fewer rows than this is mostly chance.
_RARE = 5


class Levels(NamedTuple):
    """`rare` are the levels of very few rows that still hold more than their share of a kept component."""

    components: Sequence[str]
    contributions: Sequence[Contribution]
    columns: int
    mapped: int
    rare: Sequence[str]


def build(report: Report) -> Content | None:
    length, mixture, depth = report.contents.length_of("levels"), report.own, report.components.tabulated
    rare = [_name(report, level) for level in mixture.levels if _is_rare_and_heavy(report, level)]
    # Of yes/no columns alone, the map of answers would repeat the biplot.
    has_map = report.contents.insists_on("levels") or (length == "standard" and bool(mixture.categories))
    if not (has_map or rare):
        return None
    citations = ["pages"] if report.settings.scale == "standard" else []
    parts = np.array([each.parts[:depth] for each in mixture.contributions])
    # The contributions say again, by column, what the loadings say.
    shown = [mixture.contributions[row] for row in strongest_in_turn(parts, MOST_SUMMARISED) if length == "full"]
    mapped = _mapped(mixture.levels) if has_map and report.kept and report.components.offered > 1 else []
    mapped, tallest = (mapped, _TALLEST) if length == "full" else (mapped[:_MOST_IN_SHORT], _TALLEST_IN_SHORT)
    facts = Levels(report.components.names(depth), shown, len(parts), len(mapped), rare)
    return Content(facts, {"levels": _map(report, mapped, tallest)} if mapped else {}, citations)


def _name(report: Report, level: LevelPlace) -> str:
    return report.words("figures")("level", level.column, level.level) if level.level else level.column


def _is_rare_and_heavy(report: Report, level: LevelPlace) -> bool:
    rows = round(min(level.share, 1 - level.share) * report.rows)
    shares = level.correlations[: report.kept] ** 2 / (report.components.shares[: report.kept] * report.spectrum.total)
    return rows < _RARE and bool(np.any(shares > 2 / len(report.own.contributions)))


def _mapped(levels: Sequence[LevelPlace]) -> list[LevelPlace]:
    """Those that the plane shows best, first."""
    return sorted(levels, key=lambda level: -float(np.sum(level.correlations[:2] ** 2)))[:_MOST_LEVELS]


def _map(report: Report, levels: Sequence[LevelPlace], tallest: int) -> Map:
    words, plotted = report.words("figures"), report.plotted
    rows = plotted.scores[plotted.sampled, :2]
    rows = rows[:: len(rows) // _MOST_ROWS + 1]
    looks = {
        False: Series(words["answered_yes"], palette.POSITIVE, "s"),
        True: Series(words["category_level"], palette.NEGATIVE, "D"),
    }
    series = [Series(words("all_rows", report.row_noun[1]), palette.RULE, "o")]
    series += [look for is_level, look in looks.items() if any(bool(each.level) == is_level for each in levels)]
    return Map(
        points=np.vstack([rows, *(each.means[:2] for each in levels)]),
        members=np.array([0] * len(rows) + [series.index(looks[bool(each.level)]) for each in levels]),
        series=series,
        axis_names=(axis_name(report, 0), axis_name(report, 1)),
        labels=[Label(_name(report, each), each.means[:2], needed=True) for each in levels],
        tallest=tallest,
        legend_title=report.words("figures")["markers"],
    )
