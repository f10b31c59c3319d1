"""The part of a stored result that scores new rows."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from reportgen.analysis.loading import read_table
from reportgen.analysis.model import Model
from reportgen.arrays import Floats, Ints
from reportgen.errors import ReportgenError
from reportgen.host.plugins import Host
from reportgen.notes import Note
from reportgen.options import Options, checked
from reportgen.pca.impute import Imputer
from reportgen.preparing.cautions import stray_notes
from reportgen.preparing.labels import labels_of
from reportgen.preparing.recipe import Dummy, Recipe
from reportgen.preparing.reshaping import reshape
from reportgen.preparing.roles import assign_roles
from reportgen.reading.table import Table

# What describes the data, and so is repeated. How a file is spelled, such as its delimiter, is found afresh.
_REPEATED = ("header", "na_value", "transpose", "pivot", "missing")


class Scored(NamedTuple):
    """A chunk of new rows. `labels` is None if no column names them."""

    labels: pl.Series | None
    row_numbers: Ints
    scores: Floats


@dataclass(frozen=True)
class Projector:
    """New rows go through `recipe`, have their gaps filled, and give (values − center) / scale @ matrix."""

    options: Mapping[str, Any]
    label: str | None
    recipe: Recipe
    imputer: Imputer
    center: Floats
    scale: Floats
    columns: list[str]
    matrix: Floats

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Projector":
        recipe = stored["recipe"]
        return cls(
            stored["options"],
            stored["label"],
            Recipe(recipe["measurements"], recipe["logs"], [Dummy(**dummy) for dummy in recipe["dummies"]]),
            Imputer(**{name: np.array(value, float) for name, value in stored["imputer"].items()}),
            np.array(stored["center"], float),
            np.array(stored["scale"], float),
            stored["columns"],
            np.array(stored["matrix"], float),
        )

    def project(self, source: object, host: Host, given: Mapping[str, Any]) -> tuple[Iterator[Scored], list[Note]]:
        options = Options(**{**checked(self.options), **given})
        table = read_table(source, host, options)
        if set(self.recipe.measurements) <= set(table.names):
            options = replace(options, transpose=False, pivot=None)
        known_label = self.label if self.label in table.names else None
        table, _ = reshape(table, replace(options, label=options.label or known_label))
        encode = self.recipe.encoder(table.names)
        label = options.label or self.label
        column = assign_roles(table, Options(label=label if label in table.names else options.label)).one("label")
        self._refuse_words(table)

        def chunks() -> Iterator[Scored]:
            for chunk in table.map(lambda chunk: chunk, "Projecting"):
                values = encode(chunk)
                gaps = np.isnan(values)
                scores = (self.imputer.fill(values) - self.center) / self.scale @ self.matrix
                scores[gaps.any(axis=1) if options.missing == "drop" else gaps.all(axis=1)] = np.nan
                yield Scored(None if column is None else labels_of(chunk, column), chunk.row_numbers, scores)

        positions = {name: position for position, name in enumerate(table.names)}
        measured = [positions[name] for name in self.recipe.measurements]
        notes = stray_notes(table, measured)
        if gaps := int(np.sum(len(table) - table.profile.count[measured])):
            notes.append(Note("projected_gaps", count=gaps, filled=options.missing != "drop"))
        return chunks(), notes

    def _refuse_words(self, table: Table) -> None:
        for column in np.flatnonzero(table.text_cells.words > table.profile.count).tolist():
            if table.names[column] in self.recipe.measurements:
                raise ReportgenError(f"Column {table.names[column]!r} was fitted as numbers, but here it holds text.")


def projector_of(model: Model) -> Projector:
    columns, matrix = [*model.columns, *model.rotated_columns], model.scorer(len(model.columns))
    if (rotated := model.rotated_scorer) is not None:
        matrix = np.column_stack([matrix, rotated])
    prepared = model.prepared
    label = None if prepared.label is None else prepared.table.names[prepared.label]
    repeated = {name: getattr(model.options, name) for name in _REPEATED}
    imputer = model.imputer
    if model.options.anonymous:
        # A variable's lowest and highest are some row's values.
        imputer = replace(imputer, low=imputer.mean - 4 * imputer.sd, high=imputer.mean + 4 * imputer.sd)
    return Projector(repeated, label, prepared.recipe, imputer, model.fit.center, model.fit.scale, columns, matrix)
