"""Whether sequencing depth has left its mark on the components."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reportgen.arrays import Flags, Floats
from reportgen.result import Result

# The components that the tables and figures of counts show, whether or not they are kept.
MOST_SHOWN = 5
# A warning is cheap and a missed artefact is not, so the test is lenient. Depth must hold a quarter of the component.
_FALSE_ALARMS = 0.05
_STRONG = 0.5
# Depths that are closer than this cannot make a component, though they may happen to differ between its ends.
_LEAST_FOLD = 1.5


class DepthMarks(NamedTuple):
    """An entry for each of the shown `components`. It `follows` depth if the link is strong and beyond chance,
    unless the depths are all `alike`."""

    components: Sequence[str]
    correlations: Floats
    follows: Flags
    alike: bool

    @property
    def marked(self) -> dict[str, float]:
        return {
            name: r
            for name, r, follows in zip(self.components, self.correlations, self.follows, strict=True)
            if follows
        }


def shown_components(result: Result) -> int:
    return min(MOST_SHOWN, result.points().scores.shape[1] if result.individuals else result.components.offered)


def depth_marks_of(result: Result) -> DepthMarks | None:
    if (links := result.depth_links()) is None:
        return None
    count = min(shown_components(result), len(links.correlations))
    r = links.correlations[:count]
    alike = links.fold < _LEAST_FOLD
    follows = (np.abs(r) >= _STRONG) & (links.p_values[:count] < _FALSE_ALARMS) & (not alike)
    return DepthMarks(result.components.names(count), r, follows, alike)
