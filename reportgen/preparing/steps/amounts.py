"""What the steps for counts and parts have in common."""

from collections.abc import Sequence

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.errors import ReportgenError, listed


def amounts(values: Floats, variables: Sequence[str], step: str) -> Floats:
    """The values, once none has been found to be negative."""
    if negative := np.flatnonzero((values < 0).any(axis=0)).tolist():
        raise ReportgenError(
            f"--transform {step} takes counts or amounts, but there are negative values in "
            f"{listed([variables[slot] for slot in negative])}. If they mark gaps, name them with --na-value."
        )
    return values


def positive_logs(values: Floats) -> Floats:
    """Logarithms, with NaN for a zero."""
    return np.asarray(np.log(values, out=np.full_like(values, np.nan), where=values > 0))


def slots_of(kept: Sequence[str], variables: Sequence[str]) -> Ints:
    """Where the variables that a step keeps stand among those that it is given."""
    if len(kept) == len(variables):
        return np.arange(len(kept))
    wanted = set(kept)
    return np.flatnonzero([name in wanted for name in variables])


def require_two(kept: Sequence[str], step: str, condition: str) -> None:
    if len(kept) < 2:
        raise ReportgenError(f"--transform {step} keeps the variables that {condition}, and fewer than two do.")
