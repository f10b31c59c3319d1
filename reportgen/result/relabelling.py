"""A result whose rows have the names that the dataset gives them in another language."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache

from reportgen.result import Result
from reportgen.result.comparison import Comparison
from reportgen.result.ranking import RankedRows
from reportgen.result.rows import Individuals


def relabelled(result: Result, names: Mapping[str, str]) -> Result:
    if not names or result.individuals is None:
        return result

    def name(label: str) -> str:
        return names.get(label, label)

    comparison = cache(lambda: _comparison(result.comparison(), name))
    return replace(result, individuals=_individuals(result.individuals, name), comparison=comparison)


def _individuals(rows: Individuals, name: Callable[[str], str]) -> Individuals:
    """A panel's rows are named by subject and time together, which no translation names."""

    def named(labels: Sequence[str]) -> list[str]:
        return list(map(name, labels))

    def ranked(some: RankedRows) -> RankedRows:
        return replace(some, labels=named(some.labels))

    return rows._replace(
        details=cache(lambda: rows.details()._replace(labels=named(rows.details().labels))),
        worst=lambda most, grouper: [replace(row, label=name(row.label)) for row in rows.worst(most, grouper)],
        typical=lambda: list(map(named, rows.typical())),
        flagged_labels=lambda: named(rows.flagged_labels()),
        labels=lambda: map(named, rows.labels()),
        ranked_ends=lambda most: ranked(rows.ranked_ends(most)),
        rank_hinges=lambda: [replace(row, label=name(row.label)) for row in rows.rank_hinges()],
        ranked=lambda: map(ranked, rows.ranked()),
        listing=lambda components: (chunk._replace(labels=named(chunk.labels)) for chunk in rows.listing(components)),
    )


def _comparison(comparison: Comparison | None, name: Callable[[str], str]) -> Comparison | None:
    if comparison is None:
        return None
    moves = [move._replace(label=name(move.label)) for move in comparison.movers.farthest]
    return replace(comparison, movers=replace(comparison.movers, farthest=moves))
