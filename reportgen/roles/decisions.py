"""What can become of a column or a row, and why. templates/notes/ words every role and reason."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import field
from enum import IntEnum
from functools import cached_property
from itertools import chain
from typing import Literal, NamedTuple

from reportgen.doubts import Doubt
from reportgen.frozen import frozen
from reportgen.roles.score import Score

# In the order in which an account lists them.
Role = Literal["label", "measurement", "dummy", "weight", "group", "supplementary", "aside"]

Reason = Literal[
    # An option, or the file, says so.
    "told",
    "kind",
    "not_chosen",
    "metadata",
    "declared_weight",
    "stored_index",
    "time",
    "subject",
    # Measurements and categories.
    "numbers",
    "survey_item",
    "categories",
    "coded_categories",
    "design_code",
    # Too little to fit.
    "empty",
    "blank",
    "mostly_empty",
    "constant",
    "mixed",
    # Numbers that measure nothing of their own.
    "counter",
    "identifier",
    "code",
    "year",
    "date",
    "bookkeeping",
    "unassigned",
    "coordinates",
    "uncertainty",
    "background",
    "copy",
    "total",
    "average",
    # Texts.
    "names",
    "free_text",
    "many_categories",
    # What a report must not show unasked.
    "private",
    "personal_names",
    "telling",
]

DropReason = Literal[
    "excluded",
    "total",
    "average",
    "statistic",
    "aggregate",
    "whole",
    "no_measurement",
    "unanalysed",
    "no_weight",
    "no_signal",
    "no_previous",
    "incomplete",
]


class LabelRank(IntEnum):
    """How well a column would name the rows, from not at all to best."""

    NONE = 0
    REPEATED_TEXT = 1
    LONG_CODE = 2
    COUNTER = 3
    DATE = 4
    YEAR = 5
    NUMBER = 6
    CODE = 7
    TEXT = 8
    LIKELY_NAME = 9
    NAME = 10
    ROW_NAME = 11


class Guess(NamedTuple):
    """One column's role, and the reason for it."""

    role: Role
    reason: Reason
    label_rank: LabelRank = LabelRank.NONE


NUMBERS = Guess("measurement", "numbers")


@frozen
class Roles:
    """One decision per column. By position, the `scores` behind those that were guessed, and the `close_calls`."""

    decisions: Sequence[Guess]
    scores: Mapping[int, Score] = field(default_factory=dict)
    close_calls: Mapping[int, Doubt] = field(default_factory=dict)

    @property
    def doubts(self) -> list[Doubt]:
        return [self.close_calls[column] for column in sorted(self.close_calls)]

    @cached_property
    def _alike(self) -> dict[Guess, list[int]]:
        """The columns of each decision. A table of genes has too many to go through for every question."""
        columns = defaultdict(list)
        for column, decision in enumerate(self.decisions):
            columns[decision].append(column)
        return columns

    def of(self, *roles: Role) -> list[int]:
        return sorted(chain.from_iterable(found for guess, found in self._alike.items() if guess.role in roles))

    def one(self, role: Role) -> int | None:
        return next(iter(self.of(role)), None)

    def because(self, *reasons: Reason) -> list[int]:
        return sorted(chain.from_iterable(found for guess, found in self._alike.items() if guess.reason in reasons))

    def changing(self, changes: Mapping[int, Guess]) -> "Roles":
        """A column that gets another role is no longer in doubt."""
        if not changes:
            return self
        changed = {column for column, guess in changes.items() if guess != self.decisions[column]}
        return Roles(
            [changes.get(column, decision) for column, decision in enumerate(self.decisions)],
            {column: score for column, score in self.scores.items() if column not in changed},
            {column: doubt for column, doubt in self.close_calls.items() if column not in changed},
        )

    def doubting(self, close_calls: Mapping[int, Doubt]) -> "Roles":
        return Roles(self.decisions, self.scores, {**self.close_calls, **close_calls})

    def setting_aside(self, columns: Iterable[int], reason: Reason) -> "Roles":
        return self.changing(dict.fromkeys(columns, Guess("aside", reason)))
