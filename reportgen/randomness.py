"""Seeded randomness."""

from typing import Literal, get_args

import numpy as np

from reportgen.arrays import Ints

# A purpose's place in this list picks its stream, so new ones go last.
Purpose = Literal["sample", "count", "bootstrap", "points", "clusters", "figures", "outliers", "comparison"]


def generator(seed: int, purpose: Purpose) -> np.random.Generator:
    """Each use of randomness has its own stream, so that none depends on whether another ran."""
    return np.random.default_rng([seed, get_args(Purpose).index(purpose)])


def sample_positions(rows: int, most: int, rng: np.random.Generator) -> Ints:
    """All positions, or `most` of them at random, ascending."""
    return np.arange(rows) if rows <= most else np.sort(rng.choice(rows, most, replace=False))
