"""The samples' traits against the components, in one table. It stands for the section on groups."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from reportgen.arrays import Flags, Floats
from reportgen.kinds.counts.depth_marks import shown_components
from reportgen.sections.content import Content
from reportgen.sections.report import Report

# Half a page. The workbook has them all.
_MOST_OF_A_FORM = 12


class Trait(NamedTuple):
    """`shares` are the parts of each component's variation that it accounts for. `levels` is 0 for a number."""

    form: Literal["category", "number", "depth"]
    name: str
    levels: int
    shares: Floats
    real: Flags


class Traits(NamedTuple):
    components: Sequence[str]
    traits: Sequence[Trait]
    omitted: int


def build(report: Report) -> Content | None:
    groups, numbers = report.groups, report.supplementary
    if not (groups or numbers):
        return None
    traits = [
        Trait("category", each.name, len(each.levels) + each.withheld, each.eta_squared, each.beats_chance)
        for each in groups[:_MOST_OF_A_FORM]
    ]
    traits += [Trait("number", each.name, 0, each.correlations**2, each.real) for each in numbers[:_MOST_OF_A_FORM]]
    omitted = len(groups) + len(numbers) - len(traits)
    if marks := report.own:
        traits.append(Trait("depth", "", 0, marks.correlations**2, marks.follows))
    count = min(shown_components(report.result), *(len(trait.shares) for trait in traits))
    return Content(Traits(report.components.names(count), traits, omitted))
