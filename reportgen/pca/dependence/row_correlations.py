"""How the rows depend on each other: as copies, as repeats of a subject, and as neighbours in time."""

from dataclasses import replace

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.frozen import frozen
from reportgen.pca.shapes import evenly, standardised
from reportgen.threads import in_halves

# Series are serial if the typical one, or any two, resemble their previous rows by this much and by this many
# standard errors. One serial variable alone makes no false correlation.
_TYPICAL_LAG, _TYPICAL_ERRORS = 0.15, 2.0
_STRONG_LAG, _STRONG_ERRORS = 0.25, 3.3
# With fewer visits than this, a drift in time cannot be told from a subject's own level.
_LEAST_VISITS = 4
# Beyond this share of a series' length, its correlations with itself are mostly noise.
_LONGEST_LAG = 0.25
# So many leading components are taken out to see what lies under them.
_TAKEN_OUT = 3
# The filter is chosen among these, on so many rows, by what it leaves in so many lags.
_CARRY_OVERS = np.linspace(0, 1, 11)
_FILTER_ROWS, _FILTER_LAGS = 2000, 12


@frozen
class Layout:
    """Each row's subject, as a code from 0, and its time, as any number that rises with time."""

    subjects: Ints | None = None
    times: Floats | None = None

    @property
    def empty(self) -> bool:
        return self.subjects is None and self.times is None

    def of(self, rows: Ints) -> "Layout":
        subjects = None if self.subjects is None else np.unique(self.subjects[rows], return_inverse=True)[1]
        return Layout(subjects, None if self.times is None else self.times[rows])

    def sorting(self, otherwise: Floats) -> Ints:
        """The order by subject, then time, then `otherwise`. The functions below need their rows in this order."""
        return np.lexsort([otherwise, *(key for key in (self.times, self.subjects) if key is not None)])

    def series(self, rows: int) -> Ints:
        """The series that each row belongs to: its subject's, or else the table's only one."""
        return np.zeros(rows, int) if self.subjects is None else self.subjects


def without_needless_time(values: Floats, layout: Layout) -> Layout:
    """The layout, without its times unless rows resemble the previous ones, or those of others at the same time."""
    if layout.times is None:
        return layout
    series = layout.series(len(values))
    visits = np.bincount(series)
    standard = standardised(within(values, series))
    follows = series[1:] == series[:-1]
    pairs = np.count_nonzero(follows)
    if visits.max() >= _LEAST_VISITS:
        # Taking a mean out of k rows leaves them a correlation of −1/(k − 1), and a variance of (k − 1)/k.
        lagged = np.einsum("ij,ij->j", standard[1:][follows], standard[:-1][follows]) / len(values)
        sizes = np.abs(lagged + np.sum(1 / visits[series[1:][follows]]) / pairs)
        error = 1 / np.sqrt(pairs)
        if np.median(sizes) > max(_TYPICAL_LAG, _TYPICAL_ERRORS * error):
            return layout
        if np.sort(sizes)[-min(2, len(sizes))] > max(_STRONG_LAG, _STRONG_ERRORS * error):
            return layout
    if layout.subjects is not None and _resemble_each_other(standard, np.unique(layout.times, return_inverse=True)[1]):
        return layout
    return replace(layout, times=None)


def _resemble_each_other(values: Floats, groups: Ints) -> bool:
    """Whether the rows of one group are clearly alike, in the typical variable."""
    sums, pairs = sums_over_pairs(standardised(values), groups)
    return pairs > 0 and bool(np.median(sums) / pairs > max(_TYPICAL_LAG, _TYPICAL_ERRORS / np.sqrt(pairs)))


def design_effect(values: Floats, layout: Layout, most_lags: int | None = None) -> float:
    """How many of these rows are worth one independent row, for a correlation between two variables.

    That is the sum, over each row's partners, of the product of the two variables' correlations with that partner
    (Bartlett 1946). Where variables differ, the matrix of those sums is summarised by its largest eigenvalue, since
    chance patterns gather in the most persistent ones. Strong components can cover persistent noise, so what they
    leave is measured too.
    """
    standard = standardised(values)
    leading = np.linalg.eigh(standard.T @ standard)[1][:, ::-1][:, : min(_TAKEN_OUT, values.shape[1] // 4)]
    residuals = np.where(np.isnan(values), np.nan, standard - standard @ leading @ leading.T)
    return max(_design_effect(each, layout, most_lags) for each in (values, residuals))


def _design_effect(values: Floats, layout: Layout, most_lags: int | None) -> float:
    rows, width = values.shape
    standard = standardised(values)
    # Each entry is a kind of pair of rows: the sums of their products by variable, and their number.
    kinds: list[tuple[Floats, float]] = []
    if layout.times is not None:
        kinds += _sums_by_lag(standard, layout.series(rows), most_lags or rows)
    if layout.subjects is not None:
        sums, pairs = sums_over_pairs(standard, layout.subjects)
        kinds.append((sums - sum(kind[0] for kind in kinds), pairs - sum(kind[1] for kind in kinds)))
        if layout.times is not None:
            kinds.append(sums_over_pairs(standard, np.unique(layout.times, return_inverse=True)[1]))
    observed = np.maximum(np.mean(~np.isnan(values), axis=0), 1 / rows)
    # Gaps thin out the partners that a row has, but not their correlation with it.
    terms = [sums / observed * np.sqrt(2 / (pairs * rows)) for sums, pairs in kinds if pairs > 0]
    matrix = np.array([np.ones(width), *terms])
    return float(np.clip(np.linalg.eigvalsh(matrix.T @ matrix)[-1] / width, 1, rows))


def innovations(values: Floats, layout: Layout) -> tuple[Floats, Ints]:
    """What is new in each row, given its subject and the previous row, and the rows for which that is defined.

    All variables get the same filter, since different ones would turn one factor into several.
    """
    if layout.times is None:
        return _filtered(values, layout, 0)
    rows = np.arange(min(len(values), _FILTER_ROWS))
    some, their_layout = values[rows][:, evenly(values.shape[1], _FILTER_LAGS * 2)], layout.of(rows)

    def worth(carry_over: float) -> float:
        filtered, defined = _filtered(some, their_layout, carry_over)
        if len(defined) < _LEAST_VISITS:
            return 0.0
        return len(defined) / design_effect(filtered, their_layout.of(defined), _FILTER_LAGS)

    return _filtered(values, layout, max(_CARRY_OVERS, key=worth))


def _filtered(values: Floats, layout: Layout, carry_over: float) -> tuple[Floats, Ints]:
    series, rows = layout.series(len(values)), np.arange(len(values))
    if carry_over:
        rows = 1 + np.flatnonzero(series[1:] == series[:-1])
        values = values[rows] - carry_over * values[rows - 1]
    # A subject's only row is all level.
    repeated = np.bincount(series[rows])[series[rows]] > 1
    return within(values[repeated], series[rows][repeated]), rows[repeated]


def group_sums(values: Floats, groups: Ints) -> Floats:
    """Each group's sum of rows, in the order of the groups that occur."""
    order = np.argsort(groups, kind="stable")
    return np.add.reduceat(values[order], np.flatnonzero(np.diff(groups[order], prepend=-1)), axis=0)


def within(values: Floats, groups: Ints) -> Floats:
    """Each row's departure from the mean of its group. What rounding leaves of a constant is set to 0."""
    _, slots, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    if (gaps := np.isnan(values)).any():
        means = group_sums(np.where(gaps, 0, values), groups) / np.maximum(group_sums(1.0 - gaps, groups), 1)
    else:
        means = (group_sums(values, groups).T / sizes).T
    departures = values - means[slots]
    return np.where(np.abs(departures) <= 1e-13 * np.abs(values), 0, departures)


def sums_over_pairs(standard: Floats, groups: Ints) -> tuple[Floats, float]:
    sizes = np.bincount(groups)
    sums = (np.sum(group_sums(standard, groups) ** 2, axis=0) - np.sum(standard**2, axis=0)) / 2
    return sums, float(sizes @ (sizes - 1) / 2)


def _sums_by_lag(standard: Floats, series: Ints, most_lags: int) -> list[tuple[Floats, float]]:
    """By Fourier transform, with the series laid end to end and zeros between them."""
    visits = np.bincount(series)
    # The second bound keeps the zeros few where one series is long and many are short.
    lags = max(1, min(most_lags, visits.max() - 1, int(_LONGEST_LAG * len(series)), 2 * len(series) // len(visits)))
    spaced = np.zeros((standard.shape[1], len(series) + len(visits) * lags))
    spaced[:, np.arange(len(series)) + series * lags] = standard.T
    # The transform is quick on a length with small factors.
    length = min(odd * 2 ** int(np.ceil(np.log2(max(spaced.shape[1] / odd, 1)))) for odd in (1, 3, 5, 9))
    sums = in_halves(lambda some: np.fft.irfft(np.abs(np.fft.rfft(some, length)) ** 2, length)[:, : lags + 1], spaced)
    pairs = np.maximum(visits[:, None] - np.arange(lags + 1), 0).sum(axis=0)
    return [(sums[:, lag], float(pairs[lag])) for lag in range(1, lags + 1)]
