"""The rotated components, if they were asked for."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reportgen.arrays import Floats
from reportgen.claims.report import Report
from reportgen.claims.variables import MOST_SUMMARISED, strongest_in_turn
from reportgen.sections.content import Content

# As many columns as fit across a page.
_MOST_COMPONENTS = 12


@dataclass(frozen=True)
class Rotation:
    """`names` are of the variables shown, sorted by the component that each follows most. `share` is of them all."""

    components: Sequence[str]
    shares: Floats
    share: float
    names: Sequence[str]
    correlations: Floats


def build(report: Report) -> Content | None:
    if not report.settings.rotate:
        return None
    if (rotated := report.result.rotated) is None:
        return Content()
    correlations = rotated.correlations[:, :_MOST_COMPONENTS]
    chosen = strongest_in_turn(correlations, MOST_SUMMARISED)
    sizes = np.abs(correlations[chosen])
    chosen = chosen[np.lexsort((-sizes.max(axis=1), sizes.argmax(axis=1)))]
    rotation = Rotation(
        components=rotated.names[:_MOST_COMPONENTS],
        shares=rotated.shares[:_MOST_COMPONENTS],
        share=float(rotated.shares.sum()),
        names=[report.result.variables().names[index] for index in chosen],
        correlations=correlations[chosen],
    )
    return Content(rotation, citations=["kaiser"])
