"""The rotated components: the variables of each, and how far it can be trusted."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from reportgen.arrays import Floats
from reportgen.frozen import frozen
from reportgen.pca.rotation.rotating import CROSS_LOADING, SALIENT
from reportgen.pca.rotation.simple_structure import LEAST_MEMBERS
from reportgen.result import Result
from reportgen.result.components import Rotated

# `chance`: more components were kept than beat chance, and this is among the smallest. `few`: too few variables
# define it. `shared`: half of them load on another too. `unsteady`: it moves in resamples. `untested`: the table is too
# large to resample.
Doubt = Literal["chance", "few", "shared", "unsteady", "untested"]

# A component, or a variable's place on it, holds if it does so in nine of ten resamples.
_HOLDS = 0.9
# A rotation is free to come back near any pattern, so the bar is higher than for a principal component.
_STEADY = 0.9


@frozen
class Member:
    """A variable that loads most on this component. `also_on` names the others on which it loads too."""

    index: int
    name: str
    loading: float
    stable: bool
    also_on: Sequence[str]


@frozen
class RotatedComponent:
    """`members` start with the strongest. `congruence` is what nine of ten resamples reach."""

    index: int
    name: str
    share: float
    members: Sequence[Member]
    congruence: float | None
    doubt: Doubt | None


class Rotation(NamedTuple):
    """`unplaced` names the variables without a salient loading. `closest` is the most correlated pair of components."""

    components: Sequence[RotatedComponent]
    share: float
    unplaced: Sequence[str]
    closest: tuple[str, str]
    closest_r: float

    @property
    def cross_loading(self) -> list[Member]:
        return [member for component in self.components for member in component.members if member.also_on]


def rotation_of(result: Result) -> Rotation | None:
    if (rotated := result.rotated) is None:
        return None
    components = result.components
    off_diagonal = np.triu(np.abs(rotated.between) + 1, 1)
    first, second = divmod(int(off_diagonal.argmax()), len(off_diagonal))
    weak = np.flatnonzero(_sizes(rotated).max(axis=1) < SALIENT).tolist()
    return Rotation(
        components=[_component(result, rotated, index) for index in range(components.rotated)],
        share=float(components.shares[: components.rotated].sum()),
        unplaced=[result.variables().names[index] for index in weak],
        closest=(components.name(first), components.name(second)),
        closest_r=float(rotated.between[first, second]),
    )


def _sizes(rotated: Rotated) -> Floats:
    """As printed, so that a reader who applies the thresholds to the table finds what we find."""
    return np.round(np.abs(rotated.pattern), 2)


def _component(result: Result, rotated: Rotated, index: int) -> RotatedComponent:
    stability, components, sizes = result.stability(), result.components, _sizes(rotated)
    assert stability is not None, "components were kept"
    own = np.flatnonzero((np.abs(rotated.pattern).argmax(axis=1) == index) & (sizes[:, index] >= SALIENT))
    members = [
        Member(
            index=row,
            name=result.variables().names[row],
            loading=float(rotated.pattern[row, index]),
            stable=stability.stays is not None and bool(stability.stays[row] >= _HOLDS),
            also_on=[
                components.name(int(each)) for each in np.flatnonzero(sizes[row] >= CROSS_LOADING) if each != index
            ],
        )
        for row in own[np.argsort(-np.abs(rotated.pattern[own, index]), kind="stable")].tolist()
    ]
    resamples = stability.resamples
    congruence = None if resamples is None else float(np.quantile(resamples.congruence[:, index], 1 - _HOLDS))
    doubt: Doubt | None = None
    if index >= result.spectrum.recommended:
        doubt = "chance"
    elif len(members) < LEAST_MEMBERS:
        doubt = "few"
    elif 2 * sum(bool(member.also_on) for member in members) >= len(members):
        doubt = "shared"
    elif congruence is None:
        doubt = "untested"
    elif round(congruence, 2) < _STEADY:
        doubt = "unsteady"
    return RotatedComponent(index, components.name(index), float(components.shares[index]), members, congruence, doubt)
