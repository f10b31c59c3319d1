"""Whether sequencing depth has left its mark on the components."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reportgen.analysis.diagnostics import Diagnostics
from reportgen.arrays import Flags, Floats, Ints
from reportgen.preparing.steps.depth import Depth
from reportgen.result import Result
from reportgen.sections.report import Report
from reportgen.table.table import Chunk

# The components that the tables and figures of counts show, whether or not they are kept.
_MOST_SHOWN = 5
# A warning is cheap and a missed artefact is not, so the test is lenient. Depth must hold a quarter of the component.
_FALSE_ALARMS = 0.05
_STRONG = 0.5
# Depths that are closer than this cannot make a component, though they may happen to differ between its ends.
_LEAST_FOLD = 1.5
# Depths that differ by less than this share were rarefied or normalised already.
_EQUAL_DEPTHS = 0.001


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


class DepthMarks(NamedTuple):
    """An entry for each of the shown `components`. It `follows` depth if the link is strong and beyond chance,
    unless the depths are all `alike`."""

    components: Sequence[str]
    correlations: Floats
    follows: Flags
    alike: bool

    @property
    def marked(self) -> dict[str, float]:
        return {self.components[index]: self.correlations[index] for index, yes in enumerate(self.follows) if yes}


def shown_components(result: Result) -> int:
    return min(_MOST_SHOWN, result.points().scores.shape[1] if result.individuals else result.components.offered)


def depth_marks_of(report: Report) -> DepthMarks | None:
    result = report.result
    if (links := result.of_kind()) is None:
        return None
    count = min(shown_components(result), len(links.correlations))
    r = links.correlations[:count]
    alike = links.fold < _LEAST_FOLD
    follows = (np.abs(r) >= _STRONG) & (links.p_values[:count] < _FALSE_ALARMS) & (not alike)
    return DepthMarks(result.components.names(count), r, follows, alike)


def libraries_of(diagnostics: Diagnostics) -> Libraries:
    prepared = diagnostics.model.prepared
    positions, slots = np.unique(diagnostics.scan.points.positions, return_inverse=True)
    columns, first_step = prepared.roles.of("measurement"), next(iter(prepared.recipe.steps), None)

    def measured(chunk: Chunk) -> Floats:
        counts = chunk.numbers[:, columns]
        factors = [first_step.factors(counts)] if isinstance(first_step, Depth) else []
        return np.array([np.nansum(counts, axis=1), np.count_nonzero(counts > 0, axis=1), *factors])

    totals, detected, *factors = np.hstack(list(prepared.table.map_rows(positions, measured)))[:, slots]
    return Libraries(totals=totals, detected=detected.astype(np.int64), factors=factors[0] if factors else None)


def depth_links_of(diagnostics: Diagnostics) -> DepthLinks | None:
    """None if the samples are all as deep."""
    from scipy.special import betainc

    points = diagnostics.scan.points
    depths = np.log(np.maximum(libraries_of(diagnostics).totals[points.sampled], 1))
    if np.ptp(depths) < _EQUAL_DEPTHS:
        return None
    r = np.corrcoef(depths, points.scores[points.sampled].T)[0, 1:]
    # The two-sided t test of a correlation.
    p_values = betainc((len(depths) - 2) / 2, 1 / 2, np.maximum(1 - r**2, 0))
    return DepthLinks(r, p_values, fold=float(f"{np.exp(np.ptp(depths)):.2g}"))
