"""Entries in the account of what was done to a table."""

from typing import Any, Literal, get_args

# Each kind is worded by the macro of its name, in the file of templates/notes/ that is named for its topic.
ReadingKind = Literal[
    "delimiter",
    "encoding",
    "decimal_comma",
    "sheet",
    "no_header",
    "numeric_header",
    "title_rows",
    "subheader",
    "blank_rows",
    "note_rows",
    "renamed",
    "non_answers",
    "aligned",
    "uncalculated",
    "dittos",
    "dashes",
    "missing_code",
    "below_limit",
    "below_unstated_limit",
    "beyond_limit",
    "magnitudes",
    "durations",
    "answers",
    "parts",
]

PreparingKind = Literal[
    "dropped",
    "kept_rows",
    "declared_gaps",
    "transposed",
    "pivoted",
    "joined",
    "zero_filled",
    "merged_levels",
    "anonymity",
    "not_logged",
    "projected_gaps",
    "unknown_levels",
    "unplaced",
]

CautionKind = Literal[
    "strays",
    "sentinel",
    "long_format",
    "unproven_total",
    "no_metadata",
    "spare_metadata",
    "dominant",
    "skew",
]

NoteKind = ReadingKind | PreparingKind | CautionKind
Topic = Literal["reading", "preparing", "cautions"]

CAUTIONS = get_args(CautionKind)
# The report states these. The terminal asks them, as doubts.
ASKED = ("sentinel", "long_format", "unproven_total")
_KINDS: dict[Topic, tuple[str, ...]] = {
    "reading": get_args(ReadingKind),
    "preparing": get_args(PreparingKind),
    "cautions": CAUTIONS,
}
_TOPICS = {kind: topic for topic, kinds in _KINDS.items() for kind in kinds}


class Note:
    """A decision or a caution, as facts without words.

    The facts called `reason` and `setting` are keywords of ours. Any other text is taken to be the user's: unless it
    names a column, an anonymous report empties it, or drops it from its list. The wording must allow for that.
    """

    def __init__(self, kind: NoteKind, **facts: Any) -> None:
        self.kind = kind
        self.topic = _TOPICS[kind]
        self.facts = facts

    def __repr__(self) -> str:
        return f"Note({self.kind!r}, **{self.facts!r})"
