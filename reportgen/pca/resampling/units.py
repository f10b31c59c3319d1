"""What a resample draws: rows, or else whole subjects, stretches of time, or rows with their copies."""

from typing import Literal

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.frozen import frozen
from reportgen.pca.dependence import row_correlations
from reportgen.pca.dependence.design import Design

UnitKind = Literal["rows", "subjects", "stretches"]

# Fewer units than this cannot show how much they vary.
_LEAST_UNITS = 8
# A stretch of time is this many times as long as the rows that are worth one.
_STRETCH = 3
# A series understates its own persistence, by about this much over the number of independent rows that it is worth.
_HIDDEN = 6


@frozen
class Units:
    """`rows` are positions in the design's values, and `codes` gives each one's unit. A resample has `drawn` units.

    `shrink` takes the spread of the resamples to that of the whole table, if the rows are only some of it.
    """

    kind: UnitKind
    rows: Ints
    codes: Ints
    drawn: int
    shrink: float

    def counts(self, draws: int, rng: np.random.Generator) -> Floats:
        """How often each row is in each resample, shape (draws, rows)."""
        units = int(self.codes.max()) + 1
        picks = rng.integers(units, size=(draws, self.drawn)) + units * np.arange(draws)[:, None]
        return np.bincount(picks.ravel(), minlength=draws * units).reshape(draws, units)[:, self.codes] * 1.0


def units_of(design: Design, most_rows: int) -> Units:
    """Where rows of different units still depend on each other, or units are few, fewer are drawn than there are."""
    from scipy.special import ndtri, stdtrit

    slots = design.scrambled[:most_rows]
    kind, codes = _codes(design)
    left_over = 1.0
    if design.dependent:
        captured = row_correlations.design_effect(design.even_probe, row_correlations.Layout(codes))
        units = int(codes.max()) + 1
        left_over = max(design.effect / captured, 1) * units / (units - 1)
        if design.layout.times is not None:
            left_over *= 1 + _HIDDEN * min(design.effect / len(design.rows), 1 / _LEAST_UNITS)
        left_over *= float(stdtrit(max(units / left_over - 1, 2), 0.975) / ndtri(0.975)) ** 2
    # Copies go wherever the row that they copy goes.
    place = np.full(len(design.values), -1)
    place[design.rows[slots]] = np.arange(len(slots))
    rows = np.flatnonzero(place[design.originals] >= 0)
    rows = rows[np.argsort(place[design.originals[rows]], kind="stable")]
    chosen = np.unique(codes[slots], return_inverse=True)[1][place[design.originals[rows]]]
    held = len(slots) / len(design.rows)
    # Thinning the rows thins each one's partners too.
    variance = (1 + (design.effect - 1) * held) / held / design.effect
    if not design.dependent and design.given.empty:
        variance *= design.table_rows / len(design.values)
    return Units(kind, rows, chosen, max(round((chosen.max() + 1) / left_over), 3), float(1 / np.sqrt(variance)))


def _codes(design: Design) -> tuple[UnitKind, Ints]:
    """The unit of each of the design's distinct rows."""
    layout = design.layout
    if layout.subjects is not None and layout.subjects.max() + 1 >= _LEAST_UNITS:
        # Labels are no part of the values, so subjects are numbered as the scrambled rows first meet them.
        first_met = np.unique(layout.subjects[design.scrambled], return_index=True)[1]
        return "subjects", np.argsort(np.argsort(first_met))[layout.subjects]
    if layout.times is not None:
        times = np.unique(layout.times, return_inverse=True)[1]
        stretches = max(round(len(times) / (_STRETCH * design.effect)), 2 * _LEAST_UNITS)
        if times.max() + 1 >= _LEAST_UNITS:
            return "stretches", np.unique(times * stretches // (times.max() + 1), return_inverse=True)[1]
    return "rows", np.argsort(design.scrambled)
