"""What the page shows beside the report, as plain values that pass from the worker to the server."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from reportgen.frozen import frozen
from reportgen.host.translations import texts_for
from reportgen.preparing.labels import labels_of
from reportgen.result.fitted import component_name

if TYPE_CHECKING:
    from reportgen.analysis.loading import Loaded
    from reportgen.api import Analysis
    from reportgen.table.table import Chunk, Table

_CELLS_OF_A_COLUMN = 5
_CELLS_OF_A_ROW = 3
_LONGEST_CELL = 40
_MOST_ROWS_NAMED = 50
_MOST_COMPONENTS = 12
_VARIABLES_AT_AN_END = 3
# The reasons for leaving a row out that `keep_row` overrules.
_CAN_BE_KEPT = ("total", "average", "statistic", "aggregate", "whole", "unanalysed")


class Column(NamedTuple):
    """`role` and `reason` are empty if the build stopped before they were settled."""

    position: int
    name: str
    role: str
    reason: str
    cells: Sequence[str]


class Row(NamedTuple):
    """`key` names this row alone in an option, even if its label repeats."""

    label: str
    key: str
    cells: Sequence[str]


class Dropped(NamedTuple):
    facts: Mapping[str, Any]
    can_be_kept: Sequence[str]


@frozen
class Head:
    """Every column, and the first `rows` of `row_count`, with their cells under the `headings`."""

    columns: Sequence[Column]
    headings: Sequence[str]
    rows: Sequence[Row]
    row_count: int
    sheet: str
    sheets: Sequence[str]
    dropped: Sequence[Dropped] = ()
    kind: str = ""
    transposed: bool = False
    display_names: Mapping[str, str] = field(default_factory=dict)


class Component(NamedTuple):
    """`high` and `low` are variables at its ends. `turned` has the options that swap them, if any do."""

    key: str
    share: float
    high: Sequence[str]
    low: Sequence[str]
    turned: Mapping[str, Sequence[str]]


@frozen
class Findings:
    components: Sequence[Component]
    recommended: int
    unusual: Sequence[Row]
    sections: Sequence[str]
    warnings: Sequence[str]


def head_as_read(table: Table) -> Head:
    columns = _columns(table, [("", "")] * len(table.names))
    shown = range(min(len(columns), _CELLS_OF_A_ROW))
    rows = _rows(table.head, None, shown, False)
    return Head(columns, [table.names[each] for each in shown], rows, len(table), *_sheets(table))


def head_of(loaded: Loaded) -> Head:
    prepared = loaded.prepared
    table = prepared.unrewritten
    shown = prepared.roles.of("measurement")[:_CELLS_OF_A_ROW]
    dropped = [note.facts for note in prepared.notes if note.kind == "dropped" and note.facts["reason"] != "excluded"]
    sheet, sheets = _sheets(table)
    return Head(
        columns=_columns(table, [(guess.role, guess.reason) for guess in prepared.roles.decisions]),
        headings=[table.names[column] for column in shown],
        rows=_rows(table.head, prepared.label, shown, len(table.head) == len(table)),
        row_count=len(table),
        sheet=sheet,
        sheets=sheets,
        dropped=[
            Dropped(facts, facts["labels"][:_MOST_ROWS_NAMED] if facts["reason"] in _CAN_BE_KEPT else [])
            for facts in dropped
        ],
        kind=loaded.recognition.kind.name,
        transposed=loaded.options.transpose,
        display_names=loaded.display_names,
    )


def findings_of(analysis: Analysis) -> Findings:
    return Findings(
        components=_components(analysis),
        recommended=analysis.recommended,
        unusual=_unusual(analysis),
        sections=list(analysis.document.sections),
        warnings=[*analysis.warnings, *analysis.document.warnings],
    )


def _columns(table: Table, decisions: Sequence[tuple[str, str]]) -> list[Column]:
    top = table.take(np.arange(min(len(table), _CELLS_OF_A_COLUMN)))
    return [Column(column, name, *decisions[column], _cells(top, column)) for column, name in enumerate(table.names)]


def _cells(chunk: Chunk, column: int) -> list[str]:
    if column in chunk.texts:
        return [(text or "")[:_LONGEST_CELL] for text in chunk.texts[column]]
    return ["" if np.isnan(number) else f"{number:.10g}" for number in chunk.numbers[:, column]]


def _rows(chunk: Chunk, label: int | None, shown: Sequence[int], is_whole: bool) -> list[Row]:
    """A label is known to be one row's own only if the chunk `is_whole` table."""
    labels, numbers = labels_of(chunk, label).to_list(), labels_of(chunk, None).to_list()
    uses, cells = Counter(labels), [_cells(chunk, column) for column in shown]
    return [
        Row(text, text if is_whole and uses[text] == 1 else numbers[row], [column[row] for column in cells])
        for row, text in enumerate(labels)
    ]


def _unusual(analysis: Analysis) -> list[Row]:
    prepared = analysis.loaded.prepared
    flagged = analysis.outlier_positions[:_MOST_ROWS_NAMED]
    if len(prepared.table.head) < len(prepared.table):
        return _rows(prepared.table.take(flagged), prepared.label, [], False)
    rows = _rows(prepared.table.head, prepared.label, [], True)
    return [rows[position] for position in flagged]


def _sheets(table: Table) -> tuple[str, list[str]]:
    """The sheet that was read, and all of them in order."""
    facts = next((note.facts for note in table.notes if note.kind == "sheet"), None)
    if facts is None:
        return "", []
    sheets = list(facts["others"])
    if facts["name"]:
        sheets.insert((facts.get("number") or 1) - 1, facts["name"])
    return facts["name"], sheets


def _components(analysis: Analysis) -> list[Component]:
    """`positive` turns the component that its variable is most tied to, so a component's ends are of those alone."""
    result = analysis.findings.result
    components, variables = result.components, result.variables()
    ties = np.nan_to_num(components.correlations[:, : max(components.kept, 1)])
    homes = np.abs(ties).argmax(axis=1)
    home_of = dict(zip(variables.keys, homes.tolist(), strict=True))
    options = analysis.loaded.options
    translated = texts_for(analysis.loaded.dataset.translations, str(options.language)).get("display_names", {})
    names = [translated.get(key, name) for key, name in zip(variables.keys, variables.names, strict=True)]
    found = []
    for index in range(min(ties.shape[1], _MOST_COMPONENTS)):
        own = [each for each in np.argsort(-np.abs(ties[:, index])) if homes[each] == index]
        high = [each for each in own if ties[each, index] > 0][:_VARIABLES_AT_AN_END]
        low = [each for each in own if ties[each, index] < 0][:_VARIABLES_AT_AN_END]
        positive, negative = (
            [name for name in asked if home_of.get(name) != index] for asked in (options.positive, options.negative)
        )
        if low:
            # The first also turns the index of a ranking.
            positive = sorted([*positive, variables.keys[low[0]]], key=lambda name: home_of.get(name, 0))
        elif high:
            negative.append(variables.keys[high[0]])
            positive = [] if options.rank and not index else positive
        turned = {"positive": positive, "negative": negative} if high or low else {}
        key, share = component_name(index, rotated=index < components.rotated), float(components.shares[index])
        found.append(Component(key, share, [names[each] for each in high], [names[each] for each in low], turned))
    return found
