"""Which component of one fit is which of another. Order and sign are no guide, so they are paired by likeness."""

import numpy as np

from reportgen.arrays import Floats, Ints

# Components whose weights have a lower cosine than this are not the same one.
_LEAST_ALIKE = 0.5


def unit_columns(matrix: Floats) -> Floats:
    lengths = np.linalg.norm(matrix, axis=-2, keepdims=True)
    return np.asarray(matrix / np.maximum(lengths, np.finfo(float).tiny))


def match_components(likeness: Floats) -> tuple[Ints, Floats]:
    """Pair original components with others, the closest pair first, each at most once.

    `likeness` holds cosines or correlations, shape (…, originals, others). Returns each original's partner and their
    signed likeness, both of shape (…, originals). An original for which none is left has −1 and 0.
    """
    originals, others = likeness.shape[-2:]
    stacked = likeness.reshape(-1, originals, others)
    open_pairs, every = np.abs(stacked), np.arange(len(stacked))
    matches, matched = np.full((len(stacked), originals), -1), np.zeros((len(stacked), originals))
    for _ in range(min(originals, others)):
        original, partner = np.divmod(open_pairs.reshape(len(stacked), -1).argmax(axis=1), others)
        matches[every, original], matched[every, original] = partner, stacked[every, original, partner]
        open_pairs[every, original, :] = open_pairs[every, :, partner] = -1
    return matches.reshape(likeness.shape[:-1]), matched.reshape(likeness.shape[:-1])


def partners(cosines: Floats) -> list[tuple[int, int]]:
    """The components of one fit, in rows, and of another, in columns, that can be taken for the same."""
    matches, matched = match_components(cosines)
    return [(row, int(matches[row])) for row in np.flatnonzero(np.abs(matched) >= _LEAST_ALIKE).tolist()]
