"""The eigenvalues that chance alone would give."""

from collections.abc import Iterator, Sequence

import numpy as np

from reportgen.arrays import Floats
from reportgen.frozen import frozen
from reportgen.pca.count.factor_model import root_of
from reportgen.pca.count.tested_forms import View
from reportgen.pca.fit.gaps import pairwise_correlations
from reportgen.pca.shapes import standardised
from reportgen.threads import in_halves

# Percentiles of the Tracy-Widom law of the largest eigenvalue, and its mean and deviation.
_TRACY_WIDOM = {0.95: 0.9793, 0.98: 1.5978, 0.99: 2.0234}
_TW_MEAN, _TW_SD = -1.2065, 1.2680
# Gives the deviations of that law's second and third eigenvalues, 1.02 and 0.91.
_COUNT_VARIANCE = 0.28
_CURVE_POINTS, _HALVINGS, _ROUNDING = 300, 30, 1e-9
_BATCH_CELLS = 1_000_000
# With so many rows to each table drawn, two columns are seldom shifted alike in two tables.
_ROWS_PER_SHIFT = 20


@frozen
class Null:
    """The mean and standard deviation of each eigenvalue under a null model, and the `draws` behind them, if any."""

    mean: Floats
    sd: Floats
    draws: Floats | None = None
    # What the first eigenvalue would be with endless rows.
    exact: float | None = None

    def after(self, count: int) -> "Null":
        """Of the eigenvalues that follow the first `count`, or else of the last."""
        count = min(count, len(self.mean) - 1)
        return Null(self.mean[count:], self.sd[count:], None if self.draws is None else self.draws[:, count:])

    def limit(self, level: float) -> Floats:
        """With few draws, a percentile taken from two moments is far steadier than a counted one."""
        deviations = (_TRACY_WIDOM[level] - _TW_MEAN) / _TW_SD
        if self.draws is not None:
            if (count := len(self.draws)) >= 1000:
                return np.asarray(np.sort(self.draws, axis=0)[int(level * count)])
            # Student's correction, to first order, for having estimated the two moments.
            deviations *= np.sqrt(1 + 1 / count) * (1 + (deviations**2 + 1) / (4 * count))
        return self.mean + deviations * self.sd


def imitated(view: View, latent: Floats | None, draws: int, rng: np.random.Generator) -> Null:
    """Tables with the view's own distributions, gaps and weights, whose eigenvalues are found as the view's were.

    Behind them are normal variables with the `latent` correlations. With none, each column is shuffled on its own.
    """
    assert view.values is not None, "only a view with rows can be imitated"
    rows, variances = min(view.independent, len(view.values)), view.fit.variances[view.order]
    known = ~np.isnan(view.values[:rows, view.order].T) * np.float32(1)
    masses = known if view.weights is None else known * view.weights[:rows].astype(np.float32)
    pool = _spread_out(view.values[:, view.order], rows) if latent is None else root_of(latent).astype(np.float32)

    def spectra_of(tables: Floats) -> Floats:
        if latent is not None:
            tables = pool @ tables
            tables = tables if view.margins is None else view.margins.apply(tables)
        tables -= (np.einsum("dij,ij->di", tables, masses) / np.maximum(masses.sum(axis=1), 1e-30))[:, :, None]
        tables *= np.sqrt(masses)
        if view.pairwise:
            matrices = pairwise_correlations(tables, known) * np.sqrt(np.outer(variances, variances))
        else:
            matrices = _smaller_gram(_rescaled(tables.astype(float), variances))
        return np.asarray(np.linalg.eigvalsh(matrices))

    spectra = []
    for count in _batches(draws, known.size):
        drawn = (
            _shuffled(pool, count, rng) if latent is None else rng.standard_normal((count, *known.shape), np.float32)
        )
        spectra.append(in_halves(spectra_of, drawn))
    return _summarise(spectra)


def _shuffled(columns: Floats, count: int, rng: np.random.Generator) -> Floats:
    """So many tables, in each of which every one of the `columns` is in a random order of its own."""
    width, rows = columns.shape
    if rows < _ROWS_PER_SHIFT * count:
        return rng.permuted(np.tile(columns, (count, 1, 1)), axis=2)
    # A shuffled column that is shifted round is another, and a shift takes a fraction of the time.
    shifts = np.lib.stride_tricks.sliding_window_view(np.tile(rng.permuted(columns, axis=1), 2), rows, axis=1)
    return shifts[np.arange(width), rng.integers(rows, size=(count, width))]


def _spread_out(values: Floats, rows: int) -> Floats:
    """For each variable, so many of its standardised values, in order and evenly spread over all that it has."""
    observed = np.count_nonzero(~np.isnan(values), axis=0)
    ordered = np.sort(np.where(np.isnan(values), np.nan, standardised(values)), axis=0)
    places = ((np.arange(rows)[:, None] + 0.5) * observed / rows).astype(int)
    return np.asarray(np.nan_to_num(np.take_along_axis(ordered, places, axis=0).T), np.float32)


def simulated(blocks: Sequence[Floats], variances: Floats, rows: int, draws: int, rng: np.random.Generator) -> Null:
    """Normal tables with these variances. The last variables come in `blocks`, each with its matrix of correlations.

    Bartlett's decomposition draws the cross-products directly, so the cost does not grow with the rows.
    """
    width, freedom = len(variances), rows - 1
    depth = min(width, freedom)
    roots, spectra = [root_of(block) for block in blocks], []

    def spectra_of(factor: Floats) -> Floats:
        for root, slots in zip(roots, _slots(blocks, width), strict=True):
            factor[:, slots] = root @ factor[:, slots]
        return np.asarray(np.linalg.eigvalsh(_smaller_gram(_rescaled(factor, variances))))

    for count in _batches(draws, width * depth):
        factor = rng.standard_normal((count, width, depth))
        factor[:, :depth] = np.tril(factor[:, :depth], -1)
        factor[:, range(depth), range(depth)] = np.sqrt(rng.chisquare(freedom - np.arange(depth), (count, depth)))
        spectra.append(in_halves(spectra_of, factor))
    return _summarise(spectra)


def edge(variances: Floats, rows: int) -> tuple[Null, bool]:
    """The largest eigenvalue of independent variables with these variances, for a large table.

    Its centre and scale are El Karoui's (2007), for complex matrices; Lee and Schnelli (2016) prove the limit for real
    ones. Also says whether the formula holds: it overstates the eigenvalue when a few variances dwarf the rest.
    """
    freedom, largest = rows - 1, variances.max()
    relative = variances / largest
    low, high = 0.0, 1.0
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        odds = relative * middle / (1 - relative * middle)
        low, high = (middle, high) if odds @ odds < freedom else (low, middle)
    centre = largest / middle * (1 + odds.sum() / freedom)
    width = largest / middle * np.cbrt(1 + (odds**3).sum() / freedom) / freedom ** (2 / 3)
    holds = odds.max() ** 2 < freedom / 20
    return Null(np.array([centre + _TW_MEAN * width]), np.array([_TW_SD * width])), bool(holds)


def marchenko_pastur(blocks: Sequence[Floats], variances: Floats, rows: int) -> tuple[Null, bool]:
    """What `simulated` tends to in a large table, and whether the formula holds, as for `edge`.

    Silverstein's (1995) equation ties each point u to an eigenvalue u + Σ tu/(u − t)/n, where t are the true ones.
    Along the curve on which that is real, the integral of the law counts the eigenvalues above it.
    """
    sd, true = np.sqrt(variances), variances.copy()
    for block, slots in zip(blocks, _slots(blocks, len(variances)), strict=True):
        true[slots] = np.linalg.eigvalsh(block * np.outer(sd[slots], sd[slots]))
    true, freedom = true[true > _ROUNDING * true.max()], rows - 1
    first, holds = edge(true, rows)
    reach = np.sqrt(true @ true / freedom)
    real = true.max() + reach - (np.ptp(true) + 2 * reach) * np.linspace(0, 1, _CURVE_POINTS) ** 2
    low, high, apart = np.zeros_like(real), np.full_like(real, reach), (real[:, None] - true) ** 2
    for _ in range(_HALVINGS):
        height = (low + high) / 2
        under = 1 / (apart + height[:, None] ** 2) @ true**2 > freedom
        low, high = np.where(under, height, low), np.where(under, high, height)
    curve = real + 1j * height
    pull = np.sum(true / (curve[:, None] - true), axis=1)
    angles = (freedom - len(true)) * np.angle(curve) + np.angle(curve[:, None] - true).sum(axis=1)
    above = np.where(low > 0, (angles + pull.imag) / np.pi, np.round(angles / np.pi))
    places = np.maximum((curve * (1 + pull / freedom)).real, 0)
    # Of the points beyond the edge, the edge itself stands for all.
    top = first.mean[0] - _TW_MEAN / _TW_SD * first.sd[0]
    above, places = np.append(0, above[above > 0]), np.append(top, places[above > 0])

    def place(counts: Floats) -> Floats:
        # Near the edge, the distance from it grows as this power of the count.
        return np.asarray(np.interp(counts ** (2 / 3), above ** (2 / 3), places))

    # For real matrices, k − ¾ of the law lies above the kth eigenvalue, with a variance that grows as log(k)/π².
    later = np.arange(2, min(len(true), freedom) + 1)
    counts, spread = later - 0.75, np.sqrt(_COUNT_VARIANCE + np.log(later) / np.pi**2)
    deviations = (place(counts - spread) - place(counts + spread)) / 2
    return Null(np.append(first.mean, place(counts)), np.append(first.sd, deviations)), holds


def _slots(blocks: Sequence[Floats], width: int) -> Iterator[slice]:
    start = width - sum(map(len, blocks))
    for block in blocks:
        yield slice(start, start + len(block))
        start += len(block)


def _batches(draws: int, cells: int) -> Iterator[int]:
    size = max(1, _BATCH_CELLS // cells)
    return (min(size, draws - done) for done in range(0, draws, size))


def _rescaled(rows: Floats, squares: Floats) -> Floats:
    """Give each row, in place, this sum of squares."""
    rows *= np.sqrt(squares / np.maximum(np.einsum("...j,...j->...", rows, rows), 1e-200))[..., None]
    return rows


def _smaller_gram(tables: Floats) -> Floats:
    turned = tables.swapaxes(1, 2)
    return tables @ turned if tables.shape[1] <= tables.shape[2] else turned @ tables


def _summarise(spectra: list[Floats]) -> Null:
    stacked = np.concatenate(spectra)[:, ::-1]
    return Null(stacked.mean(axis=0), stacked.std(axis=0, ddof=1), stacked)
