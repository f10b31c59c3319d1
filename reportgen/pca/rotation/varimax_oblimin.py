"""The three criteria of rotation. Loadings have shape (…, variables, components), so stacks turn at once."""

from itertools import combinations

import numpy as np

from reportgen.arrays import Floats

_MOST_STEPS = 2000
# The stopping rule of R's `stats::varimax`, and the gain from which that is taken to have stopped short.
_VARIMAX_GAIN, _STOPPED_SHORT = 1e-5, 1e-3
_MOST_SWEEPS, _LEAST_ANGLE = 50, 1e-6
_PROMAX_POWER = 4
# For loadings whose rows have length 1 on average, per variable. It leaves a loading right to about five places.
_FLAT_GRADIENT = 1e-6
# Resamples differ from each other in the second place, so three are enough for them.
_FLAT_IN_RESAMPLES = 1e-4
_LEAST_DESCENT, _LONGEST_STEP = 1e-4, 1e4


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
    return _unit_columns(_transposed(np.linalg.pinv(to_pattern)))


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


def _descend(loadings: Floats, turn: Floats, flat: float) -> Floats:
    """Gradient projection (Jennrich 2002) on a stack of loadings, each with a step of its own."""
    value, gradient = _quartimin(loadings, turn)
    steps, moving = np.ones(len(turn)), np.arange(len(turn))
    for _ in range(_MOST_STEPS):
        slopes = np.sum(gradient[moving] ** 2, axis=(1, 2))
        moving, slopes = moving[slopes > flat**2], slopes[slopes > flat**2]
        if not len(moving):
            break
        tried = _unit_columns(turn[moving] - steps[moving, None, None] * gradient[moving])
        new_value, new_gradient = _quartimin(loadings[moving], tried)
        better = value[moving] - new_value > _LEAST_DESCENT * slopes * steps[moving]
        moved, travelled = moving[better], tried - turn[moving]
        # Barzilai and Borwein's step suits the curvature just met, and crosses a narrow valley in far fewer steps.
        curvature = np.abs(np.sum(travelled * (new_gradient - gradient[moving]), axis=(1, 2)))
        suited = np.minimum(np.sum(travelled**2, axis=(1, 2)) / np.maximum(curvature, 1e-300), _LONGEST_STEP)
        turn[moved], value[moved], gradient[moved] = tried[better], new_value[better], new_gradient[better]
        steps[moving] = np.where(better, suited, steps[moving] / 2)
    return turn


def _quartimin(loadings: Floats, turn: Floats) -> tuple[Floats, Floats]:
    """The criterion, and its gradient among the turns whose columns keep their length."""
    inverse = np.linalg.inv(turn)
    pattern = loadings @ _transposed(inverse)
    squares = pattern**2
    on_others = (squares.sum(axis=-1, keepdims=True) - squares) / loadings.shape[-2]
    gradient = -_transposed(_transposed(pattern) @ (pattern * on_others) @ inverse)
    projected = gradient - turn * np.sum(turn * gradient, axis=-2, keepdims=True)
    return np.sum(squares * on_others, axis=(-2, -1)) / 4, projected


def _unit_columns(matrix: Floats) -> Floats:
    return np.asarray(matrix / np.linalg.norm(matrix, axis=-2, keepdims=True))


def _transposed(stack: Floats) -> Floats:
    return np.swapaxes(stack, -1, -2)
