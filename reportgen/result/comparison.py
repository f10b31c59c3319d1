"""What has changed since an earlier result."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from reportgen.frozen import frozen

Aspect = Literal["scale", "center", "steps", "step_settings", "weights", "zeros"]
# Why nothing was tested.
Obstacle = Literal["preparation", "few_rows"]
# Why single rows were not followed.
Unfollowed = Literal["no_labels", "variables_lost", "few_shared", "unrelated", "untested"]

# What a variable has done to a scale.
Membership = Literal["left", "joined", "reversed"]
# How the earlier components were brought into line with the present ones, if the two were not rotated alike.
Recast = Literal["rotated", "unrotated"]


class Difference(NamedTuple):
    """One way in which the tables were prepared differently. `before` and `now` are keywords of ours."""

    aspect: Aspect
    before: Sequence[str]
    now: Sequence[str]


class WeightChange(NamedTuple):
    """Of a weight, or of a loading on a rotated component. Only a survey's items have a `membership`."""

    variable: str
    before: float
    now: float
    membership: Membership | None


@frozen
class Pair:
    """An earlier component and the present one that is most like it, by their indices. One may have no partner.

    Shares are of the variables that both tables have, and chance can change one by `share_margin`. `shift` is how far
    the rows' average has moved along it, in the earlier standard deviations.

    The three verdicts are true only beyond chance, and where large enough to matter.
    `weights` has the variables that are known to have changed, the largest change first.
    """

    before: int | None
    now: int | None
    agreement: float
    share_before: float
    share_now: float
    share_margin: float = 0.0
    shift: float = 0.0
    share_changed: bool = False
    weights_changed: bool = False
    shifted: bool = False
    weights: Sequence[WeightChange] = ()

    @property
    def changed(self) -> bool:
        return self.share_changed or self.weights_changed or self.shifted


class Move(NamedTuple):
    """A row's place on the earlier `component`, in that one's standard deviations from its average."""

    label: str
    component: int
    before: float
    now: float


@frozen
class Movers:
    """Of the `shared` rows, `count` moved unlike the rest. `farthest` lists some, unless the result is anonymous."""

    shared: int
    count: int = 0
    farthest: Sequence[Move] = ()
    unfollowed: Unfollowed | None = None


@frozen
class Comparison:
    """`earlier_names` are those of the earlier components. `lost` names those of the `lost_count` variables that only
    the earlier result has, unless this one is anonymous. With too few variables in common there are no `pairs`."""

    file: str
    rows: int
    kept: int
    earlier_names: Sequence[str]
    recast: Recast | None
    shared_variables: int
    gained: Sequence[str]
    lost: Sequence[str]
    lost_count: int
    differences: Sequence[Difference]
    obstacle: Obstacle | None
    pairs: Sequence[Pair]
    movers: Movers
