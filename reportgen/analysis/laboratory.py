"""The axis of spectra, and the depth of counts."""

import numpy as np

from reportgen.analysis.diagnostics import Diagnostics
from reportgen.arrays import Floats
from reportgen.axis_names import find_axis, region_starts, unit_in
from reportgen.preparing.prepare import Prepared
from reportgen.preparing.steps.depth import Depth
from reportgen.result.laboratory import DepthLinks, Libraries, SpectralAxis
from reportgen.table.table import Chunk

# Depths that differ by less than this share were rarefied or normalised already.
_EQUAL_DEPTHS = 0.001


def axis_of(prepared: Prepared) -> SpectralAxis:
    """Where the names are no positions, the variables are numbered in their order."""
    measured = np.count_nonzero(prepared.source_columns >= 0)
    found = find_axis(prepared.variables[:measured])
    if found is None or len(np.unique(found.positions)) <= measured / 2:
        return SpectralAxis(np.arange(measured), np.arange(1.0, measured + 1), np.empty(0, int), None, False)
    order = np.argsort(found.positions, kind="stable")
    return SpectralAxis(
        slots=found.slots[order],
        positions=found.positions[order],
        resumes=region_starts(found.positions[order]),
        unit=unit_in(f"{prepared.turned_by} {found.affixes}"),
        descending=bool(found.positions[0] > found.positions[-1]),
    )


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
    return DepthLinks(
        r, betainc((len(depths) - 2) / 2, 1 / 2, np.maximum(1 - r**2, 0)), float(f"{np.exp(np.ptp(depths)):.2g}")
    )
