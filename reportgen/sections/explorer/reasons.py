"""Why a row lies where it does: its values that add most to each score. `script/explorer/reasons.js` reads this."""

from typing import Any, NamedTuple

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.result.rows import Individuals
from reportgen.sections.explorer.packing import encoded, packed, packed_codes
from reportgen.sections.report import Report

_VALUES_TOLD = 3
# Less than the rest of even the smallest page.
_MOST_BYTES = 200_000
# More values would not fit in those bytes, even if few of them differed.
_MOST_STORED = 60_000
# Weighing more cells against the components would slow the build.
_MOST_WEIGHED = 5_000_000
# Where there is no room for every row, so many of those that a reader is likeliest to choose.
_FEW_ROWS = 300
# The code of a place that stays empty, since too few values push the row this way.
_NO_VARIABLE = 0


class Reasons(NamedTuple):
    """`data` tells of these `points`, in their order."""

    points: Ints
    data: dict[str, Any]


def reasons_of(report: Report, individuals: Individuals, by_interest: Ints, depth: int) -> Reasons:
    """For all points on `depth` components. Short of room, the later components go, and then the last `by_interest`."""
    kept = min(depth, max(report.kept, 2))
    for tried in dict.fromkeys([depth, kept]):
        if len(by_interest) <= _room(report, tried):
            reasons = _reasons(report, individuals, np.sort(by_interest), tried)
            if len(encoded(reasons.data)) <= _MOST_BYTES:
                return reasons
    return _reasons(report, individuals, np.sort(by_interest[: min(_room(report, kept), _FEW_ROWS)]), kept)


def _reasons(report: Report, individuals: Individuals, points: Ints, depth: int) -> Reasons:
    departures, values = individuals.departures(points), individuals.values(points)
    leaders = np.stack([_leaders(departures * weights) for weights in individuals.scorer(depth).T], axis=1)
    found, each_point = leaders >= 0, np.arange(len(points))[:, None, None]
    told = np.unique(leaders[found])
    # Twice the variable's place among those told, counted from 1, plus 1 if the row is high in it.
    codes = 2 * (np.searchsorted(told, leaders) + 1) + (departures[each_point, leaders] > 0)
    codes = np.where(found, codes, _NO_VARIABLE)
    own = np.where(found, values[each_point, leaders], 0).astype(np.float64)
    # A cell counts on several components, and answers repeat, so each pair of a code and a value is stored once.
    pairs = codes.ravel() * own.size + np.unique(own.ravel().view(np.int64), return_inverse=True)[1]
    _, firsts, slots = np.unique(pairs, return_index=True, return_inverse=True)
    data = {
        "shape": leaders.shape[1:],
        "slots": packed_codes(slots),
        "codes": packed_codes(codes.ravel()[firsts]),
        "values": packed(own.ravel()[firsts]),
        "variables": _variables(report, told),
        "categories": _further_categories(report, points),
    }
    return Reasons(points, data)


def _room(report: Report, depth: int) -> int:
    """For how many rows."""
    return max(1, min(_MOST_STORED // (_VALUES_TOLD * depth), _MOST_WEIGHED // (report.variables * depth)))


def _leaders(parts: Floats) -> Ints:
    """For each row, the variables whose `parts` of its score push it furthest its own way, then −1 for any lacking."""
    pushes = parts * np.sign(parts.sum(axis=1, keepdims=True))
    each_row, leaders = np.arange(len(parts)), []
    for _ in range(_VALUES_TOLD):
        best = pushes.argmax(axis=1)
        leaders.append(np.where(pushes[each_row, best] > 0, best, -1))
        pushes[each_row, best] = 0
    return np.column_stack(leaders)


def _variables(report: Report, told: Ints) -> list[tuple[str, str, float]]:
    """Each one's name, the form in which its values are told, and its average."""
    variables = report.result.variables()
    steps = report.settings.steps
    ways = {name: way for step in steps for way in ("changes", "returns") for name in step.facts.get(way, ())}
    described = []
    for index in told.tolist():
        name = variables.names[index]
        form = ways.get(name, "number" if variables.sources[index].form == "number" else "answer")
        described.append((name, form, float(f"{variables.mean[index]:.7g}")))
    return described


def _further_categories(report: Report, points: Ints) -> list[dict[str, Any]]:
    """Those that the menu of colours has no room for. A code past the levels is a gap."""
    in_menu = {group.slot for group in report.plotted.groups}
    further = []
    for group in (group for group in report.groups if group.slot not in in_menu):
        places = {level.code: place for place, level in enumerate(group.levels)}
        own = [places.get(code, len(places)) for code in report.result.points().codes[points, group.slot].tolist()]
        levels = [level.name for level in group.levels]
        further.append({"name": group.name, "levels": levels, "codes": packed_codes(np.array(own))})
    return further
