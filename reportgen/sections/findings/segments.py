"""What --clusters asks: how large each cluster is, what marks it, and how other columns differ between them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from reportgen.arrays import Floats
from reportgen.result.rows import NO_LEVEL
from reportgen.sections.shared.groups import Group
from reportgen.sections.shared.leads import leads_of

if TYPE_CHECKING:
    from reportgen.sections.report import Report

# What half a page has room for.
_MOST_SEGMENTS, _MOST_OUTCOMES = 8, 2
_MARKS_IN_ALL, _MOST_MARKS = 10, 3
# In standard deviations. A smaller departure from the average would not be noticed among the cluster's own rows.
_LEAST_DEPARTURE = 0.3
# Variables that correlate this closely say one thing. So many are looked through for different ones.
_THE_SAME, _MOST_TRIED = 0.98, 20


class Mark(NamedTuple):
    """A cluster's `mean` and the `overall` one: of a variable, or the share of its rows that have a level."""

    name: str
    mean: float
    overall: float
    is_share: bool

    @property
    def scale(self) -> float:
        """What to round both by, so that their difference keeps two digits."""
        return min(max(abs(self.mean), abs(self.overall)), 10 * abs(self.mean - self.overall))


class Segment(NamedTuple):
    number: int
    size: int
    above: Sequence[Mark]
    below: Sequence[Mark]


class Outcome(NamedTuple):
    """A column by segment. A category is told by one `level` or, if it has none, by each segment's commonest."""

    name: str
    level: str | None
    marks: Sequence[Mark]


class Segments(NamedTuple):
    """`untold` counts the smaller ones that have no room. `sampled` says that the averages are not of all rows."""

    segments: Sequence[Segment]
    outcomes: Sequence[Outcome]
    untold: int
    sampled: bool


def segments_of(report: Report) -> Segments | None:
    if (found := report.result.clustering()) is None:
        return None
    levels, stability = found.category.levels, report.result.stability()
    told = sorted(sorted(range(len(levels)), key=lambda place: -levels[place].size)[:_MOST_SEGMENTS])
    most = min(_MARKS_IN_ALL // max(len(told), 1), _MOST_MARKS)
    segments = [
        Segment(
            levels[place].code + 1,
            levels[place].size,
            above=_marks(report, found.profiles[place], 1)[:most],
            below=_marks(report, found.profiles[place], -1)[:most],
        )
        for place in told
    ]
    codes = report.result.points().codes[:, found.category.slot]
    members = np.array([codes == levels[place].code for place in told], bool).reshape(len(told), len(codes))
    held = min(int(report.plotted.sampled.sum()), stability.held_rows if stability else report.rows)
    return Segments(segments, _outcomes(report, members), len(levels) - len(told), held < report.rows)


def _marks(report: Report, profile: Floats, sign: int) -> list[Mark]:
    result, variables = report.result, report.result.variables()
    departure = sign * (profile - variables.mean) / np.where(variables.sd > 0, variables.sd, np.inf)
    if report.kind.bands:
        bands = leads_of(result, sign * (profile - variables.mean), report.words("figures")).high
        names = {band.index: band.name for band in bands}
    else:
        largest = np.argsort(-departure.round(9), kind="stable")[:_MOST_TRIED]
        repeats = np.tril(result.correlation(largest) >= _THE_SAME, -1).any(axis=1)
        names = {index: variables.names[index] for index in largest[~repeats].tolist()}
    return [
        Mark(name, float(profile[index]), float(variables.mean[index]), variables.sources[index].form != "number")
        for index, name in names.items()
        if departure[index] >= _LEAST_DEPARTURE
    ]


def _outcomes(report: Report, members: np.ndarray) -> list[Outcome]:
    """The columns that the user named or, failing those, any others that were not fitted."""
    result, extras = report.result, report.plotted.extras
    # An anonymous result lacks the rows' weights, without which the shares would be wrong.
    if result.individuals is None and report.settings.weight:
        return []
    weights = report.plotted.sampled * (result.individuals.details().weights if result.individuals else 1.0)
    # The last line is for all rows.
    masses = np.vstack([members, np.ones(len(weights))]) * weights
    asked = {each.slot for each in result.categories() if each.asked}
    groups = [each for each in report.groups if each.slot in asked]
    others = [] if groups else [each for each in report.groups if not each.fitted and each.beats_chance.any()]
    outcomes = [_by_category(report, group, masses) for group in groups[:_MOST_OUTCOMES]]
    for extra in extras[:_MOST_OUTCOMES]:
        *means, overall = _means(extra.values, masses).tolist()
        outcomes.append(Outcome(extra.name, None, [Mark("", mean, overall, False) for mean in [*means, overall]]))
    return [*outcomes, *(_by_category(report, group, masses) for group in others[:1])][:_MOST_OUTCOMES]


def _by_category(report: Report, group: Group, masses: Floats) -> Outcome:
    codes = report.result.points().codes[:, group.slot]
    # Rows of a withheld level look like gaps, yet count.
    unknown = (codes == NO_LEVEL) & (not group.withheld)
    shares = np.array([_means(np.where(unknown, np.nan, codes == each.code), masses) for each in group.levels])
    names = [level.name for level in group.levels]
    # Of two levels, the later is "yes", "true" or 1 if either is.
    is_pair = len(names) == 2 and not group.withheld
    chosen = np.ones(len(masses), int) if is_pair else np.nan_to_num(shares).argmax(axis=0)
    marks = [Mark(names[level], shares[level, line], shares[level, -1], True) for line, level in enumerate(chosen)]
    return Outcome(group.name, names[1] if is_pair else None, marks)


def _means(values: Floats, masses: Floats) -> Floats:
    known = masses @ ~np.isnan(values)
    return np.asarray(masses @ np.nan_to_num(values) / np.where(known > 0, known, np.nan))
