"""The shape of each variable's distribution. Every function takes rows by variables, with NaN at the gaps."""

import numpy as np

from reportgen.arrays import Flags, Floats, Ints

# Fewer rows cannot show a shape.
LEAST_ROWS = 20
# More rows or variables than this would show it no better.
ENOUGH_ROWS, _ENOUGH_VARIABLES = 4000, 200
# Fewer odd variables than this cannot make a pattern of their oddity, nor show how the table is distributed.
SEVERAL = 3
# Zeros are in excess if they outnumber ones by this factor. This share of such a variable then counts as low.
_EXCESS_ZEROS, _LOW_COUNTS = 2.2, 0.6
# No transform does much to a scale of fewer steps.
_LONG_SCALE = 7
# A variable is discrete if this share of its cells repeat a neighbour in the sorted column, on a scale of at most
# so many steps, or if one value fills this share of it, as zero does in many counts.
_TIED, _MOST_STEPS, _COMMONEST = 2 / 3, 12, 0.2
# A shape counts as skewed or heavy-tailed from this size up, if it is also this many standard errors from normal.
_SKEW, _KURTOSIS, _ERRORS = 0.5, 1.5, 3.5
# Without so many values, a variable stays odd by so many standard errors, or the typical one by half of that.
_SLIPS, _STILL_ODD = 3, 1.5
# Where the typical variable leans by this many standard errors, twice what chance gives, they all are taken to.
_SHARED_SKEW_ERRORS, _SHARED_SKEW = 1.5, 0.2


def evenly(count: int, most: int) -> Ints:
    """Up to `most` positions, spread over `count`."""
    return np.linspace(0, count - 1, min(count, most)).astype(int)


def standardised(values: Floats, weights: Floats | None = None) -> Floats:
    """With 0 at the gaps, and throughout a constant column."""
    return standardising(values, weights)[0]


def standardising(values: Floats, weights: Floats | None = None) -> tuple[Floats, Floats, Floats]:
    """The same, with each variable's mean and standard deviation."""
    gaps = np.isnan(values)
    masses = np.ones(len(values)) if weights is None else weights
    if gaps.any():
        mass, centred = np.maximum(masses @ ~gaps, 1e-300), np.where(gaps, 0.0, values)
        mean = masses @ centred / mass
        centred -= mean
        centred *= ~gaps
    else:
        mass = np.maximum(masses.sum(), 1e-300)
        mean = masses @ values / mass
        centred = values - mean
    sd = np.sqrt(np.einsum("ij,ij->j", centred, centred if weights is None else centred * weights[:, None]) / mass)
    # Rounding leaves a constant with a trace of spread.
    centred /= np.where(sd > 1e-14 * np.abs(mean), sd, np.inf)
    return centred, mean, sd


def skew_and_kurtosis(values: Floats) -> tuple[Floats, Floats]:
    """Both are 0 for a normal variable."""
    standard, rows = standardised(values), np.maximum(np.count_nonzero(~np.isnan(values), axis=0), 1)
    squares = standard * standard
    return np.einsum("ij,ij->j", squares, standard) / rows, np.einsum("ij,ij->j", squares, squares) / rows - 3


def skewed(values: Floats) -> Flags:
    """Which variables lean to one side."""
    return _leaning(skew_and_kurtosis(values)[0], len(values), alike=True)


def not_bell_shaped(values: Floats, alike: bool = True, effect: float = 1) -> Flags:
    """Which variables are skewed or have heavy tails. Those of one table are `alike`, and its components are not.

    `effect` is how many rows are worth one independent row.
    """
    if len(values) < LEAST_ROWS:
        return np.zeros(values.shape[1], bool)
    skew, kurtosis = skew_and_kurtosis(values)
    heavy = kurtosis > max(_KURTOSIS, _ERRORS * np.sqrt(24 * effect / len(values)))
    return np.asarray(_leaning(skew, len(values) / effect, alike) | heavy)


def _leaning(skew: Floats, rows: float, alike: bool) -> Flags:
    """Mild skew shows in a table as a whole before it does in any one variable."""
    sizes, error = np.abs(skew), np.sqrt(6 / rows)
    if alike and np.median(sizes) > max(_SHARED_SKEW, _SHARED_SKEW_ERRORS * error):
        return np.ones(len(sizes), bool)
    return np.asarray(sizes > max(_SKEW, _ERRORS * error))


def odd_throughout(values: Floats) -> Flags:
    """Which variables are still skewed or heavy-tailed without their farthest values, which may be slips."""
    rows, width = values.shape
    if width > _ENOUGH_VARIABLES and odd_throughout(values[:, evenly(width, _ENOUGH_VARIABLES)]).all():
        return np.ones(width, bool)
    trimmed = values.copy()
    distances = np.nan_to_num(np.abs(values - np.nanmedian(values, axis=0)))
    np.put_along_axis(trimmed, np.argpartition(-distances, _SLIPS, axis=0)[:_SLIPS], np.nan, axis=0)
    skew, kurtosis = skew_and_kurtosis(trimmed)
    errors = np.maximum(skew * np.sign(skew_and_kurtosis(values)[0]), kurtosis / 2) / np.sqrt(6 / rows)
    all_odd = len(errors) >= SEVERAL and np.median(errors) > _STILL_ODD / 2
    return np.asarray((errors > _STILL_ODD) | all_odd)


def discrete(values: Floats) -> Flags:
    """Which variables are ratings, votes, small counts, or mostly one value."""
    ordered = np.sort(values, axis=0)
    rows = np.count_nonzero(~np.isnan(values), axis=0)
    ties = np.count_nonzero(ordered[1:] == ordered[:-1], axis=0)
    run = max(int(_COMMONEST * len(values)), LEAST_ROWS // 2)
    piled = (ordered[run:] == ordered[: max(len(values) - run, 0)]).any(axis=0)
    return np.asarray(((ties >= _TIED * rows) & (rows - ties <= _MOST_STEPS)) | piled)


def long_scale(values: Floats) -> Flags:
    """Which variables have enough different values for a transform to change their shape."""
    ordered = np.sort(values, axis=0)
    return np.asarray(np.count_nonzero(ordered[1:] > ordered[:-1], axis=0) >= _LONG_SCALE)


def zero_inflated(values: Floats) -> Flags:
    """Which variables have far more of their lowest value than of the next, as counts with false zeros do."""
    at_lowest = values == np.fmin.reduce(values)
    at_next = values == np.fmin.reduce(np.where(at_lowest, np.nan, values))
    return np.asarray(at_lowest.sum(axis=0) > np.maximum(_EXCESS_ZEROS * at_next.sum(axis=0), _COMMONEST * len(values)))


def upper_counts(values: Floats, columns: Flags) -> Floats:
    """With the low values of these columns made one, since a zero says little there, and their high ones drawn in."""
    counts = values[:, columns] - np.fmin.reduce(values[:, columns])
    floor = np.nanquantile(counts, _LOW_COUNTS, axis=0, method="lower")
    evened = values.copy(order="K")
    evened[:, columns] = np.log(np.maximum(counts, floor) + np.nanmean(counts, axis=0))
    return evened


def normal_scores(values: Floats) -> Floats:
    """Each value's place in a normal distribution, by its rank in its column. Ties share the middle of their ranks."""
    from scipy.special import ndtri

    # Infinity sorts last, as NaN does, and several times as fast.
    columns, length = np.fmin(values.T, np.inf, order="C"), len(values)
    order = (np.argsort(columns, axis=1) + length * np.arange(len(columns))[:, None]).ravel()
    ordered = columns.take(order)
    rises = np.append(True, ordered[1:] != ordered[:-1])
    rises[::length] = True
    # Each run of equal values gets one score.
    starts = np.flatnonzero(rises)
    sizes, (owners, places) = np.diff(starts, append=len(order)), np.divmod(starts, length)
    rows = np.count_nonzero(columns < np.inf, axis=1)
    if rows.min() == length:
        scores = ndtri(np.arange(2 * length) / (2 * length))[2 * places + sizes]
    else:
        # The run of gaps lies beyond 1, where there is no quantile.
        scores = ndtri((2 * places + sizes) / np.maximum(2 * rows, 0.5)[owners])
    columns.put(order, np.repeat(scores, sizes))
    return columns.T


def bell_shaped(values: Floats, columns: Flags) -> Floats:
    """With normal scores in place of these columns."""
    if not columns.any():
        return values
    reshaped = values.copy(order="K")
    reshaped[:, columns] = normal_scores(values[:, columns])
    return reshaped
