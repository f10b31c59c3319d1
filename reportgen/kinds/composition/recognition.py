"""Parts of a whole: rows with a constant sum."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from reportgen.arrays import Floats, Ints
from reportgen.host.kind import Evidence
from reportgen.kinds import feature_names
from reportgen.options import Options
from reportgen.preparing.examining import Examined

# Two parts are one ratio, and a few rows may add up alike by luck.
_LEAST_PARTS, _LEAST_ROWS = 3, 5
# Any columns can be mixed to a constant unless the rows outnumber them. Each further row is a check on luck.
_SPARE_ROWS = 10
# Fractions, percent, per mille, basis points, parts per million; and the hours and minutes of a day or a week.
_USUAL_TOTALS = np.array([1, 100, 1000, 10_000, 1_000_000, 24, 168, 1440])
# A published table has a few slips, and a chemical analysis misses 100% by a little.
_MOST_ROWS = 0.9
_SLIP, _ANALYTICAL_ERROR = 0.002, 0.04
# A sum is constant for a reason only if it varies this much less than its parts would make it by themselves.
_MOST_SPREAD = 0.25
# A sum that misses by up to this many times the least is as constant.
_AS_CONSTANT = 2
# With more zeros than this, their replacement would decide the result.
_MOST_ZEROS = 0.2
# The parts are the table's subject if there are this many to each other number. One other, such as a depth, is allowed.
_PARTS_PER_OTHER = 4
# Other numbers are looked for this far from either end, and parts in so many rows, or in fewer of a wide table.
_MOST_OTHERS = 12
_ROWS_READ, _CELLS_READ, _LEAST_ROWS_READ = 300, 300_000, 40
# So many oxides are a chemical analysis, whatever they add up to.
_LEAST_OPEN_OXIDES = 5
# They are in percent of the whole if most rows add up to this, as where water or a few parts went unreported.
_OPEN_ANALYSIS = (88, 104)
_OXIDE = r"(?i)^(?:(?:Si|Ti|Zr|C)O2|(?:Al|Fe|Cr)2O3|(?:Fe|Mn|Mg|Ca|Ni|Ba|Sr|Pb|Cu)O|(?:Na|K|H)2O|P2O5|SO3|LOI)"
# An analysis of oxides lists these beside them, as elements.
_VOLATILE = r"(?i)^(?:Cl|F|S)(?:$|[\W_])"


class _Parts(NamedTuple):
    """The parts at `slots` add up to about `total`; if `exact`, as nearly as their rounding allows.

    Oxides are parts even without a total, as when iron is listed twice or some were not analysed.
    """

    slots: Ints
    total: float | None
    exact: bool


def recognise(plain: Examined, options: Options) -> Evidence | None:
    if turned := _in_rows(plain, options):
        return Evidence(True, {"total": turned.total, "exact": turned.exact, "in_rows": True})
    values, names = _values(plain), plain.measurements
    if (parts := _find_parts(values, names)) is None or _are_codes(values[:, parts.slots]):
        return None
    part_names = [names[slot] for slot in parts.slots]
    oxides = _are_oxides(part_names).mean() > 1 / 2
    if not oxides and (len(part_names) < len(names) / 2 or not (parts.exact or parts.total in (1, 100))):
        return None
    closed = parts.exact or oxides or bool(plain.roles.because("total"))
    few_zeros = np.mean(values[:, parts.slots] == 0) <= _MOST_ZEROS or feature_names.by_names(part_names) == "taxa"
    few_others = len(names) - len(part_names) <= max(len(part_names) / _PARTS_PER_OTHER, 1)
    strong = closed and few_zeros and few_others and parts.total in _USUAL_TOTALS
    return Evidence(bool(strong), {"total": parts.total, "exact": parts.exact, "in_rows": False})


def defaults(plain: Examined, options: Options) -> dict[str, Any]:
    chosen: dict[str, Any] = {"scale": "none", "transform": ["clr"]}
    names = plain.measurements
    if _in_rows(plain, options):
        chosen["transpose"] = True
    elif not options.column and (parts := _find_parts(_values(plain), names)):
        chosen["supplementary"] = [names[slot] for slot in np.setdiff1d(np.arange(len(names)), parts.slots)]
    return chosen


def _values(plain: Examined) -> Floats:
    """Rows from all over the table's head. An empty cell adds nothing to its row."""
    numbers = plain.table.head.numbers
    most = max(min(_ROWS_READ, _CELLS_READ // numbers.shape[1]), _LEAST_ROWS_READ)
    return np.nan_to_num(numbers[:: len(numbers) // most + 1][:, plain.roles.of("measurement")])


def _in_rows(plain: Examined, options: Options) -> _Parts | None:
    """Oxides or taxa down the rows, and a sample in each column. Other columns that add up to 100 are no samples."""
    table, columns = plain.table, plain.roles.of("measurement")
    if options.transpose or table.joined or plain.label is None or len(table.head) < len(table):
        return None
    labels = table.head.text(plain.label).fill_null("").to_list()
    if _are_oxides(labels).mean() <= 1 / 2 and feature_names.by_names(labels) != "taxa":
        return None
    parts = _find_parts(np.nan_to_num(table.head.numbers[:, columns].T), labels)
    return parts if parts and len(parts.slots) == len(labels) and parts.total in _USUAL_TOTALS else None


def _find_parts(values: Floats, names: Sequence[str]) -> _Parts | None:
    """The oxides, or else columns with a constant sum."""
    rows, width = values.shape
    if rows < _LEAST_ROWS or width < _LEAST_PARTS:
        return None
    # A loss on ignition can be a gain, and is then no part.
    oxides = np.flatnonzero(_are_oxides(names) & (values.min(axis=0) >= 0))
    if parts := _closed(values, oxides) or _closed_run(values) or _closed_anywhere(values):
        return parts
    if len(oxides) < _LEAST_OPEN_OXIDES:
        return None
    low, high = np.quantile(values[:, oxides].sum(axis=1), [1 - _MOST_ROWS, _MOST_ROWS])
    return _Parts(oxides, 100 if _OPEN_ANALYSIS[0] <= low and high <= _OPEN_ANALYSIS[1] else None, exact=False)


def _closed_run(values: Floats) -> _Parts | None:
    """The run of columns whose sum is most nearly constant. Longer runs win a tie."""
    rows, width = values.shape
    running = np.column_stack([np.zeros(rows), np.cumsum(values, axis=1)])
    starts, ends = np.meshgrid(np.arange(width)[:_MOST_OTHERS], np.arange(width + 1)[-_MOST_OTHERS:])
    long_enough = ends - starts >= _LEAST_PARTS
    starts, ends = starts[long_enough], ends[long_enough]
    sums = running[:, ends] - running[:, starts]
    typical = np.median(sums, axis=0)
    misses = np.quantile(np.abs(sums - typical), _MOST_ROWS, axis=0) / np.maximum(np.abs(typical), 1e-300)
    # Any long run has a steady sum. Standard deviations bound the parts' spread, and spare most runs the full test.
    variances = np.append(0, np.cumsum(values.var(axis=0)))
    widest = _MOST_SPREAD * np.sqrt(variances[ends] - variances[starts])
    possible = (misses <= _ANALYTICAL_ERROR) & (np.median(np.abs(sums - typical), axis=0) <= widest)
    # Leaving out a tiny part may make the rounding errors cancel a little better.
    ties = _AS_CONSTANT * misses[possible].min(initial=np.inf)
    for run in np.lexsort((starts - ends, np.maximum(misses, ties).round(6))):
        if possible[run] and (parts := _closed(values, np.arange(starts[run], ends[run]))):
            return parts
    return None


def _closed_anywhere(values: Floats) -> _Parts | None:
    """Parts with other columns between them. In the mix of all columns that is constant, they alone have weight."""
    if len(values) < values.shape[1] + _SPARE_ROWS:
        return None
    weights = np.linalg.lstsq(values, np.ones(len(values)))[0]
    parts = _closed(values, np.flatnonzero(weights > weights.max() / 2))
    return parts if parts and parts.exact else None


def _closed(values: Floats, slots: Ints) -> _Parts | None:
    parts = values[:, slots]
    if len(slots) < _LEAST_PARTS or parts.min() < 0 or (typical := float(np.median(parts.sum(axis=1)))) <= 0:
        return None
    sums = parts.sum(axis=1)
    usual = _USUAL_TOTALS[np.abs(typical / _USUAL_TOTALS - 1) <= _ANALYTICAL_ERROR]
    total = float(usual[0]) if len(usual) else typical
    miss = np.quantile(np.abs(sums - total), _MOST_ROWS)
    if miss > _ANALYTICAL_ERROR * total or np.median(np.abs(sums - typical)) > _MOST_SPREAD * _spread(parts):
        return None
    # Each part is off by up to half its last place, and such errors partly cancel.
    exact = bool(miss <= max(_last_place(parts) * np.sqrt(len(slots)), _SLIP * total))
    return _Parts(slots, total, exact) if exact or len(usual) else None


def _spread(parts: Floats) -> float:
    return float(np.linalg.norm(np.mean(np.abs(parts - np.median(parts, axis=0)), axis=0)))


def _last_place(parts: Floats) -> float:
    places = (10.0**-decimals for decimals in range(5) if np.allclose(parts, parts.round(decimals), rtol=0, atol=1e-9))
    return next(places, 0)


def _are_oxides(names: Sequence[str]) -> np.ndarray:
    texts = pl.Series(names, dtype=pl.String)
    oxides = texts.str.contains(_OXIDE)
    return (oxides | (texts.str.contains(_VOLATILE) & (oxides.sum() >= _LEAST_OPEN_OXIDES))).to_numpy()


def _are_codes(parts: Floats) -> bool:
    """Rankings and indicators add up alike because each row has the same values, in another order."""
    ordered = np.sort(parts, axis=1)
    return bool(np.all(ordered == np.median(ordered, axis=0), axis=1).mean() > 1 / 2)
