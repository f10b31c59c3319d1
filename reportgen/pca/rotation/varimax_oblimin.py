"""The three criteria of rotation. Loadings have shape (…, variables, components), so stacks turn at once."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from reportgen.arrays import Floats
from reportgen.pca.matching import unit_columns

_MOST_STEPS = 2000
# The stopping rule of R's `stats::varimax`, and the gain from which that is taken to have stopped short.
_VARIMAX_GAIN, _STOPPED_SHORT = 1e-5, 1e-3
_MOST_SWEEPS, _LEAST_ANGLE = 50, 1e-6
_PROMAX_POWER = 4
# For loadings whose rows have length 1 on average, per variable. It leaves a loading right to about five places.
_FLAT_GRADIENT = 1e-6
# Resamples differ from each other in the second place, so three are enough for them.
_FLAT_IN_RESAMPLES = 1e-4
# A pair is taken to bend at least this much in every direction, against its average.
_LEAST_BEND = 0.02
# A longer move could leap to another minimum than the one below the start.
_LONGEST_MOVE = 0.3
_REMEMBERED, _TINY = 6, 1e-300


def varimax_matrix(loadings: Floats) -> Floats:
    """Kaiser's (1958) criterion on rows of unit length.

    R's iteration gives the figures that users compare with. Between two clean groups of variables it swings to and
    fro and stops short, and there Kaiser's own turns of one pair at a time finish the work.
    """
    lengths = np.linalg.norm(loadings, axis=-1, keepdims=True)
    unit = loadings / np.where(lengths > 0, lengths, 1)
    stack = unit.reshape(-1, *unit.shape[-2:])
    turns = _varimax_by_svd(stack)
    turned = stack @ turns
    if (short := _gain_from_pairs(turned) > _STOPPED_SHORT * np.var(turned**2, axis=1).sum(axis=1)).any():
        turns[short] = turns[short] @ _varimax_by_pairs(turned[short])
    return turns.reshape(*unit.shape[:-2], *turns.shape[1:])


def promax_turn(loadings: Floats) -> Floats:
    """Hendrickson and White (1964), as in R's `stats::promax`: fit the varimax loadings to their own fourth powers."""
    orthogonal = varimax_matrix(loadings)
    start = loadings @ orthogonal
    target = np.sign(start) * (start / np.abs(start).max(axis=-2, keepdims=True)) ** _PROMAX_POWER
    to_pattern = orthogonal @ np.linalg.pinv(start) @ target
    return unit_columns(_transposed(np.linalg.pinv(to_pattern)))


def oblimin_turn(loadings: Floats) -> Floats:
    """Direct oblimin with δ = 0 and no Kaiser normalisation, as in psych. Starting from varimax avoids the saddle
    on which equal groups of variables leave the unrotated components."""
    scaled = loadings / np.sqrt(np.mean(np.sum(loadings**2, axis=-1), axis=-1))[..., None, None]
    stack = scaled.reshape(-1, *scaled.shape[-2:])
    flat = _FLAT_GRADIENT if loadings.ndim == 2 else _FLAT_IN_RESAMPLES
    return _descend(stack, varimax_matrix(stack), flat).reshape(*scaled.shape[:-2], -1, scaled.shape[-1])


def _varimax_by_svd(stack: Floats) -> Floats:
    turns = np.tile(np.eye(stack.shape[2]), (len(stack), 1, 1))
    moving, reached, crossed = np.arange(len(stack)), np.zeros(len(stack)), _transposed(stack) @ stack
    for _ in range(_MOST_STEPS):
        matrix = turns[moving]
        turned, with_turned = stack @ matrix, crossed @ matrix
        mean_squares = np.sum(matrix * with_turned, axis=1, keepdims=True) / stack.shape[1]
        gradient = _transposed(stack) @ (turned * turned * turned) - with_turned * mean_squares
        left, singular, right = np.linalg.svd(gradient)
        turns[moving] = left @ right
        gaining, reached = singular.sum(axis=1) > reached * (1 + _VARIMAX_GAIN), singular.sum(axis=1)
        if not gaining.any():
            break
        if not gaining.all():
            moving, reached, stack, crossed = (each[gaining] for each in (moving, reached, stack, crossed))
    return turns


def _gain_from_pairs(stack: Floats) -> Floats:
    """What the criterion would gain from the best turn of each pair, each taken by itself, in all."""
    squares, variables = stack**2, stack.shape[1]
    products, of_squares, of_cubes = (
        _transposed(one) @ other / variables
        for one, other in ((stack, stack), (squares, squares), (squares * stack, stack))
    )
    fourth, second = (np.diagonal(each, axis1=1, axis2=2)[:, :, None] for each in (of_squares, products))
    apart = second - _transposed(second)
    # The two parts of the number whose angle `_varimax_by_pairs` takes.
    real = fourth + _transposed(fourth) - 6 * of_squares - apart**2 + 4 * products**2
    imaginary = 4 * (of_cubes - _transposed(of_cubes) - apart * products)
    return np.asarray(np.triu(np.hypot(real, imaginary) - real, 1).sum(axis=(1, 2)) / 4)


def _varimax_by_pairs(unit: Floats) -> Floats:
    variables, count = unit.shape[-2:]
    # The turn is carried along as further rows.
    both = np.concatenate([unit, np.broadcast_to(np.eye(count), (*unit.shape[:-2], count, count))], axis=-2)
    for _ in range(_MOST_SWEEPS):
        largest = 0.0
        for first, second in combinations(range(count), 2):
            # Read as complex numbers, a pair's best angle has a closed form.
            plane = both[..., first] + 1j * both[..., second]
            squares = plane[..., :variables] ** 2
            angle = np.angle(np.mean(squares**2, axis=-1) - np.mean(squares, axis=-1) ** 2) / 4
            plane *= np.exp(-1j * angle)[..., None]
            both[..., first], both[..., second] = plane.real, plane.imag
            largest = max(largest, float(np.abs(angle).max()))
        if largest < _LEAST_ANGLE:
            break
    return both[..., variables:, :]


class _Quartimin(NamedTuple):
    """The criterion near each `turn` of a stack. Entry (i, j) is for mixing a little of component i into component j.

    `bend` is the curvature of that move, and `coupling` its cross term with the move of j into i. They are exact for
    uncorrelated components, but raised where the two together would be flat or bend downwards.
    """

    turn: Floats
    value: Floats
    slope: Floats
    bend: Floats
    coupling: Floats

    @staticmethod
    def at(loadings: Floats, turn: Floats) -> "_Quartimin":
        pattern, variables = loadings @ _transposed(np.linalg.inv(turn)), loadings.shape[1]
        squares = pattern**2
        crossed = _transposed(pattern * (squares.sum(axis=2, keepdims=True) - squares)) @ pattern / variables
        shared = _transposed(squares) @ squares / variables
        own = np.diagonal(crossed, axis1=1, axis2=2)[:, None]
        bend, coupling = shared.sum(axis=1, keepdims=True) - shared + own, own + _transposed(own) + 2 * shared
        mean = (bend + _transposed(bend)) / 2
        least = mean - np.sqrt((bend - mean) ** 2 + coupling**2)
        bend += np.maximum(np.abs(least), _LEAST_BEND * mean) - least
        return _Quartimin(turn, own.sum(axis=(1, 2)) / 4, _transposed(turn) @ turn * own - crossed, bend, coupling)

    def downhill(self, history: list[tuple[Floats, Floats]]) -> Floats:
        """Newton's move for each pair by itself, corrected by the last moves and their changes of slope."""
        slope, weights = self.slope, []
        for move, change in reversed(history):
            weights.append(_dot(move, slope))
            slope = slope - weights[-1] * change
        others = _transposed(self.bend)
        uphill = (others * slope - self.coupling * _transposed(slope)) / (self.bend * others - self.coupling**2 + _TINY)
        for (move, change), weight in zip(history, reversed(weights), strict=True):
            uphill += move * (weight - _dot(change, uphill))
        return np.asarray(-uphill)


def _descend(loadings: Floats, turns: Floats, flat: float) -> Floats:
    """L-BFGS on a stack of loadings, guided by the curvature within pairs as in Picard (Ablin, Cardoso, Gramfort 2018).

    Among weak components the criterion is almost flat, and the slope alone would take thousands of steps.
    """
    here, moving, steps = _Quartimin.at(loadings, turns), np.arange(len(turns)), np.ones((len(turns), 1, 1))
    history: list[tuple[Floats, Floats]] = []
    for _ in range(_MOST_STEPS):
        if not (steep := _dot(here.slope, here.slope).ravel() > flat**2).all():
            here, moving, steps = _Quartimin(*(each[steep] for each in here)), moving[steep], steps[steep]
            history = [(move[steep], change[steep]) for move, change in history]
        if not len(moving):
            break
        move = here.downhill(history)
        move *= steps / np.maximum(np.linalg.norm(move, axis=1).max(axis=1) / _LONGEST_MOVE, 1)[:, None, None]
        there = _Quartimin.at(loadings[moving], unit_columns(here.turn + here.turn @ move))
        worse, change = ~(there.value < here.value), there.slope - here.slope
        # Each move is kept with a product of 1 with its change, or as nothing if the criterion bent downwards.
        curvature = _dot(move, change)
        scale = (curvature > 0) / np.sqrt(np.abs(curvature) + _TINY)
        history = [*history, (move * scale, change * scale)][-_REMEMBERED:]
        for new, old in zip(there, here, strict=True):
            new[worse] = old[worse]
        here, steps, turns[moving] = there, np.where(worse[:, None, None], steps / 2, 1), there.turn
    return turns


def _dot(first: Floats, second: Floats) -> Floats:
    return np.asarray(np.einsum("dij,dij->d", first, second)[:, None, None])


def _transposed(stack: Floats) -> Floats:
    return np.swapaxes(stack, -1, -2)
