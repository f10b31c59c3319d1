"""What the figures of samples show. `members` gives each sample's place in `series`."""

from collections.abc import Sequence

from reportgen.arrays import Floats, Ints
from reportgen.figures.specs import Narrowable, Series
from reportgen.frozen import frozen


@frozen
class SampleBars(Narrowable):
    """A bar for each sample, in the order given. Their `names` are left out where they are too many."""

    module = "sample_bars"
    heights: Floats
    names: Sequence[str]
    members: Ints
    series: Sequence[Series]
    legend_title: str
    axis_names: tuple[str, str]


@frozen
class DepthPanels(Narrowable):
    """Each column of `scores` against `depths`, which lie on a logarithmic axis."""

    module = "depth_panels"
    depths: Floats
    scores: Floats
    members: Ints
    series: Sequence[Series]
    legend_title: str
    axis_name: str
    titles: Sequence[str]


@frozen
class FeatureHeat(Narrowable):
    """`values` has shape (features, samples), and colours run to ± `reach`.

    Each of the `blocks` is a name and the number of features in it. Each of the `strips` above the map is a category's
    name, with its `series` and `members`.
    """

    module = "feature_heat"
    values: Floats
    reach: float
    features: Sequence[str]
    samples: Sequence[str]
    blocks: Sequence[tuple[str, int]]
    strips: Sequence[tuple[str, Sequence[Series], Ints]]


@frozen
class Ternary(Narrowable):
    """Each row of `shares`, and of the line `path`, adds up to 1."""

    module = "ternary"
    names: Sequence[str]
    shares: Floats
    path: Floats
    members: Ints
    series: Sequence[Series]
    legend_title: str
