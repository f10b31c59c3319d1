"""Score new rows on the components of a result."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from reportgen.analysis.model import Model
from reportgen.analysis.rereading import new_table
from reportgen.errors import ReportgenError
from reportgen.host.plugins import Host
from reportgen.notes import Note
from reportgen.options import Options
from reportgen.preparing.cautions import stray_notes
from reportgen.preparing.labels import labels_of
from reportgen.preparing.recipe import Recipe
from reportgen.preparing.roles import assign_roles
from reportgen.reading.table import Chunk, Table
from reportgen.result.fitted import Origin, Projection
from reportgen.result.rows import Scored

# What describes the data, and so is repeated for any table.
_REPEATED = ("header", "na_value", "transpose", "pivot", "missing")
# What the user should hear of how the new table was read.
_READING_NOTES = ("sheet", "transposed", "no_metadata")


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


def project_rows(
    projection: Projection, source: object, host: Host, given: Mapping[str, Any]
) -> tuple[Iterator[Scored], list[Note]]:
    """The scores of the rows of `source`, a chunk at a time, and what should be said about them."""
    recipe = _recipe_of(projection)
    table, options = new_table(projection, recipe, source, host, given)
    encode = recipe.encoder(table.names)
    column = assign_roles(table, Options(label=options.label, exclude=options.exclude)).one("label")
    measured = encode.measured.tolist()
    _refuse_words(table, measured)

    def score(chunk: Chunk) -> Scored:
        values = encode(chunk)
        gaps = np.isnan(values)
        scores = (projection.imputer.fill(values) - projection.center) / projection.scale @ projection.matrix
        scores[gaps.any(axis=1) if options.missing == "drop" else gaps.all(axis=1)] = np.nan
        return Scored(None if column is None else labels_of(chunk, column), chunk.row_numbers, scores)

    notes = [note for note in table.notes if note.kind in _READING_NOTES] + stray_notes(table, measured)
    if gaps := int(np.sum(len(table) - table.profile.count[measured])):
        notes.append(Note("projected_gaps", count=gaps, filled=options.missing != "drop"))
    return recipe.rewritten(table).map(score, "Projecting"), notes


def _recipe_of(projection: Projection) -> Recipe:
    try:
        return Recipe.from_json(projection.recipe)
    except (ValueError, LookupError, TypeError) as error:
        raise ReportgenError("The saved result is damaged: its recipe is not whole.") from error


def _refuse_words(table: Table, measured: list[int]) -> None:
    mostly_words = (table.text_cells.words > table.profile.count)[measured]
    if mostly_words.any():
        name = table.names[measured[mostly_words.argmax()]]
        raise ReportgenError(f"Column {name!r} was fitted as numbers, but here it holds text.")
