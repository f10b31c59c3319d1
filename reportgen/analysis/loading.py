"""From a dataset to a prepared table. A user's file is a dataset too, so everything comes this way."""

import os
import re
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import field, replace
from pathlib import Path
from threading import Event
from typing import Any, TypeGuard

import numpy as np

from reportgen.analysis.codebook import Codebook, read_codebook
from reportgen.analysis.recognising import Recognition, prepare_by_kind
from reportgen.errors import PluginError, ReportgenError, did_you_mean, errors_in, listed
from reportgen.frozen import frozen
from reportgen.host.blame import blamed
from reportgen.host.bundled import DataFile
from reportgen.host.columns import Column, Columns, checked_columns, layered, with_columns
from reportgen.host.dataset import Dataset, Texts
from reportgen.host.plugins import DatasetEntry, Host
from reportgen.host.translations import texts_for, without_functions
from reportgen.options import KeyedTexts, Options, overridden
from reportgen.preparing.prepare import Prepared
from reportgen.preparing.reshaping.reshape import reshape
from reportgen.processes import claim_polars
from reportgen.reading import frames
from reportgen.reading.cells.cell_types import classify_cells, settled
from reportgen.reading.files import files_at, read_file
from reportgen.reading.hashing import hash_cells, hash_files
from reportgen.result.fitted import Origin
from reportgen.roles.assigning import find_columns
from reportgen.shell import STANDARD_INPUT
from reportgen.table.convention import Convention
from reportgen.table.table import Table

_PIPE = Path(STANDARD_INPUT)


@frozen
class Loaded:
    """`given` is what the user asked for; `options` adds the defaults of the plugin and of the kind.

    `source_words` stand for the dataset in a command.
    """

    dataset: Dataset
    plugin: str | None
    source_words: Sequence[str]
    given: Mapping[str, Any]
    options: Options
    path: Path | None
    origin: Origin
    prepared: Prepared
    recognition: Recognition
    descriptions: Mapping[str, str]
    display_names: Mapping[str, str]
    # What the dataset and the codebook say of single columns, and the codebook's labels.
    columns: Columns
    labels: Mapping[str, str]
    settings_file: Path | None
    # From a row's label to its translation.
    row_names: Mapping[str, str] = field(default_factory=dict)

    @property
    def warnings(self) -> list[str]:
        warnings = []
        if self.options.scheduler and not self.prepared.table.on_dask:
            warnings.append(
                "The table is in one piece, so it was analysed on this machine and --scheduler was not used. "
                "A cluster needs a folder of parts or a Dask DataFrame."
            )
        if (self.options.item or self.options.reversed) and not self.recognition.kind.has_scales:
            warnings.append("Scales and reversed items are judged only in a survey. Give --kind survey.")
        return warnings

    def translated(self, code: str) -> "Loaded":
        """With the dataset's words in this language. Its English verbs would fit no sentence there."""
        own = texts_for(self.dataset.translations, code)
        descriptions, display_names, levels, rows, notes = (
            own.pop(key, {}) for key in ("descriptions", "display_names", "level_names", "row_names", "notes")
        )
        # What the user gives wins over the dataset's options, in any language.
        title = self.given.get("title") if "title" in own else self.options.title
        texts: dict[str, Any] = {"verbs": None, **own, "level_names": {**self.dataset.level_names, **levels}}
        return replace(
            self,
            dataset=replace(self.dataset, **texts),
            options=replace(self.options, title=title, note=self._notes_with(notes, code)),
            columns={name: _with_level_names(column, levels) for name, column in self.columns.items()},
            descriptions={**self.descriptions, **descriptions},
            display_names={**self.display_names, **display_names},
            row_names=rows,
        )

    def _notes_with(self, translated: Mapping[str, str], code: str) -> KeyedTexts:
        own = self.dataset.defaults().get("note", ())
        if strangers := sorted(translated.keys() - dict(own).keys()):
            raise ReportgenError(f"translations.{code}: notes.{strangers[0]} translates no note in the options.")
        kept = [(section, text) for section, text in own if section not in translated]
        return (*kept, *translated.items(), *self.given.get("note", ()))

    @property
    def inputs(self) -> list[Path]:
        options = self.options
        files = (self.path, self.settings_file, options.metadata, options.codebook, options.compare, options.css)
        return [path for path in files if path]


def load(entry: DatasetEntry, host: Host, given: Mapping[str, Any]) -> Loaded:
    # A plugin's function may use Polars before any table is read.
    claim_polars()
    dataset = entry.opened()
    asked, own = overridden(dataset.defaults(), given), checked_columns(dataset.columns)
    host.check_names(asked)
    codebook = read_codebook(asked["codebook"], host) if "codebook" in asked else Codebook({}, {})
    options = Options(**with_columns(asked, layered(own, codebook.columns)))
    with blamed(entry.plugin):
        source = dataset.table() if callable(dataset.table) else dataset.table
        descriptions, display_names = _texts(dataset.descriptions), _texts(dataset.display_names)
        dataset = replace(dataset, translations=without_functions(dataset.translations))
    path = Path(source) if isinstance(source, (str, os.PathLike)) else None
    table, sha256 = _read_and_hash(source, path, host, options, entry.plugin)
    metadata = read_metadata(options.metadata, host) if options.metadata else None
    names = _names_to_come(table, metadata, asked) if codebook.columns else []
    columns = layered(own, codebook.of(names).columns)
    explicit, table = with_columns(asked, columns), _with_levels(table, columns)
    try:
        prepared, options, recognition = prepare_by_kind(table, explicit, metadata, host, "highlight" in given)
    except ReportgenError:
        # A slip in a column's name is better told by its key than by the option that it led to.
        if own:
            _refuse_strangers(own, [*table.names, *_names_to_come(table, metadata, asked)], entry)
        raise
    names = [*prepared.table.names, *table.names]
    _refuse_strangers(own, names, entry)
    find_columns(names, options.reversed, "reversed")
    described = codebook.of(names)
    if options.codebook and not described.columns:
        raise ReportgenError(
            f"--codebook {options.codebook}: it describes {listed(list(codebook.columns), 3) or 'nothing'}, "
            f"but the table's columns are {listed(prepared.table.names, 3)}."
        )
    # The older keys of a dataset win over a codebook too.
    columns = layered(own, described.columns)
    descriptions = _said(described.columns, "description") | descriptions | _said(own, "description")
    return Loaded(
        # Its functions have done their work, and would not pickle.
        dataset=replace(dataset, table=path or "", descriptions={}, display_names={}, colors=_colors(dataset, own)),
        plugin=entry.plugin,
        source_words=host.words_for(entry, entry.settings or (path if not path or can_be_reread(path) else _PIPE)),
        given=given,
        options=options,
        path=path,
        origin=origin_of(table, sha256, Options(**explicit), prepared, options),
        prepared=prepared,
        recognition=recognition,
        descriptions=descriptions,
        display_names=display_names | _said(own, "name"),
        columns=columns,
        labels=described.labels,
        settings_file=entry.settings,
    )


def _names_to_come(table: Table, metadata: Table | None, asked: Mapping[str, Any]) -> list[str]:
    """The columns that the table will have once it is reshaped and joined, and that of a pivot's values."""
    options = Options(**asked)
    names = reshape(table, options)[0].names if options.pivot or options.transpose else table.names
    return [*names, *(options.pivot or ())[1:], *(metadata.names if metadata else ())]


def _with_levels(table: Table, columns: Columns) -> Table:
    """Named codes count as those of an SPSS file do: they also help to tell answers and categories from quantities."""
    labels = dict(table.hints.value_labels)
    for position, name in enumerate(table.names if columns else ()):
        levels = columns.get(name, {}).get("levels", {})
        codes = {float(code): text for code, text in levels.items() if re.fullmatch(r"-?\d+(\.\d+)?", code)}
        if codes and not table.text_cells.words[position]:
            labels[position] = {**labels.get(position, {}), **codes}
    return replace(table, hints=replace(table.hints, value_labels=labels)) if columns else table


def _with_level_names(column: Column, level_names: Mapping[str, str]) -> Column:
    """A level is known by its code or by its name, and either may be the key of its translation."""
    own, changed = column.get("levels", {}), column.copy()
    for code, name in own.items():
        if translated := level_names.get(code) or level_names.get(name):
            changed["levels"] = {**changed["levels"], code: translated, name: translated}
    return changed


def _colors(dataset: Dataset, columns: Columns) -> dict[str, str]:
    """A level that has a name keeps the colour of its code."""
    names = [pair for column in columns.values() for pair in column.get("levels", {}).items()]
    return {name: dataset.colors[code] for code, name in names if code in dataset.colors} | dict(dataset.colors)


def _said(columns: Mapping[str, Mapping[str, Any]], key: str) -> dict[str, str]:
    return {name: column[key] for name, column in columns.items() if column.get(key)}


def _refuse_strangers(columns: Columns, names: Sequence[str], entry: DatasetEntry) -> None:
    known = set(names) if columns else set()
    for name in (name for name in columns if name not in known):
        place = f"{entry.settings}: " if entry.settings else ""
        raise ReportgenError(f"{place}columns.{name}: the table has no such column. {did_you_mean(name, names)}")


def _texts(supplied: Texts) -> dict[str, str]:
    return {str(name): str(text) for name, text in (supplied() if callable(supplied) else supplied).items()}


def read_metadata(path: Path, host: Host) -> Table:
    with errors_in(f"--metadata {path}"):
        return read_table(path, host, Options())


def read_table(
    source: object,
    host: Host,
    options: Options,
    plugin: str | None = None,
    conventions: Mapping[str, Convention] | None = None,
) -> Table:
    """`source` is a path, a DataFrame, or an iterable of DataFrames. `conventions` are those of an earlier table."""
    claim_polars()
    if isinstance(source, (str, os.PathLike)):
        if str(source) != STANDARD_INPUT and not Path(source).exists():
            raise ReportgenError(f"There is no file {os.fspath(source)!r}.")
        source = host.read(Path(source))
    if isinstance(source, DataFile):
        return read_file(source.path, options, conventions)
    if frames.is_dask(source):
        from reportgen.reading.parts.dask_frames import unsettled_table

        return settled(unsettled_table(source, options), options, conventions)
    try:
        # A plugin's generator runs as its chunks are read.
        with blamed(plugin):
            return classify_cells(frames.read(source, options), options, conventions)
    except PluginError as error:
        if plugin is None or str(error).startswith("Plugin "):
            raise
        raise PluginError(f"Plugin {plugin}: {error}") from error


def can_be_reread(path: Path | None) -> TypeGuard[Path]:
    """Whether the path is a file or a folder, and no pipe."""
    return path is not None and (path.is_file() or path.is_dir())


def _read_and_hash(
    source: object, path: Path | None, host: Host, options: Options, plugin: str | None
) -> tuple[Table, str]:
    """The hash is of the file at `path` or its parts, or of the cells where there is no file."""
    files = files_at(path) if can_be_reread(path) else []
    if not files:
        table = read_table(source, host, options, plugin)
        return table, hash_cells(table)
    if options.scheduler:
        return read_table(source, host, options, plugin), hash_files(files, options.scheduler)
    given_up = Event()
    with ThreadPoolExecutor(1) as beside:
        digest = beside.submit(hash_files, files, given_up=given_up)
        try:
            return read_table(source, host, options, plugin), digest.result()
        finally:
            given_up.set()


# How a file is spelled. These are repeated for the fitted file itself, and found afresh for any other.
SPELLING = ("header_row", "delimiter", "decimal", "encoding")
# These decide which cells keep their spelling, and which columns may stop the reading.
_WHILE_READING = ("sheet", *SPELLING, "group", "dummy", "column")
# These also decide how a table is turned, which a kind may ask for.
_WHILE_RESHAPING = ("label", "exclude", "missing_code")


def origin_of(table: Table, sha256: str, read_with: Options, prepared: Prepared, prepared_with: Options) -> Origin:
    """`table` is as it was read, before any reshaping."""
    options = {name: getattr(read_with, name) for name in _WHILE_READING}
    options |= {name: getattr(prepared_with, name) for name in _WHILE_RESHAPING}
    sheet = next((note.facts for note in table.notes if note.kind == "sheet"), {})
    mark = table.text_cells.decimal_mark
    return Origin(
        sha256=sha256,
        options={name: value for name, value in options.items() if value},
        sheet_number=sheet.get("number"),
        decimal_mark=mark,
        magnitudes=_magnitudes(prepared) if mark == "," else [],
        conventions={name: convention.as_json() for name, convention in table.conventions.items()},
        units=_units(table, {*prepared.recipe.measurements, *(prepared_with.pivot or ())}),
        joined=prepared_with.metadata is not None,
    )


def _magnitudes(prepared: Prepared) -> list[int]:
    profile, columns = prepared.table.profile, prepared.roles.of("measurement")
    sizes = np.fmax(np.abs(profile.low[columns]), np.abs(profile.high[columns]))
    return [round(np.log10(size)) if size > 0 else 0 for size in sizes]


def _units(table: Table, fitted: set[str]) -> dict[str, str]:
    found = sorted(table.text_cells.units.items())
    return {
        table.names[column]: min(units) for column, units in found if len(units) == 1 and table.names[column] in fitted
    }
