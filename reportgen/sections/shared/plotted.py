"""The rows and variables as the maps draw them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reportgen.arrays import Flags, Floats, Ints
from reportgen.figures.specs import MOST_DOTS
from reportgen.result import Result
from reportgen.result.rows import Extra
from reportgen.sections.shared.groups import Group
from reportgen.sections.shared.interpretation import Interpretation
from reportgen.sections.shared.leads import leads_of
from reportgen.sections.shared.variables import strongest_in_turn
from reportgen.wording.words import Words

# More arrows than this hide each other. Each component still gets as many as its description could name.
_ARROWS = 30
_ARROWS_PER_COMPONENT = 10
# The explorer offers so many components, and each needs its own arrows.
MOST_EXPLORED = 20


class Arrows(NamedTuple):
    """Variables for the plots. `tips` are their biplot arrows, and `named` marks those that the text names."""

    names: Sequence[str]
    correlations: Floats
    tips: Floats
    named: Flags


class Plotted(NamedTuple):
    """The rows that are drawn: all, or a sample (`sampled`) plus those that stand out.

    `codes` has a column for each of `groups`. `labels` is None in an anonymous report, and `own_labels` is False
    then too, or if rows only have numbers. An anonymous report has no `extras` either.
    """

    scores: Floats
    sd: Floats
    labels: Sequence[str] | None
    own_labels: bool
    sampled: Flags
    highlighted: Flags
    groups: Sequence[Group]
    codes: Ints
    arrows: Arrows
    extras: Sequence[Extra]

    @property
    def flat(self) -> bool:
        """Whether one component holds everything."""
        return len(self.sd) == 1

    @property
    def dense(self) -> bool:
        """Whether it is drawn as a density, and not as dots."""
        return len(self.scores) > MOST_DOTS


def plotted_of(
    result: Result, groups: Sequence[Group], interpretations: Sequence[Interpretation], words: Words
) -> Plotted:
    points, individuals = result.points(), result.individuals
    details = individuals.details() if individuals else None
    depth = points.scores.shape[1]
    return Plotted(
        scores=points.scores,
        sd=result.components.score_sd[:depth],
        labels=details.labels if details else None,
        own_labels=individuals is not None and individuals.label_column is not None,
        sampled=points.sampled,
        highlighted=details.highlighted if details else np.zeros(len(points.scores), bool),
        groups=groups,
        codes=points.codes[:, [group.slot for group in groups]],
        arrows=_arrows(result, interpretations, depth, words),
        extras=details.extras if details else (),
    )


def _arrows(result: Result, interpretations: Sequence[Interpretation], depth: int, words: Words) -> Arrows:
    components = result.components
    correlations = components.correlations[:, :depth]
    leading = (components.weights[:, :depth] if result.kind.by_weight else correlations)[:, :MOST_EXPLORED]
    # The top of each direction, so that both ends of every component have arrows.
    by_direction = np.maximum(np.column_stack([leading, -leading]), 0)
    chosen = strongest_in_turn(by_direction, max(_ARROWS, _ARROWS_PER_COMPONENT * leading.shape[1]))
    names = [result.variables().names[index] for index in chosen]
    if result.kind.bands:
        bands = {lead.index: lead.name for weights in leading.T for lead in leads_of(result, weights, words).all}
        chosen, names = np.array(list(bands)), list(bands.values())
    told = {name for each in interpretations for bundle in each.bundles for side in bundle.sides for name in side.names}
    # Scores times these reproduce the table, whether or not they are whitened or rotated.
    tips = components.weights[chosen, :depth] * components.reach[:depth]
    return Arrows(names, correlations[chosen], tips, np.array([name in told for name in names]))
