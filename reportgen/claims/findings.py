"""The patterns as the first page tells them, be they principal components or rotated ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from reportgen.arrays import Floats
from reportgen.claims.groups import Group
from reportgen.claims.interpretation import Interpretation
from reportgen.claims.links import NAMED_PER_SIDE, Bundle, Leader
from reportgen.claims.rotation import Doubt, RotatedComponent
from reportgen.claims.separations import Follower, Separation, follower, rotated_separation, separation, unit_turn
from reportgen.claims.statements import Statement, statement_of
from reportgen.result import Result

# A `small` component, or a larger `uncounted` one, is told only for a column that was not fitted and goes with it.
Mark = Literal["firm", "tentative", "small", "uncounted"]

# A plane has a statement for each strand, of which the first page has room for this many, the plain ones.
_MOST_STRANDS = 3
# Nobody would call a tenth of the variation small.
_SMALL = 0.1


@dataclass(frozen=True)
class Finding:
    """`ends` are the labels of the highest and the lowest row. `by_category` says that the category which it
    `separates` describes it better than its variables do.

    A described principal component has its `theme`, and a rotated one may have a `doubt`.
    """

    names: Sequence[str]
    share: float
    mark: Mark
    statements: Sequence[Statement]
    separates: Separation | None
    follows: Follower | None
    ends: tuple[str, str] | None = None
    by_category: bool = False
    theme: Interpretation | None = None
    doubt: Doubt | None = None

    @property
    def sets(self) -> Sequence[Bundle]:
        """The strands of a plane, if its names are too long to tell each in a sentence."""
        is_listed_plane = self.names[1:] and any(each.listed for each in self.statements)
        return self.theme.bundles[:_MOST_STRANDS] if self.theme and is_listed_plane else []

    @property
    def columns(self) -> dict[str, float]:
        """The columns that it names and that were not fitted, with the share of it that each accounts for."""
        shares = {self.follows.name: self.follows.r**2} if self.follows else {}
        if self.separates:
            shares[self.separates.group] = self.separates.eta_squared
            shares |= {rival.group: rival.eta_squared for rival in self.separates.rivals}
        return shares

    @property
    def main_column(self) -> str:
        return max(self.columns, key=self.columns.__getitem__, default="")


def finding_of(result: Result, theme: Interpretation) -> Finding:
    first = theme.components[0]
    bundles = [] if theme.shape == "average" else theme.bundles
    statements = [
        statement_of(result, each.high.leaders, each.low.leaders, theme.shape == "size", brief=len(bundles) > 1)
        for each in bundles
    ]
    return Finding(
        names=theme.names,
        share=theme.share,
        mark="firm" if all(each.grade == "firm" for each in theme.components) else "tentative",
        statements=([each for each in statements if each.is_tendency] or statements)[:_MOST_STRANDS],
        separates=theme.separates,
        follows=None if theme.shape == "plane" else follower(result, unit_turn(result, first.index)),
        ends=(theme.ends[0].high[0].label, theme.ends[0].low[0].label) if theme.has_direction and theme.ends else None,
        by_category=theme.by_category,
        theme=theme,
    )


def rotated_finding(result: Result, component: RotatedComponent, groups: Sequence[Group]) -> Finding:
    members = [member for member in component.members if member.stable] or component.members
    leaders = [Leader(member.index, member.name, max(min(member.loading, 1), -1)) for member in members]
    high, low = ([each for each in leaders if sign * each.r > 0][:NAMED_PER_SIDE] for sign in (1, -1))
    turn, ends = _turn(result, component.index), None
    # A sample of the rows has the extremes of the principal components, but need not have those of a rotated one.
    if result.individuals and len(result.points().scores) == result.rows:
        labels, scores = result.individuals.details().labels, rotated_scores(result, component.index)
        ends = labels[int(scores.argmax())], labels[int(scores.argmin())]
    return Finding(
        names=[component.name],
        share=component.share,
        mark=component.grade,
        statements=[statement_of(result, high, low)] if leaders else [],
        separates=rotated_separation(result, groups, turn),
        follows=follower(result, turn),
        ends=ends,
        doubt=component.doubt,
    )


def rotated_scores(result: Result, component: int) -> Floats:
    """Of the points, with a variance of 1."""
    turn = _turn(result, component)
    return result.points().scores[:, : len(turn)] @ turn


def _turn(result: Result, component: int) -> Floats:
    """Takes the scores to those of this rotated component."""
    assert result.rotated is not None
    return result.rotated.matrix[:, component] / result.components.score_sd[: len(result.rotated.matrix)]


def small_findings(result: Result, groups: Sequence[Group], components: Sequence[int]) -> list[Finding]:
    """Those of these components that a category or a supplementary column goes with."""
    spectrum = result.components
    found = [
        Finding(
            names=[spectrum.name(index)],
            share=float(spectrum.shares[index]),
            mark="small" if spectrum.shares[index] < _SMALL else "uncounted",
            statements=[],
            separates=separation(result, groups, [index]),
            follows=follower(result, unit_turn(result, index)),
            by_category=True,
        )
        for index in components
    ]
    return [finding for finding in found if finding.columns]
