"""Which variables are tied to a component, or to a plane, firmly enough to be named."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from reportgen.arrays import Flags, Floats, Ints
from reportgen.frozen import frozen
from reportgen.pca.rotation.rotating import mostly_positive
from reportgen.pca.rotation.varimax_oblimin import varimax_matrix

# The usual bar for reading a loading. A small component has only weak ones, and is described by those that reach
# a little over half of its strongest.
NAMEABLE = 0.4
_PART_OF_STRONGEST = 0.55
# A multiple correlation is never negative, so in a plane a link must stay above this, not merely above zero.
_LEAST_IN_A_PLANE = 0.3
# What a sentence, a table and a row of examples have room for.
NAMED_PER_SIDE = 5
_NAMED_CHARACTERS = 130
TABULATED = 10
_EXEMPLIFIED = 4
# A name of this many characters leaves no room for a second.
_FILLS_A_SENTENCE = 45
_TOO_MANY_TO_OMIT = 10
# With this many variables on one side for each on the other, nobody would speak of two sides.
_DWARFS = 20
_CLOSE_SECOND = 0.85
# Ties that agree to so many places are equal, and go by name, so that the order of the columns changes nothing.
_TRUE_DIGITS = 9


@frozen
class Leader:
    """A variable that can stand for one end of a component, and its correlation `r` with that component."""

    index: int
    name: str
    r: float


@frozen
class Side:
    """The stable variables named at one end, and how many `others` correlate as strongly as a named one must.

    `cut` says that the names were too long to list the usual number. The `leaders` are that number regardless.
    """

    names: Sequence[str]
    others: int
    cut: bool
    leaders: Sequence[Leader]

    @property
    def brief(self) -> "Side":
        """For a summary. Where the names say it all, the weaker variables go uncounted."""
        if len(self.names[0]) > _FILLS_A_SENTENCE:
            return replace(self, names=self.names[:1], others=self.others + len(self.names) - 1, cut=True)
        return self if self.others > _TOO_MANY_TO_OMIT or self.cut else replace(self, others=0)

    @property
    def has_close_second(self) -> bool:
        """Whether the first could not be said to make the component alone."""
        return len(self.leaders) > 1 and abs(self.leaders[1].r) >= _CLOSE_SECOND * abs(self.leaders[0].r)

    @property
    def count(self) -> int:
        return len(self.names) + self.others


class Bundle(NamedTuple):
    """Variables that rise together, and those that then fall."""

    high: Side
    low: Side

    @property
    def sides(self) -> list[Side]:
        """Those that name anything."""
        return [side for side in (self.high, self.low) if side.names]

    @property
    def is_two_sided(self) -> bool:
        return len(self.sides) == 2

    @property
    def size(self) -> int:
        return self.high.count + self.low.count

    @property
    def leaders(self) -> list[Leader]:
        """Two that stand for it: one from each side, if it has two."""
        return [side.leaders[0] for side in self.sides] if self.is_two_sided else list(self.sides[0].leaders[:2])


class Link(NamedTuple):
    """A variable's correlation and weight on each of the components.

    `interval` is the 95% range of its one correlation or, in a plane, of its multiple correlation `strength`.
    """

    name: str
    correlations: Floats
    weights: Floats
    strength: float
    interval: tuple[float, float]
    stable: bool


class Ties:
    """How every variable is tied to some components. A tie is stable if it holds in nine of ten resamples.

    `correlations` has shape (variables, components), and `resampled` (resamples, `watched` variables, components).
    Only a component's `own` variables can stand for it, and under gaps only if observed cells have `borne_out` the tie.
    """

    def __init__(
        self, names: Sequence[str], correlations: Floats, watched: Ints, resampled: Floats, own: Flags, borne_out: Flags
    ) -> None:
        self._names, self._watched, self._own, self._borne_out = names, watched, own & borne_out, borne_out
        self._correlations = np.round(correlations, _TRUE_DIGITS)
        self._in_a_plane = correlations.shape[1] > 1
        if self._in_a_plane:
            self.strength: Floats = np.minimum(np.linalg.norm(self._correlations, axis=1), 1)
            self._resampled = np.linalg.norm(resampled, axis=2)
        else:
            self.strength = self._correlations[:, 0]
            self._resampled = resampled[:, :, 0]
        self._threshold = min(NAMEABLE, _PART_OF_STRONGEST * float(np.abs(self.strength).max()))

    @cached_property
    def _stable(self) -> Flags:
        low, high = np.percentile(self._resampled, [10, 90], axis=0)
        floor = _LEAST_IN_A_PLANE if self._in_a_plane else 0
        stable = np.zeros(len(self.strength), bool)
        stable[self._watched] = np.where(self.strength[self._watched] > 0, low > floor, high < 0)
        return stable

    @cached_property
    def _nameable(self) -> Flags:
        """If any tie is stable, the strongest is named too: a description that passed over it would mislead.

        Nor is one variable said to make a component alone if another is almost as strong.
        """
        strengths = np.abs(self.strength) * self._own
        nameable = self._own & self._stable & (strengths >= self._threshold)
        if nameable.any() and not self._in_a_plane:
            strongest = self._ranked(self._watched, strengths)[:2]
            nameable[strongest[0]] = True
            if np.count_nonzero(nameable) == 1:
                nameable[strongest] = strengths[strongest] >= _CLOSE_SECOND * strengths[strongest[0]]
        return np.asarray(nameable)

    def bundles(self) -> list[Bundle]:
        """One for a component. A plane is turned so that each variable falls into one of its bundles."""
        directions = self._correlations
        if self._in_a_plane:
            turn = varimax_matrix(directions[np.abs(self.strength) >= self._threshold])
            directions = mostly_positive(directions @ turn)
            directions *= np.abs(directions) == np.abs(directions).max(axis=1, keepdims=True)
        bundles = [_without_exceptions(self._side(each, 1), self._side(each, -1)) for each in directions.T]
        return [bundle for bundle in bundles if bundle.sides]

    def links(self, weights: Floats) -> list[Link]:
        """The strongest variables, with room kept for the weaker side, from most positive to most negative."""
        strength, nameable = self.strength[self._watched], self._nameable[self._watched]
        order = np.argsort(-strength, kind="stable")
        rising = order[(nameable & (strength > 0))[order]][:NAMED_PER_SIDE]
        falling = order[(nameable & (strength < 0))[order]][::-1][:NAMED_PER_SIDE]
        chosen = list(dict.fromkeys([*rising, *falling, *np.argsort(-np.abs(strength), kind="stable")]))[:TABULATED]
        low, high = np.percentile(self._resampled, [2.5, 97.5], axis=0)
        links = []
        for slot in order[np.isin(order, chosen)].tolist():
            index = self._watched[slot]
            link = Link(
                name=self._names[index],
                correlations=self._correlations[index],
                weights=weights[index],
                strength=float(strength[slot]),
                interval=(float(low[slot]), min(float(high[slot]), 1)),
                stable=bool(self._stable[index] and self._borne_out[index]),
            )
            links.append(link)
        return links

    def exemplified(self) -> Ints:
        """The variables shown for the rows at the ends: the strongest of each sign, and then the strongest."""
        if self._in_a_plane:
            return np.empty(0, int)
        strength, candidates = self.strength, np.flatnonzero(self._nameable)
        order = self._ranked(candidates, np.abs(strength))
        ends = [*order[strength[order] > 0][:1], *order[strength[order] < 0][:1]]
        chosen = np.array(list(dict.fromkeys([*ends, *order]))[:_EXEMPLIFIED], int)
        return chosen[np.argsort(-strength[chosen], kind="stable")]

    def _ranked(self, variables: Ints, sizes: Floats) -> Ints:
        """The largest first."""
        return np.array(sorted(variables.tolist(), key=lambda each: (-sizes[each], self._names[each].casefold())), int)

    def _side(self, correlations: Floats, sign: int) -> Side:
        direction = sign * correlations
        # A variable that was not resampled may be counted, but not named.
        unstable = np.isin(np.arange(len(direction)), self._watched) & ~(self._stable | self._nameable)
        strong = (direction >= self._threshold) & (direction > 0) & self._own & ~unstable
        candidates = np.flatnonzero(strong & (self._stable | self._nameable))
        strongest = self._ranked(candidates, direction)[:NAMED_PER_SIDE].tolist()
        leaders = [Leader(index, self._names[index], float(correlations[index])) for index in strongest]
        chosen: list[str] = []
        for leader in leaders:
            if chosen and sum(map(len, [*chosen, leader.name])) > _NAMED_CHARACTERS:
                break
            chosen.append(leader.name)
        others = int(strong.sum()) - len(chosen) if chosen else 0
        return Side(chosen, others, cut=len(chosen) < len(leaders), leaders=leaders)


def _without_exceptions(high: Side, low: Side) -> Bundle:
    """A side that the other dwarfs is an exception, which the table of links shows, and makes no contrast."""
    nothing = Side([], 0, cut=False, leaders=[])
    if _dwarfs(high, low):
        return Bundle(high, nothing)
    return Bundle(nothing, low) if _dwarfs(low, high) else Bundle(high, low)


def _dwarfs(side: Side, other: Side) -> bool:
    """The strongest variable of all is never an exception."""
    strongest, rival = (abs(each.leaders[0].r) if each.leaders else 0 for each in (side, other))
    return other.count * _DWARFS <= side.count and rival <= strongest
