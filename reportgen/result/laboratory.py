"""What spectra and counts add to a result."""

from typing import NamedTuple

from reportgen.arrays import Floats, Ints


class SpectralAxis(NamedTuple):
    """The variables at `slots` stand at the ascending `positions`. It resumes after a cut at each of `resumes`.

    `unit` is a keyword of ours, or None if the names do not say. `descending` is the way it runs in the table.
    """

    slots: Ints
    positions: Floats
    resumes: Ints
    unit: str | None
    descending: bool


class DepthLinks(NamedTuple):
    """The correlation of each scored component with the logarithm of the samples' total counts, and its p-value.

    The deepest sample has `fold` times the counts of the shallowest, to two digits.
    """

    correlations: Floats
    p_values: Floats
    fold: float


class Libraries(NamedTuple):
    """For each of the points: its total count, how many features it has, and its size factor if one was applied."""

    totals: Floats
    detected: Ints
    factors: Floats | None
