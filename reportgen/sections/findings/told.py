"""The patterns as the first page tells them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from reportgen.frozen import frozen
from reportgen.result import Result
from reportgen.sections.findings.statements import Statement, statement_of
from reportgen.sections.shared.estimates import Estimate, estimates_of
from reportgen.sections.shared.groups import Group
from reportgen.sections.shared.interpretation import Interpretation
from reportgen.sections.shared.leads import heaviest
from reportgen.sections.shared.links import Bundle
from reportgen.sections.shared.separations import Follower, Separation, follower, separation
from reportgen.sections.shared.verdicts import Footing, footing_of

# A `small` component, or a larger `uncounted` one, is told only for a column that was not fitted and goes with it.
Mark = Literal["firm", "tentative", "small", "uncounted"]

# A plane has a statement for each strand, of which the first page has room for this many, the plain ones.
_MOST_STRANDS = 3
# A finding that goes by weights names so many variables at either end.
_LEADS_NAMED = 2
# Nobody would call a tenth of the variation small.
_SMALL = 0.1


@frozen
class Finding:
    """`ends` are the labels of the highest and the lowest row. `by_category` says that the category which it
    `separates` describes it better than its variables do.

    A described component has its `theme`, and `estimates` for what it names that was not observed. Any other has only
    its `footing`.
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
    estimates: Sequence[Estimate] = ()
    footing: Footing | None = None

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
    told = ([each for each in statements if each.is_tendency] or statements)[:_MOST_STRANDS]
    follows = None if theme.shape == "plane" else follower(result, first.index)
    names_ends = theme.has_direction and not (theme.separates or follows)
    return Finding(
        names=theme.names,
        share=theme.share,
        mark="firm" if all(each.grade == "firm" for each in theme.components) else "tentative",
        statements=told,
        separates=theme.separates,
        follows=follows,
        ends=(theme.ends[0].high[0].label, theme.ends[0].low[0].label) if theme.has_direction and theme.ends else None,
        by_category=theme.by_category,
        theme=theme,
        estimates=estimates_of(result, first.index, _named(result, theme, told), theme.separates, names_ends),
    )


def _named(result: Result, theme: Interpretation, told: Sequence[Statement]) -> list[int]:
    if not result.kind.by_weight or result.kind.bands:
        return [leader.index for statement in told for leader in statement.leaders]
    ends = [heaviest(result.components.weights[:, each.index]) for each in theme.components]
    return list(dict.fromkeys(index for sides in ends for side in sides for index in side[:_LEADS_NAMED]))


def small_findings(result: Result, groups: Sequence[Group], components: Sequence[int]) -> list[Finding]:
    """Those of these components that a category or a supplementary column goes with."""
    shares = result.components.shares
    found = {
        index: Finding(
            names=[result.components.name(index)],
            share=float(shares[index]),
            mark="small" if shares[index] < _SMALL else "uncounted",
            statements=[],
            separates=separation(result, groups, [index]),
            follows=follower(result, index),
            by_category=True,
        )
        for index in components
    }
    return [replace(each, footing=footing_of(result, index)) for index, each in found.items() if each.columns]
