"""Read new rows as the fitted ones were read, and bring them into the same shape."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from reportgen.analysis.loading import SPELLING, can_be_reread, read_metadata, read_table
from reportgen.errors import ReportgenError
from reportgen.frozen import frozen
from reportgen.host.plugins import Host
from reportgen.later.written_units import refuse_other_units
from reportgen.options import Options, as_words, checked, matches
from reportgen.preparing.recipe import Recipe
from reportgen.preparing.reshaping.metadata import join_metadata
from reportgen.preparing.reshaping.narrowing import narrowed, refuse_unused
from reportgen.preparing.reshaping.reshape import reshape
from reportgen.reading.files import files_at
from reportgen.reading.hashing import hash_files
from reportgen.result.fitted import Projection
from reportgen.shell import command_line
from reportgen.table.convention import Convention
from reportgen.table.table import Table


def new_table(
    projection: Projection, recipe: Recipe, source: object, host: Host, given: Mapping[str, Any]
) -> tuple[Table, Options]:
    """The table, which has every column that the recipe needs, and the options that still apply to it."""
    reader = _Reader(projection, recipe, source, host, given)
    table = reader.read()
    if "na_value" in projection.origin.withheld and "na_value" not in given and table.conventions:
        raise ReportgenError(
            "The result was built with words for gaps, which an anonymous result does not store, and this table has "
            "words that stand for numbers. Give the same --na-value again."
        )
    refuse_other_units(table, projection.origin.units, {*recipe.measurements, *projection.origin.units})
    table, options = _reshaped(table, reader.options, projection, recipe.measurements, "transpose" in given)
    if "label" not in given:
        options = replace(options, label=projection.label if projection.label in table.names else None)
    if options.metadata:
        table, options = narrowed(join_metadata(table, read_metadata(options.metadata, host), options), options)
    refuse_unused(table, options, "where")
    try:
        recipe.encoder(table.names)
    except ReportgenError as error:
        raise ReportgenError(" ".join([str(error).rstrip(), *reader.hints()])) from error
    return table, options


@frozen
class _Reader:
    projection: Projection
    recipe: Recipe
    source: object
    host: Host
    given: Mapping[str, Any]

    @cached_property
    def options(self) -> Options:
        origin = self.projection.origin
        repeated = dict(origin.options)
        if self._spelling and not self._is_fitted_file:
            repeated = {name: value for name, value in repeated.items() if name not in SPELLING}
        if "sheet" in origin.withheld and origin.sheet_number and self._is_fitted_file:
            repeated["sheet"] = str(origin.sheet_number)
        # A result may come from anyone, so it never chooses a machine to connect to.
        return Options(**{**checked({**self.projection.options, **repeated, "scheduler": None}), **self.given})

    def read(self) -> Table:
        if "sheet" in self.given:
            return self._with_decimal_mark(self.options)
        if self.options.sheet is None:
            table = self._with_decimal_mark(self.options)
            if "sheet" in self.projection.origin.withheld and _has_other_sheets(table):
                raise ReportgenError(
                    "The file has several sheets, and an anonymous result does not name the one that was fitted. "
                    "Choose one with --sheet."
                )
            return table
        try:
            return self._with_decimal_mark(self.options)
        except ReportgenError:
            # A file with a single table needs no choosing, whatever its sheet is called.
            if self._can_reread:
                table = self._with_decimal_mark(replace(self.options, sheet=None))
                if not _has_other_sheets(table):
                    return table
            raise

    def hints(self) -> list[str]:
        """What the fitted table had that could explain missing columns."""
        hints = []
        if self.projection.origin.joined and not self.options.metadata:
            hints.append("The result was built with --metadata; give that for the new rows too.")
        if unused := {name: value for name, value in self._spelling.items() if getattr(self.options, name) is None}:
            hints.append(f"The fitted file was read with {command_line(as_words(unused))}.")
        if "label" in self.projection.origin.withheld and not self.options.label:
            hints.append("The result was built with a --label that an anonymous result does not store.")
        return hints

    @cached_property
    def _spelling(self) -> dict[str, Any]:
        return {name: value for name, value in self.projection.origin.options.items() if name in SPELLING}

    @cached_property
    def _path(self) -> Path | None:
        return Path(self.source) if isinstance(self.source, (str, os.PathLike)) else None

    @cached_property
    def _is_fitted_file(self) -> bool:
        if not can_be_reread(self._path):
            return False
        return hash_files(files_at(self._path), self.given.get("scheduler")) == self.projection.origin.sha256

    @cached_property
    def _can_reread(self) -> bool:
        if self._path is None:
            return not isinstance(self.source, Iterator)
        return can_be_reread(self._path)

    def _with_decimal_mark(self, options: Options) -> Table:
        """A file that shows its own mark keeps it. In one with only numbers like 49,700, the fitted table decides."""
        mark = self.projection.origin.decimal_mark
        if options.decimal or mark is None:
            return self._read(options)
        as_fitted = replace(options, decimal=mark)
        if not self._can_reread:
            return self._read(as_fitted)
        try:
            table = self._read(options)
        except ReportgenError:
            return self._read(as_fitted)
        if table.text_cells.decimal_mark or mark == ".":
            return table
        return min(self._read(as_fitted), table, key=self._strangeness)

    def _strangeness(self, table: Table) -> float:
        """How many powers of ten lie between the table's numbers and the fitted ones. A wrong mark makes it three."""
        profile, usual = table.profile, self.projection.origin.magnitudes
        sizes = np.fmax(np.abs(profile.low), np.abs(profile.high))
        fitted: dict[str, float] = dict(zip(self.recipe.measurements, usual, strict=False))
        pairs = [(size, fitted[name]) for name, size in zip(table.names, sizes, strict=True) if name in fitted]
        if not pairs and len(usual) and np.any(sizes > 0):
            # The table is yet to be reshaped.
            pairs = [(np.median(sizes[sizes > 0]), float(np.median(usual)))]
        return float(sum(abs(np.log10(size) - power) for size, power in pairs if size > 0))

    def _read(self, options: Options) -> Table:
        conventions = {name: Convention.from_json(each) for name, each in self.projection.origin.conventions.items()}
        return read_table(self.source, self.host, options, conventions=conventions)


def _has_other_sheets(table: Table) -> bool:
    return any(note.kind == "sheet" for note in table.notes)


def _reshaped(
    table: Table, options: Options, projection: Projection, measurements: Sequence[str], told: bool
) -> tuple[Table, Options]:
    """Like the fitted table, unless it already has the fitted columns. `told` is whether --transpose was given."""
    if options.transpose and not options.pivot:
        label = options.label
    else:
        label = next((name for name in (options.label, projection.label) if name in table.names), options.label)
    options = replace(options, label=label)
    if set(measurements) <= set(table.names):
        # In a square table, such as one of flows between countries, the rows have those names too.
        is_square = options.transpose and _names_rows(table, measurements)
        is_long = options.pivot and set(options.pivot) <= set(table.names)
        turned = options.transpose and (told or is_square or bool(is_long))
        options = replace(options, transpose=turned, pivot=options.pivot if is_long else None)
    table, options = reshape(table, options, measurements)
    present = tuple(glob for glob in options.exclude if any(matches(name, glob) for name in table.names))
    return table, replace(options, exclude=present)


def _names_rows(table: Table, names: Sequence[str]) -> bool:
    """Whether some column holds all of these names."""
    if len(table) < len(names):
        return False
    likely = [column for column in {0, *table.head.texts} if table.head.text(column).is_in(names).any()]
    return any(set(names) <= _cells_of(table, column) for column in likely)


def _cells_of(table: Table, column: int) -> set[str]:
    return table.reduce(lambda chunk: set(chunk.text(column)), set.union, "Listing labels")
