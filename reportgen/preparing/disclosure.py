"""Keep out of an anonymous analysis whatever would give a few rows away through its statistics."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from reportgen.arrays import Floats
from reportgen.errors import ReportgenError, listed, quoted
from reportgen.notes import Note
from reportgen.options import LEAST_ANONYMOUS, Options
from reportgen.preparing.steps.yes_no import are_yes_and_no
from reportgen.roles.levels import Grouping
from reportgen.table.profile import Profile
from reportgen.table.table import Chunk, Table

# If too few rows differ from a common value, that value is the median of any so many.
_ENOUGH_TO_OUTVOTE = 2 * LEAST_ANONYMOUS - 1
# With this share of the weight, a weighted mean is all but that of the heaviest rows.
_NEARLY_ALL_WEIGHT = 0.9
# Parts make up a fixed whole if some of them narrow the range of the rows' sums this many times.
_TIMES_NARROWER = 10


def telling_columns(table: Table, columns: Sequence[int]) -> list[int]:
    """Those in which only a few rows have a value, or one other than the commonest. A mean gives those values back."""
    count = table.profile.count
    if len(table) < LEAST_ANONYMOUS or not (filled := [column for column in columns if count[column]]):
        return []
    lowest = table.reduce(
        lambda chunk: _lowest(chunk.numbers[:, filled]), lambda *both: _lowest(np.vstack(both)), "Checking columns"
    )
    common = lowest[np.minimum(count[filled], len(lowest)) // 2, np.arange(len(filled))]
    sharing = table.reduce(lambda chunk: np.sum(chunk.numbers[:, filled] == common, axis=0), np.add, "Checking columns")
    others = count[filled] - sharing
    few_differ = (others > 0) & (others < np.minimum(sharing, LEAST_ANONYMOUS))
    return [filled[slot] for slot in np.flatnonzero(few_differ | (count[filled] < LEAST_ANONYMOUS))]


@contextmanager
def blamed_for(notes: Sequence[Note]) -> Iterator[None]:
    """A stop within the block also names the columns that anonymity took away, whose lack may have caused it."""
    try:
        yield
    except ReportgenError as error:
        if names := [name for note in notes if note.kind == "anonymity" for name in note.facts["names"]]:
            error.args = (f"{str(error).rstrip()} --anonymous left out {listed(names)}, which could give rows away.",)
        raise


def refuse_telling_parts(table: Table, measurements: Sequence[int], telling: Sequence[int]) -> None:
    """Setting a part aside hides nothing if it is what the others lack of a fixed whole, such as 100%."""
    parts = sorted(set(telling).intersection(measurements)) if telling else []
    if not parts or not (others := sorted(set(measurements) - set(parts))):
        return

    def sums(chunk: Chunk) -> Profile:
        rest = np.nansum(chunk.numbers[:, others], axis=1)
        return Profile.of(np.column_stack([rest, rest + np.nansum(chunk.numbers[:, parts], axis=1)]))

    found = table.reduce(sums, Profile.merge, "Checking columns")
    without_them, with_them = found.high - found.low
    if without_them > _TIMES_NARROWER * with_them:
        raise ReportgenError(
            f"--anonymous: under {LEAST_ANONYMOUS} rows differ in {listed([table.names[part] for part in parts])}, "
            "and as the columns add up to a fixed whole, the other means would give those rows away. "
            "Merge such a part with another, or leave its rows out with --exclude-row."
        )


def refuse_telling_changes(rewritten: Table, measurements: Sequence[int]) -> None:
    if telling := [rewritten.names[column] for column in telling_columns(rewritten, measurements)]:
        raise ReportgenError(
            f"--anonymous: the changes of {listed(telling)} are the same in all but under {LEAST_ANONYMOUS} rows, "
            "which their mean would give away. Set such a column aside with --exclude."
        )


def refuse_telling_weights(table: Table, column: int) -> None:
    if len(table) <= LEAST_ANONYMOUS:
        return
    negated = table.reduce(
        lambda chunk: _lowest(-chunk.numbers[:, column]), lambda *both: _lowest(np.hstack(both)), "Checking weights"
    )
    if -negated[: LEAST_ANONYMOUS - 1].sum() > _NEARLY_ALL_WEIGHT * table.profile.total[column]:
        raise ReportgenError(
            f"--anonymous: under {LEAST_ANONYMOUS} rows hold nearly all the weight in {quoted(table.names[column])}, "
            "so the means would be their values. Set that column aside with --exclude, in place of --weight."
        )


def refuse_telling_levels(fitted: Sequence[Grouping], options: Options) -> None:
    for grouping in fitted:
        if grouping.name not in options.dummy and not are_yes_and_no(grouping.levels):
            raise ReportgenError(
                f"--anonymous: fitting {quoted(grouping.name)} would print its levels, and a glob chose it. "
                "Give its full name to --dummy, or --exclude it."
            )
        if grouping.rarest < LEAST_ANONYMOUS:
            raise ReportgenError(
                f"--anonymous: a level of {quoted(grouping.name)} has fewer than {LEAST_ANONYMOUS} rows, which "
                "--dummy would give away. Use --group instead, or merge the rare levels."
            )


def _lowest(values: Floats) -> Floats:
    """Of each column, ascending, with gaps last."""
    return np.sort(values, axis=0)[:_ENOUGH_TO_OUTVOTE].copy()
