"""What the components mean."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from reportgen.arrays import Floats, Ints, largest
from reportgen.result import Result
from reportgen.result.fitted import MOST_DESCRIBED
from reportgen.sections.shared.groups import Group
from reportgen.sections.shared.links import NAMEABLE, Bundle, Link, Ties
from reportgen.sections.shared.rotation import Rotation
from reportgen.sections.shared.separations import Separation, separation
from reportgen.sections.shared.verdicts import Verdict

_PER_END = 3


class Example(NamedTuple):
    label: str
    score: float
    values: Floats


class Ends(NamedTuple):
    """Each end starts with its most extreme row."""

    component: str
    high: Sequence[Example]
    low: Sequence[Example]


def ends_of(result: Result, components: Sequence[int], variables: Ints) -> list[Ends]:
    """The ends of each of these components, with the rows' own values of these variables."""
    if (individuals := result.individuals) is None:
        return []
    labels, found = individuals.details().labels, []
    for component in components:
        scores = result.points().scores[:, component]
        count = min(_PER_END, len(scores) // 2)
        # The low end is sought from the last row back, so that equal rows are not at both ends.
        rows = np.concatenate([largest(scores, count), len(scores) - 1 - largest(-scores[::-1], count)])
        examples = [
            Example(labels[row], float(scores[row]), values)
            for row, values in zip(rows.tolist(), individuals.values(rows)[:, variables], strict=True)
        ]
        found.append(Ends(result.components.name(component), examples[:count], examples[count:]))
    return found


# `average` is the mean row of an uncentred fit.
Shape = Literal["size", "contrast", "bundle", "plane", "average", "unclear"]

# A component measures size if three quarters of the variables follow it, and hardly any leans against it.
_FOLLOWS, _MOST_FOLLOW = 0.3, 0.75
_LEANS, _HARDLY_ANY = 0.2, 0.05
# The cosine from which an uncentred component points at the average row.
_POINTS_AT_AVERAGE = 0.95
# Among this many variables no few names can stand for a component, so a category that nearly is it says more.
MANY_VARIABLES = 40
_NEARLY_THE_CATEGORY = 0.8
# Under gaps, a variable stands for a component only if its observed cells show this part of its estimated tie.
_BORNE_OUT = 0.5


class Interpretation(NamedTuple):
    """Of one component, or of a run of near-tied ones that only make sense together.

    `all_follow` says that every variable goes with it, and `by_category` that the category which it `separates`
    describes it better than its variables do. The rows at its `ends` have their values of the `example_names`.
    """

    components: Sequence[Verdict]
    shape: Shape
    bundles: Sequence[Bundle]
    links: Sequence[Link]
    all_follow: bool
    separates: Separation | None
    by_category: bool
    example_names: Sequence[str]
    example_means: Floats
    example_sd: Floats
    ends: Sequence[Ends]

    @property
    def names(self) -> list[str]:
        return [component.name for component in self.components]

    @property
    def share(self) -> float:
        return sum(component.share for component in self.components)

    @property
    def has_direction(self) -> bool:
        """Whether a high score can be said to go with something."""
        return self.shape in ("size", "contrast", "bundle")

    @property
    def weak(self) -> bool:
        return self.shape in ("contrast", "bundle") and max(abs(link.strength) for link in self.links) < NAMEABLE


def interpretations_of(
    result: Result, verdicts: Sequence[Verdict], groups: Sequence[Group], rotation: Rotation | None
) -> list[Interpretation]:
    runs: list[list[Verdict]] = []
    for verdict in verdicts[:MOST_DESCRIBED]:
        # A rotation spreads what beats chance over all of its components.
        if not (verdicts[0] if rotation else verdict).beats_chance:
            break
        tied = bool(runs) and runs[-1][-1].name in verdict.tied_with
        if tied and not any(_is_a_trait(result, groups, index) for index in (verdict.index - 1, verdict.index)):
            runs[-1].append(verdict)
        else:
            runs.append([verdict])
    return [_interpretation(result, run, groups, rotation) for run in runs]


def _is_a_trait(result: Result, groups: Sequence[Group], component: int) -> bool:
    """One that is nearly a category has its own meaning, though it is tied with another."""
    found = separation(result, groups, [component]) if result.kind.categories_part_ties else None
    return found is not None and found.eta_squared >= _NEARLY_THE_CATEGORY


def _interpretation(
    result: Result, run: Sequence[Verdict], groups: Sequence[Group], rotation: Rotation | None
) -> Interpretation:
    variables, components = result.variables(), [verdict.index for verdict in run]
    ties = _ties(result, components, rotation)
    bundles, exemplified = ties.bundles(), ties.exemplified()
    shape = _shape(result, components, bundles, ties.strength)
    separates = separation(result, groups, components)
    is_the_category = separates is not None and separates.eta_squared >= _NEARLY_THE_CATEGORY
    return Interpretation(
        components=run,
        shape=shape,
        bundles=bundles,
        links=ties.links(result.components.weights[:, components]),
        all_follow=_following(ties.strength) == 1,
        separates=separates,
        by_category=is_the_category and shape not in ("plane", "average") and len(variables.names) > MANY_VARIABLES,
        example_names=[variables.names[index] for index in exemplified],
        example_means=variables.mean[exemplified],
        example_sd=variables.sd[exemplified],
        ends=ends_of(result, components, exemplified),
    )


def _ties(result: Result, components: list[int], rotation: Rotation | None) -> Ties:
    stability, names = result.stability(), result.variables().names
    assert stability is not None, "there are verdicts"
    resamples, correlations = stability.resamples, result.components.correlations[:, components]
    own = np.ones(len(names), bool)
    if rotation and not result.settings.center:
        # Uncentred scores overlap so much that a pattern loading says little of which one a variable follows.
        own = np.abs(result.components.correlations[:, : result.components.rotated]).argmax(axis=1) == components[0]
    elif rotation:
        # Correlated components each correlate with the others' variables too.
        members = rotation.components[components[0]].members
        own = np.isin(np.arange(len(names)), [each.index for each in members])
    borne_out = np.ones(len(names), bool)
    if result.observed_ties:
        observed = np.sum(result.observed_ties()[:, components] * correlations, axis=1)
        borne_out = observed >= _BORNE_OUT * np.sum(correlations**2, axis=1)
    if resamples is None:
        return Ties(names, correlations, np.arange(len(names)), correlations[None], own, borne_out)
    return Ties(names, correlations, resamples.watched, resamples.correlations[:, :, components], own, borne_out)


def _shape(result: Result, components: Sequence[int], bundles: Sequence[Bundle], strength: Floats) -> Shape:
    if len(components) > 1:
        return "plane"
    if not result.settings.center and result.components.mean_cosines[components[0]] > _POINTS_AT_AVERAGE:
        return "average"
    if not bundles:
        return "unclear"
    if len(bundles[0].sides) == 2:
        return "contrast"
    if result.rotated:
        return "bundle"
    opposed = min(np.mean(strength >= _LEANS), np.mean(strength <= -_LEANS))
    return "size" if _following(strength) >= _MOST_FOLLOW and opposed <= _HARDLY_ANY else "bundle"


def _following(strength: Floats) -> float:
    """The share of the variables that go with the component in its main direction."""
    return float(max(np.mean(strength >= _FOLLOWS), np.mean(strength <= -_FOLLOWS)))
