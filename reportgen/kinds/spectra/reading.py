"""A component of spectra, read as bands."""

from typing import NamedTuple

import numpy as np

from reportgen.result import Result
from reportgen.sections.report import Report
from reportgen.sections.shared.interpretation import Interpretation
from reportgen.sections.shared.leads import Leads
from reportgen.sections.shared.separations import Follower, follower

# Weights are only baseline if an offset, a tilt and the mean spectrum make up this much of them.
_ONLY_BASELINE = 0.95
# A component is in doubt if this much of its squared weights lies where the spectra are noisy.
_MUCH_IN_NOISE = 0.4


class Bands(NamedTuple):
    """`leads` has those of each of the theme's components, and `followers` the other columns that go with any."""

    theme: Interpretation
    leads: list[Leads]
    baseline: bool
    noisy: bool
    followers: list[Follower]


def read(report: Report, theme: Interpretation) -> Bands | None:
    if theme.shape == "average":
        return None
    indices = [each.index for each in theme.components]
    leads = [report.leads(index) for index in indices]
    baseline = indices == [0] and _is_baseline(report.result)
    in_noise = report.components.weights[report.own.slots][:, indices] if report.own else np.zeros(1)
    followers = [follower(report.result, index) for index in indices]
    noisy = bool(np.sum(in_noise**2) / len(indices) >= _MUCH_IN_NOISE)
    return Bands(theme, leads, baseline, noisy, [each for each in followers if each])


def _is_baseline(result: Result) -> bool:
    """Whether the first component only lifts, tilts or scales whole spectra, and no step has tried to remove that."""
    axis, settings = result.of_kind(), result.settings
    if settings.rescaled or not settings.center:
        return False
    # Whatever the scaling, this is how the spectra themselves change along the component.
    variables = result.variables()
    change = (result.components.correlations[:, 0] * variables.sd)[axis.slots]
    shapes = np.column_stack([np.ones(len(change)), axis.positions - axis.positions.mean(), variables.mean[axis.slots]])
    basis = np.linalg.qr(shapes)[0]
    return bool(np.sum((basis.T @ change) ** 2) >= _ONLY_BASELINE * (change @ change))


def ends(report: Report, component: int) -> tuple[str, str]:
    words, leads = report.words("figures"), report.leads(component)
    if component == 0 and _is_baseline(report.result):
        overall = words["lower_overall"], words["higher_overall"]
        return overall if leads.all[0].weight > 0 else overall[::-1]
    return leads.ends(words, "high_at", "low_at")
