"""Score new rows on the components of a result."""

from collections.abc import Iterator, Mapping, Sequence
from operator import add
from typing import Any, NamedTuple

import numpy as np

from reportgen.analysis.fitting.model import Model
from reportgen.arrays import Flags, Floats
from reportgen.errors import ReportgenError
from reportgen.frozen import frozen
from reportgen.host.plugins import Host
from reportgen.later.rereading import new_table
from reportgen.notes import Note
from reportgen.options import Options
from reportgen.preparing.cautions import stray_notes
from reportgen.preparing.labels import labels_of
from reportgen.preparing.recipe import Encoder, Recipe
from reportgen.preparing.steps.indicators import Dummy
from reportgen.result.fitted import Origin, Projection
from reportgen.result.rows import Scored
from reportgen.roles.assigning import assign_roles
from reportgen.table.table import Chunk, Table

# What describes the data, and so is repeated for any table.
_REPEATED = ("header", "na_value", "keep_value", "transpose", "pivot", "missing")
# What the user should hear of how the new table was read.
_READING_NOTES = ("sheet", "transposed", "no_metadata")
_MOST_UNPLACED_NAMED = 50


def projection_of(model: Model, origin: Origin) -> Projection:
    prepared = model.prepared
    return Projection(
        options={name: getattr(model.options, name) for name in _REPEATED},
        origin=origin,
        label=None if prepared.label is None else prepared.table.names[prepared.label],
        recipe=prepared.recipe.to_json(),
        imputer=model.imputer,
        center=model.fit.center,
        scale=model.fit.scale,
        columns=[*model.columns, *model.rotated_columns],
        matrix=model.scorer_with_rotated(len(model.columns)),
    )


class Lacks(NamedTuple):
    """`unplaced` rows have no scores, and `labels` names the first. `estimated` counts the gaps of the other rows."""

    unplaced: int
    labels: Sequence[str]
    estimated: int

    def merge(self, other: "Lacks") -> "Lacks":
        labels = [*self.labels, *other.labels][:_MOST_UNPLACED_NAMED]
        return Lacks(self.unplaced + other.unplaced, labels, self.estimated + other.estimated)


@frozen
class RowScorer:
    """`label` is the column that names the rows. Under `drop`, a row with any gap has no scores."""

    projection: Projection
    encode: Encoder
    label: int | None
    drop: bool

    def scaled(self, chunk: Chunk) -> tuple[Floats, Flags]:
        """The rows as fitted, and where their gaps were. A row that can have no scores is NaN throughout."""
        projection, values = self.projection, self.encode(chunk)
        gaps = np.isnan(values)
        scaled = (projection.imputer.fill(values) - projection.center) / projection.scale
        scaled[self._unplaced(gaps)] = np.nan
        return scaled, gaps

    def lacks(self, chunk: Chunk) -> Lacks:
        unplaced = self._unplaced(np.isnan(self.encode(chunk)))
        named = np.flatnonzero(unplaced)[:_MOST_UNPLACED_NAMED]
        labels = labels_of(chunk.rows(named), self.label).to_list() if len(named) else []
        estimated = np.isnan(chunk.numbers)[np.ix_(~unplaced, self.encode.measured)]
        return Lacks(int(unplaced.sum()), labels, int(estimated.sum()))

    def _unplaced(self, gaps: Flags) -> Flags:
        return np.asarray(gaps.any(axis=1) if self.drop else gaps.all(axis=1))

    def scored(self, chunk: Chunk, scaled: Floats | None = None) -> Scored:
        scores = (self.scaled(chunk)[0] if scaled is None else scaled) @ self.projection.matrix
        return Scored(None if self.label is None else labels_of(chunk, self.label), chunk.row_numbers, scores)


@frozen
class NewRows:
    """A table that is ready to be scored, and what should be said about it."""

    table: Table
    recipe: Recipe
    scorer: RowScorer
    lacks: Lacks
    notes: Sequence[Note]

    def scores(self) -> Iterator[Scored]:
        return self.table.map(self.scorer.scored, "Projecting")


def read_new_rows(projection: Projection, source: object, host: Host, given: Mapping[str, Any]) -> NewRows:
    recipe = _recipe_of(projection, host)
    table, options = new_table(projection, recipe, source, host, given)
    encode = recipe.encoder(table.names)
    label = assign_roles(table, Options(label=options.label, exclude=options.exclude)).one("label")
    measured = encode.measured.tolist()
    _refuse_words(table, measured)
    notes = [note for note in table.notes if note.kind in _READING_NOTES] + stray_notes(table, measured)
    rewritten, scorer = recipe.rewritten(table), RowScorer(projection, encode, label, options.missing == "drop")
    lacks = rewritten.reduce(scorer.lacks, Lacks.merge, "Checking")
    if gaps := int(np.sum(len(table) - table.profile.count[measured])) if scorer.drop else lacks.estimated:
        notes.append(Note("projected_gaps", count=gaps, filled=not scorer.drop))
    if lacks.unplaced:
        notes.append(Note("unplaced", count=lacks.unplaced, labels=[] if given.get("anonymous") else lacks.labels))
    notes += filter(None, (_unknown_levels(table, dummy) for dummy in recipe.dummies))
    return NewRows(rewritten, recipe, scorer, lacks, notes)


def _unknown_levels(table: Table, dummy: Dummy) -> Note | None:
    column = table.names.index(dummy.column)
    count = table.reduce(lambda chunk: int(np.isnan(dummy.indicators(chunk.text(column))[0]).sum()), add, "Checking")
    return Note("unknown_levels", column=dummy.column, count=count) if count else None


def _recipe_of(projection: Projection, host: Host) -> Recipe:
    try:
        return Recipe.from_json(projection.recipe, host)
    except (ValueError, LookupError, TypeError) as error:
        raise ReportgenError("The saved result is damaged: its recipe is not whole.") from error


def _refuse_words(table: Table, measured: list[int]) -> None:
    mostly_words = (table.text_cells.words > table.profile.count)[measured]
    if mostly_words.any():
        name = table.names[measured[mostly_words.argmax()]]
        raise ReportgenError(f"Column {name!r} was fitted as numbers, but here it holds text.")
