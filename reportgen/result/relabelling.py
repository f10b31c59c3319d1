"""A result whose rows have the labels that a reader of another language sees."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from reportgen.languages.speech import Speech, pgettext, speaking
from reportgen.result import Result
from reportgen.result.comparison import Comparison
from reportgen.result.placement import Placement
from reportgen.result.ranking import RankedRows
from reportgen.result.rows import Individuals


@dataclass(frozen=True)
class RowNames:
    """`own` are the dataset's translations. `numbered` names a row without a label, with {} for its number."""

    own: Mapping[str, str]
    numbered: str

    def __call__(self, label: str) -> str:
        if (number := label.removeprefix("Row ")) != label and number.isdecimal():
            return self.numbered.replace("{}", number)
        return self.own.get(label, label)

    def of(self, labels: Sequence[str]) -> list[str]:
        return list(map(self, labels))


def row_names_in(speech: Speech, own: Mapping[str, str]) -> RowNames:
    with speaking(speech):
        # Translators: The label of a row that has none, from its place in the file.
        return RowNames(own, pgettext("row label", "Row %(number)s", number="{}").unescape())


def relabelled(result: Result, names: RowNames) -> Result:
    return replace(
        result,
        individuals=_individuals(result.individuals, names) if result.individuals else None,
        comparison=cache(lambda: _comparison(result.comparison(), names)),
    )


def relabelled_placement(placement: Placement, names: RowNames) -> Placement:
    drawn = placement.drawn
    return placement._replace(
        unscored_labels=names.of(placement.unscored_labels),
        drawn=drawn if drawn.labels is None else drawn._replace(labels=names.of(drawn.labels)),
        worst=[row._replace(label=names(row.label)) for row in placement.worst],
    )


def _individuals(rows: Individuals, names: RowNames) -> Individuals:
    """A panel's rows are named by subject and time together, which no translation names."""

    def ranked(some: RankedRows) -> RankedRows:
        return replace(some, labels=names.of(some.labels))

    return rows._replace(
        details=cache(lambda: rows.details()._replace(labels=names.of(rows.details().labels))),
        worst=lambda most, grouper: [replace(row, label=names(row.label)) for row in rows.worst(most, grouper)],
        typical=lambda: list(map(names.of, rows.typical())),
        flagged_labels=lambda: names.of(rows.flagged_labels()),
        labels=lambda: map(names.of, rows.labels()),
        ranked_ends=lambda most: ranked(rows.ranked_ends(most)),
        rank_hinges=lambda: [replace(row, label=names(row.label)) for row in rows.rank_hinges()],
        ranked=lambda: map(ranked, rows.ranked()),
        listing=lambda components: (
            chunk._replace(labels=names.of(chunk.labels)) for chunk in rows.listing(components)
        ),
    )


def _comparison(comparison: Comparison | None, names: RowNames) -> Comparison | None:
    if comparison is None:
        return None
    moves = [move._replace(label=names(move.label)) for move in comparison.movers.farthest]
    return replace(comparison, movers=replace(comparison.movers, farthest=moves))
