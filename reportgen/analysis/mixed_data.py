"""The column that each fitted variable comes from, and how the levels of a mixed table are weighted."""

import numpy as np

from reportgen.analysis.naming import Names
from reportgen.arrays import Floats
from reportgen.preparing.prepare import Prepared
from reportgen.result.fitted import Source


def sources_of(prepared: Prepared, names: Names) -> list[Source]:
    answers = prepared.yes_no
    levels = [
        Source(dummy.column, names.column(dummy.column), "level", names.level(level))
        for dummy in prepared.recipe.dummies
        for level in dummy.levels
    ]
    return [
        Source(key, names.column(key), "yes_no" if answers[index] else "number", "")
        for index, key in enumerate(prepared.variables[: len(answers) - len(levels)])
    ] + levels


def level_factors(prepared: Prepared, means: Floats) -> tuple[float, ...]:
    """What turns standardising into a factor analysis of mixed data (Pagès 2004).

    That divides the 0/1 variable of a level with share p by √p, which is its standard deviation over √(1 − p). A
    yes/no column's two levels then add up to exactly its one standardised variable.
    """
    levels = sum(len(dummy.levels) for dummy in prepared.recipe.dummies)
    shares = np.where(np.arange(len(means)) >= len(means) - levels, means, 0)
    return tuple((1 / np.sqrt(np.maximum(1 - shares, 1e-12))).tolist()) if levels else ()
