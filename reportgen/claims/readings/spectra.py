"""A component of spectra, read as bands."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from reportgen.claims.interpretation import Interpretation
from reportgen.claims.leads import Leads
from reportgen.result import Result

if TYPE_CHECKING:
    from reportgen.claims.report import Report

# Weights are only baseline if an offset, a tilt and the mean spectrum make up this much of them.
_ONLY_BASELINE = 0.95
# A band that holds half of a component, and lies wholly in this outer part of the axis, is probably the detector's.
_EDGE, _MOSTLY = 0.03, 0.5


@dataclass(frozen=True)
class Bands:
    """`leads` has those of each of the theme's components."""

    theme: Interpretation
    leads: list[Leads]
    baseline: bool
    at_an_end: bool


def read(report: "Report", theme: Interpretation) -> Bands | None:
    if theme.shape == "average":
        return None
    indices = [each.index for each in theme.components]
    leads = [report.leads(index) for index in indices]
    baseline = indices == [0] and is_baseline(report.result)
    return Bands(theme, leads, baseline, at_an_end=len(leads) == 1 and _is_at_an_end(leads[0], report.variables))


def _is_at_an_end(leads: Leads, points: int) -> bool:
    bands = [lead.band for lead in leads.all if lead.band]
    return sum(each.share for each in bands if min(each.last, points - 1 - each.first) < _EDGE * points) >= _MOSTLY


def is_baseline(result: Result) -> bool:
    """Whether the first component only lifts, tilts or scales whole spectra, and no step has tried to remove that."""
    axis, settings = result.axis(), result.settings
    if axis is None or settings.rescaled or not settings.center:
        return False
    # Whatever the scaling, this is how the spectra themselves change along the component.
    variables = result.variables()
    change = (result.components.correlations[:, 0] * variables.sd)[axis.slots]
    shapes = np.column_stack([np.ones(len(change)), axis.positions - axis.positions.mean(), variables.mean[axis.slots]])
    basis = np.linalg.qr(shapes)[0]
    return bool(np.sum((basis.T @ change) ** 2) >= _ONLY_BASELINE * (change @ change))
